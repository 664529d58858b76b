"""What the commands share: their checks, and their look on the screen."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from rich.cells import cell_len
from rich.console import Console
from rich.progress import Progress

from dyadflow import load_model
from dyadflow.errors import DyadflowError
from dyadflow.excerpt import Excerpt

if TYPE_CHECKING:
    from dyadflow.models.videos import VideoModel


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def excerpt_of(**options: Any) -> Excerpt:
    if (excerpt := Excerpt(**given(**options))).end <= excerpt.start:
        raise DyadflowError("--end is not after --start.")
    return excerpt


def video_model(path: Path) -> "VideoModel":
    if (model := load_model(path)).input != "videos":
        raise DyadflowError(f"{path} is a model of tracked people, which only predict takes.")
    return cast("VideoModel", model)


def check_outputs(outputs: Iterable[Path | None], suffix: str, inputs: Iterable[Path]) -> None:
    """Refuse, before any work, to write over an input or where nothing can be written."""
    taken = list(inputs)
    for target in filter(None, outputs):
        is_taken = any(_are_one(target, other) for other in taken)
        if is_taken or target.suffix.lower() != suffix or target.is_dir():
            raise DyadflowError(f"{target} will not be written: name a {suffix} file of its own.")
        folder = next(parent for parent in target.absolute().parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise DyadflowError(f"{target} cannot be written, since {folder} takes no new file.")
        taken.append(target)


def check_absent(*paths: Path) -> None:
    for path in paths:
        if path.exists():
            raise DyadflowError(f"{path} is there already, so nothing was written.")


def progress_bar() -> Progress:
    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int]) -> None:
    """Align the columns in `left` to the left, and the others, of numbers, to the right."""
    table = [header, *rows]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for row in table:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        cells = (
            c + gap if i in left else gap + c
            for i, (c, gap) in enumerate(zip(row, gaps, strict=True))
        )
        print("  ".join(cells).rstrip())


def _are_one(a: Path, b: Path) -> bool:
    return a.samefile(b) if a.exists() and b.exists() else a.resolve() == b.resolve()
