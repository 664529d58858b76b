"""Each fold's model and test bags to the answers and their metrics."""

from pathlib import Path

import numpy as np
import pandas as pd

from dyadflow.evaluation.answers import joined, with_scores
from dyadflow.evaluation.folds import Fold, Protocol
from dyadflow.evaluation.metrics import report
from dyadflow.excerpt import COLUMNS
from dyadflow.method.classifier import Classifier
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.metrics_file import write_metrics
from dyadflow.storage.model_file import read_model
from dyadflow.storage.scores import write_answers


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
    where = [column for column in ("path", *COLUMNS) if column in table]
    table = table[["clip", *where, *table.columns.drop(["clip", *where])]]
    table = table.sort_values(where, kind="stable", ignore_index=True)
    write_answers(answers, table, parameters)
    write_metrics(metrics, report(table, protocol, parameters.seed))


def _answers(fold: Fold, codes: Path, model: Path) -> pd.DataFrame:
    classifier, rows, scores = Classifier(**read_model(model)["classifier"]), [], []
    with hdf5.opened(codes, "codes") as file:
        for clip in fold.test:
            bag = hdf5.values(file[clip.key]["instances"])
            tracks = int(file[clip.key].attrs["tracks"].sum())
            scores.append(list(classifier.probabilities(bag, tracks).values()))
            rows.append(
                {"clip": clip.name, "path": clip.path.as_posix(), **clip.excerpt.columns()}
                | {
                    "label": clip.label,
                    "subset": clip.subset,
                    "group": clip.group,
                    "fold": fold.name,
                }
                | {"tracks": tracks, "unit": clip.key}
            )
    return with_scores(pd.DataFrame(rows), classifier.labels, np.array(scores))
