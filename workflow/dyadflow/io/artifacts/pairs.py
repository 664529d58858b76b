"""pairs.h5: the features of each sequence's pairs, a row for each pair and frame.

It has every frame of the pairs in a table of pair labels. Where events are sought, it has the near
pairs in about ten frames a second.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any, cast

import h5py
import numpy as np
from numpy.typing import NDArray

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.pairs import PairRows
from dyadflow.core.sequences import Clock, Labelling
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.formats import Format

PAIRS = Format("pairs", version=2)
BLOCKS = ("descriptor", "context", "keypoints", "roles")
ROWS_A_READ = 16_384
UNITS = {
    "person_a": "index into names",
    "person_b": "index into names",
    "frame": "frame number",
    "distance": "metres",
    "is_judged": "whether a search for events looks at it",
    "label": "index into labels, or -1",
    "group": "index into groups, or -1",
}


def set_contents(file: h5py.File, labelling: Labelling, recipe: Mapping[str, Any]) -> None:
    file.attrs.update(labelling=labelling, features=json.dumps(recipe))


def read_contents(file: h5py.File) -> tuple[Labelling, dict[str, Any]]:
    """Return what the labels say, and which features there are."""
    return cast(Labelling, file.attrs["labelling"]), json.loads(file.attrs["features"])


def new_sequence(file: h5py.File, sequence: str, names: list[str], clock: Clock) -> h5py.Group:
    node = hdf5.named_node(file, sequence)
    node.attrs.update(clock._asdict())
    hdf5.add_text(node, "names", names, "person")
    return node


def read_clock(node: h5py.Group) -> Clock:
    return Clock(float(node.attrs["fps"]), int(node.attrs["first_frame"]))


def read_rows(node: h5py.Group) -> PairRows:
    columns = (node[name][()] for name in ("person_a", "person_b", "frame"))
    return PairRows(hdf5.text(node["names"]), read_clock(node), *columns)


def append_pairs(
    node: h5py.Group,
    columns: Mapping[str, NDArray[Any]],
    descriptors: Floats,
    blocks: Mapping[str, Mapping[str, Floats]],
) -> None:
    for name, values in columns.items():
        kind = {"i": np.int32, "f": np.float32, "b": bool}[values.dtype.kind]
        hdf5.append(node, name, values.astype(kind), "sample", UNITS[name])
    dims = "sample, distance bin x configuration"
    hdf5.append(node, "descriptor", descriptors, dims, "co-occurrence", compression="lzf")
    for name, block in blocks.items():
        if name not in node:
            hdf5.add_text(node, f"{name}_names", list(block), "feature")
        features = np.array(list(block.values()), np.float32).T
        hdf5.append(node, name, features, "sample, feature", f"see {name}_names")


def read_features(node: h5py.Group, rows: Ints) -> Iterator[Floats]:
    """Yield, in parts, the features of some rows, which are in order."""
    arrays = [node[name] for name in BLOCKS if name in node]
    for part in filter(len, np.split(rows, np.flatnonzero(np.diff(rows // ROWS_A_READ)) + 1)):
        yield np.hstack([array[part[0] : part[-1] + 1][part - part[0]] for array in arrays])


def read_blocks(file: h5py.File) -> dict[str, int]:
    """Return the parts of a sample's features, in order, and how many numbers each has."""
    node = next(iter(file.values()))
    return {name: node[name].shape[1] for name in BLOCKS if name in node}
