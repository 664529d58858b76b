"""network.h5: what a pretrained network makes of a clip, or of each view of a chunk."""

from pathlib import Path

import h5py

from dyadflow.core.arrays import Floats
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.formats import Format

NETWORK = Format("network", version=1)
DIMS, UNITS = "frame or glimpse, entry", "the network's own"


def add_embedding(node: h5py.Group, embedding: Floats) -> None:
    hdf5.add(node, "embedding", embedding, DIMS, UNITS)


def read_embedding(path: Path, view: str = "/") -> Floats:
    with hdf5.opened(path, NETWORK) as file:
        return hdf5.values(file[view]["embedding"])
