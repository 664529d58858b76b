"""Which tool wrote a text file or workbook, told from its first rows and without numpy."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from dyadflow.io.tables.names import column_name
from dyadflow.io.tables.rows import DELIMITERS, LATEST_HEADER_ROW, is_workbook, read_grids
from dyadflow.io.tracks.layout import is_header

SPACES = r"\s+"
WHOLE = re.compile(r"-?\d+([.,]0*)?|-?\d\.\d+e\+\d+")
NUMBER = re.compile(r"[-\u2212]?\d*[.,]?\d+(e[-+]?\d+)?|nan", re.IGNORECASE)
MOT_COLUMNS = range(6, 12)
LEAST_NUMBERS = 4  # of the first six cells, so that a faulty first row is named like any other
DEEPLABCUT_ROWS = ("scorer", "individuals", "bodyparts", "coords")


class Head(NamedTuple):
    kind: Literal["table", "mot", "deeplabcut"]
    rows: list[list[str]]
    """The header's, or else the first rows of numbers."""
    delimiter: str = ""
    skipped: int = 0
    """How many rows come before the first row of numbers."""


def head_of(path: Path) -> Head | None:
    grids = list(read_grids(path, LATEST_HEADER_ROW))
    for grid in grids:
        for row in grid:
            if is_header(row):
                return Head("table", [row])
    if is_workbook(path):
        return None
    by_spaces = [" ".join(row).split() for row in grids[-1]]
    for delimiter, grid in zip([*DELIMITERS, SPACES], [*grids, by_spaces], strict=True):
        if head := _deeplabcut(grid, delimiter) or _mot(grid, delimiter):
            return head
    return None


def _deeplabcut(grid: list[list[str]], delimiter: str) -> Head | None:
    firsts = [column_name(row[0]) if len(row) > 2 else "" for row in grid]
    if "bodyparts" not in firsts or "coords" not in firsts:
        return None
    end = firsts.index("coords") + 1
    rows = [row for row, first in zip(grid[:end], firsts, strict=False) if first in DEEPLABCUT_ROWS]
    return Head("deeplabcut", rows, delimiter, end)


def _mot(grid: list[list[str]], delimiter: str) -> Head | None:
    """The format has no header, but people add a title, a comment or its own names for columns."""
    for index, row in enumerate(grid):
        cells = list(filter(None, row))
        if len(cells) < MOT_COLUMNS.start or cells[0][0] == "#" or "bb_left" in cells[2].lower():
            continue
        is_numbers = sum(bool(NUMBER.fullmatch(cell)) for cell in cells[:6]) >= LEAST_NUMBERS
        if is_numbers and len(cells) in MOT_COLUMNS and all(map(WHOLE.fullmatch, cells[:2])):
            return Head("mot", [one for one in grid[index:] if any(one)], delimiter, index)
        if is_numbers or delimiter != SPACES:
            return None  # some other table
    return None
