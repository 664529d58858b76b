"""Find burnt-in clocks and captions, and freeze them and whatever else is to be ignored.

Text changes in a low box that stays where it is. It does so either without a rest, like a clock's
hundredths or a ticker, or all in one frame, like its seconds or a caption. People do neither.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import ceil, floor

import cv2
import numpy as np

from dyadflow.core.arrays import Image, Mask, Timed
from dyadflow.core.features import Shares

STARK = 16  # grey levels
TALLEST_TEXT = 0.2  # of the frame's height
SPACE = 0.08  # of the frame's height, between the words of a line
LEAST_FRAMES = 9
LEAST_PIXELS = 4
RESTLESS = 0.2  # of the frames change a pixel, in every third of the time
MOST_AROUND = 0.1  # of restless text's change, just above and below it
LAG = 5  # frames, over which a moving thing changes far more than over one,
MOST_GROWTH = 1.6  # but digits only this many times as much
BAND = 8  # times as wide as high, as a ticker is
LEAST_SUDDEN = 0.6  # of all change in a caption's box
LEAST_CONTRAST = 40  # grey levels; slow motion also passes `STARK` now and then

Area = tuple[slice, slice]  # rows and columns


def text_in(frames: Sequence[Image]) -> list[Shares]:
    """Return the boxes of the text that changes in some small frames."""
    if len(frames) < LEAST_FRAMES:
        return []
    changes = np.array([cv2.absdiff(a, b) for a, b in pairwise(frames)], np.uint8)
    restless = list(_restless(frames, changes > STARK))
    for rows, columns in restless:
        changes[:, rows, columns] = 0
    height, width = frames[0].shape
    return [
        (x.start / width, y.start / height, (x.stop - x.start) / width, (y.stop - y.start) / height)
        for y, x in (*restless, *_sudden(changes))
    ]


def frozen(timed: Iterable[Timed], boxes: Sequence[Shares]) -> Iterator[Timed]:
    """Keep the first frame's picture in the boxes. Painting them over would add edges."""
    patches = None
    for seconds, frame in timed:
        if patches is None:
            patches = [(area := _pixels(box, *frame.shape), frame[area].copy()) for box in boxes]
        still = frame.copy() if patches else frame
        for area, patch in patches:
            still[area] = patch
        yield seconds, still


def covered(timed: Iterable[Timed], boxes: Sequence[Shares], level: int) -> Iterator[Timed]:
    """Paint the boxes over, for what would read a still picture too. The frames are changed."""
    for seconds, frame in timed:
        for box in boxes:
            frame[_pixels(box, *frame.shape[:2])] = level
        yield seconds, frame


def _restless(frames: Sequence[Image], changes: Mask) -> Iterator[Area]:
    parts = np.array_split(changes, 3)
    thirds = np.array([part.sum(axis=0, dtype=np.uint32) / len(part) for part in parts])
    for rows, columns in _lines(core := thirds.min(axis=0) >= RESTLESS):
        by_row = thirds[:, :, columns].sum(axis=(0, 2))
        around = [*by_row[: rows.start][-4:-1], *by_row[rows.stop :][1:4]]
        if max(around) > MOST_AROUND * by_row[rows].max():
            continue
        greys = np.array([one[rows, columns][core[rows, columns]] for one in frames], np.int16)
        soon, later = (abs(greys[lag:] - greys[:-lag]).mean() for lag in (1, LAG))
        is_band = columns.stop - columns.start >= BAND * (rows.stop - rows.start)
        if is_band or later <= MOST_GROWTH * soon:
            yield rows, columns


def _sudden(amounts: Image) -> Iterator[Area]:
    changes = amounts > STARK
    near = np.array([cv2.dilate(one.view(np.uint8), np.ones((5, 5), np.uint8)) for one in changes])
    sudden = changes.copy()
    sudden[1:] &= near[:-1] == 0
    sudden[:-1] &= near[1:] == 0
    lone, every = (one.sum(axis=0, dtype=np.uint16) for one in (sudden, changes))
    # Where people come by at other times, they matter more than the text.
    for area in _lines(2 * lone > every):
        is_sudden = lone[area].sum() >= LEAST_SUDDEN * every[area].sum()
        if is_sudden and amounts[:, *area].max() >= LEAST_CONTRAST:
            yield area


def _lines(marked: Mask) -> Iterator[Area]:
    """Yield the rows and columns of each low piece, with a margin."""
    if np.count_nonzero(marked) < LEAST_PIXELS:
        return
    height = len(marked)
    joined = cv2.dilate(marked.view(np.uint8), np.ones((3, 1 + 2 * round(SPACE * height / 2))))
    for x, y, across, down, _ in cv2.connectedComponentsWithStats(joined)[2][1:].tolist():
        area = slice(y, y + down), slice(x, x + across)
        if down <= TALLEST_TEXT * height and np.count_nonzero(marked[area]) >= LEAST_PIXELS:
            yield area


def _pixels(box: Shares, rows: int, columns: int) -> Area:
    def covering(first: float, size: float, whole: int) -> slice:
        ends = floor(first * whole + 1e-6), ceil((first + size) * whole - 1e-6)
        return slice(*(max(end, 0) for end in ends))

    x, y, width, height = box
    return covering(y, height, rows), covering(x, width, columns)
