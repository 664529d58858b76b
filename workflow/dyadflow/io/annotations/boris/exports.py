"""Reads BORIS's exports of tabular events and of aggregated events.

From BORIS 8 on, each row lists its observation's videos with their lengths. Before that, only their
total length is given, and a tabular export lists the videos above its header.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from dyadflow.core.times import parse_time
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.boris.observations import (
    SLACK,
    UNKNOWN_LENGTH,
    Entry,
    Observation,
    Video,
    at_rates,
    codings_of,
    in_a_row,
)
from dyadflow.io.annotations.codings import UNFILMED, Coding, Reading, refuse_faults
from dyadflow.io.annotations.media import video_seconds
from dyadflow.io.tables.cells import is_unclear
from dyadflow.io.tables.columns import Row
from dyadflow.io.tables.names import as_shown, column_name
from dyadflow.io.tables.rows import Table, read_grids, read_tables
from dyadflow.io.tables.summaries import repeats_header

REQUIRED = ("subject", "behavior")
LAYOUTS = ({"time", "status"}, {"time", "behavior_type"}, {"start_(s)", "stop_(s)"})
STATUSES = {"START": "START", "STOP": "STOP", "POINT": "", "STATE": ""}
MODIFIER = re.compile(r"modifiers?(_#?\d+)?")
PLAYER = re.compile(r"\|?\s*player #\d+:\s*")
NUMBER = re.compile(r"-?\d+([.,]\d+)?")
# The columns of an old aggregated export, around its Behavior type.
AROUND_THE_TYPE = ("subject", "behavior", "", "modifiers", "behavior_type", "start_(s)", "stop_(s)")

Rows = dict[str, Row]  # by where they are


def is_header(names: Sequence[str]) -> bool:
    return any({*REQUIRED, *layout} <= set(names) for layout in LAYOUTS)


def is_headless(grid: Sequence[Sequence[str]]) -> bool:
    rows = [cells for cells in grid if any(cells)]
    return bool(rows) and all(map(_headless_row, rows))


def read_export(path: Path, reading: Reading) -> list[Coding]:
    return _read(path, read_tables(path, REQUIRED), reading)


def read_headless_export(path: Path, reading: Reading) -> list[Coding]:
    grid = next(filter(is_headless, read_grids(path)), None)
    if grid is None:
        raise DyadflowError(f"{path} has no header row, and its rows are not all alike.")
    rows = {number: _headless_row(cells) for number, cells in enumerate(grid, 1) if any(cells)}
    return _read(path, [Table("", [], rows)], reading)


def _headless_row(cells: Sequence[str]) -> dict[str, str]:
    """Name the cells of an old aggregated export, or return nothing if they are none."""
    kind = max((i for i, cell in enumerate(cells) if cell in ("STATE", "POINT")), default=0)
    if not 9 <= kind < len(cells) - 2:
        return {}
    video = 2 if NUMBER.fullmatch(cells[3]) else 3  # a description may come before it
    row = {"observation_id": cells[0], "media_file": cells[video], "total_length": cells[video + 1]}
    row["fps"] = cells[video + 2]
    return row | dict(zip(AROUND_THE_TYPE, cells[kind - 4 :], strict=False))


def _read(path: Path, tables: Sequence[Table], reading: Reading) -> list[Coding]:
    if reading.choice.player != 1:
        raise DyadflowError(
            f"{path} does not say by how much the players are offset. Give the BORIS project."
        )
    observations: dict[str, Rows] = {}
    for table in tables:
        facts = _facts_above(table.above)
        sheet = f"worksheet {table.title!r}, " if len(tables) > 1 else ""
        for number, cells in table.rows.items():
            if not repeats_header(row := facts | cells, REQUIRED):
                name = row.get("observation_id", path.stem)
                observations.setdefault(name, {})[f"{sheet}row {number}"] = row
    subjects = {row["subject"] for rows in observations.values() for row in rows.values()}
    faults: list[str] = []
    entries = {
        name: [_entry(row, origin, faults) for origin, row in rows.items()]
        for name, rows in observations.items()
        if reading.choice.takes_observation(name)
    }
    refuse_faults(path, faults)
    files = {name: _files(observations[name], entries[name]) for name in entries}
    paths = reading.media.find(path, (file for own in files.values() for file in own))
    codings = []
    for name in entries:
        first, origin = next(iter(observations[name].values())), f"observation {name!r} of {path}"
        if not files[name]:
            reading.remark(UNFILMED, origin)
            continue
        videos = _videos(first, [paths[file] for file in files[name]], origin, reading)
        videos = at_rates(videos, _rates(observations[name], files[name]))
        observation = Observation(
            name, videos, entries[name], subjects, group=first.get("group", "")
        )
        codings += codings_of(path, observation, reading, faults)
    refuse_faults(path, faults)
    return codings


def _facts_above(above: Sequence[Sequence[str]]) -> dict[str, str]:
    """Return what an old tabular export says above its header, as if it were in each row."""
    pairs = [(column_name(cells[0]), cells[1]) for cells in above if len(cells) > 1]
    facts = {
        key: cell for key, cell in pairs if key in ("observation_id", "time_offset_(s)", "group")
    }
    if files := [cell for key, cell in pairs if key == "player_#1"]:
        facts["first player"] = "\n".join(files)
    return facts


def _seconds(text: str) -> float:
    return -parse_time(text[1:]) if text.startswith("-") else parse_time(text)


def _entry(row: Row, origin: str, faults: list[str]) -> Entry:
    kind = row.get("behavior_type", row.get("status", "STATE")).upper()
    is_aggregated = "start_(s)" in row
    start = end = 0.0
    try:
        start = _seconds(row["start_(s)" if is_aggregated else "time"])
        if is_aggregated and kind != "POINT" and row["stop_(s)"] in ("", "NA"):
            kind = "START"
        end = _seconds(row["stop_(s)"]) if is_aggregated and kind == "STATE" else start
    except ValueError as fault:
        faults.append(f"{origin}: {fault}")
    else:
        faults += [f"{origin}: it stops before it starts"] if end < start else []
    if kind not in STATUSES or (kind == "STATE" and not is_aggregated):
        faults.append(f"{origin}: {kind!r} is not START, STOP or POINT")
    if not row["behavior"] or is_unclear(row["behavior"]):
        faults.append(f"{origin}: the behavior is {row['behavior'] or 'empty'}")
    modifiers = "|".join(cell for name, cell in row.items() if cell and MODIFIER.fullmatch(name))
    comment = row.get("comment_start", row.get("comment", ""))
    status = STATUSES.get(kind, "")
    subject, behaviour = as_shown(row["subject"]), as_shown(row["behavior"])
    return Entry(start, end, status, subject, behaviour, modifiers, comment, origin)


def _files(rows: Rows, entries: Sequence[Entry]) -> list[str]:
    """Return the videos of the first player, in their order."""
    row = next(iter(rows.values()))
    if "first player" in row:
        return row["first player"].split("\n")
    if "media_duration_(s)" in row and "source" in row:
        is_filmed = row.get("observation_type", "Media").startswith("Media")
        first = next(filter(None, PLAYER.split(row["source"])), "")
        return first.split(";") if is_filmed and first else []
    in_order = (rows[entry.origin] for entry in sorted(entries))
    files = (one.get("media_file_path", one.get("media_file", "")) for one in in_order)
    return [file for file in dict.fromkeys(files) if file not in ("", "NA", "LIVE")]


def _rates(rows: Rows, files: Sequence[str]) -> list[str]:
    """A new export lists the rates of all videos in each row. An old one has the row's own."""
    stated = {
        row.get("media_file_path", row.get("media_file")): row.get("fps_(frame/s)", row.get("fps"))
        for row in rows.values()
    }
    first = next(filter(None, stated.values()), "").split("|")[0].split(";")
    if len(first) == len(files):
        return first
    return [stated.get(file) or "" for file in files]


def _videos(row: Row, paths: Sequence[Path], origin: str, reading: Reading) -> list[Video]:
    try:
        offset = _seconds(row.get("time_offset_(s)") or "0")
        if row.get("description") == UNKNOWN_LENGTH and len(paths) == 1:
            return [Video(paths[0], offset, None)]
        if "media_duration_(s)" in row:
            lengths = row["media_duration_(s)"].split("|")[0].split(";")
            if len(lengths) < len(paths):
                raise ValueError("it has fewer media durations than videos")
            return in_a_row(paths, [_seconds(one) for one in lengths[: len(paths)]], offset)
        total = _seconds(row["total_length"]) if row.get("total_length") else None
    except ValueError as fault:
        raise DyadflowError(f"The {origin} cannot be read: {fault}.") from None
    if len(paths) == 1 and "first player" in row:
        return [Video(paths[0], offset, total)]
    return _measured(paths, total, offset, origin, reading)


def _measured(
    paths: Sequence[Path], total: float | None, offset: float, origin: str, reading: Reading
) -> list[Video]:
    """Ask the videos for the lengths that an old export lacks."""
    lengths = [video_seconds(path) for path in paths]
    if None in lengths:
        if len(paths) > 1:
            reading.remark(
                "These run on through several videos whose lengths are not known, so each is taken "
                "as one recording",
                origin,
            )
        return [Video(paths[0].with_name(" + ".join(path.name for path in paths)), offset, total)]
    measured = sum(filter(None, lengths))
    if total and abs(measured - total) > SLACK * len(paths):
        raise DyadflowError(
            f"The {origin} lasts {total:.1f} s, but the videos that it names last {measured:.1f} "
            "s, so it is not known where each begins. Give the BORIS project, or export it again "
            "with BORIS 8 or later."
        )
    return in_a_row(paths, lengths, offset)
