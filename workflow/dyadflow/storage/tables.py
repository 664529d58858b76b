"""Tables as spreadsheets save them: CSV, TSV and xlsx in, CSV out."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from zipfile import BadZipFile

from dyadflow.errors import DyadflowError
from dyadflow.storage.atomic import atomic

TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx"}
DELIMITERS = ",;\t"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

Grid = Iterable[Sequence[str]]


def read_table(path: Path, required: Collection[str]) -> dict[int, dict[str, str]]:
    """Return the rows that are not empty, by row number, as lower-case column name to text.

    The header is the first row that names all the `required` columns.
    """
    try:
        for grid in _sheets(path) if path.suffix.lower() == ".xlsx" else _splittings(path):
            rows = enumerate(([cell.strip() for cell in row] for row in grid), start=1)
            for _, cells in rows:
                header = [cell.lower() for cell in cells]
                if set(required) <= set(header):
                    return _records(path, header, rows)
    except UnicodeDecodeError:
        raise DyadflowError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except (OSError, csv.Error, BadZipFile, KeyError) as error:
        raise DyadflowError(f"{path} cannot be read as a table: {error}") from None
    raise DyadflowError(f"{path} has no header row with the columns {' and '.join(required)}.")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a table in which no text can become a formula."""
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(map(_inert, row) for row in (header, *rows))


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell


def _splittings(path: Path) -> Iterator[Grid]:
    text = path.read_text(encoding="utf-8-sig")
    for delimiter in DELIMITERS:
        yield csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _sheets(path: Path) -> Iterator[Grid]:
    from openpyxl import load_workbook  # slow to import, and most runs need no xlsx

    for sheet in load_workbook(path, data_only=True).worksheets:
        yield (["" if cell is None else str(cell) for cell in row] for row in sheet.values)


def _records(
    path: Path, header: list[str], rows: Iterable[tuple[int, list[str]]]
) -> dict[int, dict[str, str]]:
    if twice := sorted({name for name in header if name and header.count(name) > 1}):
        raise DyadflowError(f"{path} has more than one column named {twice[0]}.")
    records = {}
    for number, cells in rows:
        if any(cells[len(header) :]):
            raise DyadflowError(
                f"{path}, row {number}: more cells than the header has columns. "
                "Put quotes around text that holds the separator."
            )
        if any(cells):
            records[number] = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
    return records
