"""What results/<name>/ is to hold, and whether it does."""

from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from dyadflow.config import Config
from dyadflow.planning.cache import CACHE, RESULTS
from dyadflow.planning.experiment import Experiment
from dyadflow.planning.keys import code_key, key_of
from dyadflow.planning.point import Point
from dyadflow.planning.references import PLANNED, PUBLISHED, write_references
from dyadflow.planning.sources import Videos
from dyadflow.storage.atomic import write_text
from dyadflow.storage.metrics_file import read_metrics

VIDEO_FILES = (
    *("trajectories.h5", "clusters.h5", "descriptors.h5"),
    *("dictionary.npy", "codes.h5", "clip_index.csv"),
)
PAIR_FILES = ("people.h5", "pairs.h5")
SCORE_FILES = ("metrics.json", "predictions.csv")
SWEEP_FILES = ("sweep.csv", "sweep.png", "sweep_parameters.png")


class Publication:
    def __init__(self, config: Config, experiment: Experiment) -> None:
        self.config = config
        self.experiment = experiment
        self.folder = RESULTS / config.experiment
        points = experiment.points
        scored = [(p.variant.name, p.variant.swept, p.metrics) for p in points]
        self.sweep_key = key_of(code_key("sweep"), scored) if config.sweep else None
        self.left_out = experiment.source.left_out
        shown = config.model_dump(), scored, self.sweep_key, self.left_out
        self.key = key_of(code_key("results"), *shown)
        self.request = CACHE / "experiments" / f"{self.key}.json"

    @cached_property
    def scores(self) -> dict[str, str]:
        """The cached source of each file of scores."""
        first = self.experiment.points[0]
        if self.sweep_key:
            names = ("metrics.json", "answers.h5", *SWEEP_FILES)
            return {name: (CACHE / "sweep" / self.sweep_key / name).as_posix() for name in names}
        if first.division.folds:
            return {"metrics.json": first.metrics, "answers.h5": first.answers}
        return {}

    @cached_property
    def inputs(self) -> list[str]:
        """The cached files that the results may link to or copy."""
        shown = (file for point in self._candidates() for file in point.shown_files())
        return [*dict.fromkeys(shown), *self.scores.values()]

    def sweep_inputs(self) -> list[str]:
        files = []
        for point in self.experiment.points:
            files += [point.metrics, point.answers, *point.of_each_fold("model")]
        return list(dict.fromkeys(files))

    def is_published(self) -> bool:
        stamp = self.folder / PUBLISHED
        return stamp.exists() and self.request.name in stamp.read_text(encoding="utf-8")

    def refresh_request(self) -> None:
        """Write the request anew if the results are another's. Being newer has them replaced."""
        if not (self.is_published() and self.request.exists()):
            write_text(self.request, self.config.model_dump_json(indent=2))

    def reserve(self) -> None:
        """Label the run's cache folders, and keep cleaning away from them even if it stops."""
        write_references(self.folder / PLANNED, self._references())
        for point in self.experiment.points:
            for stage in point.stages.values():
                stage.describe()

    def contents(self) -> dict[str, Any]:
        """Return the arguments of the results step. Call it when the scores have been made."""
        point, scores = self._shown(), dict(self.scores)
        resolved = point.variant.config.as_used()
        resolved |= {"name": self.folder.name, "protocol": self.experiment.protocol}
        contents, answers = point.contents(), scores.pop("answers.h5", None)
        metrics = scores.pop("metrics.json", None)
        return contents | {
            "folder": self.folder,
            "source": self.config.videos or self.config.people or "the synthetic demo",
            "answers": answers,
            "metrics": metrics,
            "left_out": self.left_out,
            "copies": contents["copies"] | scores,
            "config": yaml.safe_dump(resolved, sort_keys=False, allow_unicode=True),
            "outdated": (*VIDEO_FILES, *PAIR_FILES, *SCORE_FILES, *SWEEP_FILES),
        }

    def seal(self) -> None:
        """Write, last, the stamp that says whose results these are."""
        write_references(self.folder / PUBLISHED, self._references())
        (self.folder / PLANNED).unlink(missing_ok=True)

    def _candidates(self) -> list[Point]:
        first = self.experiment.points[0]
        return [point for point in self.experiment.points if point.division is first.division]

    def _shown(self) -> Point:
        if not self.sweep_key:
            return self.experiment.points[0]
        name = read_metrics(Path(self.scores["metrics.json"]))["sweep"]["model_point"]
        return next(point for point in self._candidates() if point.variant.name == name)

    def _references(self) -> set[str]:
        files = {self.request.as_posix(), *self.inputs}
        for point in self.experiment.points:
            files |= {*point.scored_files(), point.metrics}
        if self.config.skip_damaged and isinstance(source := self.experiment.source, Videos):
            files |= {source.survey, *source.checks()}
        clips = (clip.path for clip in self.experiment.clips)
        return files | {path.as_posix() for path in clips if path.is_relative_to(CACHE)}
