"""Seeded random tables, saved in random ways, read as what was typed."""

import csv
import datetime
import random

import numpy as np
import pytest
from openpyxl import Workbook

from dyadflow.core.excerpts import Box, Excerpt
from dyadflow.core.recordings import Clip
from dyadflow.core.times import format_time, parse_time
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.clip_sheets import read_clips, write_clips
from dyadflow.io.annotations.pair_labels import read_pair_labels
from dyadflow.io.tracks.reading import read_detections

WORDS = ["NA", "007", "no", "1e3", "null", "é ü", 'say "hi"', "a,b", "a;b", "{x} $y", "-", "#3"]


@pytest.fixture(params=range(25))
def rng(request):
    return random.Random(request.param)


def save_somehow(folder, rows, rng):
    """Numbers are floats or ints, times are timedeltas, and all else is text."""
    columns = rng.sample(list(rows[0]), len(rows[0]))
    spelling = rng.choice([str, str.upper, lambda name: f" {name.replace('_', ' ').title()} "])
    grid = [[row[name] for name in columns] for row in rows]
    grid.insert(rng.randrange(len(grid) + 1), rng.choice([[], [""] * len(columns)]))
    title = [["My study, part 2"], []][: rng.randrange(3)]
    grid = [*title, list(map(spelling, columns)), *grid]
    if rng.random() < 0.3:
        book = Workbook()
        for row in grid:
            book.active.append(row)
        book.save(folder / "table.xlsx")
        return folder / "table.xlsx"
    delimiter, as_time = (
        rng.choice(",;\t"),
        rng.choice([str, lambda t: format_time(t.total_seconds())]),
    )

    def typed(cell):
        if isinstance(cell, str):
            return cell
        text = as_time(cell) if isinstance(cell, datetime.timedelta) else str(cell)
        return text.replace(".", ",") if delimiter == ";" else text

    with (folder / "table.csv").open(
        "w", encoding=rng.choice(["utf-8", "utf-8-sig"]), newline=""
    ) as file:
        ends, quoting = (
            rng.choice(["\n", "\r\n", "\r"]),
            rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        )
        writer = csv.writer(file, delimiter=delimiter, lineterminator=ends, quoting=quoting)
        writer.writerows(map(typed, row) for row in grid)
    return folder / "table.csv"


def random_clips(folder, rng):
    (folder / "day 1").mkdir()
    clips = []
    for word in rng.sample(WORDS, 5):
        (path := folder / "day 1" / f"{word}.MP4").touch()
        start, crop = rng.randrange(20_000) / 2, Box(*rng.sample(range(1, 900), 4))
        excerpt = Excerpt(start, start + 2.5, rng.choice([crop, None]))
        clips.append(Clip.of(path, rng.choice(WORDS), rng.choice(WORDS), excerpt=excerpt))
    return clips


def test_clip_sheets(tmp_path, rng):
    clips, slash = random_clips(tmp_path, rng), rng.choice("/\\")
    as_time = rng.choice([float, lambda value: datetime.timedelta(seconds=value)])
    rows = [
        {"path": f"day 1{slash}{clip.path.name}", "label": clip.label, "group": clip.group}
        | {"start": as_time(clip.excerpt.start), "end": as_time(clip.excerpt.end)}
        | dict(zip(Box._fields, clip.excerpt.crop or [""] * 4, strict=True))
        for clip in clips
    ]
    assert read_clips(save_somehow(tmp_path, rows, rng)) == clips


def test_a_sheet_that_was_written_reads_back_the_same(tmp_path, rng):
    write_clips(tmp_path / "clips.csv", clips := random_clips(tmp_path, rng))
    assert read_clips(tmp_path / "clips.csv") == clips


def test_pair_labels(tmp_path, rng):
    rows = [
        {"sequence": name, "person_a": "007", "person_b": "NA", "label": rng.choice(WORDS)}
        | {"start_frame": rng.randrange(50), "end_frame": rng.randrange(50, 5000)}
        for name in sorted(rng.sample(WORDS, 4))
    ]
    fps, found = rng.uniform(1, 120), []
    for recording in read_pair_labels(save_somehow(tmp_path, rows, rng), fps):
        (event,) = recording.events
        who, frames = (event.actor, event.recipient), event.frames(fps)
        found.append((recording.name, *who, event.label, frames[0], frames[-1]))
    assert found == [tuple(row.values()) for row in rows]


def test_people(tmp_path, rng):
    sequence = rng.choice(WORDS)
    rows = [
        {"sequence": sequence, "person": name, "frame": rng.randrange(5000)}
        | {column: round(rng.uniform(-99, 99), 2) for column in ("x", "y", "heading")}
        for name in rng.sample(WORDS, 6)
    ]
    (found,) = read_detections(save_somehow(tmp_path, rows, rng), [])
    names = np.array(found.names)[found.person]
    read = zip(names, found.frame, *found.values.T, strict=True)
    assert [(found.sequence, *row) for row in read] == [tuple(row.values()) for row in rows]


def test_a_mangled_sheet_is_read_or_refused_by_name_and_never_crashes(tmp_path, rng):
    write_clips(tmp_path / "clips.csv", random_clips(tmp_path, rng))
    book = Workbook()
    book.active.append(["path", "label"])
    book.save(tmp_path / "clips.xlsx")
    for name in ["clips.csv", "clips.xlsx"] * 5:
        content = bytearray((tmp_path / name).read_bytes())
        for _ in range(3):
            content[rng.randrange(len(content))] = rng.choice(b'\x00\xff",;\n-:e9')
        (mangled := tmp_path / f"mangled {name}").write_bytes(content)
        try:
            outcome = len(read_clips(mangled)) > 0
        except DyadflowError as fault:
            outcome = str(mangled) in str(fault)
        assert outcome


@pytest.mark.parametrize(
    ("text", "value"),
    [("62.5", 62.5), ("62,5", 62.5), ("1:02.5", 62.5), ("90:00", 5400), ("1:01:02,25", 3662.25)],
)
def test_times(text, value):
    assert parse_time(text) == value


@pytest.mark.parametrize("text", ["", "1:60", "1:61:00", "1.000,5", "00:00:01:12", "-3", "nan"])
def test_what_is_no_time(text):
    with pytest.raises(ValueError, match=f"{text!r} is no time"):
        parse_time(text)
