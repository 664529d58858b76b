"""Tables that may be too long to hold, as data frames of some rows each."""

import warnings
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import TextIO

import pandas as pd

from dyadflow.errors import DyadflowError
from dyadflow.io.tables.names import column_name, identifier
from dyadflow.io.tables.rows import (
    ENCODING,
    as_table_faults,
    escape_formula,
    find_header,
    is_workbook,
    named,
    read_table,
)
from dyadflow.io.tables.summaries import TOTAL, repeats_header, totals

ROWS_A_PART = 250_000
USUAL_COLUMNS = 8
LAST_ROWS = 10  # where a total may have its word in any column


def read_parts(
    path: Path, required: Collection[str], text: Collection[str]
) -> Iterator[pd.DataFrame]:
    """Yield the rows that `read_table` would, by row number. `text` columns hold names."""
    is_empty = True
    for part in _parts(path, required, text):
        for column in text:
            codes, typed = pd.factorize(part[column].fillna(""))
            stripped = pd.Categorical([identifier(cell) for cell in typed])
            part[column] = stripped[codes]
        part = part.drop(_strays(part, required, text))
        if len(part):
            is_empty = False
            yield part
    if is_empty:
        raise DyadflowError(f"{path} has no rows below its header.")


def rows_a_part(columns: int) -> int:
    """A wide table comes in fewer rows at a time."""
    return max(1, ROWS_A_PART * USUAL_COLUMNS // max(columns, USUAL_COLUMNS))


def write_parts(file: TextIO, parts: Iterable[pd.DataFrame]) -> None:
    """Write CSV in which no text can become a formula. Text columns are categorical."""
    for index, part in enumerate(parts):
        safe = part.round(6)
        for column in part.select_dtypes("category"):
            safe[column] = part[column].map(escape_formula)
        header = [escape_formula(name) for name in part] if index == 0 else False
        safe.to_csv(file, header=header, index=False, lineterminator="\n")


def _strays(part: pd.DataFrame, required: Collection[str], text: Collection[str]) -> list[int]:
    """Return the rows that are empty, totals or a header. Only a few need a closer look."""
    is_odd = part.index > part.index[-1] - LAST_ROWS
    for column in text:
        names = part[column].cat.categories
        odd = [one for one in names if column_name(one) in ("", column) or TOTAL.fullmatch(one)]
        is_odd |= part[column].isin(odd)
    rows = part[is_odd].astype("string").fillna("").map(str.strip).to_dict("index")
    return totals(rows) + [
        number
        for number, row in rows.items()
        if not any(row.values()) or repeats_header(row, required)
    ]


def _parts(path: Path, required: Collection[str], text: Collection[str]) -> Iterator[pd.DataFrame]:
    if is_workbook(path):
        if rows := read_table(path, required):
            yield pd.DataFrame.from_dict(rows, orient="index")
        return
    header = find_header(path, required)
    try:
        with as_table_faults(path), path.open(encoding=ENCODING, newline="") as file:
            for _ in range(header.lines):
                file.readline()
            reader = pd.read_csv(
                file,
                sep=header.delimiter,
                names=named(header.names),
                index_col=False,
                dtype=dict.fromkeys(text, object),
                keep_default_na=False,
                na_values=[""],
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
                chunksize=rows_a_part(len(header.names)),
            )
            while True:
                with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
                    part = next(reader, None)
                if part is None:
                    return
                if len(part):
                    yield part.set_axis(part.index + header.row + 1)
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        raise DyadflowError(
            f"{path} has a row with more cells than the header has columns, or an open quote. "
            f"Counting from the header: {str(error).strip()}"
        ) from None
