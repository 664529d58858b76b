"""The probe beside the tracks, on made-up codes and embeddings."""

import numpy as np
import pytest

from dyadflow.config.parameters import VideoParameters
from dyadflow.config.schema import load_config
from dyadflow.method.classifiers.ridge import Ridge
from dyadflow.method.classifiers.training import Training, train_classifier
from dyadflow.method.limits import TOO_SLOW, TOO_STILL, Condition, Limits
from dyadflow.method.network.probe import features, moments
from dyadflow.method.network.scaling import Scaling
from dyadflow.method.network.training import train_probe

PARAMETERS = load_config({"preset": "pretrained"}).part(VideoParameters)
LABELS, SIZE = ["a", "b"] * 48, 200
ALONE = [str(n) for n in range(len(LABELS))]


def pattern(name):
    return np.random.default_rng(list(str(name).encode())).normal(size=SIZE).astype(np.float32)


def samples(names, strength, seed, rows=1):
    """Noise, in which each sample has some of the pattern of its name."""
    noise = np.random.default_rng(seed).normal(size=(len(names), rows, SIZE)).astype(np.float32)
    return [one + strength * pattern(name) for one, name in zip(noise, names, strict=True)]


def bags_of(labels, strength, seed):
    return [bag / np.linalg.norm(bag) for bag in samples(labels, strength, seed)]


def trained(bags, embeddings, groups=ALONE):
    training = Training(bags, LABELS, groups)
    tracks = train_classifier(training, Ridge, PARAMETERS.model, 0, {"codes": SIZE})
    return tracks[0], *train_probe(embeddings, training, tracks, PARAMETERS)


def accuracy(classifier, probe, bags, embeddings):
    opinions = (probe and probe.opinion(one) for one in embeddings)
    judged = (
        Limits().judge(classifier, Condition(), bag, 100, opinion)[0]
        for bag, opinion in zip(bags, opinions, strict=True)
    )
    return np.mean([max(x, key=x.get) == label for x, label in zip(judged, LABELS, strict=True)])


def test_the_features_are_the_standardised_mean_and_spread_at_unit_length():
    embeddings = np.array(samples(LABELS, 1, 0, rows=5))
    own = np.array(list(map(moments, embeddings)))
    parts = [(x - x.mean(0)) / x.std(0) for x in (embeddings.mean(1), embeddings.std(1))]
    mean, spread = (x / np.linalg.norm(x, axis=1, keepdims=True) for x in parts)
    expected = np.hstack([0.8**0.5 * mean, 0.2**0.5 * spread])
    np.testing.assert_allclose(features(own, Scaling.of(own)), expected, atol=1e-5)


def test_a_spread_that_training_never_saw_does_not_count():
    scaling = Scaling.of(np.array([moments(one) for one in samples(LABELS, 1, 0, rows=1)]))
    assert not features(moments(samples("a", 1, 1, rows=3)[0]), scaling)[SIZE:].any()


def test_two_weak_channels_are_better_together():
    tracks, both, probe = trained(bags_of(LABELS, 0.15, 0), samples(LABELS, 0.08, 1, rows=4))
    new = bags_of(LABELS, 0.15, 2), samples(LABELS, 0.08, 3, rows=4)
    alone = np.mean(np.argmax([probe.opinion(x).probabilities for x in new[1]], 1) == [0, 1] * 48)
    assert accuracy(both, probe, *new) > max(accuracy(tracks, None, *new), alone) + 0.03
    assert both.inner_accuracy > tracks.inner_accuracy


@pytest.mark.parametrize("house", range(5))
def test_scenery_that_tells_the_label_only_within_the_groups_gets_no_weight(house):
    rooms = [f"room {n % 12} of {house}" for n in range(len(LABELS))]  # each has clips of one label
    bags, embeddings = bags_of(LABELS, 0.17, 0), samples(rooms, 1, 1, rows=4)
    tracks, both, probe = trained(bags, embeddings, groups=rooms)
    assert (probe.weight, both) == (0, tracks)

    _, both, fooled = trained(bags, embeddings, groups=ALONE)
    swapped = bags_of(LABELS, 0.17, 2), samples(np.roll(rooms, 1), 1, 3, rows=4)
    assert accuracy(both, fooled, *swapped) < accuracy(tracks, probe, *swapped) - 0.2


def test_tracks_that_know_nothing_do_not_drown_the_network():
    _, both, probe = trained(bags_of(LABELS, 0, 0), samples(LABELS, 0.15, 1, rows=4))
    assert accuracy(both, probe, bags_of(LABELS, 0, 2), samples(LABELS, 0.15, 3, rows=4)) > 0.93


def test_a_network_that_only_equals_the_tracks_gets_no_weight():
    *_, probe = trained(bags_of(LABELS, 1, 0), samples(LABELS, 1, 1, rows=4))
    assert (probe.classifier.inner_accuracy, probe.weight) == (1, 0)


@pytest.mark.parametrize(("tracks", "fps", "cause"), [(0, 15, TOO_STILL), (100, 1, TOO_SLOW)])
def test_without_motion_to_go_by_the_network_decides_if_it_can_tell(tracks, fps, cause):
    def judged(taught, shown):
        _, classifier, probe = trained(bags_of(LABELS, 1, 0), samples(LABELS, taught, 1, rows=4))
        bag = bags_of("a", 1, 2)[0][: bool(tracks)]
        return Limits(fps=4).judge(classifier, Condition(fps), bag, tracks, probe.opinion(shown))

    shares, doubt = judged(1, samples("b", 1, 3, rows=4)[0])
    assert (shares["b"] > 0.9, doubt) == (True, "")
    unlike_any = samples("b", 1, 3, rows=4)[0] + 2 * pattern("an empty room")
    for shares, doubt in judged(0, samples("b", 0, 3, rows=4)[0]), judged(1, unlike_any):
        assert (max(shares.values()) < 0.51, doubt) == (True, cause)
