"""Tables that fit in memory, as rows of text: CSV, TSV and xlsx in, CSV out."""

import csv
import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from dyadflow.errors import DyadflowError
from dyadflow.io.atomic import atomic_csv
from dyadflow.io.tables.names import column_name
from dyadflow.io.tables.summaries import repeats_header, totals

TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx"}
DELIMITERS = ",;\t"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
QUOTED = re.compile(r'^"(.*)"$')
ENCODING = "utf-8-sig"
LATEST_HEADER_ROW = 100
UNNAMED = "column "  # no heading has a space, once it is read

Rows = Iterator[tuple[int, list[str]]]


class Header(NamedTuple):
    names: list[str]
    delimiter: str
    row: int
    lines: int
    """Of the file, up to the header's end: a quoted cell may take several."""


class Table(NamedTuple):
    title: str
    """Of its worksheet, if it has one."""
    above: list[list[str]]
    """The rows before the header."""
    rows: dict[int, dict[str, str]]


def read_table(
    path: Path, required: Collection[str], notes: list[str] | None = None
) -> dict[int, dict[str, str]]:
    """Return the rows that are not empty, by row number, as column name to text.

    The header is the first row that names all the `required` columns. Names are in lower case,
    with `_` between their words. Rows of totals are left out, and named in `notes`.
    """
    rows = _of_workbook(path, required) if is_workbook(path) else _text_table(path, required).rows
    for number in totals(rows):
        del rows[number]
        if notes is not None:
            notes.append(f"Row {number} of {path} is taken for a total, and is not used.")
    return {number: row for number, row in rows.items() if not repeats_header(row, required)}


def read_tables(path: Path, required: Collection[str]) -> list[Table]:
    """Return the table of a text file, or that of each worksheet which has one."""
    if is_workbook(path):
        return _worksheet_tables(path, required)
    return [_text_table(path, required)]


def read_grids(path: Path, most_rows: int | None = None) -> Iterator[list[list[str]]]:
    """Yield the cells of each worksheet, or those of a text file as each separator parts them.

    Programs that write tabs and no header quote nothing, so there a quote never spans cells.
    """
    if is_workbook(path):
        yield from (grid[:most_rows] for grid in _worksheets(path).values())
        return
    for delimiter in DELIMITERS:
        with as_table_faults(path), path.open(encoding=ENCODING, newline="") as file:
            rows: Iterable[list[str]] = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
            if delimiter == "\t":
                rows = (
                    [QUOTED.sub(r"\1", cell.strip()) for cell in line.split("\t")] for line in file
                )
            grid = [cells for _, cells in _numbered(islice(rows, most_rows))]
        yield grid


def column_names(path: Path, required: Collection[str]) -> list[str]:
    """Return the names of the columns that have a heading."""
    if is_workbook(path):
        row = next(iter(_of_workbook(path, required).values()), {})
        return [name for name in row if not name.startswith(UNNAMED)]
    return list(filter(None, find_header(path, required).names))


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def named(header: Sequence[str]) -> list[str]:
    """Call each column that has no heading after its place."""
    return [name or f"{UNNAMED}{place}" for place, name in enumerate(header, start=1)]


def unused_columns(path: Path, names: Sequence[str]) -> list[str]:
    """No list of headings can be complete, so the user is told which were of no use."""
    return [f"These columns of {path} are not used: {', '.join(names)}."] if names else []


def find_header(path: Path, required: Collection[str]) -> Header:
    """Find the header of a text file, and with it the separator."""
    for delimiter in DELIMITERS:
        with as_table_faults(path), path.open(encoding=ENCODING, newline="") as file:
            reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
            if found := _header_in(path, _numbered(reader), required):
                return Header(found[1], delimiter, found[0], reader.line_num)
    raise _no_header(path, required)


@contextmanager
def as_table_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise DyadflowError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except (OSError, csv.Error) as error:
        raise DyadflowError(f"{path} cannot be read as a table: {error}") from None


def write_csv(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], durable: bool = False
) -> None:
    """Write a table in which no text can become a formula. A `durable` one outlasts a power cut."""
    with atomic_csv(path) as file:
        csv.writer(file, lineterminator="\n").writerows(
            map(escape_formula, row) for row in (header, *rows)
        )
        if durable:
            file.flush()
            os.fsync(file.fileno())
    if durable:
        with suppress(OSError), ExitStack() as stack:  # not every system can do that to a folder
            stack.callback(os.close, folder := os.open(path.parent, os.O_RDONLY))
            os.fsync(folder)


def escape_formula(cell: object) -> object:
    """Put a quote in front of text that a spreadsheet would take for a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell


def _text_table(path: Path, required: Collection[str]) -> Table:
    header = find_header(path, required)
    with as_table_faults(path), path.open(encoding=ENCODING, newline="") as file:
        lines = chain(file, ["\n"])  # which is an empty row, unless an open quote takes it in
        *rows, (last, cells) = _numbered(
            csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True)
        )
    if cells:
        raise DyadflowError(f"{path}, row {last}: a quote is opened and never closed.")
    above = [cells for _, cells in rows[: header.row - 1]]
    return Table("", above, _records(path, header.names, rows[header.row :]))


def _worksheets(path: Path) -> dict[str, list[list[str]]]:
    from dyadflow.io.tables.workbooks import visible_worksheets  # slow to import, and seldom needed

    return visible_worksheets(path)


def _worksheet_tables(path: Path, required: Collection[str]) -> list[Table]:
    tables = [
        Table(title, grid[: found[0] - 1], _records(path, found[1], rows))
        for title, grid in _worksheets(path).items()
        for rows in [_numbered(grid)]
        if (found := _header_in(path, rows, required))
    ]
    if not tables:
        raise _no_header(path, required)
    return tables


def _of_workbook(path: Path, required: Collection[str]) -> dict[int, dict[str, str]]:
    tables = {table.title: table.rows for table in _worksheet_tables(path, required)}
    if len(filled := [title for title in tables if tables[title]]) > 1:
        raise DyadflowError(
            f"{path} has such a table in each of the worksheets {filled[0]!r} and {filled[1]!r}. "
            "Put all the rows in one, or hide the others."
        )
    return max(tables.values(), key=len)


def _numbered(grid: Iterable[Sequence[str]]) -> Rows:
    return enumerate(([_unescaped(cell.strip()) for cell in row] for row in grid), start=1)


def _unescaped(cell: str) -> str:
    """Undo `escape_formula`, so that a sheet which dyadflow wrote reads back the same."""
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(FORMULA_STARTS) else cell


def _header_in(path: Path, rows: Rows, required: Collection[str]) -> tuple[int, list[str]] | None:
    for number, cells in islice(rows, LATEST_HEADER_ROW):
        names = list(map(column_name, cells))
        if set(required) <= set(names):
            if twice := sorted({name for name in names if name and names.count(name) > 1}):
                raise DyadflowError(f"{path} has more than one column named {twice[0]}.")
            return number, names
    return None


def _no_header(path: Path, required: Collection[str]) -> DyadflowError:
    *others, last = required
    return DyadflowError(
        f"{path} has no header row with the columns {', '.join(others)} and {last}."
    )


def _records(
    path: Path, header: list[str], rows: Iterable[tuple[int, list[str]]]
) -> dict[int, dict[str, str]]:
    records, header = {}, named(header)
    for number, cells in rows:
        if any(cells[len(header) :]):
            raise DyadflowError(
                f"{path}, row {number}: more cells than the header has columns. "
                "Put quotes around text that holds the separator."
            )
        if any(cells):
            records[number] = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
    return records
