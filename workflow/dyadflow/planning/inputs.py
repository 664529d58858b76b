"""The rules' input functions: from a job's wildcards to the cached files that it reads.

Every input is `ancient`: a cached file's path says what it holds, so its age is no matter.
"""

from collections.abc import Callable
from typing import Any, Protocol, cast

from snakemake.io import ancient

from dyadflow.evaluation.folds import Fold
from dyadflow.planning.plan import Plan
from dyadflow.planning.sources import Videos
from dyadflow.planning.tuning import signed


class Wildcards(Protocol):
    version: str
    """Stands for the parameters and code up to the job's stage."""
    key: str
    """Stands for the clip or fold."""


class Inputs:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    def rendered_video(self) -> Any:
        """The demo's video. A user's is no rule's input: it is known by its content."""
        if self.plan.config.videos:
            return []
        return self._of_point(
            lambda _, job: cast(Videos, self.plan.source).video(job.key).as_posix()
        )

    def checks(self) -> Any:
        return ancient(lambda _: cast(Videos, self.plan.source).checks())

    def of_same_clip(self, stage: str) -> Any:
        return self._of_point(lambda point, job: point.stages[stage].path(job.key))

    def of_same_fold(self, stage: str) -> Any:
        return self._of_point(lambda point, job: point.of_fold(stage, self.fold(job)))

    def of_training_clips(self, stage: str) -> Any:
        return self._of_point(lambda point, job: point.of_clips(stage, self.fold(job).train))

    def of_training_and_test_clips(self, stage: str) -> Any:
        return self._of_point(
            lambda point, job: point.of_clips(stage, self.fold(job).train + self.fold(job).test)
        )

    def of_people(self) -> Any:
        return self._of_point(lambda point, _: point.people)

    def of_pairs(self) -> Any:
        return self._of_point(lambda point, _: point.pairs)

    def of_each_fold(self, stage: str) -> Any:
        return self._of_point(lambda point, _: point.of_each_fold(stage))

    def fold(self, job: Wildcards) -> Fold:
        return self.plan.experiment.fold(job.version, job.key)

    def folds(self, job: Wildcards) -> list[Fold]:
        return self.plan.experiment.point(job.version).division.folds

    def _of_point(self, files: Callable[[Any, Wildcards], str | list[str]]) -> Any:
        return ancient(signed(lambda job: files(self.plan.experiment.point(job.version), job)))
