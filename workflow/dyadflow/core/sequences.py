"""What is known of a sequence of tracks, apart from the tracks. Planning reads it without numpy."""

from pathlib import Path
from typing import NamedTuple


class Stated(NamedTuple):
    """What a tracker's file says of one of its sequences."""

    file: Path = Path()
    fps: float | None = None
    first_frame: int = 0
    """The number that the video's first frame has."""
    image_width: float | None = None
    video: str = ""
    """The name of the video's file."""


UNSTATED = Stated()
