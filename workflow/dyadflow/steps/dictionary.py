"""The descriptors of a fold's training clips to its dictionary."""

from pathlib import Path

from dyadflow.method.dictionary import learn_dictionary
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.dictionary_file import write_dictionary


def run(output: Path, descriptors: list[Path], parameters: Parameters) -> None:
    clips = (hdf5.read(path, "descriptors")["descriptors"] for path in descriptors)
    dictionary = learn_dictionary(clips, len(descriptors), parameters.dictionary, parameters.seed)
    write_dictionary(output, vars(dictionary))
