"""A clip to the cause of its damage, or to an empty file if it has none."""

from collections import deque
from pathlib import Path

from dyadflow.errors import DamagedError
from dyadflow.excerpt import Excerpt
from dyadflow.storage.atomic import write_text
from dyadflow.storage.video import read_clip


def run(output: Path, video: Path, excerpt: Excerpt) -> None:
    try:
        deque(read_clip(video, height=32, fps=1, excerpt=excerpt), maxlen=0)
    except DamagedError as fault:
        write_text(output, fault.cause)
    else:
        write_text(output, "")
