"""Download UT-Interaction."""

from pathlib import Path

from dyadflow.data.download import OFFICIAL_ADDRESS, download_ut


def run(output: Path, mirror: str | None) -> None:
    download_ut(output, mirror or OFFICIAL_ADDRESS)
