"""One run of the workflow: all that the rules need from the package."""

import atexit
import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dyadflow.config import load_config
from dyadflow.data import ut_interaction
from dyadflow.errors import DyadflowError, listed
from dyadflow.parameters import Parameters
from dyadflow.planning.cache import CACHE, RESULTS, stages
from dyadflow.planning.experiment import Experiment
from dyadflow.planning.progress import CompactProgress
from dyadflow.planning.summary import summary
from dyadflow.planning.workers import run_in_worker

UT_DOWNLOAD = CACHE / "downloads" / ut_interaction.NAME

Paths = Mapping[str, str | list[str]]


class Plan:
    def __init__(
        self, config: Mapping[str, Any], arguments: Iterable[str], await_download: Callable[[], Any]
    ) -> None:
        with _told_plainly():
            self.config = load_config(config, arguments)
        self.stages = stages(self.config)
        self.folder = RESULTS / self.config.experiment
        self._await_download = await_download
        self._experiment: Experiment | None = None
        self._progress = CompactProgress()
        self._faults: list[str] = []

    @property
    def experiment(self) -> Experiment:
        """Planned on first use, since the clips may have to be downloaded first."""
        if self._experiment is None:
            videos = Path(self.config.videos).expanduser() if self.config.videos else None
            if self.config.videos == ut_interaction.NAME and not Path(self.config.videos).exists():
                self._await_download()
                videos = UT_DOWNLOAD
            with _told_plainly():
                self._experiment = Experiment(self.config, self.stages, videos)
        return self._experiment

    def run(
        self,
        rule: str,
        inputs: Paths,
        outputs: Paths,
        log: list[str],
        video_of: str = "",
        **more: Any,
    ) -> None:
        """Run the rule's step with the named files, and the video of a clip's key, as arguments.

        A stage is given the parameters that name its cache folder, and no others.
        """
        files = {
            name: Path(paths) if isinstance(paths, str) else [Path(path) for path in paths]
            for name, paths in (*inputs.items(), *outputs.items())
        }
        if rule in self.stages and rule != "metrics":
            more["parameters"] = Parameters.model_validate(self.stages[rule].parameters)
        try:
            if video_of:
                files["video"] = self.experiment.video(video_of)
            run_in_worker(rule, Path(log[0]), files | more)
        except DyadflowError as fault:
            self._faults.append(str(fault))
            raise

    def start(self, logger: logging.Logger) -> None:
        for stage in self.stages.values():
            stage.describe()
        self._progress.start(logger)

    def report_at_exit(self) -> None:
        # Snakemake calls no handler when there was nothing to do, and has the last word otherwise.
        atexit.register(self._report)

    def _report(self) -> None:
        self._progress.stop()
        if faults := sorted(set(self._faults)):
            heading = "The run stopped. Finished work is kept; mend this and run again:"
            print(listed(heading, faults, most=100), file=sys.stderr)
        elif self._experiment and self._experiment.is_published():
            print(summary(self.folder), file=sys.stderr)


@contextmanager
def _told_plainly() -> Iterator[None]:
    try:
        yield
    except DyadflowError as fault:
        sys.exit(str(fault))  # Snakemake would wrap an exception in a traceback
