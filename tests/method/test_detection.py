"""The detector, on made-up codes in which each kind of motion has a pattern of its own."""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

from dyadflow.config.parameters import VideoParameters
from dyadflow.config.schema import load_config
from dyadflow.core.chunks import Segment, Slices
from dyadflow.core.events import Event
from dyadflow.core.excerpts import Box
from dyadflow.core.matching import count_matches
from dyadflow.core.spans import ALWAYS
from dyadflow.method.detection.decoding import TAILS, _best_events
from dyadflow.method.detection.lanes import RATE, Lane, steps_of
from dyadflow.method.detection.ridge import BIAS, DualRidge
from dyadflow.method.detection.segments import segmented
from dyadflow.method.detection.targets import Tape
from dyadflow.method.detection.training import train_detector
from dyadflow.method.detection.windows import CodeWindows, windows_of

CODES, SECONDS = 1000, 120
LEFT, RIGHT = Box(0, 0, 100, 100), Box(300, 0, 100, 100)
PARAMETERS = load_config({"recordings": "a.csv"}).part(VideoParameters)
STILL = "still"


def views_of(motions, seed, seconds=SECONDS):
    """Each motion is an event, whose label names its pattern. Elsewhere there is only noise."""
    rng = np.random.default_rng(seed)
    for start, box in product(range(0, seconds, 4), {LEFT, *(one.box or LEFT for one in motions)}):
        sums, tracks = rng.normal(size=(12, 1, CODES)).astype(np.float32), np.full(12, 50)
        for index, one in product(range(12), motions):
            if one.start <= start + (index + 0.5) / RATE < one.end and (one.box or LEFT) == box:
                sums[index] += np.random.default_rng(list(one.label.encode())).normal(size=CODES)
                tracks[index] *= one.label != STILL
        yield Slices(Segment(start, start + 4, box), sums, tracks)


def steps(motions, seed, seconds=SECONDS):
    return steps_of(views_of(motions, seed, seconds), 0, lambda: seconds)


def trained(script, watched=ALWAYS, tapes=4, parameters=PARAMETERS, **options):
    """`script` gives, for a random generator, the motions and the events as they were coded."""
    scenes = [script(np.random.default_rng(seed)) for seed in range(tapes)]
    made = [
        Tape(partial(steps, motions, seed, **options), coded, watched, f"group {seed}")
        for seed, (motions, coded) in enumerate(scenes)
    ]
    return train_detector(made, CODES, parameters)


def found_in(motions, detector, **options):
    return detector.events(detector.score(steps(motions, 99, **options), CODES, 0.5))


def bouts(rng, label, length, starts=(10, 40, 70, 100), box=None):
    firsts = np.array(starts) + rng.uniform(0, 5, len(starts))
    return [Event(first, first + length, label, box=box) for first in firsts]


def f1_of(script, **options):
    motions, truth = script(np.random.default_rng(99))
    return count_matches(found_in(motions, trained(script, **options)), truth).f1


def with_network(motions, seed, sights):
    """The network sees the sights, each as a pattern of its own, and none of the motions."""
    rng = np.random.default_rng(seed + 1000)

    def shown(view):
        rows = rng.normal(size=(8, 50)).astype(np.float32)
        for index, one in product(range(8), sights):
            if one.start <= view.segment.start + (index + 0.5) / 2 < one.end:
                rows[index] += np.random.default_rng(list(one.label.encode())).normal(size=50)
        return view._replace(embedding=rows)

    return steps_of(map(shown, views_of(motions, seed)), 0, lambda: SECONDS)


def trained_with_network(scenes):
    """Take the motions, the sights and the coded events of each."""
    tapes = [
        Tape(partial(with_network, motions, seed, sights), coded, ALWAYS, str(seed))
        for seed, (motions, sights, coded) in enumerate(scenes)
    ]
    config = load_config({"recordings": "a.csv", "preset": "pretrained"})
    return train_detector(tapes, CODES, config.part(VideoParameters))


def test_a_label_that_only_the_network_sees_is_found():
    *coded, new = (bouts(np.random.default_rng(seed), "a", 4) for seed in range(5))
    detector = trained_with_network([([], events, events) for events in coded])
    found = detector.events(detector.score(with_network([], 99, new), CODES, 0.35))
    assert count_matches(found, new).f1 == 1


def test_a_network_that_sees_only_the_room_of_each_label_is_left_out():
    coded = (bouts(np.random.default_rng(n), "ab"[n % 2], 3) for n in range(6))
    scenes = [(own, [Event(0, SECONDS, f"room of {own[0].label}")], own) for own in coded]
    assert trained_with_network(scenes).probe is None


def plain(rng):
    return (events := bouts(rng, "a", 3)), events


def overlapping(rng):
    return (events := bouts(rng, "a", 3) + bouts(rng, "b", 45, [5, 65])), events


def points(rng):
    motions = bouts(rng, "a", 0.34)
    return motions, [Event(one.start + 0.17, one.start + 0.17, "a") for one in motions]


def back_to_back(rng):
    first = bouts(rng, "a", 3)
    events = first + [Event(one.end, one.end + 3, "a") for one in first[::2]]
    return events, events


def held_poses(rng):
    """People close in, keep still and part. They are also still between other things."""
    motions, truth = [], []
    for start in 5, 60:
        held = start + 2 + rng.uniform(5, 30)
        motions += [Event(start, start + 2, "in"), Event(start + 2, held, STILL)]
        motions += [Event(held, held + 2, "out"), Event(held + 2, start + 55, STILL)]
        truth.append(Event(start, held + 2, "hug"))
    return motions, truth


def stillness_itself(rng):
    motions = bouts(rng, STILL, 8)
    return motions, [replace(one, label="rest") for one in motions]


def two_pairs(rng):
    return (events := bouts(rng, "a", 8, box=LEFT) + bouts(rng, "a", 8, box=RIGHT)), events


@pytest.mark.parametrize(
    "script", [plain, overlapping, points, back_to_back, held_poses, stillness_itself, two_pairs]
)
def test_every_event_is_found_and_no_other(script):
    assert f1_of(script) == 1


def test_two_pairs_are_told_apart_though_their_events_were_coded_with_no_boxes():
    def script(rng):
        here, there = rng.permutation(["a", "b"])
        motions = bouts(rng, here, 6, box=LEFT) + bouts(rng, there, 6, box=RIGHT)
        return motions, [replace(one, box=None) for one in motions]

    motions, _ = script(np.random.default_rng(99))
    assert count_matches(found_in(motions, trained(script)), motions).f1 == 1


def test_an_event_far_longer_than_any_in_training_stays_whole():
    (event,) = found_in([Event(20, 100, "a")], trained(plain))
    assert (event.start, event.end) == pytest.approx((20, 100), abs=1)


def test_a_lone_tape_and_a_lone_event_are_enough():
    assert f1_of(plain, tapes=1) == 1
    once = [Event(50, 54, "a")]
    found = found_in([Event(80, 84, "a")], trained(lambda rng: (once, once), tapes=1))
    surest = max(found, key=lambda event: event.score)
    assert (surest.start, surest.end) == pytest.approx((80, 84), abs=3)


def test_a_label_under_one_percent_is_found_from_a_bounded_number_of_windows():
    def script(rng):
        return (events := bouts(rng, "a", 1.5, [100, 400])), events

    few = load_config({"recordings": "a.csv", "model": {"max_samples": 300}}).part(VideoParameters)
    motions, truth = script(np.random.default_rng(99))
    found = found_in(motions, trained(script, tapes=3, parameters=few, seconds=600), seconds=600)
    assert count_matches(found, truth).f1 == 1


def test_time_that_nobody_watched_is_no_negative():
    def script(rng):
        motions = bouts(rng, "a", 3, [10, 25]) + bouts(rng, "a", 60, [50])
        return motions, motions[:2]

    motions, _ = plain(np.random.default_rng(99))
    assert count_matches(found_in(motions, trained(script, watched=((0, 40),))), motions).f1 == 1
    assert found_in(motions, trained(script)) != found_in(motions, trained(script, ((0, 40),)))


def test_shifted_labels_teach_nothing():
    def script(rng):
        return bouts(rng, "a", 3), bouts(rng, "a", 3, [22, 52, 82])

    assert trained(script).inner_event_f1 < 0.2
    assert f1_of(script) < 0.2


def test_more_coded_time_gives_a_higher_learning_curve():
    def varied(rng):
        """Each tape shows two of the five ways in which the label may look."""
        one, other = rng.choice(list("abcde"), 2, replace=False)
        motions = bouts(rng, one, 3, [10, 40]) + bouts(rng, other, 3, [70, 100])
        return motions, [replace(motion, label="a") for motion in motions]

    seconds, precisions = zip(*trained(varied, tapes=5).learning_curve, strict=True)
    assert seconds == pytest.approx((120, 240, 480))
    assert precisions[0] + 0.1 < precisions[-1] <= 1


@pytest.mark.parametrize("seed", range(20))
def test_the_events_are_the_best_of_all_that_could_be(seed):
    rng, cost, joint = np.random.default_rng(seed), 1.0, [-np.inf, -0.3][seed % 2]
    gains = np.append(0, rng.normal(0.3, 1.5, 7).cumsum())

    def worth(events):
        total, before = 0.0, None
        for first, stop in events:
            unusual = ((np.log(stop - first) - 0.7) / 0.4) ** 2
            total += gains[stop] - gains[first] - (TAILS + 1) / 2 * np.log1p(unusual / TAILS)
            total, before = total + (joint if first == before else -cost), stop
        return total

    def all_from(first):
        yield []
        for start in range(first, 7):
            for stop in range(start + 1, 8):
                yield from ([(start, stop), *rest] for rest in all_from(stop))

    found = _best_events(gains, 0.7, 0.4, cost, joint)[::-1].tolist()
    assert worth(found) == pytest.approx(max(map(worth, all_from(0))))


def test_the_fit_without_a_part_is_a_ridge_regression_on_the_rest():
    rng = np.random.default_rng(0)
    features, targets = rng.normal(size=(30, 50)).astype(np.float32), rng.normal(size=(30, 2))
    ridge, kept = DualRidge([(np.arange(30), features)], 30, 0.2), np.arange(30) % 3 > 0
    kernel = features @ features.T + BIAS
    peer = KernelRidge(0.2, kernel="precomputed").fit(kernel[np.ix_(kept, kept)], targets[kept])
    for coefficients in ridge.without(~kept, targets), ridge.of_only(kept, targets):
        weights, biases = ridge.primal(coefficients)
        np.testing.assert_allclose(
            features @ weights.T + biases, peer.predict(kernel[:, kept]), atol=1e-4
        )


def test_a_window_is_the_normalised_root_of_its_slices_sum():
    sums = np.concatenate([view.sums for view in views_of([], 0, 12)])[:, 0]
    features = dict(windows_of(steps([], 0, 12), CodeWindows(CODES, 0.5)))
    for centre in 0, 15, 35:
        blocks = [sums[max(centre - reach, 0) : centre + reach + 1].sum(0) for reach in (1, 4, 9)]
        roots = [np.sign(one) * abs(one) ** 0.5 for one in blocks]
        expected = np.concatenate([one / np.linalg.norm(one) / 3**0.5 for one in roots])
        np.testing.assert_allclose(features[0, centre], expected, atol=1e-4)


def test_a_long_stillness_is_one_step_and_no_time_is_lost():
    (lane,) = Lane.all_of(steps([Event(10, 100, STILL)], 0))
    assert (lane.edges[0], lane.edges[-1]) == (0, SECONDS)
    assert np.diff(lane.edges)[lane.tracks == 0] * RATE == pytest.approx([1, 1, 266, 1, 1])


def test_segments_keep_to_their_grid_across_a_pause():
    times = [*np.arange(0, 6, 0.5), *np.arange(21, 23, 0.5)]
    found = [
        (start, held[0][0], held[-1][0]) for start, held in segmented([(t, 0, 0) for t in times], 0)
    ]
    assert found == [(0, 0, 4.5), (4, 3, 5.5), (20, 21, 22.5)]
