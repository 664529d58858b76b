"""A linear probe on a clip's embedding: on its mean over the frames, and on its spread."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dyadflow.core.arrays import Floats
from dyadflow.method.classifiers.trained import Classifier
from dyadflow.method.network.scaling import Scaling

SHARES = {"network mean": 0.8, "network spread": 0.2}  # of the features' squared length
LEAST_LEAD = 2.0  # times the probability of the next label, to be sure


class Opinion(NamedTuple):
    """What the network says of one clip, for each label."""

    scores: Floats
    """Weighted, to be added to those of the tracks."""
    probabilities: Floats
    """Its own."""
    is_sure: bool
    """Whether it can tell by itself."""


@dataclass(frozen=True)
class Probe:
    scaling: Scaling
    classifier: Classifier
    weight: float
    """Of its scores beside those of the tracks. It is 0 if they gained nothing."""
    reach: float
    """It decides alone only on a clip whose mean embedding lies this near to the usual one."""

    def opinion(self, embedding: Floats) -> Opinion:
        own = moments(embedding)
        bags = features(own, self.scaling)[None, None]
        probabilities = self.classifier.confidences(bags)[0]
        *_, second, first = np.sort(probabilities)
        is_sure = first >= LEAST_LEAD * second and distance(own, self.scaling) < self.reach
        return Opinion(self.weight * self.classifier.scores(bags)[0], probabilities, bool(is_sure))

    def terms(self, embedding: Floats) -> Floats:
        """Return (labels,): its own scores, less the biases."""
        return np.asarray(
            self.classifier.learned["weights"] @ features(moments(embedding), self.scaling)
        )


def moments(embedding: Floats) -> Floats:
    """Take (frames, entries), and return (2, entries)."""
    return np.array([embedding.mean(axis=0), embedding.std(axis=0)])


def features(own: Floats, scaling: Scaling) -> Floats:
    """Take moments (..., 2, entries), and return (..., features)."""
    lengths = np.sqrt(list(SHARES.values()), dtype=np.float32)[:, None]
    return (lengths * scaling.applied(own)).reshape(*own.shape[:-2], -1)


def distance(own: Floats, scaling: Scaling) -> Floats:
    return np.asarray(np.linalg.norm(own[..., 0, :] - scaling.mean[0], axis=-1))
