"""Folders of videos, with a subfolder a class."""

import os
from pathlib import Path

from dyadflow.data.clip import Clip
from dyadflow.errors import DyadflowError, listed

VIDEO_SUFFIXES = {
    *(".3gp", ".avi", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4"),
    *(".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".ts", ".webm", ".wmv"),
}


def find_videos(folder: Path) -> list[Path]:
    """Return the videos at any depth, through links, without hidden files and folders."""

    def refuse(error: OSError) -> None:
        raise DyadflowError(f"{error.filename} cannot be listed: {error.strerror}.")

    videos = []
    for parent, subfolders, files in os.walk(folder, onerror=refuse, followlinks=True):
        here = Path(parent).resolve()
        subfolders[:] = [
            name
            for name in subfolders
            if not name.startswith(".") and not here.is_relative_to((here / name).resolve())
        ]
        videos += [Path(parent, name) for name in files if not name.startswith(".")]
    return sorted(video for video in videos if video.suffix.lower() in VIDEO_SUFFIXES)


def clips_by_subfolder(folder: Path, videos: list[Path]) -> list[Clip]:
    if loose := [video.name for video in videos if video.parent == folder]:
        heading = f"These videos in {folder} have no label. Move each into its class's subfolder:"
        raise DyadflowError(listed(heading, loose, most=5))
    return [Clip(video, label=video.relative_to(folder).parts[0]) for video in videos]
