"""What a model found in some recordings, as the cache keeps it."""

import json
from collections.abc import Iterable
from dataclasses import astuple
from pathlib import Path
from typing import Any

from dyadflow.core.events import Event
from dyadflow.core.excerpts import Box
from dyadflow.core.recordings import Recording
from dyadflow.io.artifacts.curves import packed, unpacked
from dyadflow.io.artifacts.formats import Format
from dyadflow.io.atomic import write_text

FOUND = Format("found events", version=1)


def write_found(path: Path, recordings: Iterable[Recording], cause: str = "") -> None:
    """A `cause` says why there are none."""
    entries = [
        {"path": one.path.as_posix(), "fps": one.fps, "group": one.group, "duration": one.duration}
        | {"name": one.name, "labels": sorted(one.labels), "watched": one.watched_spans}
        | {"events": [astuple(event)[:7] for event in one.events]}
        | {"curves": packed(one.curves)}
        for one in recordings
    ]
    contents = {"format_version": FOUND.version, "cause": cause, "recordings": entries}
    write_text(path, json.dumps(contents))


def read_found(path: Path) -> tuple[list[Recording], str]:
    contents = json.loads(path.read_bytes())
    FOUND.check(path, contents["format_version"])
    return list(map(_recording, contents["recordings"])), contents["cause"]


def _recording(entry: dict[str, Any]) -> Recording:
    return Recording(
        Path(entry["path"]),
        name=entry.get("name", ""),
        fps=entry["fps"],
        events=tuple(
            Event(start, end, label, score, box and Box(*box), *who)
            for start, end, label, score, box, *who in entry["events"]
        ),
        ethogram=frozenset(entry["labels"]),
        group=entry["group"],
        watched=tuple(map(tuple, entry["watched"])),
        duration=entry["duration"],
        curves=unpacked(entry.get("curves", ())),
    )
