"""A scan for who does what to whom: in tracks, and in the video of each pair that comes near."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from math import inf
from pathlib import Path
from typing import NamedTuple, Self

import h5py

from dyadflow.config.parameters import VideoParameters
from dyadflow.core.chunks import PairViews, Slices, Watch
from dyadflow.core.curves import Curves
from dyadflow.core.events import EventRules
from dyadflow.core.excerpts import Excerpt, Footage, Gap, between_gaps, joined_gaps
from dyadflow.core.features import Dictionary
from dyadflow.core.labels import known_among
from dyadflow.core.spans import within
from dyadflow.inference.people import PairModel
from dyadflow.inference.scanner import Scanner
from dyadflow.inference.scanning import Scan
from dyadflow.inference.sequences import PlacedSequence, by_video, sequence_for, with_boxes
from dyadflow.inference.viewing import Viewing, fast_enough
from dyadflow.io.video.folders import VIDEO_SUFFIXES
from dyadflow.io.video.frames import field_of_view
from dyadflow.method.detection.detector import highest
from dyadflow.method.detection.lanes import SliceEncoder
from dyadflow.method.pairs.lanes import note_on_absence, seconds_with_pairs
from dyadflow.method.pairs.motion import MotionScorer, VideoScores, pair_steps


class Motion(NamedTuple):
    """All that was learned from the video of pairs."""

    dictionaries: dict[str, Dictionary]
    scorer: MotionScorer
    least_fps: float


@dataclass(frozen=True)
class TrackedModel(Scanner):
    """A trained detector of events between tracked people, as `load_model` returns it.

    It scans the recordings whose tracks it has been given by `on_tracks`.
    """

    parameters: VideoParameters
    pairs: PairModel
    motion: Motion | None = None
    """None if it has learned from tracks alone."""
    sequences: Mapping[Path, PlacedSequence] = field(default_factory=dict)

    input = "tracked recordings"

    @property
    def labels(self) -> list[str]:
        """The labels that it finds."""
        return self.pairs.labels

    def background_labels(self, given: Sequence[str] | None = None) -> list[str]:
        """Return the labels that a scan leaves out."""
        own = self.pairs.detector.episodes.background
        return own if given is None else known_among(self.labels, given)

    def with_settings(self, **pair_features: object) -> Self:
        """Return the model for tracks of another `fps`, camera or `max_distance` in metres."""
        return replace(self, pairs=self.pairs.with_settings(**pair_features))

    @contextmanager
    def on_tracks(
        self, people: Sequence[Path], videos: Sequence[Path], notes: list[str]
    ) -> Iterator[Self]:
        """Give the model with the tracks of these videos or, with none, of all sequences."""
        with self.pairs.sequences(people, notes, videos) as found:
            yield replace(self, sequences=by_video(found))

    def seconds_of(self, video: Footage) -> float:
        if self.motion or (video.path.suffix.lower() in VIDEO_SUFFIXES and video.path.is_file()):
            return super().seconds_of(video)
        sequence = sequence_for(*video, self.sequences)
        return sequence.clock.span(sequence.tracked.frames)[1]

    def watch(
        self,
        video: Path,
        excerpt: Excerpt,
        rules: EventRules,
        on_progress: Callable[[float], object],
        pairs: PairViews | None = None,
    ) -> Scan:
        sequence, footage = sequence_for(video, excerpt, self.sequences), Footage(video, excerpt)
        sequence.untracked(excerpt, seconds := self.seconds_of(footage))  # which may refuse them
        with sequence.opened() as node:
            if not self.motion:
                whole = Watch(seconds or sequence.clock.span(sequence.tracked.frames)[1], [])
                scan = self.search(sequence, node, (), lambda: whole, excerpt, rules, on_progress)
                on_progress(min(whole.reached, excerpt.end))
                return scan
            reach = self.pairs.parameters.pair_features.view_distance
            pairs = sequence.views(node, reach, field_of_view(*footage))
            network = self.network if self.motion.scorer.probe else None
            viewing = Viewing(footage, self.parameters, self.encoder, network, on_progress, pairs)
            return self.search(sequence, node, viewing, viewing.watch, excerpt, rules)

    @property
    def encoder(self) -> SliceEncoder:
        assert self.motion is not None
        return SliceEncoder.of(self.motion.dictionaries, self.parameters)

    def seen(self, views: Iterable[Slices]) -> VideoScores | None:
        """Return what the views say of their pairs."""
        if not self.motion:
            return None
        return self.motion.scorer(pair_steps(views), self.encoder.size, self.parameters.codes.power)

    def search(
        self,
        sequence: PlacedSequence,
        node: h5py.Group,
        views: Iterable[Slices],
        watched: Callable[[], Watch],
        excerpt: Excerpt,
        rules: EventRules,
        on_progress: Callable[[float], object] = lambda seconds: None,
    ) -> Scan:
        """Find the events in a sequence and its views. `watched` is called after those."""
        gaps: list[Gap] = []
        seen = self.seen(fast_enough(views, self.motion.least_fps if self.motion else 0, gaps))
        detector, (reached, damage) = self.pairs.detector, watched()
        last = min(reached, excerpt.end)
        length = (
            reached if excerpt.end == inf else self.seconds_of(Footage(sequence.video, excerpt))
        )
        gaps = joined_gaps(sorted([*gaps, *damage, *sequence.untracked(excerpt, length)]))
        spans = tuple(between_gaps(gaps, excerpt.start, last))
        judged = detector.judged(self.pairs.lanes(node, sequence.clock, on_progress), seen)
        background = self.background_labels(rules.background)
        events = [
            replace(event, start=parts[0][0], end=parts[-1][1])
            for event in detector.events(judged, rules.threshold)
            if event.label not in background and (parts := within(spans, event.start, event.end))
            if parts[-1][1] - parts[0][0] >= (rules.min_duration or 0)
        ]
        with_pairs = seconds_with_pairs((one for one, _ in judged), spans)
        note = note_on_absence(with_pairs, sum(end - start for start, end in spans))
        odds = [(one.lane, log_odds) for one, log_odds in judged]
        curves = (Curves.sampled(self.labels, *highest(odds)),) if odds else ()
        return Scan(with_boxes(events, node, sequence.clock), gaps, note, curves)
