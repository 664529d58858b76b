"""Long recordings with known events, stitched from short clips."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import cv2
import numpy as np

from dyadflow.arrays import Image
from dyadflow.data.clip import Clip
from dyadflow.excerpt import Box
from dyadflow.method.scanning.events import Event
from dyadflow.storage.video import read_timed_frames, write_video

WIDTH, HEIGHT, FPS = 720, 480, 30
DISSOLVE = 15  # frames


@dataclass(frozen=True)
class Layout:
    heights: tuple[int, int]
    """Each clip gets a height in this range, and a random place."""
    lanes: int = 1
    """How many series of clips play side by side."""
    dissolves: bool = False
    """In place of cuts, which give away where an event starts."""


def stitch(path: Path, clips: Sequence[Clip], layout: Layout, seed: int) -> list[Event]:
    """Write the recording, and return an event for each clip."""
    rng, width = np.random.default_rng(seed), WIDTH // layout.lanes
    events: list[Event] = []
    shuffled = [clips[index] for index in rng.permutation(len(clips))]
    lanes = [
        _lane(
            shuffled[lane :: layout.lanes], Box(lane * width, 0, width, HEIGHT), layout, rng, events
        )
        for lane in range(layout.lanes)
    ]
    frames = zip_longest(*lanes, fillvalue=_ground(width))
    write_video(path, (np.hstack(parts) for parts in frames), FPS)
    return events


def _lane(
    clips: Sequence[Clip], lane: Box, layout: Layout, rng: np.random.Generator, events: list[Event]
) -> Iterator[Image]:
    count, last, ground = 0, None, _ground(lane.width)
    for clip in clips:
        frames = [frame for _, frame in read_timed_frames(clip.path, colour=True)]
        rows, columns, _ = frames[0].shape
        zoom = min(rng.uniform(*layout.heights) / rows, lane.width / columns)
        width, height = round(columns * zoom), round(rows * zoom)
        x, y = rng.integers([lane.width - width + 1, HEIGHT - height + 1]).tolist()
        start = count
        for index, frame in enumerate(frames):
            canvas = ground.copy()
            canvas[y : y + height, x : x + width] = cv2.resize(
                frame, (width, height), interpolation=cv2.INTER_AREA
            )
            if layout.dissolves and last is not None and index < DISSOLVE:
                share = (index + 1) / (DISSOLVE + 1)
                canvas = np.asarray(cv2.addWeighted(canvas, share, last, 1 - share, 0), np.uint8)
            count += 1
            yield canvas
        last = canvas
        events.append(
            Event(start / FPS, count / FPS, clip.label, 1, Box(lane.x + x, y, width, height))
        )


def _ground(width: int) -> Image:
    """A still, mottled grey."""
    noise = np.random.default_rng(0).normal(128, 12, (HEIGHT // 16, width // 16))
    return np.dstack([cv2.resize(noise, (width, HEIGHT))] * 3).astype(np.uint8)
