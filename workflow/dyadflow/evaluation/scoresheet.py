"""The headline figures of a set of answers, for many weightings of the samples at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dyadflow.arrays import Floats, Ints


@dataclass(frozen=True)
class Scoresheet:
    """Classes and folds are numbered from 0. `weights` is always (weightings, samples)."""

    truth: Ints
    scores: Floats
    """(samples, classes)"""
    fold: Ints

    @cached_property
    def predicted(self) -> Ints:
        return np.asarray(self.scores.argmax(axis=1))

    @cached_property
    def tested(self) -> Ints:
        return np.unique(self.truth)

    @cached_property
    def folds_are_complete(self) -> bool:
        """Whether every fold holds every class."""
        pairs = np.unique(self.fold * self.scores.shape[1] + self.truth)
        return len(pairs) == len(self.tested) * len(np.unique(self.fold))

    def headlines(self, weights: Floats) -> Floats:
        """Return (weightings, 3): accuracy, balanced accuracy and mean average precision.

        A class that has no weight is left out of the means.
        """
        hits, members = self.predicted == self.truth, self.truth[:, None] == self.tested
        sizes, right = weights @ members, (weights * hits) @ members
        precisions = np.column_stack([self.average_precision(i, weights) for i in self.tested])
        present = (sizes > 0).sum(axis=1)
        return np.column_stack(
            [
                right.sum(axis=1) / sizes.sum(axis=1),
                _ratio(right, sizes).sum(axis=1) / present,
                precisions.sum(axis=1) / present,
            ]
        )

    def average_precision(self, label: int, weights: Floats) -> Floats:
        """Return the mean over the folds if they are complete, else that of the pooled scores."""
        total, counted = np.zeros(len(weights)), np.zeros(len(weights))
        for members in self._rankings:
            order = members[np.argsort(-self.scores[members, label], kind="stable")]
            scores, ranked = self.scores[order, label], weights[:, order]
            last_of_ties = np.append(scores[1:] != scores[:-1], True)
            seen = ranked.cumsum(axis=1)[:, last_of_ties]
            found = (ranked * (self.truth[order] == label)).cumsum(axis=1)[:, last_of_ties]
            area = (np.diff(found, axis=1, prepend=0) * _ratio(found, seen)).sum(axis=1)
            share = ranked.mean(axis=1) * (found[:, -1] > 0)  # a fold drawn twice counts twice
            total += share * _ratio(area, found[:, -1])
            counted += share
        return _ratio(total, counted)

    @cached_property
    def _rankings(self) -> list[Ints]:
        folds = self.fold if self.folds_are_complete else np.zeros_like(self.fold)
        return [np.flatnonzero(folds == fold) for fold in np.unique(folds)]


def _ratio(part: Floats, whole: Floats) -> Floats:
    return np.asarray(part / np.where(whole > 0, whole, 1))
