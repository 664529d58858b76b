"""A tracker's files as planning sees them: by their content, and their sequences."""

import json
from dataclasses import replace
from pathlib import Path

from dyadflow.config.schema import Config
from dyadflow.core.recordings import Recording
from dyadflow.core.sequences import USUAL_FPS, Clock, Stated, Tracked
from dyadflow.core.spans import intersection, within
from dyadflow.core.times import format_time
from dyadflow.datasets.coded_tracks import with_tracked_people
from dyadflow.datasets.sequences import (
    clock_of,
    list_sequences,
    no_tracks,
    on_assumed_rate,
    sequences_of,
    tracked_time,
    with_videos,
)
from dyadflow.errors import DyadflowError, listed
from dyadflow.io.annotations.media import even_rate, video_seconds
from dyadflow.io.tracks.files import class_names, track_files
from dyadflow.io.video.folders import VIDEO_SUFFIXES
from dyadflow.pipeline.cache import StageVersions
from dyadflow.pipeline.keys import ContentKeys, key_of
from dyadflow.pipeline.sources import CHANGED


def contents_of(source: Path, content_keys: ContentKeys) -> dict[str, str]:
    return {file.as_posix(): content_keys(file) for file in track_files(source)}


class Tracks:
    def __init__(self, config: Config, versions: StageVersions, content_keys: ContentKeys) -> None:
        self._path, self._fps = Path(str(config.people)).expanduser(), config.pair_features.fps
        if not self._path.exists():
            raise DyadflowError(f"people: there is no file or folder {self._path}")
        self._content_keys, self._contents = content_keys, contents_of(self._path, content_keys)
        state = key_of(self._contents, versions["people"].key)
        known = content_keys.remembered(f"sequences of {self._path.absolute()}", state, self._list)
        sequences = with_videos(
            Tracked(name, Stated(Path(file), *stated), {x: range(*at) for x, at in people.items()})
            for name, (file, *stated), people in json.loads(known)
        )
        self.sequences = {one.name: one for one in sequences}
        self.key = key_of(sorted(self._contents.values()), [*map(self.key_of, self.sequences)])
        self._assumed: dict[str, Clock] = {}

    def key_of(self, sequence: str) -> str:
        """Return what stands for one sequence's own file."""
        file, *stated, _ = self.sequences[sequence].stated
        own = (one.as_posix() for one in (file, class_names(file)) if one)
        return key_of(sequence, [self._contents.get(one, self._contents) for one in own], stated)

    def path(self, key: str) -> Path:
        """Return the file or folder, if it still has the content behind that key."""
        if key != self.key or contents_of(self._path, self._content_keys) != self._contents:
            raise DyadflowError(CHANGED)
        return self._path

    def clock(self, sequence: str, video: Path) -> Clock:
        return self.clock_of(Recording(video, sequence))

    def clock_of(self, coded: Recording) -> Clock:
        """Take a recording that has its sequence's name."""
        given, usual = self._fps or coded.fps, coded.stated_fps or USUAL_FPS
        tracked = self.sequences[coded.name]
        clock, is_assumed = clock_of(tracked, coded.path, given, usual, self._rate_of)
        self._assumed |= {coded.name: clock} if is_assumed and not coded.stated_fps else {}
        return clock

    def _rate_of(self, video: Path) -> float:
        """It takes a pass through the whole file, so it is remembered."""
        if not video.is_file():
            return 0
        name, state = f"rate of {video.absolute()}", self._content_keys(video)
        return float(self._content_keys.remembered(name, state, lambda: str(even_rate(video))))

    def notes(self) -> list[str]:
        return on_assumed_rate(self._assumed, "it as in 'pair_features={fps: 25}'")

    def joined_with(self, coded: list[Recording], notes: list[str]) -> list[Recording]:
        """Give each its sequence's name, and keep only the watched time that has tracks."""
        sequences = self.sequences.values()
        found = sequences_of([one.path for one in coded], sequences)
        if lacking := [str(no_tracks(x.path, sequences)) for x in coded if x.path not in found]:
            raise DyadflowError(listed("Some recordings cannot be used:", lacking, most=5))
        joined, lost = [], 0
        for one in coded:
            tracked, is_video = found[one.path], one.path.suffix.lower() in VIDEO_SUFFIXES
            seconds = one.duration or (video_seconds(one.path, one.fps) if is_video else None)
            clock = self.clock_of(replace(one, name=tracked.name))
            start, end = tracked_time(tracked, clock, one.path, seconds)
            watched = intersection(one.watched_spans, [(start, end)])
            checks = tuple(x for x in one.checks if within([(start, end)], x.start, x.end))
            lost += sum(not within([(start, end)], x.start, x.end) for x in one.events)
            named = replace(one, name=tracked.name, duration=seconds or end)
            joined.append(replace(named, watched=watched, checks=checks))
        if lost and lost == sum(len(one.events) for one in coded):
            raise DyadflowError(
                f"No event lies in the time of its tracks. At {clock.fps:g} frames a second, those "
                f"of {tracked.name} last from {format_time(start)} to {format_time(end)}."
            )
        if lost:
            notes.append(f"{lost} of the events lie before or after all tracks, and are not used.")
        return with_tracked_people(joined, self.sequences, notes)

    def _list(self) -> str:
        sequences = [
            (name, stated, {who: (at.start, at.stop) for who, at in people.items()})
            for name, stated, people in list_sequences(self._path)
        ]
        if not sequences:
            raise DyadflowError(f"{self._path} has no row with a position.")
        return json.dumps(sequences, default=str)
