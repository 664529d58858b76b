"""A view of the video on each pair that comes near, and whose each trajectory in it is.

Nearness is judged in the picture, so the views do not depend on how people are placed.
"""

from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dyadflow.core.arrays import Floats, Ints, Mask
from dyadflow.core.chunks import BOXES_A_SECOND, OVERHANG, Segment, ViewedPair
from dyadflow.core.excerpts import Box
from dyadflow.core.people import People
from dyadflow.core.sequences import Clock
from dyadflow.method.detection.lanes import RATE
from dyadflow.method.pairs.lanes import LONGEST_GAP

AROUND = 1  # slices before and after a pair is near, in which it is viewed too
STAY = 4  # slices either side, over which a pair's distance is averaged
MARGIN = (
    LONGEST_GAP + (AROUND + STAY + 1) / RATE
)  # seconds of tracks that a segment's views depend on
LEEWAY = 1.2  # times as far as someone's nearest other, up to which a pair is viewed
UPRIGHT, DEPTH = (
    1.5,
    3.0,
)  # among boxes this tall, a step up the picture counts this much more
SHARE = 0.8  # of a view's height is taken up by the two


def pair_views(
    people: People, names: Sequence[str], clock: Clock, span: Segment, reach: float
) -> Iterator[Segment]:
    """Yield the views in the time and frame of `span`, by start. `reach` is in body sizes."""
    start, end, frame = span.start, span.end, span.box
    count = ceil((end - start) * RATE - 1e-6)
    if not len(people) or count < 1:
        return
    moments = np.arange(-AROUND - STAY, count + AROUND + STAY)
    who, boxes = _boxes_at(people, clock, start + (moments + 0.5) / RATE)
    near, boxes, views = _near(boxes, reach), boxes[STAY:], []
    for a, b, first, stop in _encounters(near, count):
        both = boxes[first + AROUND : stop + AROUND, [a, b]].reshape(-1, 4)
        if len(both := both[np.isfinite(both[:, 0])]) and (view := _view_on(both, frame)):
            views.append((start + first / RATE, min(start + stop / RATE, end), view, a, b))
    for begin, until, view, a, b in sorted(views):
        times = np.arange(begin - OVERHANG, until + OVERHANG, 1 / BOXES_A_SECOND)
        inside = (_boxes_at(people, clock, times)[1] - [view.x, view.y, 0, 0]) / view.height
        ends = inside[..., :2] + inside[..., 2:]
        shows = ((ends > 0) & (inside[..., :2] < [view.width / view.height, 1])).all(axis=2)
        others = [one for one in np.flatnonzero(shows.any(axis=0)).tolist() if one not in (a, b)]
        shown = inside[:, [a, b, *others]].astype(np.float32)
        yield Segment(begin, until, view, ViewedPair((names[who[a]], names[who[b]]), shown))


def _encounters(near: Mask, count: int) -> Iterator[tuple[int, int, int, int]]:
    """Yield two people, the first slice in which they are viewed, and the one after the last."""
    for a, b in np.argwhere(np.triu(near.any(axis=0))).tolist():
        slices = np.flatnonzero(near[:, a, b]) - AROUND
        for run in np.split(slices, np.flatnonzero(np.diff(slices) > 2 * AROUND + RATE) + 1):
            yield a, b, max(int(run[0]) - AROUND, 0), min(int(run[-1]) + AROUND + 1, count)


def _boxes_at(people: People, clock: Clock, times: Floats) -> tuple[Ints, Floats]:
    """Return who is there, and (times, people, 4): each one's nearest box in time, or NaN."""
    assert people.box is not None
    who, firsts, counts = np.unique(people.person, return_index=True, return_counts=True)
    seconds, boxes = clock.seconds(people.frame + 0.5), np.empty((len(times), len(who), 4))
    for column, (first, count) in enumerate(zip(firsts, counts, strict=True)):
        own = seconds[first : first + count]
        nearest = np.searchsorted((own[1:] + own[:-1]) / 2, times)
        is_seen = abs(own[nearest] - times) <= max(LONGEST_GAP / 2, 1 / clock.fps)
        boxes[:, column] = np.where(is_seen[:, None], people.box[first + nearest], np.nan)
    return who, boxes


def _near(boxes: Floats, reach: float) -> Mask:
    """Return (moments, people, people), without the `STAY` moments at either end."""
    x, y, width, height = (values[:, None] for values in np.moveaxis(boxes, 2, 0))
    size, is_upright = np.maximum(width, height), height > UPRIGHT * width
    across, down = (feet - feet.mT for feet in (x + width / 2, y + height))
    down = down * np.where(is_upright & is_upright.mT, DEPTH, 1)
    apart = np.hypot(across, down) / np.maximum(size, size.mT)
    # Over some time, a partner is nearer than whoever passes by.
    lately = sliding_window_view(apart, 2 * STAY + 1, axis=0)
    usual = np.nansum(lately, axis=3) / np.isfinite(lately).sum(axis=3).clip(1)
    usual[np.isnan(apart[STAY:-STAY]) | np.eye(boxes.shape[1], dtype=bool)] = np.inf
    is_near = usual <= np.minimum(LEEWAY * usual.min(axis=2, keepdims=True), reach)
    return np.asarray(is_near | is_near.mT)


def _view_on(boxes: Floats, frame: Box) -> Box | None:
    low, high = boxes[:, :2].min(axis=0), (boxes[:, :2] + boxes[:, 2:]).max(axis=0)
    margin = (high - low)[1] * (1 / SHARE - 1) / 2
    size = np.maximum(high - low + 2 * margin, 0.5 * (high - low).max())
    size = np.minimum(size.round(), frame[2:])
    corner = ((low + high - size) / 2).round().clip(0, frame[2:] - size)
    view = Box(*np.append(corner, size).astype(int).tolist())
    is_shown = (high > 0).all() and (low < frame[2:]).all()
    return view if is_shown and min(view[2:]) >= 8 else None
