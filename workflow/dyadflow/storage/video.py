"""Video files as streams of grey frames."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from dyadflow.arrays import Image
from dyadflow.errors import DyadflowError
from dyadflow.storage.atomic import atomic

SMALLEST_SIDE = 32
DURATION_SLACK = 0.5  # seconds


def read_frames(path: Path, max_height: int | None = None) -> Iterator[Image]:
    """Yield the frames upright, grey and all of one size, shrunk to `max_height` if taller."""
    reformatter = VideoReformatter()
    size = None
    for frame in _decoded(path):
        grey = reformatter.reformat(frame, format="gray", threads=1).to_ndarray()
        upright = np.ascontiguousarray(np.rot90(grey, round(frame.rotation / 90)), np.uint8)
        size = size or _working_size(path, upright.shape[1], upright.shape[0], max_height)
        yield np.asarray(cv2.resize(upright, size, interpolation=cv2.INTER_AREA), np.uint8)
    if size is None:
        raise DyadflowError(f"{path} holds no frames.")


def write_video(path: Path, frames: Iterable[Image], fps: int) -> None:
    """Encode RGB frames with even sides as H.264."""
    with atomic(path) as scratch, av.open(str(scratch.absolute()), "w") as container:
        stream = container.add_stream("libx264", fps, {"crf": "18", "preset": "veryfast"})
        stream.thread_count = 1  # the same frames then give the same file on any machine size
        for index, frame in enumerate(frames):
            if index == 0:
                stream.height, stream.width = frame.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, format="rgb24")))
        container.mux(stream.encode(None))


def _decoded(path: Path) -> Iterator[av.VideoFrame]:
    try:
        # An absolute path cannot be mistaken for one of FFmpeg's protocols.
        with av.open(str(path.absolute()), metadata_errors="replace") as container:
            stream = container.streams.best("video")
            if not isinstance(stream, av.VideoStream):
                raise DyadflowError(f"{path} holds no video stream.")
            stream.thread_count = 1
            end = 0.0
            for packet in container.demux():
                if packet.pts is not None:
                    end = max(end, float((packet.pts + (packet.duration or 0)) * packet.time_base))
                if packet.stream is stream:
                    frames = stream.decode(packet)
                    if packet.is_corrupt or any(frame.is_corrupt for frame in frames):
                        raise DyadflowError(f"{path} is cut off or holds corrupt data.")
                    yield from frames
            # Matroska and WebM files flag no packet where they are cut off: they just end early.
            declared = (container.duration or 0) / av.time_base
            if "matroska" in container.format.name and end < declared - DURATION_SLACK:
                raise DyadflowError(
                    f"{path} is cut off at {end:.1f} of its {declared:.1f} seconds."
                )
    except av.FFmpegError as error:
        raise DyadflowError(f"{path} cannot be read as video: {error.strerror}.") from None


def _working_size(path: Path, width: int, height: int, max_height: int | None) -> tuple[int, int]:
    if max_height is not None and height > max_height:
        width, height = round(width * max_height / height), max_height
    if min(width, height) < SMALLEST_SIDE:
        raise DyadflowError(
            f"{path} gives frames of {width}x{height}; each side needs {SMALLEST_SIDE} pixels."
        )
    return width, height
