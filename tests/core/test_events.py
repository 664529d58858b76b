from dataclasses import replace

import pytest

from dyadflow.core.events import Event, merge_events, totals
from dyadflow.core.excerpts import Box
from dyadflow.core.labels import background_among

BOX = Box(0, 0, 10, 10)


def test_only_parts_of_one_label_time_and_place_are_joined():
    first = Event(0, 2, "a", 0.6, BOX)
    assert merge_events([Event(2.1, 5, "a", 0.9, Box(5, 0, 10, 10)), first], gap=0.5) == [
        Event(0, 5, "a", 0.9, Box(0, 0, 15, 10))
    ]
    others = (
        Event(2, 5, "b", 1, BOX),
        Event(4, 5, "a", 1, BOX),
        Event(1, 5, "a", 1, Box(50, 0, 9, 9)),
    )
    for other in others:
        assert merge_events([first, other], gap=0.5) == [first, other]


def test_totals():
    events = [
        Event(3, 5, "a", 0.6, BOX),
        Event(7, 7.5, "a", 0.9, BOX),
        Event(8, 9.5, "b", 0.8, BOX),
    ]
    assert totals(events, "ac") == [("a", 2, 2.5, 3), ("c", 0, 0, None)]


def test_only_the_same_people_continue_an_event():
    first, second = (
        Event(0, 2, "a", actor="x", recipient="y"),
        Event(2, 3, "a", actor="x", recipient="y"),
    )
    assert merge_events([first, second], gap=0) == [replace(first, end=3)]
    assert len(merge_events([first, replace(second, recipient="z")], gap=0)) == 2


def test_another_label_in_between_does_not_end_an_event():
    events = [Event(0, 1, "a"), Event(1, 1.5, "b"), Event(1.5, 3, "a")]
    assert merge_events(events, gap=1) == [Event(0, 3, "a"), events[1]]


@pytest.mark.parametrize("fps", [0.3, 25, 29.97, 1000])
def test_frames_come_back_from_seconds_exactly(fps):
    for frames in range(1), range(7, 1234), range(-(2**31) + 1, 2**31):
        assert Event.of_pair("x", "y", "a", frames, fps).frames(fps) == frames


def test_time_counts_once_where_events_of_a_label_overlap():
    left, right = Box(0, 0, 5, 5), Box(9, 0, 5, 5)
    events = [Event(0, 12, "a", box=left), Event(4, 15, "a", box=right), Event(18, 20, "a")]
    assert totals(events, ["a"]) == [("a", 3, 17, 0)]


@pytest.mark.parametrize(
    ("labels", "background"),
    [
        ("hug, None", ["None"]),
        ("fight, noFight", ["noFight"]),
        ("hug, no interaction, non-hug", ["no interaction", "non-hug"]),
        ("hug, negative", ["negative"]),
        ("positive, negative, nod, notice", []),
    ],
)
def test_a_background_label_is_known_by_its_name(labels, background):
    assert background_among(labels.split(", ")) == background
