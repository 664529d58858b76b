"""The figures in metrics.json."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dyadflow.arrays import Ints
from dyadflow.data.clip import Clip
from dyadflow.evaluation.folds import Protocol
from dyadflow.evaluation.intervals import intervals
from dyadflow.evaluation.scoresheet import Scoresheet

HEADLINES = ("accuracy", "balanced_accuracy", "mean_average_precision")


@dataclass(frozen=True)
class Outcome:
    """What a fold's model said of one test clip."""

    clip: Clip
    fold: str
    scores: Mapping[str, float]
    tracks: int

    @property
    def predicted(self) -> str:
        return max(self.scores, key=self.scores.__getitem__)


def report(outcomes: Sequence[Outcome], protocol: Protocol, seed: int) -> dict[str, Any]:
    """Return the figures over all clips, with the same for each subset under `subsets`."""
    subsets = {
        subset: _figures([outcome for outcome in outcomes if outcome.clip.subset == subset], seed)
        for subset in sorted({outcome.clip.subset for outcome in outcomes} - {""})
    }
    notes = list(_notes(outcomes, protocol))
    return {"protocol": protocol, "notes": notes, **_figures(outcomes, seed), "subsets": subsets}


def _notes(outcomes: Sequence[Outcome], protocol: Protocol) -> Iterator[str]:
    if protocol == "leave-one-out":
        yield "leave-one-out ignores groups: clips of a test clip's group are in its training set."
    if still := sum(not outcome.tracks for outcome in outcomes):
        yield f"No motion in {still} of the clips (0 tracks in predictions.csv); they count too."


def _figures(outcomes: Sequence[Outcome], seed: int) -> dict[str, Any]:
    labels = sorted({label for one in outcomes for label in (one.clip.label, *one.scores)})
    sheet = Scoresheet(
        truth=np.array([labels.index(one.clip.label) for one in outcomes]),
        # A subset's model has no score for a class that only other subsets hold.
        scores=np.array([[one.scores.get(label, -np.inf) for label in labels] for one in outcomes]),
        fold=_numbered([one.fold for one in outcomes]),
    )
    confusion = np.zeros((len(labels), len(labels)), int)
    np.add.at(confusion, (sheet.truth, sheet.predicted), 1)
    once = np.ones((1, len(outcomes)))
    per_class = {
        labels[i]: {
            "recall": float(confusion[i, i] / confusion[i].sum()),
            "precision": float(confusion[i, i] / max(confusion[:, i].sum(), 1)),
            "average_precision": float(sheet.average_precision(i, once)[0]),
        }
        for i in sheet.tested
    }
    groups = _numbered([one.clip.group or one.clip.key for one in outcomes])
    headlines: dict[str, Any] = {}
    for name, value, interval in zip(
        HEADLINES, sheet.headlines(once)[0], intervals(sheet, groups, seed), strict=True
    ):
        headlines |= {name: float(value), f"{name}_interval": interval.tolist()}
    return headlines | {
        "average_precision_over": "folds" if sheet.folds_are_complete else "pooled scores",
        "n_samples": len(outcomes),
        "n_folds": len(set(sheet.fold)),
        "per_class": per_class,
        "labels": labels,
        "confusion": confusion.tolist(),
    }


def _numbered(names: Sequence[str]) -> Ints:
    return np.unique(names, return_inverse=True)[1]
