"""One run of the workflow: its config, its experiment, and what it says at the end."""

import atexit
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from dyadflow.config.schema import Branch, as_typed, load_config
from dyadflow.config.sweep import Variant, sweep_variants
from dyadflow.errors import DyadflowError
from dyadflow.io.networks import find_network
from dyadflow.pipeline.cache import CACHE, RESULTS, StageVersion, StageVersions, cached
from dyadflow.pipeline.experiment import Experiment
from dyadflow.pipeline.faults import Fault, closing_message
from dyadflow.pipeline.held_out import held_out
from dyadflow.pipeline.keys import ContentKeys
from dyadflow.pipeline.people import TrackedPeople, TrackedRecordings
from dyadflow.pipeline.progress import CompactProgress
from dyadflow.pipeline.publication import Publication
from dyadflow.pipeline.recordings import CodedRecordings
from dyadflow.pipeline.scans import Scans
from dyadflow.pipeline.snakemake_internals.engine import Engine
from dyadflow.pipeline.snakemake_internals.full_disk import watch_for_a_full_disk
from dyadflow.pipeline.sources import CHANGED, Source, Videos
from dyadflow.pipeline.stages import STAGES
from dyadflow.pipeline.tickets import Ticket
from dyadflow.viz.summary import summary

SOURCES: dict[Branch, type[Source]] = {
    "videos": Videos,
    "recordings": CodedRecordings,
    "people": TrackedPeople,
    "tracked recordings": TrackedRecordings,
}


class Plan:
    """Every cluster job plans afresh; only the main process writes what planning leaves."""

    def __init__(
        self, config: Mapping[str, Any], workflow: Any, checkpoints: Any, progress: CompactProgress
    ) -> None:
        """The first three are the Snakefile's own objects of these names."""
        self.engine, self._checkpoints = Engine(workflow), checkpoints
        self._progress, self._full_disk = progress, watch_for_a_full_disk()
        self._started = self.is_revised = False
        self._publication: Publication | None = None
        self._faults: list[Fault] = []
        self._ticket = None if self.engine.is_main else Ticket.of_this_process()
        if self._ticket:
            self._ticket.keep_touching()
        self._content_keys = ContentKeys(CACHE / "contents.json")
        self.networks: dict[str | None, Path] = {}
        """The folders of pretrained networks, by their digests."""
        with self._told_plainly():
            settings = as_typed(config, self.engine.config_arguments)
            self.config = load_config(settings)
            variants = list(map(self._with_digest, sweep_variants(settings)))
            self._variants = [
                (one, StageVersions(one.config, self._content_keys)) for one in variants
            ]
        self.configs = [one.config for one in variants]
        """Of each point."""
        self.stages = STAGES[self.config.branch]
        self.held_out = held_out(self.config)
        self.folder = RESULTS / self.config.experiment
        if self.engine.is_main:
            # Snakemake calls no handler if there was nothing to do, and else has the last word.
            atexit.register(self._report, Path.cwd())

    def _with_digest(self, variant: Variant) -> Variant:
        """A network is known by its content. So it is downloaded here, before any job."""
        if not variant.config.network.model:
            return variant
        folder, network = find_network(variant.config.network, self._content_keys)
        self.networks[network.digest] = folder
        return replace(variant, config=variant.config.model_copy(update={"network": network}))

    def cached(self, stage: str, suffix: str = "") -> str:
        """Return the pattern of a stage's files in the cache."""
        return cached(self.stages[stage], suffix)

    def held_out_of(self, stage: str) -> dict[str, str]:
        """Return, by their names as outputs, the patterns of what the folds' models said."""
        return {one.output: self.cached(stage, one.suffix) for one in self.held_out}

    def version(self, stage: str, key: str | None) -> StageVersion:
        """Return the stage's version with that key, or without one the first point's."""
        for _, versions in self._variants:
            if key in (None, versions[stage].key):
                return versions[stage]
        raise DyadflowError(CHANGED)

    @cached_property
    def source(self) -> Source:
        """Read on first use, since the clips may have to be downloaded first."""
        self.engine.prepare(self.stages, self.folder)
        with self._told_plainly():
            kind = SOURCES[self.config.branch]
            source = kind(self.config, self._variants[0][1], self._content_keys, self._checkpoints)
            if self.engine.is_main:
                self._content_keys.save()
        return source

    @property
    def publication(self) -> Publication:
        """It is planned again once the files that its source awaits have been made."""
        if self._publication is None or any(map(os.path.exists, self.source.awaited)):
            self.is_revised = self._publication is not None
            self._publication = self._planned()
        return self._publication

    def _planned(self) -> Publication:
        source = self.source
        with self._told_plainly():
            source.settle()
            scans = Scans(self.config, source, self._content_keys)
            publication = Publication(self.config, Experiment(self._variants, source, scans))
            if self.engine.is_main:
                publication.check_owner()
                self._content_keys.save()
                publication.refresh_request()
            if self._started:
                publication.reserve()
        return publication

    @property
    def experiment(self) -> Experiment:
        return self.publication.experiment

    def start(self) -> None:
        self._started = True
        self._progress.start()
        if self._publication:
            with self._told_plainly():
                self._publication.reserve()

    def note(self, fault: Fault) -> None:
        """Keep a fault for the closing message, which on a cluster is another process's."""
        self._progress.faults.append(fault.message)
        self._faults.append(fault)
        if self._ticket:
            self._ticket.add(fault)

    def stop(self, error: DyadflowError) -> NoReturn:
        """End the planning with a message. Snakemake would wrap an exception in a traceback."""
        if self._started or self._ticket:  # the exit's own message would not reach the user
            self.note(Fault.of(error))
        self._full_disk.take()  # one message is enough
        sys.exit(1 if self._started else str(error))

    def _report(self, working_folder: Path) -> None:
        os.chdir(working_folder)  # by now Snakemake has left the one that --directory names
        self._progress.stop()
        is_published = self._publication and self._publication.is_published()
        if self._started and not is_published and (error := self._full_disk.take()):
            self.note(Fault.of(error))
        if self._faults:
            print(closing_message(self._faults), file=sys.stderr)
        elif is_published:
            try:
                left_out, notes = self.publication.left_out(), self.publication.notes()
                print(summary(self.folder, left_out, notes), file=sys.stderr)
            except DyadflowError as fault:
                print(fault, file=sys.stderr)

    @contextmanager
    def _told_plainly(self) -> Iterator[None]:
        try:
            yield
        except DyadflowError as error:
            self.stop(error)
