"""What an experiment reads: a source of samples, such as videos. Each is known by its content."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from dyadflow.config.schema import Config, EvaluationProtocol
from dyadflow.core.excerpts import WHOLE, Footage
from dyadflow.core.recordings import Clip
from dyadflow.datasets import ut_interaction
from dyadflow.datasets.clips import find_clips, with_names
from dyadflow.datasets.demo import demo_clips
from dyadflow.errors import DyadflowError, listed
from dyadflow.evaluation.folds import Fold, Sample, final_fold, make_folds
from dyadflow.evaluation.grouping import (
    check_one_label_each,
    default_protocol,
    grouped_by_recording,
    notes_on_copies,
    with_copies,
)
from dyadflow.io.video.folders import frame_files
from dyadflow.pipeline.cache import CACHE, DOWNLOADS, StageVersions, cached
from dyadflow.pipeline.keys import KEY_LENGTH, ContentKeys, key_of
from dyadflow.pipeline.stages import Scope
from dyadflow.viz.summary import left_out_lines

UT_DOWNLOAD = DOWNLOADS / ut_interaction.NAME
SKETCH = ".npy"
CHANGED = "The inputs or the config changed during the run. Run again to use the new ones."


class Source(ABC):
    """The user's files. They are no rule's input, since their times do not tell their content."""

    name: str
    """As the results give it."""
    samples: Sequence[Sample]
    listing: object
    """What the scores show of the samples, beyond what folds see of them."""
    keys: Mapping[Scope, str] = {}
    """For each scope that covers one of its files as a whole."""
    protocol: EvaluationProtocol
    """The one that suits the samples, unless the config names another."""
    notes: list[str]
    """What was passed over in reading it."""
    left_out: Sequence[Mapping[str, str]] = ()
    cached_files: Sequence[str] = ()
    """What it was itself made from in the cache."""
    awaited: Sequence[str] = ()
    """Files that are yet to be made, after which it has to be settled again."""

    @abstractmethod
    def __init__(
        self, config: Config, versions: StageVersions, content_keys: ContentKeys, checkpoints: Any
    ) -> None:
        """`checkpoints` is Snakemake's, and puts off the planning until a job has run."""

    @property
    def listed(self) -> Sequence[Sample]:
        """What the results list as the input."""
        return self.samples

    def settle(self) -> None:  # noqa: B027
        """Decide which samples take part, and in which groups."""

    def folds(
        self, protocol: EvaluationProtocol, parts: int, seed: int
    ) -> tuple[Fold[Sample], list[Fold[Sample]]]:
        """Return the fold that trains on everything, and those of the protocol."""
        return final_fold(self.samples), make_folds(self.samples, protocol, parts, seed)

    def clips_of(self, samples: Iterable[Sample]) -> list[str]:
        """Return the keys of the clips or chunks of these samples. Copies count once."""
        return list(dict.fromkeys(sample.key for sample in samples))

    def names(self) -> dict[str, str]:
        """Return the key of each clip or chunk, by its name in the results."""
        return {sample.name: sample.key for sample in self.samples}

    def coding_of(self, sample: Sample) -> object:
        """Return all that a model learns from the sample's labels."""
        return sorted(sample.labels)


def footage_key(path: Path, content_keys: ContentKeys) -> str:
    if path.is_dir():
        return key_of([(n, content_keys(frame)) for n, frame in frame_files(path).items()])
    key = content_keys(path)
    return key if path.stat().st_size else key_of(path)  # empty files are not one video


class Videos(Source):
    samples: Sequence[Clip]

    def __init__(
        self, config: Config, versions: StageVersions, content_keys: ContentKeys, checkpoints: Any
    ) -> None:
        self._config, self._versions = config, versions
        self._content_keys, self._checkpoints = content_keys, checkpoints
        self.name = config.videos or "the synthetic demo"
        self._notes_on_input: list[str] = []
        found = with_names(self._find())
        recordings = {path: self._key_of(path) for path in {clip.path for clip in found}}
        self.samples = self._found = [_keyed(clip, recordings[clip.path]) for clip in found]
        self._by_key = {clip.key: clip for clip in self._found}

    def settle(self) -> None:
        clips = self._found
        cached_files = [clip.path.as_posix() for clip in clips if clip.path.is_relative_to(CACHE)]
        if self._config.skip_damaged and self._config.videos:
            survey = self._versions["survey"]
            if not Path(file := survey.path(key := key_of(sorted(self._by_key)))).exists():
                self._checkpoints.survey.get(version=survey.key, key=key)
            clips = self._without_damaged(json.loads(Path(file).read_bytes()))
            cached_files += [file, *self.checks()]
        check_one_label_each(clips)
        self._sound = sorted({clip.key for clip in clips})
        # Few sets have copies, so the run is planned without any until they have been looked for.
        copies = self._versions["copies"].path(key_of(self._sound))
        self.awaited = [] if Path(copies).exists() else [copies]
        if not self.awaited:
            clips = with_copies(clips, **json.loads(Path(copies).read_bytes()))
        cached_files += [copies, *self.sketches()]
        self.notes = self._notes_on_input + notes_on_copies(clips)
        self.protocol = default_protocol(clips)
        if self._config.protocol != "split":  # there the sheet itself says what is kept apart
            clips = grouped_by_recording(clips, blocks=self._config.folds)
        self.samples, self.cached_files = clips, cached_files
        self.listing = [(clip.path, clip.was) for clip in clips]

    def checks(self) -> list[str]:
        return [self._versions["check"].path(key) for key in self._by_key]

    def sketches(self) -> list[str]:
        stage, flow = self._versions["copies"].stage, self._versions["flow"]
        return [cached(stage, SKETCH, flow.key, key) for key in self._sound]

    def footage(self, key: str) -> Footage:
        """Return what to read for the clip with that key, if it still has that content."""
        clip = self._by_key.get(key)
        if clip is None or self._key_of(clip.path) != clip.recording.key:
            raise DyadflowError(CHANGED)
        return Footage(clip.path, clip.excerpt)

    def copies(self, key: str) -> set[Path]:
        return {clip.path for clip in self._found if clip.key == key}

    def _find(self) -> list[Clip]:
        if not (typed := self._config.videos):
            return demo_clips(Path(self._versions["demo_clip"].path("any")).parent)
        if typed != ut_interaction.NAME or Path(typed).exists():
            return find_clips(Path(typed).expanduser(), self._notes_on_input)
        if not UT_DOWNLOAD.exists():
            self._checkpoints.download.get()
        return find_clips(UT_DOWNLOAD)

    def _key_of(self, path: Path) -> str:
        if not self._config.videos:  # the name comes first, so that new drawing keeps their order
            return key_of(path.name)[: KEY_LENGTH // 2] + path.parent.name[: KEY_LENGTH // 2]
        return footage_key(path, self._content_keys)

    def _without_damaged(self, causes: Mapping[str, str]) -> list[Clip]:
        self.left_out = [
            {"clip": c.name, "path": c.path.as_posix(), "label": c.label, "cause": causes[c.key]}
            for c in self._found
            if c.key in causes
        ]
        if not (sound := [clip for clip in self._found if clip.key not in causes]):
            raise DyadflowError(listed("Every clip is damaged:", left_out_lines(self.left_out)))
        return sound


def _keyed(clip: Clip, recording: str) -> Clip:
    part = clip.excerpt
    where = {"start": part.start, "end": part.end, "crop": part.crop, "fps": part.fps}
    key = recording if part == WHOLE else key_of(recording, where)
    return replace(clip, recording=replace(clip.recording, key=recording), key=key)
