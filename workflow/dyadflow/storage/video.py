"""Video files as streams of grey frames."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from math import floor
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from dyadflow.arrays import Image
from dyadflow.errors import DyadflowError
from dyadflow.storage.atomic import atomic

SMALLEST_SIDE = 32
DURATION_SLACK = 0.5  # seconds
LONGEST_PAUSE = 5.0  # seconds between two frames; more is a break in the timestamps
TICK_SLACK = 0.1  # of a working frame: timestamps are rounded, and 29.97 is nearly 30
# With its macroblock tree, x264 gives other bytes from one call to the next.
H264_OPTIONS: dict[str, Any] = {"crf": "18", "preset": "veryfast", "mbtree": "0"}
# Old cameras write titles that are not UTF-8. PyAV 19 takes those by itself, but needs Python 3.12.
LENIENT_METADATA: dict[str, Any] = (
    {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
)


def read_frames(path: Path, height: int | None = None, fps: float | None = None) -> Iterator[Image]:
    return (image for _, image in read_timed_frames(path, height, fps))


def read_timed_frames(
    path: Path, height: int | None = None, fps: float | None = None
) -> Iterator[tuple[float, Image]]:
    """Yield the frames upright, grey, with square pixels and all of one size, each after its time.

    Times are in frames at `fps`, and only the first frame on or after each tick is given.
    Without `height` or `fps`, the video keeps its own.
    """
    reformatter = VideoReformatter()
    size, next_tick = None, 0
    for index, (seconds, frame, pixel_aspect) in enumerate(_decoded(path)):
        time = seconds * fps if fps else index
        if time + TICK_SLACK < next_tick:
            continue
        next_tick = floor(time + TICK_SLACK) + 1
        turns = round(frame.rotation / 90)
        size = size or _working_size(path, frame.width * pixel_aspect, frame.height, turns, height)
        grey = reformatter.reformat(frame, *size, "gray", interpolation="AREA", threads=1)
        yield time, np.array(np.rot90(grey.to_ndarray(), turns), np.uint8, order="C")
    if size is None:
        raise DyadflowError(f"{path} holds no frames.")


def write_video(path: Path, frames: Iterable[Image], fps: int) -> None:
    """Encode RGB frames with even sides as H.264."""
    with atomic(path) as scratch, av.open(str(scratch.absolute()), "w") as container:
        stream = container.add_stream("libx264", fps, H264_OPTIONS)
        encoder = stream.codec_context
        encoder.thread_count = 1  # the same frames then give the same file on any machine size
        for index, frame in enumerate(frames):
            if index == 0:
                encoder.height, encoder.width = frame.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, format="rgb24")))
        container.mux(stream.encode(None))


def _decoded(path: Path) -> Iterator[tuple[float, av.VideoFrame, float]]:
    """Yield each frame's time in seconds, the frame, and its pixels' width over their height."""
    try:
        # An absolute path cannot be mistaken for one of FFmpeg's protocols.
        with av.open(str(path.absolute()), **LENIENT_METADATA) as container:
            stream = container.streams.best("video")
            if not isinstance(stream, av.VideoStream):
                raise DyadflowError(f"{path} holds no video stream.")
            stream.codec_context.thread_count = 1
            clock, end = _Clock(stream), 0.0
            pixel_aspect = float(stream.sample_aspect_ratio or 1)
            for packet in container.demux():
                if packet.pts is not None:
                    end = max(end, float((packet.pts + (packet.duration or 0)) * packet.time_base))
                if packet.stream is stream:
                    frames = stream.decode(packet)
                    if packet.is_corrupt or any(frame.is_corrupt for frame in frames):
                        raise DyadflowError(f"{path} is cut off or holds corrupt data.")
                    clock.note(packet)
                    yield from ((clock.tick(), frame, pixel_aspect) for frame in frames)
            # Matroska and WebM files flag no packet where they are cut off: they just end early.
            declared = (container.duration or 0) / av.time_base
            if "matroska" in container.format.name and end < declared - DURATION_SLACK:
                raise DyadflowError(
                    f"{path} is cut off at {end:.1f} of its {declared:.1f} seconds."
                )
    except av.FFmpegError as error:
        raise DyadflowError(f"{path} cannot be read as video: {error.strerror}.") from None


class _Clock:
    """Gives decoded frames their times, from 0.

    It hands out the packets' timestamps in rising order, since AVI's follow the order of decoding.
    """

    def __init__(self, stream: av.VideoStream) -> None:
        self.usual_gap = 1 / float(stream.guessed_rate or 30)
        self.stamps: list[float] = []
        self.last_stamp = np.nan
        self.seconds = -self.usual_gap

    def note(self, packet: "av.Packet[av.stream.Stream]") -> None:
        stamp = packet.dts if packet.pts is None else packet.pts
        if stamp is not None and not packet.is_discard:
            heappush(self.stamps, float(stamp * packet.time_base))

    def tick(self) -> float:
        stamp = heappop(self.stamps) if self.stamps else np.nan
        gap, self.last_stamp = stamp - self.last_stamp, stamp
        self.seconds += gap if 0 < gap < LONGEST_PAUSE else self.usual_gap
        return self.seconds


def _working_size(
    path: Path, width: float, height: float, turns: int, upright_height: int | None
) -> tuple[int, int]:
    """Return the width and height to scale a frame to, before it is turned upright."""
    zoom = 1.0
    if upright_height is not None:
        zoom = upright_height / (width if turns % 2 else height)
        zoom = max(zoom, SMALLEST_SIDE / min(width, height))
    size = round(width * zoom), round(height * zoom)
    if min(size) < SMALLEST_SIDE:
        raise DyadflowError(
            f"{path} gives frames of {size[0]}x{size[1]}; each side needs {SMALLEST_SIDE} pixels."
        )
    return size
