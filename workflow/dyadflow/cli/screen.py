"""The commands' look on the screen."""

from collections.abc import Iterable, Mapping, Sequence
from textwrap import fill
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.progress import Progress

from dyadflow.core.times import format_time
from dyadflow.viz.figures import BY_LABEL, OVERALL, applicable, counted, interval, shown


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


def print_agreement(figures: Mapping[str, Any]) -> None:
    time = format_time(figures["watched_seconds"])
    print(f"Scored {time} of {counted(figures['n_recordings'], 'recording')}.\n")
    columns = applicable(BY_LABEL, figures)
    rows = (
        (label, *(shown(own[key], form) for key, (_, form) in columns.items()))
        for label, own in figures["per_class"].items()
    )
    print_table(["label", *(name for name, _ in columns.values())], rows, left=[0])
    print()
    lines = (
        (name, shown(figures[key], form), interval(figures, key, form))
        for key, (name, form) in applicable(OVERALL, figures).items()
    )
    print_table(["All labels", "", "95% interval" * (figures["n_groups"] > 1)], lines, left=[0, 2])
    for note in figures["notes"]:
        print(f"\n{fill(note, 100, break_long_words=False, break_on_hyphens=False)}")
