"""The bags and labels of a fold's training clips to its model."""

from collections.abc import Sequence
from pathlib import Path

from dyadflow.data.clip import Clip
from dyadflow.method.classifier import to_plain, train_classifier
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.dictionary_file import read_dictionary
from dyadflow.storage.model_file import write_model


def run(
    output: Path, dictionary: Path, codes: Path, train: Sequence[Clip], parameters: Parameters
) -> None:
    with hdf5.opened(codes, "codes") as file:
        bags = [file[clip.key]["instances"][()] for clip in train]
    labels, groups = [clip.label for clip in train], [clip.group for clip in train]
    classifier = train_classifier(bags, labels, groups, parameters.model, parameters.seed)
    write_model(
        output,
        {
            "parameters": parameters.model_dump(mode="json"),
            "dictionary": read_dictionary(dictionary),
            "classifier": to_plain(classifier),
        },
    )
