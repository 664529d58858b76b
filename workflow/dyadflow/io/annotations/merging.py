"""Makes one recording of all that is said about it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import combinations
from pathlib import Path

from dyadflow.core.events import BY_TIME, Event, merge_events
from dyadflow.core.matching import match_events
from dyadflow.core.recordings import Recording
from dyadflow.core.reviews import Cover, blind, is_picked, with_blind
from dyadflow.core.roles import names_pair
from dyadflow.core.spans import Span, Spans, intersection, outside, touching, union, within
from dyadflow.core.times import format_time
from dyadflow.errors import DyadflowError, listed
from dyadflow.io.annotations.codings import Coding, first_few

NEAR = 1.0  # seconds, within which two people who mark one moment may differ

Kind = tuple[str, str, str]
Join = Callable[[Recording, Recording], Recording]


def merged(sources: Sequence[Sequence[Coding]], notes: list[str]) -> list[Recording]:
    """Return each recording once. Later `sources` correct earlier ones."""
    versions: dict[Path, list[Recording]] = defaultdict(list)
    clashes: list[str] = []
    pooled = []
    for codings in sources:
        peers = defaultdict(list)
        for coding in codings:
            peers[coding.recording.path.resolve()].append(coding)
        for path, own in peers.items():
            clashes += _clashes(own)
            versions[path].append(_combined(_pooled, _pooled, [one.recording for one in own]))
            if len(own) > 1:
                pooled.append(f"{len(own)} of {own[0].recording.path.name}")
    if clashes:
        heading = (
            "These are coded twice, as by two people, so their events would count twice. Choose "
            "one coding by its file, observation or tier:"
        )
        raise DyadflowError(listed(heading, clashes))
    replaced: list[str] = []
    told, untold = (partial(_corrected, replaced=names) for names in (replaced, list[str]()))
    whole = [_combined(told, untold, own) for own in versions.values()]
    if pooled:
        notes.append(f"These codings are put together: {first_few(pooled)}.")
    if replaced:
        notes.append(f"Events of a later source take the place of these: {first_few(replaced)}.")
    return [replace(one, events=tuple(sorted(one.events, key=BY_TIME))) for one in whole]


def _combined(join: Join, join_blind: Join, versions: Sequence[Recording]) -> Recording:
    """Join them, and also what they say without the rows that a model picked."""
    best = reduce(join, versions)
    if len(versions) == 1 or not any(map(is_picked, versions)):
        return best
    return with_blind(best, reduce(join_blind, map(blind, versions)))


def _kind(event: Event) -> Kind:
    return event.label, event.actor, event.recipient


def _rounded(event: Event) -> Span:
    return round(event.start, 3), round(event.end, 3)


def _times(recording: Recording) -> dict[tuple[str, str], list[Span]]:
    times = defaultdict(list)
    for event in sorted(recording.events, key=BY_TIME):
        times[event.label, event.actor].append(_rounded(event))
    return times


def _clashes(peers: Sequence[Coding]) -> Iterator[str]:
    for one, other in combinations(peers, 2):
        these, those = _times(one.recording), _times(other.recording)
        rivals = (
            label
            for (label, actor), spans in these.items()
            for (same, who), others in those.items()
            if label == same and (spans != others if actor == who else not (actor and who))
            if intersection(_reach(spans), _reach(others))
        )
        if label := next(rivals, None):
            yield f"{label!r} in {one.recording.path.name}: {one.origin}, and {other.origin}"


def _reach(spans: Iterable[Span]) -> Spans:
    return union((start, end if start < end else start + NEAR) for start, end in spans)


def _pooled(one: Recording, other: Recording) -> Recording:
    """Put together codings of equal rank. Where they repeat each other, one is enough."""
    known = {(kind, span) for kind, spans in _times(one).items() for span in spans}
    new = (e for e in other.events if ((e.label, e.actor), _rounded(e)) not in known)
    return _joined(one, other, [*one.events, *new])


def _corrected(earlier: Recording, later: Recording, replaced: list[str]) -> Recording:
    """Keep the earlier events only outside the time that the later coding says it watched.

    What is left of one that was cut joins a later event that continues it. Any other gives way to
    a later event of its kind that it overlaps, and is named in `replaced`.
    """
    earlier, later = _checked(earlier, later)
    checked = Cover(later.checks)
    covered = _coverage(event for event in later.events if event not in checked)
    kept, remnants = [], []
    for event in earlier.events:
        start, end = event.start, event.end
        if (parts := outside(later.watched or (), start, end)) != ((start, end),):
            remnants += [replace(event, start=first, end=last) for first, last in parts]
        elif within(covered[_kind(event)], start, end):
            replaced.append(f"{event.label!r} at {format_time(start)} in {earlier.path.name}")
        else:
            kept.append(event)
    left = _coverage(remnants)
    for event in later.events:
        (remnants if touching(left[_kind(event)], event.start, event.end) else kept).append(event)
    return _joined(earlier, later, [*kept, *merge_events(remnants, gap=0)])


def _checked(earlier: Recording, later: Recording) -> tuple[Recording, Recording]:
    """Take out the earlier events that a check matches, or that lie mostly in a checked event.

    Any other stays whole. A checked event that is only a piece of such a one then adds nothing.
    """
    if not later.checks:
        return earlier, later
    checked = Cover(later.checks)
    replies = dict.fromkeys(_replies(earlier.events, later.checks))
    others = [event for event in earlier.events if event not in replies]
    judged = {event for _, event in match_events(later.checks, others)}
    accepted = Cover(event for event in later.events if event in checked)
    standing = [one for one in others if one not in judged and one not in accepted]
    # Watched time cuts into earlier events, and then the pieces are needed.
    known = Cover(e for e in standing if not within(later.watched or (), e.start, e.end))
    new = (event for event in later.events if not (event in checked and event in known))
    return replace(earlier, events=(*standing, *replies)), replace(later, events=tuple(new))


def _replies(events: Sequence[Event], checks: Sequence[Event]) -> list[Event]:
    """Return the events that go the other way during one that was checked.

    A coding that has both directions at once means two events, and a check is about one of them.
    """
    by_kind: dict[Kind, tuple[list[Event], list[Event]]] = defaultdict(lambda: ([], []))
    for side, own in enumerate((checks, events)):
        for event in filter(names_pair, own):
            by_kind[_kind(event)][side].append(event)
    judged = {event for sides in by_kind.values() for _, event in match_events(*sides)}
    times = _coverage(judged)
    return [
        one
        for one in events
        if one not in judged
        and within(times[one.label, one.recipient, one.actor], one.start, one.end)
    ]


def _coverage(events: Iterable[Event]) -> dict[Kind, Spans]:
    spans = defaultdict(list)
    for event in events:
        spans[_kind(event)].append((event.start, event.end))
    return defaultdict(tuple, {kind: union(own) for kind, own in spans.items()})


def _joined(first: Recording, second: Recording, events: Iterable[Event]) -> Recording:
    watched = None
    if first.watched is not None and second.watched is not None:
        watched = union([*first.watched, *second.watched])
    return replace(
        first,
        events=tuple(events),
        watched=watched,
        checks=tuple(dict.fromkeys([*first.checks, *second.checks])),
        ethogram=first.ethogram | second.ethogram,
        group=second.group or first.group,
        fps=second.fps or first.fps,
        stated_fps=second.stated_fps or first.stated_fps,
        duration=second.duration or first.duration,
    )
