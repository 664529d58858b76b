"""What the commands that apply a model share: their checks, and their look on the screen."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from rich.console import Console
from rich.progress import Progress
from rich.table import Column, Table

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
        taken.append(target)


def progress_bar() -> Progress:
    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int]) -> None:
    """Align the columns in `left` to the left, and the others, of numbers, to the right."""
    columns = (
        Column(name, justify="left" if index in left else "right")
        for index, name in enumerate(header)
    )
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False, width=10_000).print(table)


def _are_one(a: Path, b: Path) -> bool:
    return a.samefile(b) if a.exists() and b.exists() else a.resolve() == b.resolve()
