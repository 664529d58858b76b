"""The labelled pairs of a fold's training sequences to its model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dyadflow.data.clip import Clip
from dyadflow.errors import DyadflowError
from dyadflow.method.pairs.interaction import train_on_pairs, training_rows
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.model_file import write_model
from dyadflow.storage.pairs_file import read_features, read_samples


def run(output: Path, pairs: Path, train: Sequence[Clip], parameters: Parameters) -> None:
    with hdf5.opened(pairs, "pairs") as file:
        samples = read_samples(file, train)
        if samples["label"].nunique() < 2:
            groups = ", ".join(sorted({recording.group for recording in train}))
            raise DyadflowError(f"The pairs seen in {groups} have fewer than two labels to learn.")
        labels = samples["label"].factorize(sort=True)[0]
        samples = samples.iloc[training_rows(labels, parameters.model.max_samples, parameters.seed)]
        features = np.concatenate(list(read_features(file, samples)))
    # One pair's frames are nearly alike, so inner folds keep at least those together.
    units = ["group"] if samples["group"].nunique() > 1 else ["sequence", "person_a", "person_b"]
    classifier = train_on_pairs(
        features,
        samples["label"].tolist(),
        samples.groupby(units, observed=True).ngroup().astype(str).tolist(),
        parameters.model,
        parameters.seed,
    )
    contents = {"parameters": parameters.model_dump(mode="json"), "input": "people"}
    write_model(output, contents | {"classifier": vars(classifier)})
