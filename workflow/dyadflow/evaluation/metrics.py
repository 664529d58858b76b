"""The figures in metrics.json."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score

from dyadflow.data.clip import Clip
from dyadflow.evaluation.folds import Protocol
from dyadflow.evaluation.intervals import accuracy_interval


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
    hits = [outcome.predicted == outcome.clip.label for outcome in outcomes]
    groups = [outcome.clip.group or outcome.clip.key for outcome in outcomes]
    tested = {outcome.clip.label for outcome in outcomes}
    labels = sorted(tested | {outcome.predicted for outcome in outcomes})
    confusion = np.zeros((len(labels), len(labels)), int)
    for outcome in outcomes:
        confusion[labels.index(outcome.clip.label), labels.index(outcome.predicted)] += 1

    folds: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        folds.setdefault(outcome.fold, []).append(outcome)
    complete = all({outcome.clip.label for outcome in fold} == tested for fold in folds.values())
    rankings = list(folds.values()) if complete else [list(outcomes)]

    per_class = {
        label: {
            "recall": float(confusion[i, i] / confusion[i].sum()),
            "precision": float(confusion[i, i] / max(confusion[:, i].sum(), 1)),
            "average_precision": fmean(_average_precision(one, label) for one in rankings),
        }
        for i, label in enumerate(labels)
        if label in tested
    }
    return {
        "accuracy": fmean(hits),
        "accuracy_interval": accuracy_interval(hits, groups, seed),
        "balanced_accuracy": fmean(figures["recall"] for figures in per_class.values()),
        "mean_average_precision": fmean(one["average_precision"] for one in per_class.values()),
        "average_precision_over": "folds" if complete else "pooled scores",
        "n_samples": len(outcomes),
        "n_folds": len(folds),
        "per_class": per_class,
        "labels": labels,
        "confusion": confusion.tolist(),
    }


def _average_precision(outcomes: Sequence[Outcome], label: str) -> float:
    # A subset's model has no score for a class that only other subsets hold.
    never = float(np.finfo(np.float32).min)
    scores = [outcome.scores.get(label, never) for outcome in outcomes]
    return float(average_precision_score([one.clip.label == label for one in outcomes], scores))
