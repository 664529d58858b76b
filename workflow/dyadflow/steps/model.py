"""The bags and labels of a fold's training clips to its model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dyadflow.data.clip import Clip
from dyadflow.method.codes import handedness_features
from dyadflow.method.dictionary import as_dictionaries
from dyadflow.method.framing import usual_framing
from dyadflow.method.training import Training, train_classifier
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.dictionary_file import read_dictionary
from dyadflow.storage.model_file import write_model


def run(
    output: Path, dictionary: Path, codes: Path, train: Sequence[Clip], parameters: Parameters
) -> None:
    arrays = read_dictionary(dictionary)
    optional = handedness_features(as_dictionaries(arrays), parameters)
    with hdf5.opened(codes, "codes") as file:
        groups = [file[clip.key] for clip in train]
        bags = [hdf5.values(group["instances"]) for group in groups]
        framings = np.array([group.attrs["framing"] for group in groups])
    training = Training(bags, [clip.label for clip in train], [clip.group for clip in train])
    classifier = train_classifier(training, parameters.model, parameters.seed, optional)
    write_model(
        output,
        {
            "parameters": parameters.model_dump(mode="json"),
            "input": "videos",
            "dictionary": arrays,
            "classifier": vars(classifier),
            "framing": usual_framing(framings, training.labels)._asdict(),
        },
    )
