"""What a review is about, and what a person decides on it."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Literal

from dyadflow.core.events import Event
from dyadflow.core.matching import match_events

Kind = Literal[
    "found",  # by a scan
    "near",  # a stretch that the model almost took for an event
    "coded",  # by a person, before this review
    "missed",  # coded, and not found while it was held out
    "false",  # found while it was held out, and not coded
    "clip",  # given another label while it was held out
    "added",  # in this review
]
OF_A_PERSON: tuple[Kind, ...] = ("coded", "missed", "clip")
ADDED = "added-"  # starts the id of an event that had no proposal


@dataclass(frozen=True)
class Item:
    """An event that is put to the reviewer."""

    video: Path
    kind: Kind
    proposal: Event
    rival: Event | None = None
    """What the model found in the place of a coded event."""

    @property
    def guess(self) -> Event:
        """What the model made of it, if anything, and else what was coded."""
        return self.rival or self.proposal

    @cached_property
    def id(self) -> str:
        return id_of(self.video, self.proposal)


@dataclass(frozen=True)
class Decision:
    video: Path
    proposal: Event | None
    """None for an event that the reviewer added."""
    event: Event | None
    """What truly happens. None if the proposal is rejected."""
    picked: bool
    """Whether it was made with a model's output on show."""
    was: Event | None = None
    """If so, what the reviewer had coded here before there was any."""

    @property
    def subject(self) -> Event:
        """The event that it is about."""
        return next(one for one in (self.proposal, self.event, self.was) if one)

    @cached_property
    def confirms(self) -> bool:
        """Whether the proposal would count as a match in the agreement."""
        return bool(self.proposal and self.event and match_events([self.proposal], [self.event]))

    def revised(self, event: Event | None, picked: bool) -> "Decision":
        """Return it with another outcome. What was coded unaided is kept for the agreement."""
        if not (picked or self.picked):
            return replace(self, event=event)
        was = self.was if self.picked else self.event
        if was and event == was:
            return replace(self, event=event, picked=False, was=None)
        return replace(self, event=event, picked=True, was=was)


def id_of(video: Path, event: Event) -> str:
    """Return a name that is the same after the event has been written to a table and read."""
    return sha256(f"{video}{identity(event)}".encode()).hexdigest()[:16]


def identity(event: Event) -> tuple[object, ...]:
    start, end = round(float(event.start), 3), round(float(event.end), 3)
    return start, end, event.label, event.box, event.actor, event.recipient
