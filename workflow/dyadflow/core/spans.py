"""Sets of time, as spans of seconds that are in order and do not touch."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from math import inf
from operator import itemgetter

Span = tuple[float, float]
Spans = tuple[Span, ...]

ALWAYS: Spans = ((0.0, inf),)


def union(spans: Iterable[Span]) -> Spans:
    """Return the set of time that any spans cover. A point stays, unless another span holds it."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    return tuple(joined)


def touching(spans: Sequence[Span], start: float, end: float) -> Sequence[Span]:
    """Return those that have at least an instant in common with the time from `start` to `end`."""
    first = bisect_left(spans, start, key=itemgetter(1))
    return spans[first : bisect_right(spans, end, key=itemgetter(0))]


def within(spans: Sequence[Span], start: float, end: float) -> Spans:
    """Return the parts of the time from `start` to `end` that lie in the spans.

    A point lies in a span if it is at either end of it too.
    """
    parts = ((max(first, start), min(last, end)) for first, last in touching(spans, start, end))
    return tuple((first, last) for first, last in parts if first < last or start == end)


def outside(spans: Sequence[Span], start: float, end: float) -> Spans:
    """Return the parts that `within` leaves."""
    if not (inside := within(spans, start, end)):
        return ((start, end),)
    starts, ends = [start, *(last for _, last in inside)], [*(first for first, _ in inside), end]
    return tuple((first, last) for first, last in zip(starts, ends, strict=True) if first < last)


def difference(these: Sequence[Span], those: Sequence[Span]) -> Spans:
    return tuple(part for span in these for part in outside(those, *span))


def intersection(these: Sequence[Span], those: Sequence[Span]) -> Spans:
    return tuple(part for span in these for part in within(those, *span) if part[0] < part[1])
