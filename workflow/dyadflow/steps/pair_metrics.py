"""Each fold's model and test pairs to the answers and their metrics."""

from pathlib import Path

import h5py
import numpy as np
import pandas as pd

from dyadflow.evaluation.answers import joined, with_scores
from dyadflow.evaluation.folds import Fold, Protocol
from dyadflow.evaluation.metrics import report
from dyadflow.method.classifier import Classifier
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.metrics_file import write_metrics
from dyadflow.storage.model_file import read_model
from dyadflow.storage.pairs_file import read_features, read_samples
from dyadflow.storage.scores import write_answers


def run(
    metrics: Path,
    answers: Path,
    pairs: Path,
    models: list[Path],
    folds: list[Fold],
    protocol: Protocol,
    parameters: Parameters,
) -> None:
    with hdf5.opened(pairs, "pairs") as file:
        table = joined(_answers(file, *fold) for fold in zip(folds, models, strict=True))
    table["unit"] = table.groupby(["sequence", "person_a", "person_b"], observed=True).ngroup()
    table = table.sort_values(["unit", "frame"], ignore_index=True)
    write_answers(answers, table, parameters)
    write_metrics(metrics, report(table, protocol, parameters.seed))


def _answers(file: h5py.File, fold: Fold, model: Path) -> pd.DataFrame:
    classifier = Classifier(**read_model(model)["classifier"])
    samples = read_samples(file, fold.test)
    scores = [classifier.confidences(part[:, None]) for part in read_features(file, samples)]
    table = samples.drop(columns="row").assign(subset="", fold=fold.name)
    return with_scores(
        table, classifier.labels, np.vstack([np.empty((0, len(classifier.labels))), *scores])
    )
