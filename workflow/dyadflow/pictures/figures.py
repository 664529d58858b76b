"""The one way in which a plot is saved."""

import warnings
from pathlib import Path

from matplotlib.figure import Figure

from dyadflow.storage.atomic import atomic


def save(figure: Figure, path: Path) -> None:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    with atomic(path) as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a letter that the font lacks shows as a box
        figure.savefig(scratch, dpi=120)
