"""Jump into a stream, such as a camcorder's MTS, to show it without delay.

The other readers go through such a file from its start, since its clock may be set back anywhere.
That would take a player many seconds for each jump.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count, dropwhile, pairwise, takewhile
from math import inf
from mmap import ACCESS_READ, mmap
from pathlib import Path

import av

from dyadflow.core.times import PAUSE
from dyadflow.io.video.containers import Container, opened
from dyadflow.io.video.decoding import Decoded
from dyadflow.io.video.demuxing import demux
from dyadflow.io.video.playback import ROUNDING

MPEG, INDEXED = ("mpeg", "mpegts"), ("asf", "flv")
# The header of a packet of video, up to its 33 bits of time, which have marker bits among them.
STAMPED = re.compile(rb"\x00\x00\x01\xe0..[\x80-\xbf][\x80-\xff].(.....)", re.DOTALL)
TICKS = 90_000  # a second
SAMPLES, FIRST_SAMPLE, GROWTH = 64, 20_000, 1.3
REORDERING = 0.5  # seconds, by which a frame may be stored before its time


def keeps_time(container: Container) -> bool:
    """Tell a stream whose clock only goes forward. That of an MPEG stream is judged by samples.

    They are denser near the start, so that even a short first part of a joined stream shows.
    """
    if container.only_counts_frames or container.lacks_bytes or not container.seconds:
        return False
    if container.format not in MPEG:
        return container.format in INDEXED
    with container.path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
        size = len(content)
        early = takewhile(lambda at: at < size, (int(FIRST_SAMPLE * GROWTH**n) for n in count()))
        places = sorted(chain(early, range(0, size, size // SAMPLES + 1)))
        found = (
            STAMPED.search(content, place, place + size // SAMPLES + FIRST_SAMPLE)
            for place in places
        )
        times = [_seconds(match[1]) for match in found if match]
    is_rising = all(time - REORDERING <= later for time, later in pairwise(times))
    return len(times) > 1 and is_rising and times[-1] - times[0] <= container.seconds + REORDERING


def frames_from(path: Path, start: float) -> Iterator[Decoded]:
    """Yield the frames of a stream that `keeps_time`. Any that cannot be decoded are left out."""
    with opened(path) as container:
        decoder, aspect = container.stream.codec_context, container.stream.sample_aspect_ratio or 1
        for packet in chain(_from_keyframe(container, start), [None]):
            with suppress(av.InvalidDataError):
                for frame in decoder.decode(packet):
                    if (seconds := _time(container, frame.pts)) >= start - ROUNDING:
                        size = round(frame.width * aspect), frame.height
                        yield Decoded(max(seconds, 0), frame, size)


def _from_keyframe(container: Container, start: float) -> Iterator["av.Packet[av.VideoStream]"]:
    """A seek may land on any packet, so go further back until a keyframe comes in time."""
    retreat, tick = PAUSE, float(container.stream.time_base or 1)
    while True:
        mark = max(container.origin + start - retreat, 0)
        container.file.seek(round(mark / tick), stream=container.stream)
        packets = dropwhile(lambda one: not one.is_keyframe, (one for one, _ in demux(container)))
        first = next(packets, None)
        if retreat > start + PAUSE or (first and -inf < _time(container, first.pts) <= start):
            return chain([first] if first else [], packets)
        retreat *= 2


def _time(container: Container, stamp: int | None) -> float:
    tick = float(container.stream.time_base or 1)
    return -inf if stamp is None else stamp * tick - container.origin


def _seconds(stamp: bytes) -> float:
    bits = int.from_bytes(stamp)
    return ((bits >> 3 & 7 << 30) | (bits >> 2 & 0x7FFF << 15) | (bits >> 1 & 0x7FFF)) / TICKS
