"""Fit a probe on the clips' embeddings, and weigh it against the classifier of their tracks.

The network also sees the room and the clothes. So the weight is chosen on scores from inner folds
that keep groups whole, and is 0 unless more clips come out right there.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dyadflow.config.parameters import VideoParameters
from dyadflow.core.arrays import Floats
from dyadflow.method.classifiers.ridge import Ridge
from dyadflow.method.classifiers.trained import Classifier
from dyadflow.method.classifiers.training import (
    HeldOut,
    Training,
    fit_inverse_temperature,
    train_classifier,
)
from dyadflow.method.network.probe import SHARES, Probe, distance, features, moments
from dyadflow.method.network.scaling import Scaling

REACH = 1.25  # times the distance of the farthest training clip


def train_probe(
    embeddings: Sequence[Floats],
    training: Training,
    tracks: tuple[Classifier, HeldOut],
    parameters: VideoParameters,
) -> tuple[Classifier, Probe]:
    """Return the classifier of the tracks, now calibrated on the sum of both, and the probe."""
    own, network = np.array(list(map(moments, embeddings))), parameters.network
    scaling = Scaling.of(own)
    alone, seen = train_classifier(
        training._replace(bags=features(own, scaling)[:, None]),
        Ridge,
        parameters.model.model_copy(update={"penalty": (network.penalty,)}),
        parameters.seed,
        dict.fromkeys(SHARES, int(own.shape[-1])),
    )
    classifier, tracked = tracks
    weight, both = _weighed(tracked, seen, network.weight)
    if weight:
        classifier = replace(
            classifier,
            inverse_temperature=fit_inverse_temperature(both.scores, both.truth),
            inner_accuracy=both.balanced_accuracy,
        )
    return classifier, Probe(scaling, alone, weight, REACH * float(distance(own, scaling).max()))


def _weighed(tracked: HeldOut, seen: HeldOut, weights: Sequence[float]) -> tuple[float, HeldOut]:
    """Take the weight with the least log loss, which is steadier than the accuracy."""
    samples, these, those = np.intersect1d(tracked.samples, seen.samples, return_indices=True)
    if not len(samples):
        return 0.0, tracked
    sums = {
        weight: HeldOut(
            tracked.scores[these] + weight * seen.scores[those], tracked.truth[these], samples
        )
        for weight in (0.0, *weights)
    }
    best = min(sums, key=lambda weight: sums[weight].log_loss)
    best = best if sums[best].balanced_accuracy > sums[0].balanced_accuracy else 0.0
    return best, sums[best]
