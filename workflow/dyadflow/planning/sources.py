"""What an experiment reads: videos, or tracked people. Each is known by its content."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from dyadflow.data import collective_activity
from dyadflow.data.clip import Clip
from dyadflow.data.folders import frame_files
from dyadflow.data.relations import Recording, read_relations
from dyadflow.data.sources import find_clips, with_names
from dyadflow.demo import demo_clips
from dyadflow.errors import DyadflowError, listed
from dyadflow.excerpt import WHOLE
from dyadflow.planning.cache import CACHE, DECODER, cached
from dyadflow.planning.division import Division
from dyadflow.planning.keys import ContentKeys, code_key, key_of
from dyadflow.planning.point import PairPoint, Point, VideoPoint
from dyadflow.sweep import Variant

DEMO = CACHE / "demo" / code_key("demo_clip")
CHANGED = "The inputs or the config changed during the run. Run again to use the new ones."


class Videos:
    def __init__(self, videos: Path | None, content_keys: ContentKeys) -> None:
        """Without `videos`, the demo."""
        self._is_demo, self._content_keys = videos is None, content_keys
        found = with_names(find_clips(videos) if videos else demo_clips(DEMO))
        recordings = {path: self._key_of(path) for path in {clip.path for clip in found}}
        self.clips: Sequence[Clip] = [_keyed(clip, recordings[clip.path]) for clip in found]
        self._by_key = {clip.key: clip for clip in self.clips}
        self.left_out: list[dict[str, str]] = []

    @cached_property
    def survey(self) -> str:
        """The file that lists which of the clips are damaged."""
        return cached("survey", ".json", _check_version(), key_of(sorted(self._by_key)))

    def checks(self) -> list[str]:
        version = _check_version()
        return [cached("check", ".txt", version, key) for key in self._by_key]

    def leave_out_damaged(self) -> None:
        causes = json.loads(Path(self.survey).read_bytes())
        self.left_out = [
            {"clip": c.name, "path": c.path.as_posix(), "label": c.label, "cause": causes[c.key]}
            for c in self.clips
            if c.key in causes
        ]
        self.clips = [clip for clip in self.clips if clip.key not in causes]
        if not self.clips:
            causes = [f"{one['path']} {one['cause']}." for one in self.left_out]
            raise DyadflowError(listed("Every clip is damaged:", causes))

    def point(self, variant: Variant, division: Division) -> Point:
        return VideoPoint(variant, division)

    def arguments(self, step: str, key: str) -> dict[str, Any]:
        """Return the user's files that a step reads. They are no rule's input."""
        if step not in ("check", "flow", "trajectories", "descriptors"):
            return {}
        return {"video": self.video(key), "excerpt": self._by_key[key].excerpt}

    def video(self, key: str) -> Path:
        clip = self._by_key.get(key)
        if clip is None or self._key_of(clip.path) != clip.recording:
            raise DyadflowError(CHANGED)
        return clip.path

    def _key_of(self, path: Path) -> str:
        if self._is_demo:
            return key_of(path)
        if path.is_dir():
            return key_of([self._content_keys(frame) for frame in frame_files(path)])
        key = self._content_keys(path)
        return key if path.stat().st_size else key_of(path)  # empty files are not one video


def _keyed(clip: Clip, recording: str) -> Clip:
    key = recording if clip.excerpt == WHOLE else key_of(recording, vars(clip.excerpt))
    return replace(clip, recording=recording, key=key)


def _check_version() -> str:
    return key_of(DECODER, code_key("check"), code_key("survey"))


class TrackedPeople:
    def __init__(self, people: Path, pairs: Path | None, content_keys: ContentKeys) -> None:
        if not people.exists():
            raise DyadflowError(f"people: there is no file or folder {people}")
        if people.is_dir() and pairs:
            raise DyadflowError("pairs: a folder of annotations brings its own labels.")
        if not people.is_dir() and not pairs:
            raise DyadflowError("pairs: a table of people needs one of labels. Add pairs=PATH.")
        self._people, self._labels, self._content_keys = people, pairs or people, content_keys
        self._keys = self._current_keys()
        self.left_out: list[dict[str, str]] = []

        held: dict[tuple[str, str], set[str]] = {}
        if pairs:
            for relation in read_relations(pairs):
                held.setdefault((relation.sequence, relation.group), set()).add(relation.label)
        else:
            for name in collective_activity.annotation_files(people):
                held[name, collective_activity.group_of(name)] = set(collective_activity.LABELS)
        self.clips: Sequence[Clip] = [
            Recording(
                people,
                "",
                group,
                name=name,
                recording=(key := f"{name!r} {group!r} {key_of(self._keys)}"),
                key=key,
                held=frozenset(labels),
            )
            for (name, group), labels in held.items()
        ]

    def point(self, variant: Variant, division: Division) -> Point:
        return PairPoint(variant, division, *self._keys)

    def arguments(self, step: str, key: str) -> dict[str, Path]:
        people, labels = self._current_keys()
        if key != {"people": people, "pair_features": key_of(people, labels)}.get(step, key):
            raise DyadflowError(CHANGED)
        files = {"people": {"source": self._people}, "pair_features": {"labels": self._labels}}
        return files.get(step, {})

    def _current_keys(self) -> tuple[str, str]:
        if not self._people.is_dir():
            return self._content_keys(self._people), self._content_keys(self._labels)
        files = collective_activity.annotation_files(self._people)
        key = key_of({name: self._content_keys(path) for name, path in files.items()})
        return key, key
