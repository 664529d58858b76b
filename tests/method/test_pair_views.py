"""The views of the video on pairs, and whose motion is in them."""

import numpy as np
import pytest

from dyadflow.core.chunks import Segment, Slices, ViewedPair
from dyadflow.core.excerpts import Box
from dyadflow.core.people import People
from dyadflow.core.sequences import Clock
from dyadflow.method.detection.owners import NOBODY, owners_of
from dyadflow.method.detection.windows import windows_of
from dyadflow.method.pairs.framing import pair_views
from dyadflow.method.pairs.motion import pair_steps

FPS, SECONDS = 10, 12


def views_of(*courses, width=2000):
    """A course is someone's x at the start and the end, and their feet's y. They are 100 tall."""
    person, frame = np.indices((len(courses), FPS * SECONDS)).reshape(2, -1)
    first, last, feet = np.array(courses, float)[person].T
    x = first + (last - first) * frame / (FPS * SECONDS)
    boxes = np.column_stack([x, feet - 100, np.full(len(x), 30), np.full(len(x), 100)])
    people = People(person, frame, boxes[:, :2], np.full(len(x), np.nan), boxes)
    span, names = Segment(4, 8, Box(0, 0, width, 400)), list(map(str, range(len(courses))))
    return list(pair_views(people, names, Clock(FPS), span, reach=0.9))


def test_two_pairs_that_touch_in_the_picture_have_a_view_each():
    near, far = views_of((100, 100, 300), (150, 150, 300), (130, 130, 260), (180, 180, 260))
    assert (near.pair.who, far.pair.who) == (("0", "1"), ("2", "3"))
    assert near[:3] == (4, 8, Box(88, 188, 105, 125))
    assert near.box.overlaps(far.box)
    assert near.pair.boxes[0, 0] * 125 == pytest.approx([12, 12, 30, 100])
    assert near.pair.boxes.shape[1] == 4


def test_a_pair_keeps_its_view_while_someone_walks_between_them():
    views = views_of((500, 500, 300), (560, 560, 300), (50, 1010, 302))
    assert (4, 8, ("0", "1")) in [(one.start, one.end, one.pair.who) for one in views]
    assert not views_of((500, 500, 300), (600, 600, 300))


def test_the_views_grow_with_the_crowd_and_not_with_its_square():
    def count(people):
        places = np.random.default_rng(0).uniform([0, 280], [20 * people, 320], (people, 2))
        return len(views_of(*((x, x, feet) for x, feet in places), width=20 * people + 30))

    assert 5 <= count(10) <= 15
    assert 50 <= count(100) <= 150


def test_a_trajectory_is_nobodys_if_it_is_off_the_two_or_on_someone_in_front():
    two = [[0.1, 0.1, 0.2, 0.8], [0.7, 0.1, 0.2, 0.8]]
    points = np.array([[0.2, 0.5], [0.35, 0.5], [0.8, 0.5], [0.5, 0.5], [2, 0.5]])

    def owners(*others):
        pair = ViewedPair(("a", "b"), np.array([[*two, *others]]))
        return owners_of(points, np.zeros(5), pair).tolist()

    assert owners() == owners([np.nan] * 4) == [0, 0, 1, NOBODY, NOBODY]
    assert owners([0.72, 0.2, 0.2, 0.9]) == [0, 0, NOBODY, NOBODY, NOBODY]
    assert owners([0.72, 0.1, 0.2, 0.7]) == owners()


def test_a_lane_follows_one_pair_for_as_long_as_they_stay_near():
    def view(start, who):
        segment = Segment(start, start + 1, Box(0, 0, 9, 9), ViewedPair(who, None))
        return Slices(segment, np.tile([[5.0], [2.0]], (3, 1, 1)), np.array([9, 0, 9]))

    ab, cd = ("a", "b"), ("c", "d")
    steps = list(pair_steps([view(0, ab), view(0, cd), view(1, ab), view(3, cd)]))
    lanes = {(one.lane, one.who): one.end for one in steps if not one.is_last}
    assert lanes == {(0, ab): 2, (1, cd): 1, (2, cd): 4}
    assert steps[0].sums.ravel().tolist() == [7, 3]
    assert steps[1].sums is None
    moving = dict(windows_of(steps, len))
    assert moving == {
        (n, i): count for n, count in enumerate([4, 2, 2]) for i in range(3 * count // 2 + 1)
    }
