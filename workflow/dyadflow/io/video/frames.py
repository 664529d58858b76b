"""Videos as streams of upright frames, of the size and rate that the method works at."""

from collections.abc import Callable, Iterable, Iterator
from math import floor
from pathlib import Path
from typing import Any

import av

from dyadflow.core.arrays import Image, Timed
from dyadflow.core.excerpts import WHOLE, Box, Excerpt
from dyadflow.errors import DyadflowError
from dyadflow.io.atomic import atomic
from dyadflow.io.video.decoding import Decoded
from dyadflow.io.video.playback import OnGap, lasts_over, play
from dyadflow.io.video.views import View, shown_size

LONGEST_CLIP = 300  # seconds
TICK_SLACK = 0.1  # of a working frame: timestamps are rounded, and 29.97 is nearly 30
# With its macroblock tree, x264 gives other bytes from one call to the next.
H264_OPTIONS: dict[str, Any] = {"crf": "18", "preset": "veryfast", "mbtree": "0"}

OnFrame = Callable[[Decoded], object]


def read_frames(path: Path, height: int | None = None, fps: float | None = None) -> Iterator[Image]:
    return (image for _, image in read_timed_frames(path, height, fps))


def read_clip(
    path: Path, height: int | None, fps: float | None, excerpt: Excerpt, margin: float = 0
) -> Iterator[Timed]:
    """Read what is to be labelled as a whole, and refuse at once a recording that is too long."""
    if lasts_over(path, excerpt, LONGEST_CLIP):
        raise DyadflowError(
            f"{path} gives a clip of over {LONGEST_CLIP // 60} minutes, which is the limit. To "
            "train on it, give starts and ends in a sheet. To search it, use dyadflow scan."
        )
    return read_timed_frames(path, height, fps, excerpt, margin=margin)


def read_timed_frames(
    path: Path,
    height: int | None = None,
    fps: float | None = None,
    excerpt: Excerpt = WHOLE,
    colour: bool = False,
    on_gap: OnGap | None = None,
    margin: float = 0,
    on_frame: OnFrame | None = None,
) -> Iterator[Timed]:
    """Yield each frame's time in seconds, and the frame: grey, upright and with square pixels.

    Only the first frame on or after each tick of `fps` is given. Without `height` or `fps`, the
    video keeps its own. Damage raises an error, unless there is `on_gap` to be told of it.
    `on_frame` is shown every frame as it was decoded.
    """
    view, origin, next_tick = None, 0.0, 0
    for one in play(path, excerpt, on_gap, margin):
        if on_frame:
            on_frame(one)
        if view is None:
            view, origin = View(path, one, height, excerpt.crop, colour), one.seconds
        if fps:
            if (tick := floor((one.seconds - origin) * fps + TICK_SLACK)) < next_tick:
                continue
            next_tick = tick + 1
        yield one.seconds, view.of(one.frame)


def field_of_view(path: Path, excerpt: Excerpt = WHOLE) -> Box:
    """Return the crop, or else the whole frame."""
    return excerpt.crop or Box(
        0, 0, *shown_size(next(play(path, excerpt, lambda gap: None, excerpt.margin)))
    )


def write_video(path: Path, frames: Iterable[Image], fps: int, threads: int = 1) -> None:
    """Encode RGB frames with even sides as H.264, which a browser plays. 0 threads means all."""
    own = {"movflags": "faststart"} if path.suffix.lower() == ".mp4" else {}
    with (
        atomic(path) as scratch,
        av.open(str(scratch.absolute()), "w", container_options=own) as file,
    ):
        stream = file.add_stream("libx264", fps, H264_OPTIONS)
        encoder = stream.codec_context
        encoder.thread_count = threads  # with one, the file is the same on a machine of any size
        for index, frame in enumerate(frames):
            if index == 0:
                encoder.height, encoder.width = frame.shape[:2]
            file.mux(stream.encode(av.VideoFrame.from_ndarray(frame, format="rgb24")))
        file.mux(stream.encode(None))
