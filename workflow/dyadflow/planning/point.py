"""One setting of the parameters: its folds, and where in the cache its files are."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dyadflow.data.clip import Clip
from dyadflow.evaluation.contender import Contender
from dyadflow.evaluation.folds import Fold
from dyadflow.planning.cache import CLIP_STAGES, FOLD_STAGES, log_of, stages
from dyadflow.planning.division import Division
from dyadflow.planning.keys import key_of
from dyadflow.sweep import Variant


class Point(ABC):
    def __init__(self, variant: Variant, division: Division) -> None:
        self.variant = variant
        self.division = division
        self.stages = stages(variant.config)
        self.metrics = self.stages["metrics"].path(division.key)
        self.answers = self.stages["metrics"].path(division.key, ".h5")

    def of_fold(self, stage: str, fold: Fold) -> str:
        return self.stages[stage].path(self.division.keys[fold][stage])

    def of_each_fold(self, stage: str) -> list[str]:
        return [self.of_fold(stage, fold) for fold in self.division.folds]

    def as_contender(self) -> Contender:
        return Contender(
            self.variant,
            folds=[fold.name for fold in self.division.folds],
            models=list(map(Path, self.of_each_fold("model"))),
            metrics=Path(self.metrics),
            answers=Path(self.answers),
            logs=[Path(log_of(file)) for file in self.scored_files()],
        )

    @abstractmethod
    def scored_files(self) -> list[str]:
        """Return every file that its score rests on."""

    @abstractmethod
    def shown_files(self) -> list[str]:
        """Return the files that the results link to or copy, if this point's model is shown."""

    @abstractmethod
    def contents(self) -> dict[str, Any]:
        """Return how the results show those files, as arguments of the results step."""


class VideoPoint(Point):
    def of_clips(self, stage: str, clips: Sequence[Clip]) -> list[str]:
        return [self.stages[stage].path(key) for key in dict.fromkeys(clip.key for clip in clips)]

    def scored_files(self) -> list[str]:
        clips = self.division.clips
        files = [file for stage in CLIP_STAGES for file in self.of_clips(stage, clips)]
        return files + [file for stage in FOLD_STAGES for file in self.of_each_fold(stage)]

    def shown_files(self) -> list[str]:
        clips, final = self.division.clips, self.division.final
        files = self.of_clips("descriptors", clips)
        # Missing descriptors bring their tracks with them, and each file named here slows planning.
        done = [clip for clip in clips if Path(self.stages["descriptors"].path(clip.key)).exists()]
        files += self.of_clips("trajectories", done) + self.of_clips("clusters", done)
        return files + [self.of_fold(stage, final) for stage in FOLD_STAGES]

    def contents(self) -> dict[str, Any]:
        clips, final = self.division.clips, self.division.final
        links = {
            stage: {clip.name: (self.stages[stage].path(clip.key), "/") for clip in clips}
            for stage in CLIP_STAGES[1:]
        }
        links["codes"] = {clip.name: (self.of_fold("codes", final), clip.key) for clip in clips}
        copies = {"dictionary.npy": self.of_fold("dictionary", final)}
        copies["model.pkl"] = self.of_fold("model", final)
        return {"clips": clips, "links": links, "copies": copies}


class PairPoint(Point):
    def __init__(self, variant: Variant, division: Division, people: str, labels: str) -> None:
        """`people` and `labels` are the keys of their files' contents."""
        super().__init__(variant, division)
        self.people = self.stages["people"].path(people)
        self.pairs = self.stages["pair_features"].path(key_of(people, labels))

    def scored_files(self) -> list[str]:
        return [self.people, self.pairs, *self.of_each_fold("model")]

    def shown_files(self) -> list[str]:
        return [self.people, self.pairs, self.of_fold("model", self.division.final)]

    def contents(self) -> dict[str, Any]:
        copies = {"model.pkl": self.of_fold("model", self.division.final)}
        return {
            "clips": [],
            "links": {"people": self.people, "pairs": self.pairs},
            "copies": copies,
        }
