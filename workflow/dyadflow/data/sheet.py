"""Clip sheets: a row a clip."""

from pathlib import Path
from unicodedata import normalize

from dyadflow.data.clip import Clip
from dyadflow.data.spellings import Spellings
from dyadflow.errors import DyadflowError, listed
from dyadflow.storage.tables import read_table

REQUIRED = ("path", "label")
OPTIONAL = ("group", "subset", "split")
# Passing over these would score other footage than the sheet means.
UNSUPPORTED = ("start", "end", "x", "y", "width", "height")


def read_sheet(sheet: Path) -> list[Clip]:
    rows = read_table(sheet, REQUIRED)
    if not rows:
        raise DyadflowError(f"{sheet} lists no clips.")
    in_use = {column for row in rows.values() for column, cell in row.items() if cell}
    if unsupported := [column for column in UNSUPPORTED if column in in_use]:
        raise DyadflowError(
            f"{sheet} has the columns {', '.join(unsupported)}, but this version reads only whole "
            "videos. Cut or crop the clips first, or remove those columns."
        )
    columns = [*REQUIRED, *(column for column in OPTIONAL if column in in_use)]

    clips, faults = [], []
    spellings = Spellings()
    for number, row in rows.items():
        row["split"] = row.get("split", "").lower()
        path = _locate(sheet.parent, row["path"].replace("\\", "/"))
        causes = [f"the {column} is empty" for column in columns if not row[column]]
        if row["path"] and not path.is_file():
            causes.append(f"there is no file {path}")
        if row["split"] not in {"", "train", "test"}:
            causes.append(f"the split is {row['split']!r}, not train or test")
        cells = {column: spellings.of(column, row[column], causes) for column in columns[1:]}
        faults += [f"row {number}: {cause}" for cause in causes]
        clips.append(Clip(path, **cells))
    if faults:
        raise DyadflowError(listed(f"{sheet} has faults:", faults))
    return clips


def _locate(folder: Path, typed: str) -> Path:
    # macOS stores an accented letter as two characters, and most other systems as one.
    spellings = [
        folder / text for text in (typed, normalize("NFC", typed), normalize("NFD", typed))
    ]
    return next((path for path in spellings if path.is_file()), spellings[0])
