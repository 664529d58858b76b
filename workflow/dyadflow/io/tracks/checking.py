"""The cells of a tracker's table as numbers, or a message that names the row."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from dyadflow.core.arrays import Floats, Ints, Mask
from dyadflow.errors import DyadflowError
from dyadflow.io.tables.cells import LAST_FRAME, plain_numbers

SIDES = ("right", "back-right", "back", "back-left", "left", "front-left", "front", "front-right")
FACINGS = {side: str(45 * index) for index, side in enumerate(SIDES)}
UNKNOWN = ("", "na", "n/a", "#n/a", "nan", "null", "none")


class Checked:
    """Some rows of a file, by row number."""

    def __init__(self, path: Path, part: pd.DataFrame, numeric: Iterable[str] = ()) -> None:
        self.path, self.part = path, _with_plain_numbers(part, numeric)

    def frames(self) -> Ints:
        frame = self.numbers("frame")
        self.refuse((frame % 1 != 0) | (abs(frame) > LAST_FRAME), "frame", "is no frame number")
        return frame.astype(np.int64)

    def points(self, parts: Iterable[Sequence[str]]) -> Floats:
        """Return (rows, parts, 3), from each part's columns: x, y and perhaps a confidence."""
        parts = list(parts)
        points = np.full((len(self.part), len(parts), 3), np.nan)
        for index, columns in enumerate(parts):
            for axis, column in enumerate(columns):
                points[:, index, axis] = self.numbers(column, may_be_unknown=True)
        return points

    def numbers(self, column: str, may_be_unknown: bool = False) -> Floats:
        cells = self.part[column]
        unknown = cells.isna()
        if cells.dtype.kind not in "fi":
            text = cells.astype("string").fillna("").str.lower()
            unknown = text.isin(UNKNOWN)
            if column == "facing":
                text = text.str.replace(r"[\s_\u2013]+", "-", regex=True).replace(FACINGS)
            text = text if column == "frame" else text.str.replace(",", ".")
            cells = pd.to_numeric(text, errors="coerce")
        values = cells.to_numpy(float, na_value=np.nan)
        excused = unknown.to_numpy() & may_be_unknown
        example = "90, nor a side such as front-left" if column == "facing" else "1204"
        self.refuse(~np.isfinite(values) & ~excused, column, f"is not a number such as {example}")
        return np.asarray(values)

    def refuse_thousands(self, pixels: Mapping[str, Floats]) -> None:
        """Refuse 1,204 or 1.204 unless other numbers show that its mark is the decimal one."""
        for mark in ",", ".":
            doubts, is_decimal = {}, False
            for column, values in pixels.items():
                if self.part[column].dtype.kind in "fi":
                    has_mark = (values % 1 != 0) & (mark == ".")
                else:
                    has_mark = (
                        self.part[column].astype(str).str.contains(mark, regex=False).to_numpy()
                    )
                thousandths = (values * 1000).round(6)
                doubts[column] = has_mark & (values >= 1) & (values < 9) & (thousandths % 1 == 0)
                is_decimal |= bool((has_mark & ~doubts[column]).any())
            for column, wrong in doubts.items():
                # pandas has dropped the zeros at the end, so 1.5 is given the benefit of the doubt.
                is_odd = (pixels[column] * 100).round(6) % 1 != 0 if mark == "." else True
                self.refuse(
                    wrong & is_odd & (not is_decimal), column, "may or may not be in thousands"
                )

    def refuse(self, wrong: Mask, column: str, cause: str) -> None:
        if wrong.any():
            row = self.part.index[wrong.argmax()]
            cell = self.part.at[row, column]
            shown = "" if pd.isna(cell) or cell == "" else f" {str(cell)!r}"
            raise DyadflowError(f"{self.path}, row {row}: the {column}{shown} {cause}.")


def _with_plain_numbers(part: pd.DataFrame, columns: Iterable[str]) -> pd.DataFrame:
    typed = {name: part[name].dropna() for name in columns if part[name].dtype.kind not in "fi"}
    # Points stay, since pandas has already taken a column of only 1.200 and 980 for decimals.
    plain = plain_numbers((str(cell) for one in typed.values() for cell in one.unique()), marks=",")
    return part.assign(**{name: cells.astype(str).map(plain) for name, cells in typed.items()})
