"""An experiment's clips and folds, and the cached files that each job reads."""

from dataclasses import astuple, replace
from pathlib import Path

import yaml

from dyadflow.config import Config
from dyadflow.data.clip import Clip
from dyadflow.data.sources import find_clips, with_names
from dyadflow.demo import demo_clips
from dyadflow.errors import DyadflowError
from dyadflow.evaluation.folds import Fold, default_protocol, final_fold, make_folds
from dyadflow.planning.cache import CACHE, RESULTS, Stage
from dyadflow.planning.keys import ContentKeys, code_key, key_of
from dyadflow.storage.atomic import write_text

DEMO = CACHE / "demo" / code_key("demo_clip")
STAMP = ".experiment"


class Experiment:
    """Making one checks the clips and folds, so that faults show before any job starts."""

    def __init__(self, config: Config, stages: dict[str, Stage], videos: Path | None) -> None:
        self.stages = stages
        self.folder = RESULTS / config.experiment
        self._content_keys = ContentKeys(CACHE / "videos.json")
        self._is_demo = videos is None
        self.clips = self._keyed(with_names(find_clips(videos) if videos else demo_clips(DEMO)))
        self._paths = {clip.key: clip.path for clip in self.clips}

        self.protocol = config.protocol or default_protocol(self.clips)
        self._final = final_fold(self.clips)
        self.folds = make_folds(self.clips, self.protocol, config.folds, config.seed)
        self._fold_by_key: dict[str, Fold] = {}
        self._keys = {fold: self._register(fold) for fold in (self._final, *self.folds)}

        self.config = config.model_copy(
            update={"protocol": self.protocol, "name": self.folder.name}
        )
        self._metrics_key = key_of(
            self.protocol,
            [astuple(clip) for clip in self.clips],
            [(fold.name, self._keys[fold]) for fold in self.folds],
        )
        self._key = key_of(
            code_key("results"),
            self.config.model_dump(),
            stages["metrics"].folder,
            self._metrics_key,
        )
        self._request = CACHE / "experiments" / f"{self._key}.yaml"

    def video(self, key: str) -> Path:
        path = self._paths[key]
        if not self._is_demo and self._content_keys(path) != key:
            raise DyadflowError(f"{path} changed during the run. Run again to use the new file.")
        return path

    def rendered(self, key: str) -> list[str]:
        """Return the clip's video if the workflow makes it. A user's video is no rule's input."""
        return [self._paths[key].as_posix()] if self._is_demo else []

    def train(self, key: str) -> tuple[Clip, ...]:
        return self._fold_by_key[key].train

    def training_descriptors(self, key: str) -> list[str]:
        return [self._of_clip("descriptors", clip) for clip in self.train(key)]

    def all_descriptors(self, key: str) -> list[str]:
        fold = self._fold_by_key[key]
        return sorted({self._of_clip("descriptors", clip) for clip in fold.train + fold.test})

    def of_same_fold(self, stage: str, key: str) -> str:
        return self._of_fold(stage, self._fold_by_key[key])

    def of_each_fold(self, stage: str) -> list[str]:
        return [self._of_fold(stage, fold) for fold in self.folds]

    def results_inputs(self) -> dict[str, str | list[str]]:
        files: dict[str, str | list[str]] = {}
        for stage in ("trajectories", "clusters", "descriptors"):
            files[stage] = [self._of_clip(stage, clip) for clip in self.clips]
        for stage in ("dictionary", "codes", "model"):
            files[stage] = self._of_fold(stage, self._final)
        if self.folds:
            files["metrics"] = self.stages["metrics"].path(self._metrics_key)
            files["predictions"] = self.stages["metrics"].path(self._metrics_key, ".csv")
        return files

    def request(self) -> str:
        """Return the resolved config, written anew whenever the results are of another experiment.

        Being newer than the results is what makes Snakemake replace them.
        """
        if not (self.is_published() and self._request.exists()):
            resolved = self.config.model_dump(mode="json")
            write_text(self._request, yaml.safe_dump(resolved, sort_keys=False, allow_unicode=True))
        return self._request.as_posix()

    def is_published(self) -> bool:
        stamp = self.folder / STAMP
        return stamp.exists() and stamp.read_text(encoding="utf-8") == self._key

    def _keyed(self, clips: list[Clip]) -> list[Clip]:
        if self._is_demo:
            return [replace(clip, key=key_of(clip.path)) for clip in clips]
        clips = [replace(clip, key=self._content_keys(clip.path)) for clip in clips]
        self._content_keys.save()
        return clips

    def _register(self, fold: Fold) -> dict[str, str]:
        """Give the fold a key in each stage, from only what that stage sees of it."""
        dictionary = key_of([clip.key for clip in fold.train])
        codes = key_of(dictionary, sorted({clip.key for clip in fold.test}))
        model = key_of(dictionary, [(clip.label, clip.group) for clip in fold.train])
        self._fold_by_key |= dict.fromkeys((dictionary, codes, model), fold)
        return {"dictionary": dictionary, "codes": codes, "model": model}

    def _of_clip(self, stage: str, clip: Clip) -> str:
        return self.stages[stage].path(clip.key)

    def _of_fold(self, stage: str, fold: Fold) -> str:
        return self.stages[stage].path(self._keys[fold][stage])
