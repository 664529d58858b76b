"""Reads a BORIS project."""

import json
from collections.abc import Iterator, Mapping
from math import inf
from pathlib import Path
from typing import Any

from dyadflow.core.spans import Span
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.boris.observations import (
    UNKNOWN_LENGTH,
    Entry,
    Observation,
    Video,
    at_rates,
    codings_of,
    in_a_row,
)
from dyadflow.io.annotations.codings import ONE_PLAYER, UNFILMED, Coding, Reading, refuse_faults
from dyadflow.io.annotations.details import WATCHED
from dyadflow.io.tables.names import as_shown

Json = Mapping[str, Any]


def read_project(path: Path, reading: Reading) -> list[Coding]:
    faults: list[str] = []
    try:
        observations = list(_observations(path, json.loads(path.read_bytes()), reading, faults))
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise DyadflowError(f"{path} cannot be read as a BORIS project: {cause}.") from None
    codings = [coding for one in observations for coding in codings_of(path, one, reading, faults)]
    refuse_faults(path, faults)
    return codings


def _observations(
    path: Path, project: Json, reading: Reading, faults: list[str]
) -> Iterator[Observation]:
    choice, player = reading.choice, str(reading.choice.player)
    kinds = {one["code"]: one["type"] for one in project["behaviors_conf"].values()}
    codes = (as_shown(code) for code in kinds if code != WATCHED)
    ethogram = frozenset(label for code in codes for label in choice.labels_for(code))
    subjects = {as_shown(one["name"]) for one in project["subjects_conf"].values()}
    chosen = {n: one for n, one in project["observations"].items() if choice.takes_observation(n)}
    filmed = {n: one for n, one in chosen.items() if (one["file"] or {}).get(player)}
    for name in chosen:
        if name not in filmed:
            reading.remark(UNFILMED, f"observation {name!r} of {path}")
    if any(files for one in filmed.values() for n, files in one["file"].items() if n != player):
        reading.remark(ONE_PLAYER.format(player), str(path))
    paths = reading.media.find(path, (f for one in filmed.values() for f in one["file"][player]))
    for name, one in filmed.items():
        entries = list(_entries(name, one, kinds, reading, faults))
        videos = _videos(one, paths, player)
        group = str(one.get("independent_variables", {}).get("group", ""))
        yield Observation(name, videos, entries, subjects, _interval(one, player), ethogram, group)


def _entries(
    name: str, observation: Json, kinds: Mapping[str, str], reading: Reading, faults: list[str]
) -> Iterator[Entry]:
    for row, (time, subject, code, modifiers, comment, *_) in enumerate(observation["events"], 1):
        origin = f"observation {name!r}, row {row}"
        if code in kinds:
            status = "TOGGLE" if "state" in kinds[code].lower() else ""
            yield Entry(float(time), float(time), status, subject, code, modifiers, comment, origin)
        elif reading.choice.labels_for(code):
            faults.append(f"{origin}: the ethogram does not say if {code!r} is a point or a state")


def _offset(observation: Json) -> float:
    """Return what BORIS adds to the time of the first player."""
    return float(observation.get("time offset") or 0)


def _videos(observation: Json, paths: Mapping[str, Path], player: str) -> list[Video]:
    files, info = observation["file"][player], observation.get("media_info", {})
    lengths: list[float | None] = [None]
    if len(files) > 1 or files[0] in info.get("length", {}):
        lengths = [float(info["length"][file]) for file in files]
    if observation.get("description") == UNKNOWN_LENGTH:
        lengths[-1] = None
    delay = float(info.get("offset", {}).get(player, 0)) if player != "1" else 0.0
    videos = in_a_row([paths[file] for file in files], lengths, _offset(observation) + delay)
    videos = at_rates(videos, [(info.get("fps") or {}).get(file) for file in files])
    if observation.get("media_creation_date_as_offset"):
        starts = (_offset(observation) + info["media_creation_time"][file] for file in files)
        return [video._replace(start=start) for video, start in zip(videos, starts, strict=True)]
    return videos


def _interval(observation: Json, player: str) -> Span | None:
    """BORIS keeps it on the clock of the first player, with 0 for an open end."""
    start, end = map(float, observation.get("observation time interval", (0, 0)))
    offset, info = _offset(observation), observation.get("media_info", {})
    if player != "1":  # the others run only as long as the first does
        end = end or sum(info["length"][file] for file in observation["file"]["1"])
    if observation.get("media_creation_date_as_offset"):
        offset += info["media_creation_time"][observation["file"]["1"][0]]
    return (start + offset, (end or inf) + offset) if start or end else None
