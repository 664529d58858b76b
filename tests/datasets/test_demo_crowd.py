"""The rendered crowd: its truth, its boxes and its video agree, and it is as hard as it says."""

from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from dyadflow.datasets.demo import INTERACTIONS
from dyadflow.datasets.demo.crowd import HORIZON, RATE, Crowd, write_crowd
from dyadflow.io.video.frames import read_frames


@pytest.fixture(scope="module")
def crowd():
    return Crowd(Path("a.mp4"), seed=0, seconds=180)


@pytest.fixture(scope="module")
def boxes(crowd):
    return crowd.boxes()


def pair_of(event):
    return [int(event.actor) - 1, int(event.recipient) - 1]


def places(crowd, event):
    """Return where the actor and the recipient are, as (frames, 2)."""
    frames = [crowd.stances[frame] for frame in event.frames(RATE)]
    return np.array([[one[index].place for index in pair_of(event)] for one in frames])


def meet(these, those):
    return (these[:, None, :2] < those[:, 2:]).all(2) & (those[:, :2] < these[:, None, 2:]).all(2)


def test_nobody_is_in_two_meetings_at_once_and_idle_pairs_come_as_near(crowd):
    events = crowd.recording.events
    assert {event.label for event in events} == set(INTERACTIONS)
    for a, b in combinations([*events, *crowd.idle], 2):
        assert a.end <= b.start or b.end <= a.start or not set(pair_of(a)) & set(pair_of(b))
    busy, idle = (
        [abs(np.diff(places(crowd, one))).min() for one in own] for own in (events, crowd.idle)
    )
    assert max(busy) < 1.1
    assert len(idle) > 10
    assert np.median(idle) < max(busy)


def test_neither_side_nor_number_tells_who_acts(crowd):
    directed = [event for event in crowd.recording.events if event.label in ("push", "kick")]
    on_the_left = np.mean([np.diff(places(crowd, event)[0].real) > 0 for event in directed])
    is_higher = np.mean([int(event.actor) > int(event.recipient) for event in directed])
    assert on_the_left == pytest.approx(0.5, abs=0.1)
    assert is_higher == pytest.approx(0.5, abs=0.1)


def test_it_is_the_actor_who_kicks(crowd):
    kicks = [event for event in crowd.recording.events if event.label == "kick"]
    for event in kicks:
        actor, recipient = (
            max(crowd.stances[frame][index].pose.thigh for frame in event.frames(RATE))
            for index in pair_of(event)
        )
        assert actor > 70 > 40 > recipient
    assert len(kicks) > 5


def test_pairs_overlap_in_the_picture_and_others_pass_them(crowd, boxes):
    events, seen = crowd.recording.events, Counter()
    for a, b in combinations(events, 2):
        if b.start < a.end:
            now = boxes[b.frames(RATE).start]
            seen["two pairs"] += meet(now[pair_of(a)], now[pair_of(b)]).any()
    for event in events:
        frame = event.frames(RATE)[12]
        for index in np.flatnonzero(meet(boxes[frame], boxes[frame, pair_of(event)]).any(1)):
            before, now = (crowd.stances[one][index].place for one in (frame - 1, frame))
            if index not in pair_of(event) and abs(now - before) > 0.07:
                seen["before" if now.imag < places(crowd, event)[12, 0].imag else "behind"] += 1
    assert min(seen[kind] for kind in ("two pairs", "before", "behind")) >= 5


def test_height_follows_the_feet_as_on_one_ground_plane(boxes):
    heights, below = boxes[..., 3] - boxes[..., 1], boxes[..., 3] - HORIZON
    assert heights.max() > 1.7 * heights.min()
    assert ((heights / below).std(axis=0) < 0.015).all()


def test_the_files_show_the_same_people(tmp_path):
    video, tracks = tmp_path / "a.mp4", tmp_path / "a.txt"
    truth, crowd = write_crowd(video, tracks, 3, seconds=6, people=5), Crowd(video, 3, 6, 5)
    assert truth == crowd.recording
    rows, frames = np.loadtxt(tracks, delimiter=","), list(read_frames(video))
    assert (len(frames), rows[:, 0].min(), rows[:, 0].max()) == (90, 1, 90)
    assert set(rows[:, 1]) == {1, 2, 3, 4, 5}
    assert 0.85 * 450 < len(rows) < 450
    true = crowd.boxes()[rows[:, 0].astype(int) - 1, rows[:, 1].astype(int) - 1]
    assert 0.3 < abs(rows[:, 2:4] - 1 - true[:, :2]).mean() < 3
    changed = abs(frames[-1].astype(int) - frames[0]) > 40
    assert changed.sum() > 1000
    for left, top, right, bottom in crowd.boxes()[[0, -1]].reshape(-1, 4).astype(int):
        changed[max(top - 3, 0) : bottom + 4, max(left - 3, 0) : right + 4] = False
    assert not changed.any()
