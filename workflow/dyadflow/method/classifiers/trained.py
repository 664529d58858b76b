"""A trained classifier that gives probabilities. It holds only arrays and built-in types."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import softmax

from dyadflow.core.arrays import Floats, Ints
from dyadflow.method.classifiers import decision


@dataclass(frozen=True)
class Classifier:
    """What an estimator has learned, with the calibration of its scores."""

    kind: str
    labels: list[str]
    settings: dict[str, Any]
    """The estimator's parameters, as chosen in the inner folds."""
    learned: dict[str, Any]
    blocks: dict[str, int]
    """The parts of an instance, in order, and how many features each has."""
    used: list[str]
    """The blocks that it classifies by."""
    inverse_temperature: float
    """Multiplies the scores before the softmax."""
    inner_accuracy: float
    """The balanced accuracy in cross-validation within the training samples."""
    caution: float = 0.0
    """The share of the probability that is spread evenly, since the training samples are few."""

    @cached_property
    def columns(self) -> slice | Ints:
        return columns_of(self.blocks, self.used)

    def scores(self, bags: Floats) -> Floats:
        """Return (bags, labels) of an array (bags, instances, features)."""
        return decision.scores(self.kind, bags[..., self.columns], self.learned).astype(float)

    def confidences(self, bags: Floats, gain: float = 1, added: Floats | float = 0) -> Floats:
        """Return their probabilities (bags, labels).

        `gain` makes up for scores that are known to be too faint. `added` are a network's scores.
        """
        shares = softmax(self.inverse_temperature * (gain * self.scores(bags) + added), axis=1)
        return np.asarray((1 - self.caution) * shares + self.caution / len(self.labels))


def columns_of(blocks: Mapping[str, int], names: Collection[str]) -> slice | Ints:
    """Return where the named blocks are in an instance; if possible as a slice, to copy nothing."""
    found = np.flatnonzero(np.repeat([name in names for name in blocks], list(blocks.values())))
    return slice(found[0], found[-1] + 1) if np.ptp(found) < len(found) else found
