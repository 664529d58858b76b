"""The descriptors of a fold's training clips to its dictionary."""

from pathlib import Path

from dyadflow.method.dictionary_learning import learn_dictionaries
from dyadflow.parameters import Parameters
from dyadflow.storage.descriptors_file import read_descriptors
from dyadflow.storage.dictionary_file import write_dictionary


def run(output: Path, descriptors: list[Path], parameters: Parameters) -> None:
    learned = learn_dictionaries(map(read_descriptors, descriptors), len(descriptors), parameters)
    write_dictionary(output, {channel: vars(dictionary) for channel, dictionary in learned.items()})
