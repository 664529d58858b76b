"""The facts of the Collective Activity annotations (Choi and Savarese, ECCV 2012)."""

from pathlib import Path

from dyadflow.core.recordings import Recording
from dyadflow.errors import DyadflowError
from dyadflow.io.tracks.files import COLLECTIVE_ACTIVITY

IMAGE_WIDTH, FPS = 720, 30.0
LABELS = (
    *("no-interaction", "approaching", "leaving", "passing-by", "facing-each-other"),
    *("walking-side-by-side", "standing-in-a-row", "standing-side-by-side"),
)
FOLDS = {
    "fold1": (1, 2, 4, 5, 6, 7, 8, 10, 11, 26, 28, 35),
    "fold2": (3, 9, 12, 15, 16, 19, 20, 36, 38, 40, 41),
    "fold3": (13, 17, 21, 22, 23, 24, 25, 37, 39, 43),
    "fold4": (14, 18, 27, 29, 30, 31, 32, 33, 34, 42, 44),
}


def annotation_files(folder: Path) -> dict[str, Path]:
    """Return each sequence's file."""
    files: dict[str, Path] = {}
    for path in sorted(folder.rglob("*")):
        if not (match := COLLECTIVE_ACTIVITY.fullmatch(path.name)):
            continue
        if (other := files.setdefault(f"{int(match[1]):02}", path)) != path:
            raise DyadflowError(f"people: {other} and {path} are of one sequence.")
    if not files:
        raise DyadflowError(
            f"people: {folder} holds no Collective Activity annotations (anno01.mat, ...). "
            "For your own tracks, name the table itself."
        )
    return files


def _fold_of(sequence: str) -> str:
    return next((fold for fold, members in FOLDS.items() if int(sequence) in members), sequence)


def sequences(folder: Path) -> list[Recording]:
    """List the sequences, with their official folds as groups, without reading their events."""
    return [
        Recording(path, name, ethogram=frozenset(LABELS), group=_fold_of(name))
        for name, path in annotation_files(folder).items()
    ]
