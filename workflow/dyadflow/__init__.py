"""Recognise interactions between people, in video or in a tracker's output."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from dyadflow.event_rules import EventRules
from dyadflow.excerpt import Box, Excerpt

if TYPE_CHECKING:
    from dyadflow.models.people import PairModel
    from dyadflow.models.videos import VideoModel

__version__ = "0.1.0"
__all__ = ["Box", "EventRules", "Excerpt", "__version__", "load_model"]


def load_model(path: str | PathLike[str]) -> "VideoModel | PairModel":
    """Open a `model.pkl`. Nothing in the file can run as code."""
    from dyadflow.models import load  # planning a run needs none of the slow imports

    return load(Path(path))
