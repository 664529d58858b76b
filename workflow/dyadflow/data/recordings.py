"""Groups for clips that were cut from longer recordings, where the sheet gives none."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from dyadflow.data.clip import Clip
from dyadflow.excerpt import clock


def grouped_by_recording(clips: Sequence[Clip], blocks: int) -> list[Clip]:
    """Make each recording a group. A subset's only recording is divided into blocks of time."""
    if any(clip.group for clip in clips):
        return list(clips)
    if len({clip.recording for clip in clips}) == len({clip.key for clip in clips}):
        return list(clips)
    paths = {clip.recording: clip.path for clip in clips}
    uses = Counter(path.name for path in paths.values())
    names = {key: p.name if uses[p.name] == 1 else p.as_posix() for key, p in paths.items()}
    groups = {clip: names[clip.recording] for clip in clips}
    for subset in {clip.subset for clip in clips}:
        members = [clip for clip in clips if clip.subset == subset]
        if len({clip.recording for clip in members}) == 1:
            groups |= _in_blocks(members, blocks)
    return [replace(clip, group=groups[clip]) for clip in clips]


def _in_blocks(clips: list[Clip], blocks: int) -> dict[Clip, str]:
    starts = sorted({clip.excerpt.start for clip in clips})
    firsts: dict[int, float] = {}
    names = {}
    for index, start in enumerate(starts):
        first = firsts.setdefault(index * blocks // len(starts), start)
        names[start] = f"block {len(firsts)}, from {clock(first)}"
    return {clip: names[clip.excerpt.start] for clip in clips}
