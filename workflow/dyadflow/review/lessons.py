"""Which events would teach the model most for the time that it takes to watch them."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

from dyadflow.core.curves import FULL, RATE, Curves
from dyadflow.core.events import Event
from dyadflow.core.reviews import Cover, lies_mostly_in
from dyadflow.review.items import Item

AROUND = 0.5  # seconds on either side of an event, which the page plays with it
FAINT = 0.1  # the least score of a near miss
LEAST_STEPS = 3
RAISED = re.compile(b"[%s-\xff]{%d,}" % (re.escape(bytes([round(FAINT * FULL)])), LEAST_STEPS))


def near_misses(curves: Iterable[Curves], found: Sequence[Event]) -> Iterator[Event]:
    """Yield the stretches in which a label's score rises, but gives no event.

    A model that has seen few examples misses many, and its own events cannot show it those.
    """
    taken = Cover(found)
    for start, scores, _ in curves:
        for label, levels in scores.items():
            for run in RAISED.finditer(levels):
                first, last = (round(start + step / RATE, 3) for step in run.span())
                event = Event(first, last, label, round(fmean(run[0]) / FULL, 3))
                if max(run[0]) <= FULL / 2 and event not in taken:
                    yield event


def by_lesson(items: Sequence[Item], known: Iterable[Event]) -> list[list[Item]]:
    """Return the items of each stretch of footage, from the stretch that teaches most.

    That is one with a likely and short event, of a label that has few examples among the `known`
    events and those before it. One look settles the other items there too.
    """
    examples = Counter(event.label for event in known)
    worth = {}
    for item in sorted(items, key=lambda item: -_worth(item.guess)):
        examples[item.guess.label] += 1
        worth[item.id] = _worth(item.guess) / examples[item.guess.label]
    by_start: dict[Path, list[Item]] = defaultdict(list)
    for item in sorted(items, key=lambda item: item.guess.start):
        by_start[item.video].append(item)
    stretches, taken = [], set[str]()
    for item in sorted(items, key=lambda item: -worth[item.id]):
        if item.id not in taken:
            taken.add(item.id)
            others = [x for x in _seen_with(item, by_start[item.video]) if x.id not in taken]
            stretches.append([item, *sorted(others, key=lambda one: -one.guess.score)])
            taken.update(one.id for one in others)
    return stretches


def _worth(event: Event) -> float:
    return event.score / (event.end - event.start + 2 * AROUND)


def _seen_with(item: Item, by_start: Sequence[Item]) -> Iterator[Item]:
    start, end = item.guess.start - AROUND, item.guess.end + AROUND
    first, last = (
        bisect_left(by_start, time, key=lambda one: one.guess.start)
        for time in (2 * start - end, end)
    )
    return (one for one in by_start[first:last] if lies_mostly_in(((start, end),), one.guess))
