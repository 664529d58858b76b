"""Recognise interactions between people in video."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dyadflow.recogniser import Recogniser

__version__ = "0.1.0"
__all__ = ["__version__", "load_model"]


def load_model(path: str | PathLike[str]) -> "Recogniser":
    """Open a `model.pkl`. Nothing in the file can run as code."""
    from dyadflow.recogniser import Recogniser  # planning a run needs none of the slow imports

    return Recogniser.load(Path(path))
