"""Each fold's model and test bags to the answers and their metrics."""

from pathlib import Path

import numpy as np
import pandas as pd

from dyadflow.evaluation.answers import joined, with_scores
from dyadflow.evaluation.folds import Fold, Protocol
from dyadflow.evaluation.metrics import report
from dyadflow.method.classifier import Classifier
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.model_file import read_model
from dyadflow.storage.scores import write_answers, write_metrics


def run(
    metrics: Path,
    answers: Path,
    codes: list[Path],
    models: list[Path],
    folds: list[Fold],
    protocol: Protocol,
    parameters: Parameters,
) -> None:
    table = joined(_answers(*fold) for fold in zip(folds, codes, models, strict=True))
    table = table.sort_values("path", kind="stable", ignore_index=True)
    write_answers(answers, table, parameters)
    write_metrics(metrics, report(table, protocol, parameters.seed))


def _answers(fold: Fold, codes: Path, model: Path) -> pd.DataFrame:
    classifier, rows, scores = Classifier.from_plain(read_model(model)["classifier"]), [], []
    with hdf5.opened(codes, "codes") as file:
        for clip in fold.test:
            bag, tracks = file[clip.key]["instances"][()], int(file[clip.key]["tracks"][()].sum())
            scores.append(list(classifier.probabilities(bag, tracks).values()))
            rows.append(
                {"clip": clip.name, "path": clip.path.as_posix(), "label": clip.label}
                | {"subset": clip.subset, "group": clip.group, "fold": fold.name}
                | {"tracks": tracks, "unit": clip.key}
            )
    return with_scores(pd.DataFrame(rows), classifier.labels, np.array(scores))
