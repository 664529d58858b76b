"""The held-out mistakes, as the rows of a table."""

from collections.abc import Collection, Iterator, Sequence
from math import inf
from pathlib import Path
from typing import NamedTuple

from dyadflow.core.events import Event
from dyadflow.core.matching import mistakes_in
from dyadflow.core.recordings import Recording
from dyadflow.core.times import format_time
from dyadflow.io.annotations.media import path_from


class Mistake(NamedTuple):
    path: str
    time: str
    said: str
    found: str
    score: float | None


def when(start: float, end: float) -> str:
    if end == inf:
        return f"from {format_time(start)}"
    return format_time(start) if start == end else f"{format_time(start)} to {format_time(end)}"


def described(event: Event) -> str:
    who = " to ".join(filter(None, [event.actor, event.recipient]))
    return f"{event.label} ({who})" if who else event.label


def mistakes_of(
    coded: Sequence[Recording], found: Sequence[Recording], directed: Collection[str] = ()
) -> Iterator[Mistake]:
    held_out = {one.path: one for one in found}
    for truth in (one for one in coded if one.path in held_out):
        path = path_from(Path.cwd(), truth.path)
        for said, rival in mistakes_in(held_out[truth.path], truth, directed):
            if said and rival:
                other = f"{described(rival)}, {when(rival.start, rival.end)}"
                yield Mistake(path, when(said.start, said.end), described(said), other, rival.score)
            elif said:
                yield Mistake(path, when(said.start, said.end), described(said), "", None)
            elif rival:
                yield Mistake(path, when(rival.start, rival.end), "", described(rival), rival.score)
