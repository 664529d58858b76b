"""The tracked people of a review's recordings. It needs no numpy."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from dyadflow.core.recordings import Recording
from dyadflow.core.sequences import Clock, Tracked
from dyadflow.datasets.sequences import sequences_of


class Followed(NamedTuple):
    """The tracks of one recording."""

    tracked: Tracked
    """Everyone has the frames of the whole sequence, since their own take long to find."""
    clock: Clock
    placed: Path
    """A people.h5 that holds them."""
    source: Path
    """The tracker's file or folder."""
    has_video: bool = False


@dataclass(frozen=True)
class TrackedPeople:
    of: Mapping[Path, Followed] = field(default_factory=dict)
    """By the resolved paths that the review has for its recordings."""
    renamed: Mapping[Path, Path] = field(default_factory=dict)
    """One sequence may go by several paths in the tables, and has one in the review."""
    coded: Mapping[Path, Followed] = field(default_factory=dict)
    """Those that the experiment has learned from, by the paths in its coding."""

    def names_in(self, video: Path) -> list[str]:
        return list(self.of[video].tracked.people) if video in self.of else []

    def as_reviewed(self, recordings: Iterable[Recording]) -> list[Recording]:
        return [replace(x, path=self.renamed.get(x.path.resolve(), x.path)) for x in recordings]

    def video_of(self, path: Path) -> Path:
        """Return the recording that a table of results means, which may name only its sequence."""
        path = self.renamed.get(path.resolve(), path).resolve()
        if path in self.of or not self.of:
            return path
        tracked = named_like(path, (one.tracked for one in self.of.values()))
        return next((video for video, one in self.of.items() if one.tracked is tracked), path)


def named_like(video: Path, sequences: Iterable[Tracked]) -> Tracked | None:
    """Return the sequence of its name. The second path keeps a lone one from fitting any video."""
    return sequences_of([video, Path()], sequences).get(video)
