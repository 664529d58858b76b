"""From coded events to the states of pairs, and from scores back to events."""

import numpy as np
import pytest

from dyadflow.core.events import Event
from dyadflow.core.pairs import PairRows
from dyadflow.core.sequences import Clock
from dyadflow.method.detection.decoding import Rule
from dyadflow.method.pairs.bouts import Bout, bouts_of
from dyadflow.method.pairs.episodes import Episodes
from dyadflow.method.pairs.lanes import LaneBuilder
from dyadflow.method.pairs.targets import NOTHINGS, UNKNOWN, PairTape, States

CLOCK = Clock(10, first_frame=1)
RULE = Rule((12, 6, 0), 7, log_steps=np.log(30), spread=1, abutting=0, seconds=3)


def rows_of(pairs, frames):
    a, b, frame = np.array([(*pair, one) for one in frames for pair in pairs]).T
    return PairRows("xyz", CLOCK, a, b, frame)


def events_of(scores, rule=RULE, **kinds):
    """Take (frames, labels, 2) of x and y."""
    builder = LaneBuilder(CLOCK, 0.1, every_frame=True)
    builder.add(rows_of([(0, 1)], range(1, len(scores) + 1)), scores)
    settings = {"directed": [False] * 2, "exclusive": True, "complete": False, "background": []}
    episodes = Episodes(["a", "b"], [rule] * 2, 0.1, **settings | kinds)
    found = [event for one in builder for event in episodes.along(one, episodes.log_odds(one))]
    return sorted((e.start, e.end, e.label, e.actor + e.recipient) for e in found), found


@pytest.mark.parametrize("parts", [1, 7])
def test_a_lane_holds_a_pairs_means_however_the_rows_arrive_and_ends_at_a_long_gap(parts):
    rows = rows_of([(0, 1), (1, 2)], [*range(3, 9), *range(18, 21), *range(33, 36)])
    builder = LaneBuilder(CLOCK, 0.3, every_frame=True)
    for own in np.array_split(np.random.default_rng(0).permutation(len(rows)), parts):
        builder.add(rows[own], rows.frame[own, None] + 100.0 * rows.a[own, None])
    lanes = list(builder)
    assert [one.who for one in lanes] == [("x", "y")] * 2 + [("y", "z")] * 2
    assert lanes[0].lane.edges == pytest.approx([0.2, 0.5, 1.7, 2.0])
    assert lanes[0].values.ravel().tolist() == [4, 7, 19]
    assert lanes[3].values.ravel().tolist() == [134]


def test_labels_that_fill_all_time_meet_and_do_not_flicker():
    is_b = np.arange(100) >= 60
    is_b[[10, 11, 30, 80]] ^= True
    confidence = np.where(is_b, 0.2, 0.8)
    scores = np.repeat(np.column_stack([confidence, 1 - confidence])[..., None] / 2, 2, axis=2)
    spans, found = events_of(scores, complete=True)
    assert spans == [(0, 6, "a", "xy"), (6, 10, "b", "xy")]
    assert found[0].score == pytest.approx(confidence[:60].mean())


@pytest.mark.parametrize(
    ("exclusive", "labels"), [(True, ["b"]), (False, ["a", "b"])], ids=["rivals", "overlapping"]
)
def test_two_labels_at_once_are_both_kept_only_if_that_was_seen_in_training(exclusive, labels):
    scores = np.zeros((100, 2, 2))
    scores[30:60, :, 0] = 0.7, 0.9
    spans, _ = events_of(scores, exclusive=exclusive)
    assert spans == [(3, 6, label, "xy") for label in labels]


def test_the_actor_is_whoever_leads_and_the_two_may_take_turns():
    scores = np.zeros((200, 2, 2))
    scores[10:40, 0] = 0.35, 0.45  # neither direction would pass the threshold alone
    scores[100:130, 0, 0] = scores[130:160, 0, 1] = 0.8
    spans, _ = events_of(scores, directed=[True, False])
    assert spans == [(1, 4, "a", "yx"), (10, 13, "a", "xy"), (13, 16, "a", "yx")]
    assert {who for *_, who in events_of(scores)[0]} == {"xy"}


def test_whoever_is_not_named_is_the_nearest():
    rows = rows_of([(0, 1), (0, 2), (1, 2)], range(1, 21))
    named = [("", ""), ("x", ""), ("", "x"), ("y", "x")]
    events = [Event(0.5, 1.5, "a", actor=a, recipient=b) for a, b in named] + [Event(5, 6, "a")]
    bouts = bouts_of(events, rows, np.tile([3.0, 2, 1], 20))
    found = [(event.actor + event.recipient, is_directed) for event, is_directed in bouts]
    assert found == [("yz", False), ("xz", True), ("zx", True), ("yx", True)]


def test_a_state_is_all_that_a_pair_does_and_unwatched_time_has_none():
    rows = rows_of([(0, 1), (0, 2)], range(1, 101))
    bouts = [
        Bout(Event(1, 3, "kick", actor="y", recipient="x"), True),
        Bout(Event(2, 4, "shout", actor="x", recipient="y"), False),
    ]
    review = {"partly": ((6, 8),), "checks": [Event(6, 7, "kick", actor="z", recipient="x")]}
    distance, is_judged = np.tile([1.0, 5], 100), np.ones(200, bool)
    tape = PairTape(rows, distance, is_judged, None, bouts, ((0, 8),), "", **review)
    states = States([tape], nothing_counts=True)
    near, far = states.of_rows[0].reshape(100, 2).T[:, 5::10]
    assert near[[0, 4, 5, 6, 7, 8]].tolist() == [0, 0, 0, *[UNKNOWN] * 3]
    assert far.tolist() == [NOTHINGS - 1] * 7 + [UNKNOWN] * 3
    reverse = states.reversed(near[1:4])
    members = states.members()
    kick, shout, no = [0, 1], [0.5, 0.5], [0, 0]
    assert members[near[1:4]].tolist() == [[kick, no], [kick, shout], [no, shout]]
    assert members[reverse].tolist() == members[near[1:4], :, ::-1].tolist()
    assert (States([tape], nothing_counts=False).of_rows[0] >= 0).sum() == 30


def test_a_broad_peak_is_one_point_and_two_peaks_are_two():
    scores = np.zeros((100, 2, 2))
    scores[10:20, 0] = scores[50:53, 0] = scores[58:61, 0] = 0.5
    point = RULE._replace(log_steps=np.log(3), spread=0.2, seconds=0)
    spans, _ = events_of(scores, rule=point)
    assert [start for start, *_ in spans] == pytest.approx([1.5, 5.15, 5.95], abs=0.06)


def test_an_event_that_goes_on_into_the_test_is_not_learned_from():
    rows, event = (
        rows_of([(0, 1), (0, 2)], range(1, 21)),
        Event(1, 9, "a", actor="x", recipient="y"),
    )
    tape = PairTape(rows, np.ones(40), np.ones(40, bool), None, [], ((0, 2),), "", withheld=[event])
    states = States([tape], nothing_counts=True).of_rows[0]
    assert np.flatnonzero(states == UNKNOWN).tolist() == list(range(20, 40, 2))
