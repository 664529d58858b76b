"""Text files whose columns are known by their place, read a part at a time."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from dyadflow.errors import DyadflowError
from dyadflow.io.tables.parts import rows_a_part
from dyadflow.io.tables.rows import ENCODING, as_table_faults
from dyadflow.io.tables.summaries import TOTAL
from dyadflow.io.tracks.checking import Checked
from dyadflow.io.tracks.heads import Head


def read_numbers(path: Path, head: Head, columns: Sequence[str]) -> Iterator[Checked]:
    """Yield the rows below the head, but for empty ones, comments and totals."""
    try:
        with (
            as_table_faults(path),
            pd.read_csv(
                path,
                sep=head.delimiter,
                encoding=ENCODING,
                skiprows=head.skipped,
                names=columns,
                index_col=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
                chunksize=rows_a_part(len(columns)),
            ) as reader,
        ):
            while True:
                with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
                    part = next(reader, None)
                if part is None:
                    return
                part = part.set_axis(part.index + head.skipped + 1).dropna(how="all")
                if (first := part[columns[0]]).dtype.kind not in "fi":
                    is_remark = first.astype(str).str.fullmatch(f"(?i)#.*|{TOTAL.pattern}")
                    part = part[~is_remark.fillna(False).astype(bool)]
                if len(part):
                    yield Checked(path, part, numeric=columns)
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        raise DyadflowError(
            f"{path} has a row with more cells than its first, or an open quote: "
            f"{str(error).strip()}"
        ) from None
