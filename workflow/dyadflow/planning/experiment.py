"""An experiment's clips and points, and what each job needs to know of them."""

from dataclasses import replace
from pathlib import Path

from dyadflow.data.clip import Clip
from dyadflow.data.sources import find_clips, with_names
from dyadflow.demo import demo_clips
from dyadflow.errors import DyadflowError
from dyadflow.evaluation.folds import Fold, default_protocol
from dyadflow.planning.cache import CACHE, Stage
from dyadflow.planning.keys import ContentKeys, code_key, key_of
from dyadflow.planning.point import Division, Point
from dyadflow.sweep import Variant

DEMO = CACHE / "demo" / code_key("demo_clip")
CHANGED = "The clips or the config changed during the run. Run again to use the new ones."


class Experiment:
    """Making one checks the clips and folds, so that faults show before any job starts."""

    def __init__(self, variants: list[Variant], videos: Path | None) -> None:
        self.content_keys = ContentKeys(CACHE / "videos.json")
        self._is_demo = videos is None
        found = with_names(find_clips(videos) if videos else demo_clips(DEMO))
        self.clips = [replace(clip, key=self._key_of(clip)) for clip in found]
        self._by_key = {clip.key: clip for clip in self.clips}

        config = variants[0].config
        self.protocol = config.protocol or default_protocol(self.clips)
        seeds = {variant.config.seed for variant in variants}
        divisions = {
            seed: Division(self.clips, self.protocol, config.folds, seed) for seed in seeds
        }
        self.points = [Point(variant, divisions[variant.config.seed]) for variant in variants]
        self._by_version = {
            stage.version: point for point in self.points for stage in point.stages.values()
        }

    def point(self, version: str) -> Point:
        """Return a point that has this version of a stage. All such agree up to that stage."""
        if version not in self._by_version:
            raise DyadflowError(CHANGED)
        return self._by_version[version]

    def stage(self, name: str, version: str) -> Stage:
        return self.point(version).stages[name]

    def fold(self, version: str, key: str) -> Fold:
        if key not in (folds := self.point(version).division.by_key):
            raise DyadflowError(CHANGED)
        return folds[key]

    def video(self, key: str) -> Path:
        clip = self._by_key.get(key)
        if clip is None or self._key_of(clip) != key:
            raise DyadflowError(CHANGED)
        return clip.path

    def rendered(self, key: str) -> list[str]:
        """Return the clip's video if the workflow makes it. A user's video is no rule's input."""
        return [self.video(key).as_posix()] if self._is_demo else []

    def _key_of(self, clip: Clip) -> str:
        return key_of(clip.path) if self._is_demo else self.content_keys(clip.path)
