"""Recognise interactions between people, in video or in a tracker's output.

docs/api.md describes every name here.
"""

from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from dyadflow.core import __version__
from dyadflow.core.events import Event, EventRules
from dyadflow.core.excerpts import Box, Excerpt, Gap
from dyadflow.errors import DamagedError, DyadflowError

if TYPE_CHECKING:
    from dyadflow.data_frames import read_events, scan, score, write_events
    from dyadflow.inference.people import PairModel
    from dyadflow.inference.recordings import RecordingModel
    from dyadflow.inference.tracked import TrackedModel
    from dyadflow.inference.videos import Explanation, Prediction, VideoModel
    from dyadflow.training import Training, train

__all__ = [
    "Box",
    "DamagedError",
    "DyadflowError",
    "Event",
    "EventRules",
    "Excerpt",
    "Explanation",
    "Gap",
    "PairModel",
    "Prediction",
    "RecordingModel",
    "TrackedModel",
    "Training",
    "VideoModel",
    "__version__",
    "load_model",
    "read_events",
    "scan",
    "score",
    "train",
    "write_events",
]

# These need the numerical libraries, which planning a run does without.
_IMPORTED_ON_USE = {
    "Explanation": "inference.videos",
    "PairModel": "inference.people",
    "TrackedModel": "inference.tracked",
    "Prediction": "inference.videos",
    "RecordingModel": "inference.recordings",
    "Training": "training",
    "VideoModel": "inference.videos",
    "read_events": "data_frames",
    "scan": "data_frames",
    "score": "data_frames",
    "train": "training",
    "write_events": "data_frames",
}


def load_model(
    path: str | PathLike[str],
) -> "VideoModel | RecordingModel | PairModel | TrackedModel":
    """Open a `model.pkl` from this or any earlier release. Nothing in the file can run as code.

    Raises `DyadflowError` if the file is no model, is damaged, or comes from a later release.
    """
    from dyadflow.inference.models import load

    return load(Path(path))


def __getattr__(name: str) -> object:
    if name not in _IMPORTED_ON_USE:
        raise AttributeError(f"module 'dyadflow' has no attribute {name!r}")
    return getattr(import_module(f"dyadflow.{_IMPORTED_ON_USE[name]}"), name)
