"""What a page asks to change. Each part says what the page took to be so, and what it wants."""

import re
from collections.abc import Iterable
from dataclasses import replace
from math import inf
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from dyadflow.core.events import Event
from dyadflow.core.matching import may_be_one
from dyadflow.core.spans import Spans, union
from dyadflow.errors import DyadflowError
from dyadflow.io.tables.cells import is_unclear
from dyadflow.io.tables.names import as_shown, folded, identifier
from dyadflow.review.items import Decision

LATEST = 1e8  # seconds; it stands for the end of a recording, since JSON has no infinity
LONGEST_NAME = 100
PERSON = "person's name"
UNWRITABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]|^'[=+\-@]")

Seconds = Annotated[float, Field(ge=0, le=LATEST)]


class ConflictError(DyadflowError):
    """The page has not yet seen a change that was made elsewhere."""


class Outcome(BaseModel, frozen=True):
    start: Seconds
    end: Seconds
    label: str
    actor: str = ""
    recipient: str = ""

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if self.end < self.start:
            raise ValueError("the end is before the start")
        return self

    @classmethod
    def of(cls, event: Event) -> Self:
        start, end = round(event.start, 3), round(event.end, 3)
        people = {"actor": event.actor, "recipient": event.recipient}
        return cls(start=start, end=end, label=event.label, **people)

    def as_event(self, labels: Iterable[str], people: Iterable[str]) -> Event:
        """Return it with its names spelled as those that are known."""
        known = list(people)
        actor = self.actor and as_name(self.actor, known, PERSON)
        recipient = self.recipient and as_name(
            self.recipient, filter(None, [*known, actor]), PERSON
        )
        start, end, label = round(self.start, 3), round(self.end, 3), as_name(self.label, labels)
        return Event(start, end, label, actor=actor, recipient=recipient)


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


def as_name(typed: str, known: Iterable[str], kind: str = "label") -> str:
    """Return the name as it is spelled already, since a table may not spell it in two ways."""
    name, names = identifier(typed) if kind == PERSON else as_shown(typed), list(known)
    if name in names:
        return name
    if same := next((one for one in names if folded(one) == folded(name)), None):
        return same
    if not 0 < len(name) <= LONGEST_NAME or is_unclear(name) or UNWRITABLE.search(name):
        raise DyadflowError(
            f"A table cannot hold {typed!r} as a {kind}. Give a name on one line, of up to "
            f"{LONGEST_NAME} characters."
        )
    return name


def placed(event: Event, earlier: Iterable[Event | None]) -> Event:
    """Return it with the box of the first of these that may be of its people."""
    same = [one for one in earlier if one and may_be_one(one, event)]
    return replace(event, box=same[0].box) if same else event
