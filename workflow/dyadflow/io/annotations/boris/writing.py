"""Writes a BORIS project, with an observation for each recording."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from dyadflow.core.events import Event
from dyadflow.core.recordings import Recording
from dyadflow.io.annotations.boris.observations import NO_MODIFIER, UNKNOWN_LENGTH, as_modifier
from dyadflow.io.annotations.checksums import BLANK_CHECKSUM, with_checksum
from dyadflow.io.annotations.details import details_of, lanes, watched_marks
from dyadflow.io.annotations.media import distinct_stems, path_from, video_rate, video_seconds
from dyadflow.io.atomic import write_text

PLAYERS = "12345678"
MODIFIER_SETS = ("recipient", "overlap")
GROUP = {"label": "group", "description": "", "type": "text"}

Json = dict[str, Any]
Marked = tuple[Event, str, dict[str, str]]  # with its comment, and its modifiers by their sets


def write_project(path: Path, recordings: Sequence[Recording]) -> None:
    now = datetime.now().isoformat(timespec="seconds")
    marked = [_marked(recording) for recording in recordings]
    everything = [one for own in marked for one in own]
    ethogram = {label for recording in recordings for label in recording.labels}
    behaviours = {label: _behaviour(label, own) for label, own in _by_label(everything, ethogram)}
    people = {name for event, *_ in everything for name in (event.actor, event.recipient) if name}
    has_groups = any(recording.group for recording in recordings)
    names = distinct_stems([recording.path for recording in recordings])
    project = {
        "project_format_version": "7.0",
        "project_name": path.stem,
        "project_date": now,
        "project_description": BLANK_CHECKSUM,
        "time_format": "hh:mm:ss",
        "subjects_conf": _numbered(
            {"key": "", "name": n, "description": ""} for n in sorted(people)
        ),
        "behaviors_conf": _numbered(behaviours.values()),
        "independent_variables": _numbered(
            [GROUP | {"default value": "", "possible values": ""}] * has_groups
        ),
        "observations": {
            name: _observation(recording, path.parent)
            | {"date": now, "events": _rows(own, behaviours)}
            | {"independent_variables": {"group": recording.group} if has_groups else {}}
            for name, recording, own in zip(names, recordings, marked, strict=True)
        },
        "behavioral_categories": [],
        "coding_map": {},
        "behaviors_coding_map": [],
        "converters": {},
    }
    text = json.dumps(project)  # in ASCII, since BORIS reads by the locale
    write_text(path, with_checksum(text + "\n"))


def _marked(recording: Recording) -> list[Marked]:
    """BORIS pairs starts and stops in turn, so events that overlap need a modifier that differs."""
    alike = defaultdict(list)
    for event in recording.events:
        # A tracker that has lost someone's name may write None, which BORIS takes for nobody.
        recipient = as_modifier(event.recipient) * (event.recipient != NO_MODIFIER)
        alike[event.label, event.actor, recipient].append(event)
    return [(event, text, {}) for event, text in watched_marks(recording)] + [
        (event, details_of(event), {"recipient": recipient, "overlap": f"#{n}" * (n > 1)})
        for (*_, recipient), events in alike.items()
        for n, lane in enumerate(lanes(events), start=1)
        for event in lane
    ]


def _by_label(marked: Iterable[Marked], labels: Collection[str]) -> list[tuple[str, list[Marked]]]:
    sorted_out: dict[str, list[Marked]] = {label: [] for label in labels}
    for one in marked:
        sorted_out.setdefault(one[0].label, []).append(one)
    return sorted(sorted_out.items())


def _behaviour(label: str, marked: Sequence[Marked]) -> Json:
    is_point = bool(marked) and all(event.start == event.end for event, *_ in marked)
    values = {name: {own.get(name, "") for *_, own in marked} - {""} for name in MODIFIER_SETS}
    return {
        "type": "Point event" if is_point else "State event",
        "code": label,
        "modifiers": _numbered(
            {"name": name, "description": "", "type": 0, "values": sorted(own)}
            for name, own in values.items()
            if own
        ),
        **dict.fromkeys(("key", "description", "color", "category", "excluded", "coding map"), ""),
    }


def _rows(marked: Iterable[Marked], behaviours: Mapping[str, Json]) -> list[list[Any]]:
    rows: list[list[Any]] = []
    for event, comment, chosen in marked:
        behaviour = behaviours[event.label]
        sets = behaviour["modifiers"].values()
        what = (
            event.actor,
            event.label,
            "|".join(chosen[one["name"]] or NO_MODIFIER for one in sets),
        )
        rows.append([round(float(event.start), 3), *what, comment])
        if behaviour["type"] == "State event":
            rows.append([round(float(event.end), 3), *what, ""])
    return sorted(rows, key=lambda row: row[0])


def _observation(recording: Recording, folder: Path) -> Json:
    video = path_from(folder, recording.path)
    length = recording.duration or video_seconds(recording.path, recording.fps)
    stated = recording.stated_fps or 0.0
    return {
        "type": "MEDIA",
        "description": "" if length else UNKNOWN_LENGTH,
        "file": {player: [video] if player == "1" else [] for player in PLAYERS},
        "media_info": {
            "length": {video: round(max(length or 1.0, recording.last_moment), 3)},
            "fps": {video: recording.fps or video_rate(recording.path) or stated},
            "hasVideo": {video: True},
            "hasAudio": {video: False},
            "offset": {"1": 0.0},
        },
        "time offset": 0.0,
        "observation time interval": [0, 0],
        "visualize_spectrogram": False,
        "visualize_waveform": False,
        "close_behaviors_between_videos": False,
    }


def _numbered(items: Iterable[Json]) -> Json:
    return {str(index): item for index, item in enumerate(items)}
