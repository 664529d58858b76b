"""Who does an event to whom, and how much each person and each pair does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dyadflow.core.events import Event
from dyadflow.core.spans import union

# The figures of agreement that are defined, and shown, only where both sides name pairs.
PAIR_FIGURES = ("direction_accuracy", "pair_kappa")


class PersonTotal(NamedTuple):
    person: str
    label: str
    events_as_actor: int
    seconds_as_actor: float
    events_as_recipient: int
    seconds_as_recipient: float
    events: int
    """In either role."""
    seconds: float


class PairTotal(NamedTuple):
    actor: str
    recipient: str
    label: str
    events: int
    seconds: float
    first: float


def people_of(event: Event) -> frozenset[str]:
    """Return the none, one or two people whom it names, whatever their roles."""
    return frozenset(filter(None, (event.actor, event.recipient)))


def names_pair(event: Event) -> bool:
    return len(people_of(event)) == 2


def who(event: Event) -> str:
    """Return `Ann → Bob`, `Ann`, `→ Bob` or nothing, as far as the event names them."""
    return f"{event.actor} → {event.recipient}".lstrip() if event.recipient else event.actor


def person_totals(events: Iterable[Event], labels: Sequence[str]) -> Iterator[PersonTotal]:
    """Yield one for each person who is named and each of `labels`. Time counts once."""
    own = defaultdict(list)
    for event in events:
        for person in people_of(event):
            own[person, event.label].append(event)
    for person in sorted({person for person, _ in own}, key=_by_name):
        for label in labels:
            either = own[person, label]
            done = [event for event in either if event.actor == person]
            received = [event for event in either if event.recipient == person]
            yield PersonTotal(person, label, *_amount(done), *_amount(received), *_amount(either))


def pair_totals(events: Iterable[Event]) -> Iterator[PairTotal]:
    """Yield one for each actor, recipient and label that occur together."""
    own = defaultdict(list)
    for event in filter(names_pair, events):
        own[event.actor, event.recipient, event.label].append(event)
    for key in sorted(own, key=lambda key: (_by_name(key[0]), _by_name(key[1]), key[2])):
        first = round(min(event.start for event in own[key]), 3)
        yield PairTotal(*key, *_amount(own[key]), first)


def _amount(events: Sequence[Event]) -> tuple[int, float]:
    spans = union((event.start, event.end) for event in events)
    return len(events), round(float(sum(end - start for start, end in spans)), 3)


def _by_name(name: str) -> tuple[str, int, str]:
    """Put 7 before 12, and track_7 before track_12."""
    return name.rstrip("0123456789"), len(name), name
