"""Put the labels of pairs, or the events of a recording, in the terms of their tracks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from dyadflow.core.events import Event
from dyadflow.core.recordings import Recording
from dyadflow.core.sequences import Clock, Tracked
from dyadflow.errors import DyadflowError, listed
from dyadflow.io.annotations.codings import first_few
from dyadflow.io.tables.names import folded


def on_their_clocks(
    source: Path,
    labelled: Iterable[Recording],
    sequences: Mapping[str, Tracked],
    clocks: Mapping[str, Clock],
) -> list[Recording]:
    """Take pair labels, and cut each to the time from when both are there until one has gone."""
    recordings, faults = [], []
    for name, of_sequence in groupby(labelled, attrgetter("name")):
        own = list(of_sequence)
        if not (events := [event for one in own for event in one.events]):
            continue
        if (tracked := sequences.get(name)) is None:
            faults.append(f"{events[0].origin}: there is no sequence {name!r}")
        elif unknown := [
            f"{event.origin}: there is no person {person!r} in sequence {name}"
            for event in events
            for person in sorted({event.actor, event.recipient} - set(tracked.people))
        ]:
            faults += unknown
        elif cut := [one for one in (_cut(x, tracked, clocks[name]) for x in own) if one.events]:
            recordings += cut
        else:
            faults.append(
                f"{events[0].origin}: no labelled pair of sequence {name} is seen together in its "
                "labelled frames"
            )
    if faults:
        raise DyadflowError(listed(f"{source} does not match the people:", faults))
    return recordings


def _cut(labelled: Recording, tracked: Tracked, clock: Clock) -> Recording:
    events = []
    for event in labelled.events:
        there = tracked.people[event.actor], tracked.people[event.recipient]
        spans = event.frames(labelled.fps or clock.fps), *there
        if frames := range(max(one.start for one in spans), min(one.stop for one in spans)):
            start, end = (round(time, 3) for time in clock.span(frames))
            events.append(replace(event, start=start, end=end))
    start, end = clock.span(tracked.frames)
    named = Recording(tracked.path, tracked.name, None, tuple(events), labelled.ethogram)
    return replace(named, group=labelled.group, watched=((start, end),), duration=end)


def with_tracked_people(
    coded: Sequence[Recording], sequences: Mapping[str, Tracked], notes: list[str]
) -> list[Recording]:
    """Call the events' people as their tracks do. Each recording has its sequence's name.

    If the coder had other names for all of them, those are set aside.
    """
    spelled = {
        name: {folded(x): x for x in one.people} | {x: x for x in one.people}
        for name, one in sequences.items()
    }

    def known(recording: Recording, person: str) -> str:
        names = spelled[recording.name]
        return names.get(person) or names.get(folded(person), "")

    named = [
        (one, event, person)
        for one in coded
        for event in (*one.events, *one.checks)
        for person in filter(None, (event.actor, event.recipient))
    ]
    unknown = [(one, event, person) for one, event, person in named if not known(one, person)]
    if unknown and len(unknown) < len(named):
        faults = (
            f"{one.path.name}, {event.origin or event.label}: there is no {person!r}, only "
            f"{first_few(list(sequences[one.name].people))}"
            for one, event, person in unknown
        )
        raise DyadflowError(
            listed("Some people of the events are not in the tracks:", list(faults))
        )
    if unknown:
        names = first_few(sorted({person for _, _, person in unknown}))
        notes.append(f"No track is called {names}, so the events do not say who does what.")

    def renamed(one: Recording) -> Recording:
        everyone = sequences[one.name].people
        events, checks, overruled = (
            tuple(_between(x, known(one, x.actor), known(one, x.recipient), everyone) for x in side)
            for side in (one.events, one.checks, one.overruled)
        )
        return replace(one, events=events, checks=checks, overruled=overruled)

    coded = list(map(renamed, coded))
    crowded = (one for one in coded if len(sequences[one.name].people) > 2)
    if vague := sum(not (e.actor and e.recipient) for one in crowded for e in one.events):
        notes.append(
            f"{vague} of the events do not name both of their people. In training, each is taken "
            "to be about those who are nearest to each other."
        )
    return coded


def _between(event: Event, actor: str, recipient: str, everyone: Iterable[str]) -> Event:
    """Of only two, naming one names the other."""
    recipient = "" if recipient == actor else recipient
    if bool(actor) != bool(recipient) and len(others := set(everyone) - {actor, recipient}) == 1:
        actor, recipient = actor or min(others), recipient or min(others)
    return replace(event, actor=actor, recipient=recipient)
