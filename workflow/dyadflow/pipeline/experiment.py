"""An experiment's folds and the points of its sweep, and where in the cache their files are."""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from dyadflow.config.schema import EvaluationProtocol
from dyadflow.config.sweep import Variant
from dyadflow.errors import DyadflowError
from dyadflow.evaluation.folds import Fold, Sample
from dyadflow.pipeline.cache import StageVersion, StageVersions, log_of
from dyadflow.pipeline.held_out import HeldOut, held_out
from dyadflow.pipeline.keys import key_of
from dyadflow.pipeline.scans import Scans, Wanted
from dyadflow.pipeline.sources import CHANGED, Source
from dyadflow.pipeline.stages import STAGES, Scope

FOLD_SCOPES = (Scope.TRAINING, Scope.TRAINING_LABELS, Scope.FOLD)


class CrossValidation:
    """The samples in their folds, with the keys of the jobs that cover them."""

    def __init__(self, source: Source, protocol: EvaluationProtocol, parts: int, seed: int) -> None:
        self.samples, self.clips_of = source.samples, source.clips_of
        self.final, self.folds = source.folds(protocol, parts, seed)
        codings = {id(sample): key_of(source.coding_of(sample)) for sample in self.samples}
        self._keys = {fold: _keys_of(fold, codings) for fold in (self.final, *self.folds)}
        self._by_key = {key: fold for fold, keys in self._keys.items() for key in keys.values()}
        everything = key_of(
            protocol,
            source.listing,
            [(s.name, s.key, codings[id(s)], s.group, s.subset, s.split) for s in self.samples],
            [sample.original for sample in self.samples],
            [(fold.name, *self._keys[fold].values()) for fold in self.folds],
        )
        self._whole = {**source.keys, Scope.ALL_FOLDS: everything}

    def keys(self, scope: Scope, folds: Sequence[Fold[Sample]]) -> list[str]:
        """Return the keys of a stage's jobs. If it has a job a fold, those of these folds."""
        if scope is Scope.CLIP:
            return self.clips_of(self.samples)
        if scope in FOLD_SCOPES:
            return [self._keys[fold][scope] for fold in folds]
        return [self._whole[scope]]

    def fold(self, key: str) -> Fold[Sample]:
        """Return a fold with that key. All such look the same to the stage that has it."""
        if key not in self._by_key:
            raise DyadflowError(CHANGED)
        return self._by_key[key]


def _keys_of(fold: Fold[Sample], codings: Mapping[int, str]) -> dict[Scope, str]:
    training = key_of([sample.key for sample in fold.train])
    labels = [(codings[id(sample)], sample.group, sample.original) for sample in fold.train]
    return {
        Scope.TRAINING: training,
        Scope.TRAINING_LABELS: key_of(training, labels),
        Scope.FOLD: key_of(training, sorted({sample.key for sample in fold.test})),
    }


class ScoredPoint(NamedTuple):
    """A point's files, as the step that compares the points is given them."""

    variant: Variant
    files: dict[str, list[Path]]
    """By stage, those that its test reads. A stage of folds has one for each."""
    tests: list[Fold[Sample]]
    metrics: Path
    held_out: dict[str, Path]
    logs: list[Path]
    """Of the jobs that its score rests on."""


class Point:
    """One setting of the parameters."""

    def __init__(
        self,
        variant: Variant,
        versions: StageVersions,
        validation: CrossValidation,
        held: Sequence[HeldOut],
    ) -> None:
        self.variant, self.versions, self.validation = variant, versions, validation
        stages = STAGES[variant.config.branch].values()
        self.stages = versions.leading_to("metrics", *(one.name for one in stages if one.published))
        (key,) = validation.keys(Scope.ALL_FOLDS, ())
        self.metrics = versions["metrics"].path(key)
        self.held_out = {x.output: versions["metrics"].path(key, x.suffix) for x in held}

    def files(self, version: StageVersion, folds: Sequence[Fold[Sample]]) -> list[str]:
        return list(map(version.path, self.validation.keys(version.stage.scope, folds)))

    def tested_with(self) -> dict[str, list[str]]:
        """Return, by stage, the files that its test reads."""
        needs = self.versions["metrics"].needs.items()
        return {name: self.files(version, self.validation.folds) for name, version in needs}

    def compared_files(self) -> list[str]:
        """Return what a sweep reads, since it tests again with the models that it chooses."""
        return [self.metrics, *self.held_out.values(), *chain(*self.tested_with().values())]

    def scored_files(self) -> list[str]:
        """Return every file that its metrics rest on."""
        *earlier, _ = self.versions.leading_to("metrics")
        return [file for one in earlier for file in self.files(one, self.validation.folds)]

    def all_files(self) -> list[str]:
        folds = [self.validation.final, *self.validation.folds]
        return [file for one in self.stages for file in self.files(one, folds)]

    def scored(self) -> ScoredPoint:
        return ScoredPoint(
            self.variant,
            files={name: list(map(Path, own)) for name, own in self.tested_with().items()},
            tests=self.validation.folds,
            metrics=Path(self.metrics),
            held_out={name: Path(file) for name, file in self.held_out.items()},
            logs=[Path(log_of(file)) for file in self.scored_files()],
        )


class Experiment:
    """Making one checks the folds, so that faults show before any job starts."""

    def __init__(
        self, variants: Sequence[tuple[Variant, StageVersions]], source: Source, scans: Scans
    ) -> None:
        self.scans = scans
        self.source, config = source, variants[0][0].config
        self.protocol = config.protocol or source.protocol
        self.held_out = held_out(config)
        validations = {
            seed: CrossValidation(source, self.protocol, config.folds, seed)
            for seed in {variant.config.seed for variant, _ in variants}
        }
        self.points = [
            Point(variant, versions, validations[variant.config.seed], self.held_out)
            for variant, versions in variants
        ]
        self._by_version = {one.key: (point, one) for point in self.points for one in point.stages}
        self.scanned: dict[str, list[Wanted]] = {}
        """By the file of a job, the recordings that it stands for."""
        self._of_scans: dict[str, Wanted] = {}
        if scans.wanted:
            version = (point := self.points[0]).versions["scan"]
            self._by_version[version.key] = point, version
            (model,) = point.validation.keys(Scope.TRAINING_LABELS, [point.validation.final])
            for key, wanted in scans.keyed(model):
                self.scanned.setdefault(version.path(key), []).append(wanted)
                self._of_scans[key] = wanted

    def wanted(self, key: str) -> Wanted:
        """Return the recording of the scan with that key."""
        if key not in self._of_scans:
            raise DyadflowError(CHANGED)
        return self._of_scans[key]

    def files_of_scans(self) -> list[str]:
        """Return those of the scans, and those of their chunks."""
        stages = [one for one in self.points[0].stages if one.stage.scope is Scope.CLIP]
        chunks = (key for one in self.scans.wanted for key in one.chunks)
        return [*self.scanned, *(stage.path(key) for key in chunks for stage in stages)]

    def find(self, version: str) -> tuple[Point, StageVersion]:
        """Return a stage's version by its key, and a point that has it. All such agree up to it."""
        if version not in self._by_version:
            raise DyadflowError(CHANGED)
        return self._by_version[version]
