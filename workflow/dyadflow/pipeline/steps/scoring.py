"""The step that tests each fold's model of clips, and scores all their predictions together."""

from pathlib import Path

import numpy as np
import pandas as pd

from dyadflow.config.schema import EvaluationProtocol
from dyadflow.core.excerpts import EXCERPT_COLUMNS
from dyadflow.core.recordings import Clip
from dyadflow.evaluation.folds import Fold
from dyadflow.evaluation.metrics import compute_metrics
from dyadflow.evaluation.predictions import join_folds, with_scores
from dyadflow.inference.models import load_judge
from dyadflow.io.artifacts.clips import read_codes
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.metrics import write_metrics
from dyadflow.io.artifacts.predictions import write_predictions
from dyadflow.method.limits import Condition


def score_clips(
    codes: list[Path],
    models: list[Path],
    metrics: Output,
    predictions: Output,
    folds: list[Fold[Clip]],
    protocol: EvaluationProtocol,
    seed: int,
) -> None:
    table = join_folds(_of_clips(*fold) for fold in zip(folds, codes, models, strict=True))
    where = [column for column in ("path", *EXCERPT_COLUMNS) if column in table]
    table = table[["clip", *where, *table.columns.drop(["clip", *where])]]
    table = table.sort_values(where, kind="stable", ignore_index=True)
    write_predictions(predictions, table)
    write_metrics(metrics.path, compute_metrics(table, "clip", protocol, seed))


def _of_clips(fold: Fold[Clip], codes: Path, model: Path) -> pd.DataFrame:
    (classifier, limits, probe), rows, scores = load_judge(model), [], []
    coded = read_codes(codes, (clip.key for clip in fold.test))
    for clip, one in zip(fold.test, coded, strict=True):
        tracks = int(one.tracks.sum())
        seen = probe.opinion(one.embedding) if probe and one.embedding is not None else None
        shares, doubt = limits.judge(classifier, Condition(*one.condition), one.bag, tracks, seen)
        scores.append(list(shares.values()))
        rows.append(
            {"clip": clip.name, "path": clip.path.as_posix(), **clip.excerpt.columns()}
            | {"label": clip.label, "subset": clip.subset, "group": clip.group, "fold": fold.name}
            | {"tracks": tracks, "doubt": doubt, "unit": clip.original, "model": model.as_posix()}
        )
    return with_scores(pd.DataFrame(rows), classifier.labels, np.array(scores))
