"""Which recording a sequence of tracks belongs to, and at what rate."""

from pathlib import Path

import pytest

from dyadflow.core.sequences import Clock, Stated, Tracked
from dyadflow.datasets.sequences import clock_of, sequences_of, with_videos
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.media import even_rate
from footage import save


def tracked(name, **stated):
    return Tracked(name, Stated(**stated), {"a": range(1, 50)})


def test_a_video_has_the_tracks_of_its_name_and_a_lone_one_has_any():
    sequences = [tracked("Day1"), tracked("b/day2"), tracked("x", video="day3.avi")]
    videos = [Path(name) for name in ("v/day1.mp4", "v/b/day2.mp4", "day3.mp4", "day4.mp4")]
    assert sequences_of(videos, sequences) == dict(zip(videos, sequences, strict=False))
    assert sequences_of(videos[3:], sequences[:1]) == {videos[3]: sequences[0]}
    with pytest.raises(DyadflowError, match="may be those of"):
        sequences_of([Path("a/day1.mp4"), Path("b/day1.mp4")], sequences)


def test_the_rate_is_the_given_one_then_the_files_then_the_videos(tmp_path):
    video = save(tmp_path / "a.mp4", fps=20)
    stated, silent = tracked("a", fps=12, first_frame=1), tracked("a")
    assert clock_of(stated, video, 5) == (Clock(5, 1), False)
    assert clock_of(stated, video, None) == (Clock(12, 1), False)
    assert clock_of(silent, video, None, rate_of=even_rate) == (Clock(20), False)
    assert clock_of(silent, tmp_path / "absent.mp4", None) == (Clock(30), True)


def test_frames_that_are_unevenly_spaced_cannot_be_counted(tmp_path):
    uneven = save(tmp_path / "b.mp4", times=[(n + 2 * max(n - 40, 0)) / 30 for n in range(80)])
    with pytest.raises(DyadflowError, match="unevenly spaced"):
        clock_of(tracked("b"), uneven, None, rate_of=even_rate)


def test_a_video_beside_the_tracks_is_theirs(tmp_path):
    (tmp_path / "Day1.AVI").touch()
    found = with_videos(tracked(name, file=tmp_path / "a.csv") for name in ("day1", "day2"))
    assert [one.path for one in found] == [tmp_path / "Day1.AVI", tmp_path / "day2"]
