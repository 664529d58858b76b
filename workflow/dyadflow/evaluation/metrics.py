"""The figures in metrics.json."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from dyadflow.evaluation.answers import SCORE, scored_labels
from dyadflow.evaluation.folds import Protocol
from dyadflow.evaluation.intervals import intervals
from dyadflow.evaluation.scoresheet import Scoresheet
from dyadflow.method.classifier import ENOUGH_TRACKS

HEADLINES = ("accuracy", "balanced_accuracy", "mean_average_precision")


def report(answers: pd.DataFrame, protocol: Protocol, seed: int) -> dict[str, Any]:
    """Return the figures over all samples, with the same for each subset under `subsets`."""
    subsets = answers.groupby("subset", observed=True)
    return {
        "protocol": protocol,
        "sample": "clip" if "clip" in answers else "pair-frame",
        "notes": list(_notes(answers, protocol)),
        **_figures(answers, seed),
        "subsets": {subset: _figures(members, seed) for subset, members in subsets if subset},
    }


def _notes(answers: pd.DataFrame, protocol: Protocol) -> Iterator[str]:
    if protocol == "leave-one-out":
        yield "leave-one-out ignores groups: a fold trains on the rest of its test group."
    if "tracks" in answers and (still := (answers["tracks"] < ENOUGH_TRACKS).sum()):
        yield (
            f"Little or no motion in {still} of the clips (under {ENOUGH_TRACKS} tracks in "
            "predictions.csv); they count too."
        )


def _figures(answers: pd.DataFrame, seed: int) -> dict[str, Any]:
    labels = sorted({*answers["label"].unique(), *scored_labels(answers)})
    scores = answers.reindex(columns=[SCORE + label for label in labels]).fillna(-np.inf)
    unit, group, fold = (answers[key].factorize(sort=True)[0] for key in ("unit", "group", "fold"))
    sheet = Scoresheet(
        truth=pd.Index(labels).get_indexer(answers["label"]),
        scores=scores.to_numpy(),
        fold=fold,
        group=unit if (answers["group"] == "").all() else group,
    )
    confusion = np.zeros((len(labels), len(labels)), int)
    np.add.at(confusion, (sheet.truth, sheet.predicted), 1)
    per_class = {
        labels[i]: {
            "recall": float(confusion[i, i] / confusion[i].sum()),
            "precision": float(confusion[i, i] / max(confusion[:, i].sum(), 1)),
            "average_precision": float(sheet.average_precision(i, sheet.once)[0]),
        }
        for i in sheet.tested
    }
    headlines: dict[str, Any] = {}
    for name, value, interval in zip(
        HEADLINES, sheet.headlines(sheet.once)[0], intervals(sheet, unit, seed), strict=True
    ):
        headlines |= {name: float(value), f"{name}_interval": interval.tolist()}
    return headlines | {
        "average_precision_over": "folds" if sheet.folds_are_complete else "pooled scores",
        "n_samples": len(answers),
        "n_folds": len(np.unique(fold)),
        "per_class": per_class,
        "labels": labels,
        "confusion": confusion.tolist(),
    }
