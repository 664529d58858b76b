"""What a browser needs to play any video: its length and rate, pieces in H.264, and stills."""

from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import chain, islice, pairwise
from math import ceil
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

import av
import numpy as np
from PIL import Image as Picture

from dyadflow.core.arrays import Image, Timed
from dyadflow.core.excerpts import Box, Excerpt
from dyadflow.core.times import PAUSE
from dyadflow.errors import DamagedError, NoFramesError
from dyadflow.io.video.containers import Container, opened
from dyadflow.io.video.frames import field_of_view
from dyadflow.io.video.jumping import frames_from, keeps_time
from dyadflow.io.video.packets import PICTURES_FPS, Packets
from dyadflow.io.video.pictures import are_pictures, picture_times
from dyadflow.io.video.playback import play
from dyadflow.io.video.views import View

PIECE = 2  # seconds
MOST_LINES, MOST_FPS = 540, 60
STILL_SIZE = 192, 144
NEAR_THE_START = 3 * PIECE  # seconds, within which a jump would save nothing
TIMED_FRAMES = 60  # whose times give the rate
FOR_BROWSERS = {".mp4": "h264", ".m4v": "h264", ".mov": "h264", ".webm": "vp8 vp9"}
# Media Source Extensions take fragments, and those must start at 0, so no frame is reordered.
FRAGMENTS = {"movflags": "empty_moov+default_base_moof+frag_keyframe"}
QUICK: dict[str, Any] = {"preset": "ultrafast", "tune": "zerolatency", "crf": "23"}


class Shown(NamedTuple):
    """A video as a player shows it."""

    seconds: float
    fps: float
    width: int
    height: int
    is_playable: bool
    """Whether a browser can play the file itself, and will count its time as dyadflow does."""
    keeps_time: bool = False
    """Whether it can be jumped into, though the other readers go through it from its start."""

    @property
    def preview_fps(self) -> int:
        return min(ceil(round(self.fps, 1)), MOST_FPS) or 1


def probe(path: Path, fps: float | None) -> Shown:
    _, _, width, height = field_of_view(path, Excerpt(fps=fps))
    if are_pictures(path):
        times = picture_times(path, fps)
        return Shown(times[-1] + _step(times), 1 / _step(times), width, height, False)
    with opened(path) as container:
        stamps = (packet.seconds for packet in Packets(container, fps).since(0))
        times = sorted(islice(stamps, TIMED_FRAMES))
        is_playable, step = _is_playable(container), _step(times)
        # Streams that can be cut and joined anywhere state a length that may be far off.
        is_steady = keeps_time(container)
        is_stated = (container.can_seek or is_steady) and container.seconds
        seconds = container.seconds if is_stated else max(chain(times, stamps)) + step
    return Shown(seconds, 1 / step, width, height, is_playable, is_steady)


def piece(path: Path, fps: float | None, shown: Shown, number: int) -> bytes:
    """Return that piece of the video as MP4, at an even rate. Time that has no frames is black."""
    lines = min(shown.height, MOST_LINES)
    with BytesIO() as content:
        with av.open(content, "w", "mp4", container_options=FRAGMENTS) as file:
            stream = file.add_stream("libx264", shown.preview_fps, QUICK)
            stream.height, stream.width = lines & ~1, round(shown.width * lines / shown.height) & ~1
            stream.codec_context.thread_count = 1
            black = np.zeros((stream.height, stream.width, 3), np.uint8)
            for image in _evenly(_frames(path, fps, shown, number * PIECE), shown, number * PIECE):
                frame = av.VideoFrame.from_ndarray(black if image is None else image, "rgb24")
                file.mux(stream.encode(frame))
            file.mux(stream.encode(None))
        return content.getvalue()


def still(path: Path, fps: float | None, shown: Shown, seconds: float, box: Box | None) -> bytes:
    """Return a small JPEG of the box at that time."""
    start = min(seconds, max(shown.seconds - 0.5, 0))
    _, image = next(_frames(path, fps, shown, start), (0, np.zeros((1, 1, 3), np.uint8)))
    picture = Picture.fromarray(image)
    if box and box.overlaps(whole := Box(0, 0, shown.width, shown.height)):
        x, y, width, height = box.moved(whole, onto=Box(0, 0, *picture.size))
        right, bottom = min(x + width + 1, picture.width), min(y + height + 1, picture.height)
        picture = picture.crop((min(x, right - 1), min(y, bottom - 1), right, bottom))
    picture.thumbnail(STILL_SIZE)
    with BytesIO() as content:
        picture.save(content, "JPEG", quality=82)
        return content.getvalue()


def _step(times: list[float]) -> float:
    """Stamps are often rounded, so this is the mean of the steps that are near the usual one."""
    steps = [later - time for time, later in pairwise(times) if later > time] or [1 / PICTURES_FPS]
    usual = median(steps)
    return fmean(step for step in steps if step < 1.5 * usual)


def _is_playable(container: Container) -> bool:
    decoder = container.stream.codec_context
    return (
        decoder.name in FOR_BROWSERS.get(container.path.suffix.lower(), "").split()
        and container.format in ("mov", "matroska")
        and decoder.pix_fmt in ("yuv420p", "yuvj420p")
        and len(container.file.streams.video) == 1
        and abs(container.origin) < 0.001
        and not container.lacks_bytes
    )


def _frames(path: Path, fps: float | None, shown: Shown, start: float) -> Iterator[Timed]:
    view, excerpt = None, Excerpt(start, fps=fps)
    decoded = (
        frames_from(path, start)
        if shown.keeps_time and start > NEAR_THE_START
        else play(path, excerpt, lambda gap: None)
    )
    with suppress(NoFramesError, DamagedError):
        for one in decoded:
            view = view or View(path, one, min(shown.height, MOST_LINES), None, colour=True)
            yield one.seconds, view.of(one.frame)


def _evenly(timed: Iterator[Timed], shown: Shown, start: float) -> Iterator[Image | None]:
    """Yield for each tick of a piece the frame that is on show then."""
    rate = shown.preview_fps
    current = coming = next(timed, None)
    for tick in range(PIECE * rate):
        now = start + (tick + 0.5) / rate
        while coming and coming[0] <= now:
            current, coming = coming, next(timed, None)
        yield current[1] if current and abs(now - current[0]) <= PAUSE + 1 / shown.fps else None
