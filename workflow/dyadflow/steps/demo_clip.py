"""Render one clip of the demo."""

from pathlib import Path

from dyadflow.demo.drawing import FPS, render
from dyadflow.storage.video import write_video


def run(output: Path) -> None:
    interaction, scene = output.stem.split("_")
    write_video(output, render(interaction, scene), FPS)
