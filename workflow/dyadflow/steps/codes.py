"""The descriptors of all of a fold's clips to their bags, under the fold's dictionary."""

from pathlib import Path

import numpy as np

from dyadflow.method.codes import encode_clip
from dyadflow.method.dictionary import Dictionary
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.dictionary_file import read_dictionary


def run(output: Path, dictionary: Path, descriptors: list[Path], parameters: Parameters) -> None:
    learned = Dictionary(**read_dictionary(dictionary))
    with hdf5.create(output, "codes", parameters, source=dictionary.stem) as file:
        for path in descriptors:
            clip = hdf5.read(path, "descriptors")
            bag = encode_clip(clip["descriptors"], clip["group"], learned, parameters.codes)
            group = file.create_group(path.stem)
            hdf5.add(group, "instances", bag, "motion group, atom", "mean code, of unit length")
            hdf5.add(group, "tracks", np.bincount(clip["group"]), "motion group", "count")
