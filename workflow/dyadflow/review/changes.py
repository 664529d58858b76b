"""What a page asks to change. Each part says what the page took to be so, and what it wants."""

import re
from collections.abc import Iterable
from dataclasses import replace
from math import inf
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from dyadflow.core.events import Event
from dyadflow.core.spans import Spans, union
from dyadflow.errors import DyadflowError
from dyadflow.io.tables.cells import is_unclear
from dyadflow.io.tables.names import as_shown, folded
from dyadflow.review.items import Decision

LATEST = 1e8  # seconds; it stands for the end of a recording, since JSON has no infinity
LONGEST_LABEL = 100
UNWRITABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]|^'[=+\-@]")

Seconds = Annotated[float, Field(ge=0, le=LATEST)]


class ConflictError(DyadflowError):
    """The page has not yet seen a change that was made elsewhere."""


class Outcome(BaseModel, frozen=True):
    start: Seconds
    end: Seconds
    label: str

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if self.end < self.start:
            raise ValueError("the end is before the start")
        return self

    @classmethod
    def of(cls, event: Event) -> Self:
        return cls(start=round(event.start, 3), end=round(event.end, 3), label=event.label)

    def like(self, event: Event | None, label: str) -> Event:
        """Return it as an event with the box and the people of another."""
        start, end = round(self.start, 3), round(self.end, 3)
        like = event or Event(start, end, label)
        return replace(like, start=start, end=end, label=label, score=1.0, picked=False)


Verdict = Outcome | Literal["rejected"] | None


class Ruling(BaseModel):
    id: Annotated[str, Field(pattern=r"^[\w-]{1,60}$")]
    video: int
    before: Verdict
    after: Verdict


class Watching(BaseModel):
    video: int
    before: list[tuple[Seconds, Seconds]]
    after: list[tuple[Seconds, Seconds]]


class Change(BaseModel):
    """It is made whole, or not at all."""

    rulings: list[Ruling] = []
    watchings: list[Watching] = []


def verdict_of(decision: Decision | None) -> Verdict:
    if decision is None:
        return None
    return Outcome.of(decision.event) if decision.event else "rejected"


def tidy(spans: Iterable[tuple[float, float]]) -> Spans:
    rounded = ((round(start, 3), round(end, 3) if end < LATEST else inf) for start, end in spans)
    return union((start, end) for start, end in rounded if start < end)


def as_label(typed: str, known: Iterable[str]) -> str:
    """Return the label as it is spelled already, since a table may not spell it in two ways."""
    label = as_shown(typed)
    if same := next((one for one in known if folded(one) == folded(label)), None):
        return same
    if not 0 < len(label) <= LONGEST_LABEL or is_unclear(label) or UNWRITABLE.search(label):
        raise DyadflowError(
            f"A table cannot hold {typed!r} as a label. Give a name on one line, of up to "
            f"{LONGEST_LABEL} characters."
        )
    return label
