"""One run of the workflow: its config, its experiment, and the running of its jobs."""

import atexit
import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from dyadflow.config import as_typed, load_config
from dyadflow.data import ut_interaction
from dyadflow.errors import DamagedError, DyadflowError, listed
from dyadflow.parameters import Parameters
from dyadflow.planning.cache import CACHE, DOWNLOADS, RESULTS, SUFFIXES
from dyadflow.planning.experiment import Experiment
from dyadflow.planning.keys import ContentKeys
from dyadflow.planning.progress import CompactProgress
from dyadflow.planning.publication import Publication
from dyadflow.planning.sources import TrackedPeople, Videos
from dyadflow.planning.summary import summary
from dyadflow.planning.workers import run_in_worker
from dyadflow.sweep import sweep_variants

UT_DOWNLOAD = DOWNLOADS / ut_interaction.NAME

Paths = Mapping[str, str | list[str]]


class Plan:
    """Every cluster job plans afresh; only the main process writes what planning leaves."""

    def __init__(
        self,
        config: Mapping[str, Any],
        arguments: Iterable[str],
        is_main: bool,
        await_download: Callable[[], Any],
        await_survey: Callable[..., Any],
        on_planning: Callable[[], Any],
    ) -> None:
        self._started = self._has_damage = False
        with self._told_plainly():
            given = as_typed(config, arguments)
            self.config = load_config(given)
            self._variants = sweep_variants(given)
        self.folder = RESULTS / self.config.experiment
        self._is_main = is_main
        self._await_download = await_download
        self._await_survey = await_survey
        self._on_planning = on_planning
        self._progress = CompactProgress()
        self._faults: list[str] = []
        if is_main:
            # Snakemake calls no handler if there was nothing to do, and else has the last word.
            atexit.register(self._report)

    @cached_property
    def source(self) -> Videos | TrackedPeople:
        """Read on first use, since the clips may have to be downloaded first."""
        self._on_planning()
        content_keys = ContentKeys(CACHE / "contents.json")
        with self._told_plainly():
            source = self._read_source(content_keys)
            if self._is_main:
                content_keys.save()
        return source

    @cached_property
    def publication(self) -> Publication:
        source = self.source
        with self._told_plainly():
            if self.config.skip_damaged and self.config.videos and isinstance(source, Videos):
                if not (survey := Path(source.survey)).exists():
                    self._await_survey(version=survey.parent.name, key=survey.stem)
                source.leave_out_damaged()
            publication = Publication(self.config, Experiment(self._variants, source))
            if self._is_main:
                publication.refresh_request()
        if self._started:
            publication.reserve()
        return publication

    @property
    def experiment(self) -> Experiment:
        return self.publication.experiment

    def start(self, logger: logging.Logger) -> None:
        self._started = True
        self._progress.start(logger)
        if self._is_planned():
            self.publication.reserve()

    def run(
        self,
        rule: str,
        job: Mapping[str, str],
        inputs: Paths,
        outputs: Paths,
        log: list[str],
        **more: Any,
    ) -> None:
        """Run the rule's step, with its named files as arguments.

        A stage is also given the parameters that name its cache folder, and no others.
        """
        arguments: dict[str, Any] = {
            name: Path(paths) if isinstance(paths, str) else [Path(path) for path in paths]
            for name, paths in (*inputs.items(), *outputs.items())
        }
        try:
            step = rule
            if rule in SUFFIXES:
                stage = self.experiment.stage(rule, job["version"])
                step, arguments["parameters"] = stage.step, Parameters(**stage.parameters)
            if rule in (*SUFFIXES, "check"):
                arguments |= self.source.arguments(step, job["key"])
            run_in_worker(step, Path(log[0]), arguments | more)
        except DamagedError as fault:
            copies = {clip.path for clip in self.source.clips if clip.key == job["key"]}
            self._faults += [str(DamagedError(path, fault.cause)) for path in copies]
            self._has_damage = True
            raise
        except DyadflowError as fault:
            self._faults.append(str(fault))
            raise

    def _read_source(self, content_keys: ContentKeys) -> Videos | TrackedPeople:
        typed = self.config.videos, self.config.people, self.config.pairs
        videos, people, pairs = (Path(path).expanduser() if path else None for path in typed)
        if people:
            return TrackedPeople(people, pairs, content_keys)
        if self.config.videos == ut_interaction.NAME and not Path(self.config.videos).exists():
            videos = UT_DOWNLOAD
            if not videos.exists():
                self._await_download()
        return Videos(videos, content_keys)

    def _is_planned(self) -> bool:
        return "publication" in vars(self)

    def _report(self) -> None:
        self._progress.stop()
        if faults := sorted(set(self._faults)):
            heading = "The run stopped. Its finished work is kept for the next one."
            print(listed(heading, faults, most=len(faults)), file=sys.stderr)
            if self._has_damage:
                print("To go on without damaged clips: --config skip_damaged=true", file=sys.stderr)
        elif self._is_planned() and self.publication.is_published():
            try:
                print(summary(self.folder, self.source.left_out), file=sys.stderr)
            except DyadflowError as fault:
                print(fault, file=sys.stderr)

    @contextmanager
    def _told_plainly(self) -> Iterator[None]:
        try:
            yield
        except DyadflowError as fault:
            if self._started:  # Snakemake's scheduler would swallow the message
                self._faults.append(str(fault))
                self._progress.failed_as_foreseen = True
            sys.exit(str(fault))  # Snakemake would wrap an exception in a traceback
