from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from dyadflow.core.events import Event
from dyadflow.core.excerpts import Box
from dyadflow.core.matching import count_matches, match_events, mistakes_in
from dyadflow.core.recordings import Recording

BOX, ELSEWHERE = Box(0, 0, 10, 10), Box(50, 0, 10, 10)
TRUE = Event(10, 14, "hug", box=BOX)


@pytest.mark.parametrize(
    ("found", "matches"),
    [
        (TRUE, True),
        (Event(12, 14, "hug", box=BOX), True),  # 2 of 4 seconds
        (Event(12.1, 14, "hug", box=BOX), False),
        (Event(11, 16, "hug", box=BOX), True),  # 3 of 6
        (Event(11, 16.1, "hug", box=BOX), False),
        (Event(0, 30, "hug", box=BOX), False),
        (Event(20, 24, "hug", box=BOX), False),
        (Event(10, 14, "kick", box=BOX), False),
        (Event(10, 14, "hug", box=ELSEWHERE), False),
        (Event(10, 14, "hug"), True),
    ],
)
def test_a_match_has_the_label_the_place_and_half_of_the_union(found, matches):
    assert match_events([found], [TRUE]) == [(found, TRUE)] * matches


def test_each_event_is_matched_once_and_the_surest_chooses_first():
    doubtful, sure = replace(TRUE, score=0.6), replace(TRUE, start=11, score=0.9)
    assert match_events([doubtful, sure], [TRUE]) == [(sure, TRUE)]
    assert match_events([sure], [TRUE, replace(TRUE, end=15)]) == [(sure, TRUE)]


def test_figures_worked_by_hand():
    later = [Event(start, start + 2, "hug") for start in (20, 30, 40)]
    found = [TRUE, Event(60, 62, "hug")]
    counts = count_matches(found, [TRUE, *later])
    assert (counts.precision, counts.recall, counts.f1) == (1 / 2, 1 / 4, 1 / 3)
    assert (counts + count_matches([], later)).recall == 1 / 7
    assert count_matches([], []).f1 == 0


@pytest.mark.parametrize(
    ("found", "true", "matches"),
    [
        ((5.5, 5.5), (5, 5), True),
        ((5.6, 5.6), (5, 5), False),
        ((4.5, 5.5), (5, 5), True),
        ((4, 6), (5, 5), False),
        ((5.4, 5.7), (5, 5.3), True),
        ((5.4, 6.0), (5, 5.6), False),  # neither is brief, so they need to overlap
    ],
)
def test_brief_events_match_within_the_tolerance(found, true, matches):
    assert count_matches([Event(*found, "peck")], [Event(*true, "peck")]).matched == matches


@pytest.mark.parametrize(
    ("people", "matches"), [("", True), ("a", True), ("ba", True), ("c", False), ("ac", False)]
)
def test_people_count_as_far_as_both_sides_name_them(people, matches):
    found, true = Event(1, 2, "hug", 1, None, *people), Event(1, 2, "hug", 1, None, "a", "b")
    assert count_matches([found], [true]).matched == matches


@pytest.mark.parametrize("least", [0.3, 0.5, 0.7])
def test_no_matching_has_more_pairs(least):
    draw = np.random.default_rng(0)
    for _ in range(50):
        starts = draw.uniform(0, 12, (2, 15))
        ends = starts + draw.uniform(1, 6, (2, 15))
        found, truth = (
            [Event(start, end, "hug", draw.random()) for start, end in zip(*side, strict=True)]
            for side in zip(starts, ends, strict=True)
        )
        shared = np.minimum.outer(*ends) - np.maximum.outer(*starts)
        allowed = shared >= least * (np.maximum.outer(*ends) - np.minimum.outer(*starts))
        pairs = match_events(found, truth, least)
        assert len(pairs) == allowed[linear_sum_assignment(allowed, maximize=True)].sum()
        assert len({true for _, true in pairs}) == len(pairs)
        assert all(allowed[found.index(one), truth.index(true)] for one, true in pairs)


def test_a_wrong_direction_is_a_mistake_only_for_a_label_that_has_one():
    def coded(*rows):
        events = (Event(at, at + 2, label, actor=a, recipient=b) for at, label, a, b in rows)
        return Recording(Path("a.mp4"), events=tuple(events))

    truth = coded((0, "push", "1", "2"), (5, "hug", "1", "2"), (10, "push", "1", "2"))
    found = coded((0, "push", "2", "1"), (5, "hug", "2", "1"), (10, "push", "1", "2"))
    assert mistakes_in(found, truth, ["push"]) == [(truth.events[0], found.events[0])]
    assert mistakes_in(found, truth) == []
    both_ways = coded((0, "push", "1", "2"), (0, "push", "2", "1"))
    assert mistakes_in(both_ways, both_ways, ["push"]) == []
