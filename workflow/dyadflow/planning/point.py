"""One setting of the parameters: its folds, and where in the cache its files are."""

from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path

from dyadflow.data.clip import Clip
from dyadflow.evaluation.contender import Contender
from dyadflow.evaluation.folds import Fold, Protocol, final_fold, make_folds
from dyadflow.planning.cache import CLIP_STAGES, FOLD_STAGES, log_of, stages
from dyadflow.planning.keys import key_of
from dyadflow.sweep import Variant


class Division:
    """The clips divided into folds. A fold has a key in each stage, from what that stage sees."""

    def __init__(self, clips: Sequence[Clip], protocol: Protocol, parts: int, seed: int) -> None:
        self.clips = clips
        self.final = final_fold(clips)
        self.folds = make_folds(clips, protocol, parts, seed)
        self.keys = {fold: _keys(fold) for fold in (self.final, *self.folds)}
        self.by_key = {key: fold for fold, keys in self.keys.items() for key in keys.values()}
        self.key = key_of(
            protocol,
            [astuple(clip) for clip in clips],
            [(fold.name, self.keys[fold]) for fold in self.folds],
        )


def _keys(fold: Fold) -> dict[str, str]:
    dictionary = key_of([clip.key for clip in fold.train])
    return {
        "dictionary": dictionary,
        "codes": key_of(dictionary, sorted({clip.key for clip in fold.test})),
        "model": key_of(dictionary, [(clip.label, clip.group) for clip in fold.train]),
    }


class Point:
    def __init__(self, variant: Variant, division: Division) -> None:
        self.variant = variant
        self.division = division
        self.stages = stages(variant.config)
        self.metrics = self.stages["metrics"].path(division.key)
        self.predictions = self.stages["metrics"].path(division.key, ".csv")

    def of_clips(self, stage: str, clips: Sequence[Clip]) -> list[str]:
        return [self.stages[stage].path(key) for key in dict.fromkeys(clip.key for clip in clips)]

    def of_fold(self, stage: str, fold: Fold) -> str:
        return self.stages[stage].path(self.division.keys[fold][stage])

    def of_each_fold(self, stage: str) -> list[str]:
        return [self.of_fold(stage, fold) for fold in self.division.folds]

    def scored_files(self) -> list[str]:
        """Return every file that its score rests on."""
        files = [
            file for stage in CLIP_STAGES for file in self.of_clips(stage, self.division.clips)
        ]
        return files + [file for stage in FOLD_STAGES for file in self.of_each_fold(stage)]

    def shown_files(self) -> list[str]:
        """Return the files that the results link to or copy, if this point's model is shown."""
        clips, final = self.division.clips, self.division.final
        files = [file for stage in CLIP_STAGES[1:] for file in self.of_clips(stage, clips)]
        return files + [self.of_fold(stage, final) for stage in FOLD_STAGES]

    def as_contender(self) -> Contender:
        return Contender(
            self.variant,
            self.division.folds,
            codes=list(map(Path, self.of_each_fold("codes"))),
            models=list(map(Path, self.of_each_fold("model"))),
            metrics=Path(self.metrics),
            logs=[Path(log_of(file)) for file in self.scored_files()],
        )
