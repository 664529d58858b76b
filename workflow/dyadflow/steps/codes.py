"""The descriptors of all of a fold's clips to their bags, under the fold's dictionary."""

from pathlib import Path

import numpy as np

from dyadflow.method.codes import encode_clip, instance_of_tracks
from dyadflow.method.dictionary import as_dictionaries
from dyadflow.method.framing import framing_of
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.descriptors_file import read_descriptors
from dyadflow.storage.dictionary_file import read_dictionary


def run(output: Path, dictionary: Path, descriptors: list[Path], parameters: Parameters) -> None:
    learned = as_dictionaries(read_dictionary(dictionary))
    with hdf5.create(output, "codes", parameters, source=dictionary.stem) as file:
        for path in descriptors:
            clip, group = read_descriptors(path), file.create_group(path.stem)
            bag = encode_clip(clip, learned, parameters)
            tracks = np.bincount(instance_of_tracks(clip, parameters))
            units = "pooled codes and then any handedness"
            hdf5.add_rounded(group, "instances", bag, None, "instance, feature", units)
            group.attrs.update(tracks=tracks, framing=np.array(framing_of(clip), float))
