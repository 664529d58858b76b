"""What results/<name>/ is to hold, and whether it does."""

import os
import time
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import yaml

from dyadflow.config.schema import Branch, Config
from dyadflow.core.spans import outside
from dyadflow.core.times import format_time
from dyadflow.errors import DyadflowError, listed
from dyadflow.io.annotations.totals import totals_files
from dyadflow.io.artifacts.clip_index import CLIP_INDEX
from dyadflow.io.artifacts.metrics import read_metrics
from dyadflow.io.artifacts.scans import read_found
from dyadflow.io.atomic import write_text
from dyadflow.io.results import (
    ASSUMED,
    CODED,
    HELD_OUT,
    METRICS,
    PREDICTED,
    SCANNED,
    SCANNED_TOTALS,
)
from dyadflow.pipeline.cache import RESULTS
from dyadflow.pipeline.experiment import FOLD_SCOPES, Experiment, Point
from dyadflow.pipeline.keys import key_of
from dyadflow.pipeline.scans import left_out
from dyadflow.pipeline.stages import STAGES, Scope
from dyadflow.pipeline.upkeep import PLANNED, PUBLISHED, write_references

INPUT_SCOPES = (Scope.CLIP, Scope.PEOPLE, Scope.PAIRS)
# Each file's name in the results, and the end of its name in the cache.
SWEEP_FILES = {"sweep.csv": ".csv", "sweep.png": ".png", "sweep_parameters.png": ".parameters.png"}


def artifacts_of(branch: Branch, configs: Sequence[Config] = ()) -> list[str]:
    """Return the files that a branch's stages show in the results, under each of these configs."""
    used = (stage for stage in STAGES[branch].values() if all(map(stage.is_used, configs)))
    shown = [stage for stage in used if stage.published]
    return [*(stage.published for stage in shown), CLIP_INDEX if branch == "videos" else CODED]


class Publication:
    def __init__(self, config: Config, experiment: Experiment) -> None:
        self.config, self.experiment = config, experiment
        self.folder = RESULTS / config.experiment
        first = experiment.points[0]
        scored = [(p.variant.name, p.variant.swept, p.metrics) for p in experiment.points]
        self.scores: dict[str, str] = {}
        """The cached source of each file of scores."""
        if config.sweep:
            ends = {
                METRICS: ".json",
                **{x.name: x.suffix for x in experiment.held_out},
            } | SWEEP_FILES
            sweep, key = first.versions["sweep"], key_of(scored)
            self.scores = {name: sweep.path(key, end) for name, end in ends.items()}
        elif first.validation.folds:
            said = {one.name: first.held_out[one.output] for one in experiment.held_out}
            self.scores = {METRICS: first.metrics, **said}
        shown = key_of(
            config.model_dump(),
            scored,
            self.scores,
            experiment.source.left_out,
            experiment.source.listing,
            experiment.scanned,
            experiment.scans.left_out,
        )
        self.request = Path(first.versions["results"].path(shown))

    @cached_property
    def inputs(self) -> list[str]:
        """The cached files that the results may link to or copy."""
        shown = (file for point in self._candidates() for file in _published_files(point))
        return [*dict.fromkeys(shown), *self.scores.values(), *self.experiment.scanned]

    def missing_of_clips(self) -> list[str]:
        """Return enough files for every job on a single clip to have ended once they are there."""
        points = self.experiment.points
        files = (file for point in points for file in _published_files(point, [Scope.CLIP]))
        return [file for file in dict.fromkeys(files) if not Path(file).exists()]

    def sweep_inputs(self) -> list[str]:
        files = []
        for point in self.experiment.points:
            files += point.compared_files()
        return list(dict.fromkeys(files))

    def is_published(self) -> bool:
        stamp = self.folder / PUBLISHED
        return stamp.exists() and self.request.as_posix() in stamp.read_text(encoding="utf-8")

    def check_owner(self) -> None:
        """Refuse to replace another input's results, unless the user named the folder."""
        stamp, saved = self.folder / PUBLISHED, self.folder / "config.yaml"
        if self.config.name or not (stamp.exists() and saved.exists()) or self.is_published():
            return
        earlier = yaml.safe_load(saved.read_bytes())
        named = [*earlier.get("recordings", ()), earlier.get("videos") or earlier.get("people")]
        inputs = named[0], self.config.source
        if len({one and Path(one).expanduser().resolve() for one in inputs}) == 1:
            return
        # Input that was moved, or is now listed in a sheet, is known by its content.
        source, files = self.experiment.source, stamp.read_text(encoding="utf-8").splitlines()
        stages = STAGES[self.config.branch].values()
        of_inputs = {one.name for one in stages if one.published and one.scope in INPUT_SCOPES}
        before = {file.stem for file in map(Path, files) if file.parts[-3] in of_inputs}
        now = {*source.keys.values(), *source.clips_of(source.samples)}
        has_moved = inputs[0] and not Path(inputs[0]).expanduser().exists()
        if before != now and not (has_moved and before & now):
            raise DyadflowError(
                f"{self.folder.as_posix()}/ holds the results of {inputs[0] or 'the demo'}. Add "
                f"name=NAME to keep both, or name={self.folder.name} to replace them."
            )

    def refresh_request(self) -> None:
        """Write the request anew if the results are another's. Being newer has them replaced."""
        if not (self.is_published() and self.request.exists()):
            write_text(self.request, self.config.model_dump_json(indent=2))
            with suppress(FileNotFoundError):  # results from another machine may be ahead of now
                earlier = self.request.stat().st_mtime - 2
                if (stamp := self.folder / PUBLISHED).stat().st_mtime > earlier:
                    os.utime(stamp, (earlier, earlier))

    def reserve(self) -> None:
        """Label the run's cache folders, and keep cleaning away from them even if it stops."""
        write_references(self.folder / PLANNED, files := self._references())
        for path in map(Path, files):
            with suppress(FileNotFoundError):
                if path.stat().st_mtime > time.time():
                    os.utime(path)  # Snakemake fails a job whose input is newer than its output
        for point in self.experiment.points:
            for version in point.stages:
                version.describe()

    def contents(self) -> dict[str, Any]:
        """Return the arguments of the results step. Call it when the scores have been made."""
        point, source, copies = self._shown(), self.experiment.source, dict(self.scores)
        metrics = copies.pop(METRICS, None)
        said = {one.output: copies.pop(one.name, None) for one in self.experiment.held_out}
        links: dict[str, str | dict[str, tuple[str, str]]] = {}
        for version in (one for one in point.stages if one.stage.published):
            stage, file = version.stage, point.files(version, [point.validation.final])[0]
            if stage.suffix != ".h5":
                copies[stage.published] = file
            elif stage.scope is Scope.CLIP:
                links[stage.published] = {
                    name: (version.path(key), "/") for name, key in source.names().items()
                }
            elif stage.scope in FOLD_SCOPES:
                links[stage.published] = {name: (file, key) for name, key in source.names().items()}
            else:
                links[stage.published] = file
        resolved = point.variant.config.as_used()
        resolved |= {"name": self.folder.name, "protocol": self.experiment.protocol}
        return {
            "folder": self.folder,
            "config": yaml.safe_dump(resolved, sort_keys=False, allow_unicode=True),
            "source": source.name,
            "samples": source.listed,
            "scanned": {
                file: [] if self.experiment.scans.are_tracks else [one.path for one in own]
                for file, own in self.experiment.scanned.items()
            }
            if self.config.scan
            else None,
            "left_out": self.left_out(),
            "metrics": metrics,
            **said,
            "notes": source.notes,
            "copies": copies,
            "links": links,
            "outdated": [
                *chain(*map(artifacts_of, STAGES)),
                *(METRICS, HELD_OUT, PREDICTED, ASSUMED),
                *SWEEP_FILES,
                SCANNED,
                *(file.name for file in totals_files(Path(SCANNED_TOTALS))),
            ],
        }

    def left_out(self) -> list[Mapping[str, str]]:
        """Return the clips that were damaged, and the recordings that could not be scanned."""
        unread = [
            left_out(one.path, cause)
            for file, own in self.experiment.scanned.items()
            if Path(file).exists() and (cause := read_found(Path(file))[1])
            for one in own
        ]
        return [*self.experiment.source.left_out, *self.experiment.scans.left_out, *unread]

    def notes(self) -> list[str]:
        """Return what was passed over, in reading the input and in the scans."""
        partial = [
            f"{one.path if self.experiment.scans.are_tracks else own[0].path}: "
            f"{sum(b - a for a, b in lost):.0f} s from {format_time(lost[0][0])}"
            for file, own in self.experiment.scanned.items()
            if Path(file).exists()
            for one in read_found(Path(file))[0]
            if (lost := outside(one.watched_spans, 0, one.duration or one.last_moment))
        ]
        heading = "Some time was damaged, or had too few frames or no tracks, and was not scanned:"
        notes = self.experiment.source.notes
        if self.config.people:  # some come from the job that placed them
            notes = (self.folder / ASSUMED).read_text(encoding="utf-8").splitlines()
        return notes + ([listed(heading, partial, most=5)] if partial else [])

    def seal(self) -> None:
        """Write, last, the stamp that says whose results these are."""
        write_references(self.folder / PUBLISHED, self._references())
        (self.folder / PLANNED).unlink(missing_ok=True)

    def _candidates(self) -> list[Point]:
        first = self.experiment.points[0]
        return [point for point in self.experiment.points if point.validation is first.validation]

    def _shown(self) -> Point:
        if not self.config.sweep:
            return self.experiment.points[0]
        name = read_metrics(Path(self.scores["metrics.json"]))["sweep"]["model_point"]
        return next(point for point in self._candidates() if point.variant.name == name)

    def _references(self) -> set[str]:
        files = {
            self.request.as_posix(),
            *self.scores.values(),
            *self.experiment.source.cached_files,
            *self.experiment.files_of_scans(),
        }
        return files.union(*(point.all_files() for point in self.experiment.points))


def _published_files(point: Point, scopes: Container[Scope] = tuple(Scope)) -> list[str]:
    """Return the point's files that have to be asked for, so that all that it shows is there."""
    files: list[str] = []
    # A missing file brings those that it needs with it, and each one named here slows planning.
    brought: dict[tuple[str, Scope], set[str]] = {}
    for version in reversed(point.stages):
        if not (stage := version.stage).published or stage.scope not in scopes:
            continue
        keys = point.validation.keys(stage.scope, [point.validation.final])
        missing = {key for key in keys if not Path(version.path(key)).exists()}
        known = brought.get((stage.name, stage.scope), set())
        files += [version.path(key) for key in keys if key not in known]
        for parent in stage.needs:
            brought.setdefault((parent, stage.scope), set()).update(missing)
    return files
