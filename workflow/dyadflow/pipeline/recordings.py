"""What a run on coded recordings reads, as blocks to train and test on and chunks to describe."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

from dyadflow.config.schema import Config, EvaluationProtocol
from dyadflow.core.chunks import NEAR, Block, Chunk, chunks_of
from dyadflow.core.events import Event
from dyadflow.core.excerpts import Excerpt, Footage
from dyadflow.core.labels import background_among
from dyadflow.core.recordings import Clip, Recording
from dyadflow.core.reviews import as_trained, blind
from dyadflow.core.spans import within
from dyadflow.core.times import format_time
from dyadflow.datasets.clips import find_clips
from dyadflow.errors import DyadflowError, listed
from dyadflow.evaluation.blocks import block_folds, block_name, default_protocol, in_blocks, part_of
from dyadflow.io.annotations.media import distinct_stems, video_seconds
from dyadflow.io.annotations.recordings import read_recordings
from dyadflow.pipeline.cache import RESULTS, StageVersions
from dyadflow.pipeline.keys import ContentKeys, key_of
from dyadflow.pipeline.sources import CHANGED, Source, footage_key
from dyadflow.pipeline.stages import Scope


class CodedRecordings(Source):
    samples: Sequence[Block]

    def __init__(
        self, config: Config, versions: StageVersions, content_keys: ContentKeys, checkpoints: Any
    ) -> None:
        self._content_keys = content_keys
        self._chunks: dict[str, tuple[Chunk, str]] = {}
        self.name, self.notes = ", ".join(config.recordings), []
        self.coded = self._read(config)
        count = config.folds if config.protocol != "none" else 1
        blocks = list(blocks_of(self.coded, count, self.chunks_of, self.keys.get(Scope.PAIRS)))
        if config.videos:
            clips = find_clips(Path(config.videos).expanduser(), self.notes)
            blocks += self._of_clips(clips, config.model.background)
        self.samples, self.protocol = blocks, default_protocol(blocks)
        self.listing = listing_of(self.coded)

    @property
    def listed(self) -> Sequence[Recording]:
        return self.coded

    def folds(self, protocol: EvaluationProtocol, parts: int, seed: int) -> tuple[Any, list[Any]]:
        return block_folds(self.samples, protocol, parts, seed)

    def clips_of(self, samples: Iterable[Any]) -> list[str]:
        return list(dict.fromkeys(key for block in samples for key in block.chunks))

    def names(self) -> dict[str, str]:
        return {self._chunks[key][1]: key for key in self.clips_of(self.samples)}

    def coding_of(self, sample: Any) -> object:
        return coding_of(sample.recording)

    def chunks_of(self, footage: Footage, name: str) -> dict[str, Chunk]:
        """Return its chunks by their keys, and know them from now on."""
        (path, excerpt), chunks = footage, {}
        content = footage_key(path, self._content_keys), self._tracks_key(path)
        for chunk in chunks_of(footage, self._seconds(path, excerpt.fps)):
            chunks[key := key_of(content, excerpt.columns(), excerpt.fps, *chunk[1:])] = chunk
            self._chunks.setdefault(key, (chunk, f"{name} at {format_time(chunk.start)}"))
        return chunks

    def chunk(self, key: str) -> Chunk:
        """Return what to read for the chunk with that key, if it still has that content."""
        if key not in self._chunks or key not in self.chunks_of(self._chunks[key][0].footage, ""):
            raise DyadflowError(CHANGED)
        return self._chunks[key][0]

    def _read(self, config: Config) -> list[Recording]:
        found = read_coded(config, "recordings", True, self.notes)
        recordings, faults = [], []
        for one, name in zip(found, distinct_stems([one.path for one in found]), strict=True):
            try:
                seconds, key = (
                    self._seconds(one.path, one.fps),
                    footage_key(one.path, self._content_keys),
                )
            except DyadflowError as fault:
                faults.append(str(fault))
                continue
            if late := [event for event in one.events if seconds and event.start > seconds + 1]:
                faults.append(
                    f"{one.path} ends at {format_time(seconds or 0)}, before {late[0].label!r} "
                    f"starts at {format_time(late[0].start)}. Check that the times are in seconds."
                )
            recordings.append(replace(one, name=name, key=key, duration=seconds))
        if faults:
            raise DyadflowError(listed("Some recordings cannot be used:", faults))
        uses = Counter(one.key for one in recordings)
        if twice := [one for one in recordings if uses[one.key] > 1]:
            heading = "These recordings are copies of one another. Name each only once:"
            raise DyadflowError(listed(heading, [str(one.path) for one in twice]))
        return teachable(recordings, self.name)

    def _tracks_key(self, video: Path) -> object:
        """Return what else decides the views of a video."""
        return None

    def _of_clips(self, clips: Sequence[Clip], background: Sequence[str] | None) -> Iterator[Block]:
        """A clip is a short recording that is one event. One of the background has none."""
        labels = sorted({clip.label for clip in clips}.union(*(one.labels for one in self.coded)))
        nothing = background_among(labels) if background is None else background
        for clip, name in zip(clips, distinct_stems([one.path for one in clips]), strict=True):
            footage, start = Footage(clip.path, clip.excerpt), clip.excerpt.start
            end = min(clip.excerpt.end, self._seconds(clip.path, clip.excerpt.fps) or inf)
            events = () if clip.label in nothing else (Event(start, end, clip.label),)
            content = footage_key(clip.path, self._content_keys)
            recording = Recording(clip.path, events=events, key=content, watched=((start, end),))
            chunks = self.chunks_of(footage, f"clip {name}")
            yield Block(
                recording, footage, start, end, chunks, name, key_of(*chunks), clip.group, True
            )

    def _seconds(self, path: Path, fps: float | None) -> float | None:
        """Opening hundreds of videos at each planning would take long."""
        state = f"{footage_key(path, self._content_keys)} {fps}"
        known = self._content_keys.remembered(
            f"seconds of {path.absolute()}", state, lambda: str(video_seconds(path, fps) or 0)
        )
        return float(known) or None


def read_coded(config: Config, key: str, need_media: bool, notes: list[str]) -> list[Recording]:
    """Read the annotation files under that key of the config."""
    results, typed = (RESULTS / config.experiment).resolve(), getattr(config, key)
    if own := [one for one in typed if Path(one).resolve().is_relative_to(results)]:
        raise DyadflowError(
            f"{key}: this run would replace {own[0]}. Move it out of the results first."
        )
    return read_recordings(
        [Path(source).expanduser() for source in typed],
        [Path(folder).expanduser() for folder in config.media],
        config.labels or None,
        config.tiers or None,
        need_media,
        observations=config.observations or None,
        player=config.player,
        notes=notes,
    )


def teachable(recordings: Sequence[Recording], source: str) -> list[Recording]:
    """Return those that have watched time, or refuse them if that holds no event."""
    seen = map(as_trained, recordings)
    if not any(within(r.watched_spans, e.start, e.end) for r in seen for e in r.events):
        raise DyadflowError(f"{source} has no event in watched time, so nothing to learn.")
    return [one for one in recordings if as_trained(one).watched_spans]


def listing_of(coded: Sequence[Recording]) -> object:
    both = (*coded, *map(blind, coded))
    return [(one.path, one.group, one.events, one.watched_spans, one.checks) for one in both]


def coding_of(recording: Recording) -> object:
    """Return all that a model learns from its labels."""
    events, checks = (
        [(one.start, one.end, one.label, one.box, one.actor, one.recipient) for one in side]
        for side in (recording.events, recording.checks)
    )
    return events, checks, recording.partly, recording.picked


def blocks_of(
    coded: Sequence[Recording],
    count: int,
    chunks_of: Callable[[Footage, str], dict[str, Chunk]],
    pairs_key: str | None,
) -> Iterator[Block]:
    """Yield a block for each, or `count` of them for a lone one. With tracks, give their key."""
    tested = [one.key for one in coded if blind(one).watched_spans]
    for one in coded:
        footage = Footage(one.path, Excerpt(fps=one.fps))
        chunks, pairs = chunks_of(footage, one.name), pairs_key and (pairs_key, one.name)
        spans = in_blocks(blind(one), count) if tested == [one.key] else [(0.0, inf)]
        for number, (start, end) in enumerate(spans, start=1):
            watched = (part := part_of(as_trained(one), start, end)).watched_spans
            name = block_name(number, start) if len(spans) > 1 else one.name
            yield Block(
                part,
                footage,
                start,
                end,
                chunks={
                    key: chunk
                    for key, chunk in chunks.items()
                    if chunk.start < end and start < chunk.end
                    if within(watched, chunk.start - NEAR, chunk.end + NEAR)
                },
                name=name,
                key=f"{one.key} {key_of(one.fps, start, end, watched, pairs)}",
                group=name if len(spans) > 1 else one.group or name,
            )
