"""Fit a probe on the clips' embeddings, and weigh it against the classifier of their tracks.

The network also sees the room and the clothes. So the weight is chosen on scores from inner folds
that keep groups whole. It is 0 unless the network beats chance there, and puts more clips right.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dyadflow.config.parameters import VideoParameters
from dyadflow.core.arrays import Floats
from dyadflow.method.classifiers.estimator import class_balance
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

REACH = 1.25  # times the distance within which nearly all training clips lie
UNRIVALLED = 10.0  # a further weight to try, if the tracks do not beat chance
LEAST_GROUPS = 5  # to tell a standard error by; fewer are taken to be large and varied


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
    if not _beats_chance(seen, training.groups):
        return classifier, Probe(scaling, alone, weight=0, reach=0)
    has_rival = _beats_chance(tracked, training.groups)
    weight, both = _weighed(tracked, seen, network.weight + (() if has_rival else (UNRIVALLED,)))
    if weight:
        classifier = replace(
            classifier,
            inverse_temperature=fit_inverse_temperature(both.scores, both.truth),
            inner_accuracy=both.balanced_accuracy,
        )
    unseen = len(own) / (len(own) - 1)  # a new clip has had no part in the mean
    reach = REACH * unseen * float(np.quantile(distance(own, scaling), 0.95))
    return classifier, Probe(scaling, alone, weight, reach)


def _beats_chance(held_out: HeldOut, groups: Sequence[str]) -> bool:
    """By two standard errors. A group counts once, since a room gives all its clips one answer."""
    if len(held_out.truth) < 2:
        return False
    hits = held_out.scores.argmax(axis=1) == held_out.truth
    leads = (hits - 1 / held_out.scores.shape[1]) * class_balance(held_out.truth)
    names, of_clip = np.unique(np.array(groups)[held_out.samples], return_inverse=True)
    if len(names) >= LEAST_GROUPS:
        leads = np.bincount(of_clip, leads)
    return bool(leads.mean() > 2 * leads.std(ddof=1) / np.sqrt(len(leads)))


def _weighed(tracked: HeldOut, seen: HeldOut, weights: Sequence[float]) -> tuple[float, HeldOut]:
    """Take the weight with the least log loss, which is steadier than the accuracy."""
    samples, these, those = np.intersect1d(tracked.samples, seen.samples, return_indices=True)
    if not len(samples):  # too few clips have tracks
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
