"""A trained classifier that gives probabilities. It holds only arrays and built-in types."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from dyadflow.arrays import Floats
from dyadflow.method import decision

ENOUGH_TRACKS = 30


@dataclass(frozen=True)
class Classifier:
    kind: str
    labels: list[str]
    settings: dict[str, Any]
    learned: dict[str, Any]
    unused: int
    """How many of a bag's last features it does without."""
    sharpness: float
    """Multiplies the scores before the softmax."""
    inner_accuracy: float
    """The balanced accuracy in cross-validation within the training clips."""

    def used(self, bags: Floats) -> Floats:
        return bags[..., : bags.shape[-1] - self.unused]

    def confidences(self, bags: Floats) -> Floats:
        """Return probabilities (bags, labels) of an array (bags, instances, features)."""
        scores = decision.scores(self.kind, self.used(bags), self.learned).astype(float)
        return np.asarray(softmax(self.sharpness * scores, axis=1))

    def probabilities(self, bag: Floats, tracks: int) -> dict[str, float]:
        """Return a clip's probabilities. With few tracks to rest on, they are near to equal."""
        trust = min((tracks + 0.1) / ENOUGH_TRACKS, 1)  # never 0, which would lose their order
        shares = trust * self.confidences(bag[None])[0] + (1 - trust) / len(self.labels)
        return dict(zip(self.labels, shares.tolist(), strict=True))
