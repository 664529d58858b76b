"""An experiment's inputs and points, and what each job needs to know of them."""

from dyadflow.data.recordings import grouped_by_recording
from dyadflow.errors import DyadflowError
from dyadflow.evaluation.folds import Fold, default_protocol
from dyadflow.planning.cache import Stage
from dyadflow.planning.division import Division
from dyadflow.planning.point import Point
from dyadflow.planning.sources import CHANGED, TrackedPeople, Videos
from dyadflow.sweep import Variant


class Experiment:
    """Making one checks the folds, so that faults show before any job starts."""

    def __init__(self, variants: list[Variant], source: Videos | TrackedPeople) -> None:
        self.source, self.clips = source, source.clips
        config = variants[0].config
        if config.protocol != "split":  # there the sheet itself says what is kept apart
            self.clips = grouped_by_recording(self.clips, blocks=config.folds)
        self.protocol = config.protocol or default_protocol(self.clips)
        divisions = {
            seed: Division(self.clips, self.protocol, config.folds, seed)
            for seed in {variant.config.seed for variant in variants}
        }
        self.points = [source.point(one, divisions[one.config.seed]) for one in variants]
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
