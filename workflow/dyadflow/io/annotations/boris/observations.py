"""An observation, whether a project or an export holds it, and the recordings that it covers."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from math import inf
from pathlib import Path
from typing import NamedTuple

from dyadflow.core.events import Event
from dyadflow.core.recordings import Recording
from dyadflow.core.spans import Span, Spans, intersection, union, within
from dyadflow.io.annotations.codings import NO_EVENTS, Coding, Reading
from dyadflow.io.annotations.details import TO_THE_END, WATCHED, with_details
from dyadflow.io.tables.names import as_shown

NOBODY = "No focal subject"
NO_MODIFIER = "None"
UNKNOWN_LENGTH = "The video was not at hand, so its length is only that of the events."
SLACK = 1.0  # seconds, by which players and files differ on where a video ends

# BORIS allows none of these signs in a modifier, so there a name has their full-width forms.
LOOKALIKES = {ord(sign): ord(sign) + 0xFEE0 for sign in "()|,`~"}


class Entry(NamedTuple):
    """A row of events, on the observation's clock."""

    start: float
    end: float
    status: str
    """START or STOP; TOGGLE, which is either in turn; or empty for an event that is complete."""
    subject: str
    behaviour: str
    modifiers: str
    """Parted by `|` between their sets, and by commas within one."""
    comment: str
    origin: str


class Video(NamedTuple):
    path: Path
    start: float
    """On the observation's clock."""
    length: float | None
    fps: float | None = None

    @property
    def end(self) -> float:
        return inf if self.length is None else self.start + self.length


@dataclass(frozen=True)
class Observation:
    name: str
    videos: Sequence[Video]
    entries: Sequence[Entry]
    subjects: Collection[str]
    interval: Span | None = None
    """The time that it was limited to, on its clock."""
    ethogram: frozenset[str] = frozenset()
    group: str = ""


def in_a_row(paths: Sequence[Path], lengths: Sequence[float | None], offset: float) -> list[Video]:
    starts = accumulate((length or 0.0 for length in lengths[:-1]), initial=offset)
    return list(map(Video, paths, starts, lengths))


def at_rates(videos: Sequence[Video], stated: Sequence[object]) -> list[Video]:
    """Give each video its rate. BORIS has 0 or NA for one that it does not know."""
    if len(stated) != len(videos):
        return list(videos)
    return [video._replace(fps=_rate(one)) for video, one in zip(videos, stated, strict=True)]


def _rate(stated: object) -> float | None:
    try:
        fps = float(str(stated).replace(",", "."))
    except ValueError:
        return None
    return fps if 0 < fps < inf else None


def codings_of(
    source: Path, observation: Observation, reading: Reading, faults: list[str]
) -> list[Coding]:
    """Return a coding for each video. An event that runs on into the next has a part in both."""
    choice, origin = reading.choice, f"observation {observation.name!r} of {source}"
    wanted = [
        entry
        for entry in observation.entries
        if entry.behaviour == WATCHED or choice.labels_for(*_names(entry))
    ]
    complete = _paired(wanted, faults)
    marks = [
        (entry.start, inf if entry.comment == TO_THE_END else entry.end)
        for entry in complete
        if entry.behaviour == WATCHED
    ]
    watched = union(marks) if marks else None
    if interval := observation.interval:
        watched = intersection([interval] if watched is None else watched, [interval])
    subjects = {as_modifier(name): name for name in observation.subjects}
    events = [
        _event(entry, label, subjects)
        for entry in complete
        if entry.behaviour != WATCHED
        for label in choice.labels_for(*_names(entry))
    ]
    if not observation.entries:
        reading.remark(NO_EVENTS, origin)
    # A second camera may well have run for only a part of the time.
    shared_out = _share_out(events, observation.videos, faults if choice.player == 1 else [])
    return [
        Coding(_recording(video, own, watched, observation), origin)
        for video, own in zip(observation.videos, shared_out, strict=True)
    ]


def as_modifier(name: str) -> str:
    return name.translate(LOOKALIKES)


def _modifiers(entry: Entry) -> list[str]:
    values = map(as_shown, re.split("[|,]", entry.modifiers)) if entry.modifiers else ()
    return [value for value in values if value not in ("", NO_MODIFIER)]


def _names(entry: Entry) -> list[str]:
    behaviour = as_shown(entry.behaviour)
    return [behaviour, *(f"{behaviour}:{value}" for value in _modifiers(entry))]


def _paired(entries: Iterable[Entry], faults: list[str]) -> list[Entry]:
    """Join each START to the next STOP of that subject, behaviour and modifiers, as BORIS does."""
    complete, unpaired = [], []
    running: dict[tuple[str, str, str], Entry] = {}
    for entry in sorted(entries, key=lambda entry: entry.start):
        if not entry.status:
            complete.append(entry)
            continue
        key = entry.subject, entry.behaviour, entry.modifiers
        first = running.pop(key, None)
        if first and entry.status != "START":
            complete.append(first._replace(end=entry.start))
        elif entry.status == "STOP":
            unpaired.append(entry)
        else:
            unpaired += [first] if first else []
            running[key] = entry
    for entry in [*unpaired, *running.values()]:
        has, lacks = ("STOP", "START") if entry.status == "STOP" else ("START", "STOP")
        who = f" by {entry.subject}" if entry.subject else ""
        faults.append(
            f"{entry.origin}: the {has} of {entry.behaviour!r}{who} at {entry.start:.3f} s "
            f"has no {lacks}"
        )
    return complete


def _event(entry: Entry, label: str, subjects: Mapping[str, str]) -> Event:
    actor = "" if entry.subject == NOBODY else as_shown(entry.subject)
    named = [subjects[value] for value in _modifiers(entry) if value in subjects]
    recipient = named[0] if len(named) == 1 else ""
    event = Event(entry.start, entry.end, label, 1.0, None, actor, recipient, entry.origin)
    return with_details(event, entry.comment)


def _share_out(
    events: Iterable[Event], videos: Sequence[Video], faults: list[str]
) -> list[list[Event]]:
    own: list[list[Event]] = [[] for _ in videos]
    first, last = min(video.start for video in videos), max(video.end for video in videos)
    for event in events:
        parts = [
            (index, part)
            for index, video in enumerate(videos)
            for part in within([(video.start, video.end)], event.start, event.end)
        ]
        if not parts and last <= event.start <= last + SLACK:
            parts = [(len(videos) - 1, (last, last))]
        if not parts:
            faults.append(
                f"{event.origin}: {event.start:.3f} s is outside the videos, which run from "
                f"{first:.3f} to {last:.3f} s. Check the observation's time offset"
            )
        for index, part in parts[-1:] if event.start == event.end else parts:
            start, end = _on_video(part, videos[index])
            own[index].append(replace(event, start=start, end=end))
    return own


def _on_video(span: Span, video: Video) -> Span:
    return round(span[0] - video.start, 3), round(span[1] - video.start, 3)


def _recording(
    video: Video, events: Sequence[Event], watched: Spans | None, observation: Observation
) -> Recording:
    if watched is not None:
        own = intersection(watched, [(video.start, video.end)])
        watched = tuple(_on_video(span, video) for span in own)
    return Recording(
        video.path,
        events=tuple(events),
        ethogram=observation.ethogram,
        group=observation.group,
        watched=watched,
        duration=video.length,
        stated_fps=video.fps,
    )
