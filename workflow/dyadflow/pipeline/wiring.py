"""What the rules are written with: the cached files that a job reads, and the running of its step.

A job has two wildcards. `version` stands for the parameters, code and libraries up to its stage,
and `key` for what its scope covers, such as a clip or a fold.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self, cast

from dyadflow.config.parameters import EmbeddingParameters, FrameParameters, Part, keeps_frames
from dyadflow.core.chunks import Chunk
from dyadflow.core.excerpts import Footage
from dyadflow.core.sequences import Clock, Tracked
from dyadflow.errors import DamagedError, DyadflowError
from dyadflow.evaluation.folds import Fold, Sample
from dyadflow.io.artifacts.formats import Output
from dyadflow.pipeline.cache import StageVersion, cached
from dyadflow.pipeline.experiment import CrossValidation, Point
from dyadflow.pipeline.faults import Fault
from dyadflow.pipeline.people import TrackedRecordings, WithTracks
from dyadflow.pipeline.plan import Plan
from dyadflow.pipeline.recordings import CodedRecordings
from dyadflow.pipeline.snakemake_internals.engine import timeless
from dyadflow.pipeline.sources import Videos
from dyadflow.pipeline.workers import run_in_worker

Paths = Mapping[str, str | list[str]]


class Inputs:
    """Input functions for the files of a stage that the job's own stage `needs`."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    def of_same_clip(self, stage: str) -> Any:
        return self._of(stage, lambda _, needed, key: needed.path(key))

    def of_training_clips(self, stage: str) -> Any:
        return self._of_clips(stage, lambda fold: fold.train)

    def of_training_and_test_clips(self, stage: str) -> Any:
        return self._of_clips(stage, lambda fold: fold.train + fold.test)

    def of_same_fold(self, stage: str) -> Any:
        return self._of(
            stage, lambda point, needed, key: point.files(needed, [point.validation.fold(key)])[0]
        )

    def of_each_fold(self, stage: str) -> Any:
        return self._of(stage, lambda point, needed, _: point.files(needed, point.validation.folds))

    def of_final_fold(self, stage: str) -> Any:
        return self._of(
            stage, lambda point, needed, _: point.files(needed, [point.validation.final])[0]
        )

    def of_scanned_chunks(self, stage: str) -> Any:
        return self._of(
            stage,
            lambda _, needed, key: list(map(needed.path, self._plan.experiment.wanted(key).chunks)),
        )

    def of_all_people(self, stage: str) -> Any:
        return self._of(stage, lambda point, needed, _: point.files(needed, ())[0])

    def of_people_unless_made(self, stage: str, rule: str) -> Any:
        """A chunk's key has only its own tracks. It must not be made again for those of another."""

        def file(point: Point, needed: StageVersion, key: str) -> str | list[str]:
            is_made = self._plan.engine.is_main and Path(point.versions[rule].path(key)).exists()
            return (
                [] if is_made and not self._plan.engine.forces_jobs else point.files(needed, ())[0]
            )

        return self._of(stage, file)

    def checks_of_all_clips(self) -> Any:
        return timeless(lambda _: cast(Videos, self._plan.source).checks())

    def sketches_of_all_clips(self) -> Any:
        return timeless(lambda _: cast(Videos, self._plan.experiment.source).sketches())

    def work_on_clips(self) -> Any:
        """A checkpoint waits for it. If Snakemake planned again while some job had written its
        output but not yet ended, it would take all that follows that job as done."""
        return timeless(lambda _: self._plan.publication.missing_of_clips())

    def awaited(self, stage: str) -> Any:
        """What may yet change the folds. It is a checkpoint's, so the job is then planned again."""

        def of_job(job: Mapping[str, str]) -> list[str]:
            if (files := self._plan.experiment.source.awaited) and job.get("key"):
                own = cached(self._plan.stages[stage], "", job["version"], job["key"])
                return [] if Path(own).exists() else list(files)  # or it would be made again
            return list(files)

        return timeless(of_job)

    def video_if_demo(self) -> Any:
        """The demo's video is made by a rule. A user's is no input: it is known by its content."""
        if self._plan.config.source:
            return []
        return timeless(
            lambda job: cast(Videos, self._plan.source).footage(job.key).path.as_posix()
        )

    def _of_clips(self, stage: str, which: Callable[[Fold[Sample]], Iterable[Sample]]) -> Any:
        def files(point: Point, needed: StageVersion, key: str) -> list[str]:
            return list(
                map(needed.path, point.validation.clips_of(which(point.validation.fold(key))))
            )

        return self._of(stage, files)

    def _of(self, stage: str, files: Callable[[Point, StageVersion, str], str | list[str]]) -> Any:
        def of_job(job: Any) -> str | list[str]:
            try:
                point, version = self._plan.experiment.find(job.version)
                return files(point, version.needs[stage], job.key) if stage in version.needs else []
            except DyadflowError as error:
                if self._plan.is_revised:
                    return []  # its fold is no more, so Snakemake is about to drop the job
                self._plan.stop(error)

        return timeless(of_job)


class Job:
    """One job of a rule. In its `with` block, a user's fault is kept for the closing message."""

    def __init__(
        self,
        plan: Plan,
        rule: str,
        wildcards: Mapping[str, str],
        inputs: Paths,
        outputs: Mapping[str, str],
        log: list[str],
    ) -> None:
        self._plan, self._rule, self._wildcards = plan, rule, wildcards
        self._inputs, self._outputs, self._log = inputs, outputs, Path(log[0])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        log = self._log.as_posix()
        if isinstance(error, DamagedError) and isinstance(source := self._plan.source, Videos):
            for path in source.copies(self._key):
                self._plan.note(Fault.of(DamagedError(path, error.cause), log))
        elif isinstance(error, DyadflowError):
            self._plan.note(Fault.of(error, log))

    def run(self, **arguments: Any) -> None:
        """Call the stage's step with the rule's named inputs and outputs, and with these."""
        for name, paths in self._inputs.items():
            arguments[name] = Path(paths) if isinstance(paths, str) else list(map(Path, paths))
        for name, path in self._outputs.items():
            arguments[name] = Output(Path(path), self._version.history)
        run_in_worker(self._version.stage, self._log, arguments)

    def parameters(self, kind: type[Part]) -> Part:
        """Return parameters of a kind that the stage declares, and that are thus in its key."""
        return cast(Part, self._version.parameters[kind])

    @property
    def seed(self) -> int:
        if self._version.seed is None:
            raise LookupError(f"the table of stages does not have {self._rule} as seeded")
        return self._version.seed

    @property
    def video(self) -> Footage:
        return cast(Videos, self._plan.source).footage(self._key)

    @property
    def video_unless_kept(self) -> Footage | None:
        """None if the flow's file keeps the frames."""
        return None if keeps_frames(self.parameters(FrameParameters)) else self.video

    @property
    def weights(self) -> Path:
        """The folder of the network whose digest is among its parameters."""
        return self._plan.networks[self.parameters(EmbeddingParameters).digest]

    @property
    def chunk(self) -> Chunk:
        return cast(CodedRecordings, self._plan.experiment.source).chunk(self._key)

    @property
    def scanned(self) -> Path:
        experiment = self._plan.experiment
        return experiment.scans.path(experiment.wanted(self._key))

    @property
    def people(self) -> Path:
        return cast(WithTracks, self._plan.source).tracks.path(self._key)

    @property
    def pairing(self) -> dict[str, Any]:
        return cast(WithTracks, self._plan.source).pairing_of(self._key)._asdict()

    def sequence_of(self, video: Path) -> tuple[Tracked, Clock]:
        return cast(TrackedRecordings, self._plan.source).sequence_of(video)

    @property
    def fold(self) -> Fold[Sample]:
        return self._validation.fold(self._key)

    @property
    def folds(self) -> list[Fold[Sample]]:
        return self._validation.folds

    @property
    def _key(self) -> str:
        return self._wildcards["key"]

    @cached_property
    def _version(self) -> StageVersion:
        return self._plan.version(self._rule, self._wildcards.get("version"))

    @property
    def _validation(self) -> CrossValidation:
        return self._plan.experiment.find(self._version.key)[0].validation
