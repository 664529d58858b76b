"""A preview shows each frame at the time that dyadflow gives it, whatever the format."""

from io import BytesIO

import av
import numpy as np
import pytest
from PIL import Image

from dyadflow.core.excerpts import Box
from dyadflow.io.video.previews import PIECE, piece, probe, still
from footage import joined, save, save_frames, scene_at, with_rotation

TIMES = np.arange(0, 5, 1 / 25)


def clock(seconds, width, height):
    return np.full((height, width), round(20 + 40 * seconds), np.uint8)


def brightness(content):
    with av.open(BytesIO(content)) as file:
        return [(one.time, one.to_ndarray(format="rgb24").mean()) for one in file.decode(video=0)]


@pytest.mark.parametrize(
    ("name", "options", "is_playable"),
    [
        ("a.mp4", {}, True),
        ("a.mp4", {"codec": "mpeg4"}, False),
        ("a.mp4", {"pixels": "yuv444p", "size": (129, 97)}, False),
        ("a.avi", {"codec": "mpeg4"}, False),
        ("a.mts", {"first_stamp": 7}, False),
        ("a.h264", {}, False),
    ],
)
def test_a_piece_shows_its_own_seconds(tmp_path, name, options, is_playable):
    video = save(tmp_path / name, fps=25, times=TIMES, draw=clock, **options)
    shown = probe(video, None)
    assert (shown.seconds, shown.fps) == pytest.approx((5, 25), abs=0.05)
    assert shown.is_playable == is_playable
    times, levels = np.transpose(brightness(piece(video, None, shown, 1)))
    assert times == pytest.approx(TIMES[: 25 * PIECE])
    assert levels == pytest.approx(20 + 40 * (PIECE + times), abs=3)


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.mts", "libx264"),
        ("a.ts", "mpeg2video"),
        ("a.vob", "mpeg2video"),
        ("a.wmv", "wmv2"),
        ("a.flv", "libx264"),
    ],
)
def test_a_jump_into_a_stream_gives_the_frames_of_reading_it_through(tmp_path, name, codec):
    times = np.arange(0, 24, 1 / 25)
    video = save(
        tmp_path / name,
        codec,
        25,
        times=times,
        first_stamp=50_000 * name.endswith("ts"),
        gop_size=170,
        draw=lambda t, *size: scene_at(t % 1, *size),
    )
    assert (shown := probe(video, None)).keeps_time
    for number in 4, 6, 11, 12:
        assert piece(video, None, shown, number) == piece(
            video, None, shown._replace(keeps_time=False), number
        )


@pytest.mark.parametrize("lengths", [(2, 20), (20, 20), (20, 2)])
def test_joined_streams_are_not_jumped_into(tmp_path, lengths):
    parts = [
        save(
            tmp_path / f"{n}.ts",
            times=np.arange(0, seconds, 1 / 30),
            draw=lambda t, *size: scene_at(t % 1, *size),
        )
        for n, seconds in enumerate(lengths)
    ]
    shown = probe(joined(tmp_path / "a.mts", *parts), None)
    assert (shown.keeps_time, shown.seconds) == (False, pytest.approx(sum(lengths), abs=0.1))


def test_time_without_frames_is_black(tmp_path):
    video = save(
        tmp_path / "a.mkv",
        times=[*TIMES[:25], *(TIMES[:25] + 9)],
        draw=lambda _, *size: clock(2, *size),
    )
    shown = probe(video, None)
    for number in 2, 30:
        assert max(level for _, level in brightness(piece(video, None, shown, number))) < 2


def test_a_folder_of_frames_plays_at_the_given_rate(tmp_path):
    shown = probe(folder := save_frames(tmp_path / "frames"), 10)
    assert shown == pytest.approx((3.6, 10, 128, 96, False, False))
    assert len(brightness(piece(folder, 10, shown, 0))) == 10 * PIECE


def test_a_still_shows_the_box_of_the_upright_frame(tmp_path):
    with_rotation(video := save(tmp_path / "a.mp4"))
    shown = probe(video, None)
    whole, part, beyond = (
        Image.open(BytesIO(still(video, None, shown, 99, box)))
        for box in (None, Box(60, 100, 500, 500), Box(500, 0, 9, 9))
    )
    assert (whole.size, part.size, beyond.size) == ((96, 128), (36, 28), (96, 128))
