"""UT-Interaction (Ryoo and Aggarwal 2010): what its file names say."""

import re
from pathlib import Path

from dyadflow.data.clip import Clip

NAME = "ut-interaction"
CLASSES = ("handshake", "hug", "kick", "point", "punch", "push")
FILE_NAME = re.compile(r"\d+_(?P<sequence>[1-9]|1\d|20)_(?P<label>[0-5])\.avi")
SEQUENCES_A_SET = 10


def ut_clips(folder: Path, videos: list[Path]) -> list[Clip] | None:
    """Return the clips with their official sets and folds, or None if this is another data set."""
    clips = []
    for video in videos:
        match = FILE_NAME.fullmatch(video.name)
        if not match or not (video.parent == folder or video.parent.name[-4:] in {"set1", "set2"}):
            return None
        sequence = int(match["sequence"])
        subset = "set1" if sequence <= SEQUENCES_A_SET else "set2"
        clips.append(Clip(video, CLASSES[int(match["label"])], f"sequence{sequence:02}", subset))
    return clips
