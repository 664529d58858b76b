"""From two sets of codings to the figures of their agreement."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from dyadflow.core.recordings import Recording
from dyadflow.core.reviews import NOT_SCORED, blind, is_picked
from dyadflow.core.spans import within
from dyadflow.errors import DyadflowError, listed
from dyadflow.evaluation.agreement import agreement
from dyadflow.evaluation.tallies import Comparison
from dyadflow.io.annotations.codings import Coding, first_few
from dyadflow.io.annotations.media import video_seconds
from dyadflow.io.annotations.merging import merged
from dyadflow.io.annotations.pairing import pair_videos

Sources = Sequence[Sequence[Coding]]


def compare(found: Sources, truth: Sources, tolerance: float, notes: list[str]) -> dict[str, Any]:
    """Return what `agreement` does. Its notes start with `notes`, which are about the reading."""
    ours, theirs = ({one.path: one for one in merged(side, notes)} for side in (found, truth))
    if not theirs:
        raise DyadflowError(" ".join(["The true events name no recording.", *notes]))
    if any(map(is_picked, [*ours.values(), *theirs.values()])):
        notes.append(NOT_SCORED)
        ours, theirs = ({path: blind(one) for path, one in own.items()} for own in (ours, theirs))
        if not all(any(one.watched_spans for one in own.values()) for own in (ours, theirs)):
            raise DyadflowError(f"{NOT_SCORED} That leaves no watched time to score.")
    pairs = pair_videos(list(ours), list(theirs), notes)
    if ours and not pairs:
        names = [f"found: {_names(list(ours))}", f"true: {_names(list(theirs))}"]
        raise DyadflowError(listed("The two sets of events have no recording in common.", names))
    counterparts = {other: ours[one] for one, other in pairs.items()}
    if spare := [path for path in ours if path not in pairs]:
        notes.append(f"Only the found events name these, which are not scored: {_names(spare)}.")
    if absent := [path for path in theirs if path not in counterparts]:
        if all(coding.is_bare for source in found for coding in source):
            counterparts |= {path: Recording(path) for path in absent}
            notes.append(
                f"Nothing was found in these, so their events count as missed: {_names(absent)}. "
                "To leave them out, add a row with only its path for each that was watched."
            )
        else:
            notes.append(
                f"Only the true events name these, which are not scored: {_names(absent)}."
            )
    comparisons = [
        _comparison(counterparts[path], one, notes)
        for path, one in theirs.items()
        if path in counterparts
    ]
    _note_unscored(comparisons, notes)
    figures = agreement(comparisons, tolerance)
    return figures | {"notes": list(dict.fromkeys([*notes, *figures["notes"]]))}


def _comparison(found: Recording, truth: Recording, notes: list[str]) -> Comparison:
    duration = truth.duration or found.duration
    try:
        for one in truth, found:
            duration = duration or video_seconds(one.path, truth.fps or found.fps)
    except DyadflowError as fault:
        notes.append(str(fault))
    return Comparison(found, replace(truth, duration=duration, group=truth.group or found.group))


def _note_unscored(comparisons: Sequence[Comparison], notes: list[str]) -> None:
    found = true = 0
    for one in comparisons:
        scored = one.scored
        found += sum(not within(scored, event.start, event.end) for event in one.found.events)
        true += sum(not within(scored, event.start, event.end) for event in one.truth.events)
    if found or true:
        notes.append(
            f"{found} found and {true} true events are not scored, since they lie outside the time "
            "that both sides watched, or after the video's end."
        )


def _names(paths: Sequence[Path]) -> str:
    return first_few([path.name for path in paths])
