"""A model that has learned from coded recordings, applied to others."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from dyadflow.config.parameters import VideoParameters
from dyadflow.core.arrays import Image
from dyadflow.core.chunks import Segment, Slices, Watch, chunks_of, joined_watch
from dyadflow.core.curves import Curves
from dyadflow.core.events import EventRules
from dyadflow.core.excerpts import Excerpt, Footage, Gap, joined_gaps
from dyadflow.core.features import Dictionary, Viewed
from dyadflow.core.labels import known_among
from dyadflow.errors import DamagedError
from dyadflow.inference.chunks import ChunkReader
from dyadflow.inference.network import Network
from dyadflow.inference.pictures import GlimpseReader
from dyadflow.inference.scanner import Scanner
from dyadflow.inference.scanning import Scan, workers_for
from dyadflow.io.video.playback import declared_seconds
from dyadflow.method.detection.detector import Detector, Scored
from dyadflow.method.detection.lanes import SliceEncoder, steps_of
from dyadflow.method.extraction import extract
from dyadflow.method.limits import TOO_SLOW
from dyadflow.parallel import parallel_map

Shown = tuple[Segment, Viewed, list[Image]]  # a view, its working frames, and a network's glimpses


@dataclass(frozen=True)
class RecordingModel(Scanner):
    """A trained detector of events, as `load_model` returns it.

    Each label has its own threshold and smoothing, so a scan needs no rules.
    """

    parameters: VideoParameters
    dictionaries: dict[str, Dictionary]
    detector: Detector
    least_fps: float
    """Footage with fewer new pictures a second is not watched."""

    input = "recordings"

    @property
    def labels(self) -> list[str]:
        """The labels that it finds."""
        return self.detector.labels

    @property
    def encoder(self) -> SliceEncoder:
        return SliceEncoder.of(self.dictionaries, self.parameters)

    def background_labels(self, given: Sequence[str] | None = None) -> list[str]:
        """Return the labels that a scan leaves out. It has none of its own."""
        return known_among(self.labels, given or ())

    def watch(
        self,
        video: Path,
        excerpt: Excerpt,
        rules: EventRules,
        on_progress: Callable[[float], object],
    ) -> Scan:
        """Return all that a scan finds out. It reads the very chunks that the workflow would."""
        self.background_labels(rules.background)
        footage, working = Footage(video, excerpt), self.parameters.trajectories
        chunks = chunks_of(footage, declared_seconds(video, excerpt.fps))
        network = self.network if self.detector.probe else None
        glimpses = GlimpseReader(footage, working, network.takes) if network else None
        readers = [ChunkReader(one, working, on_progress, glimpses) for one in chunks]

        def shown() -> Iterator[Shown]:
            for segment, viewed in chain.from_iterable(readers):
                yield segment, viewed, glimpses(segment) if glimpses else []

        def watched() -> Watch:
            return joined_watch([one.watch for one in readers])

        code = partial(_slices, self.parameters, self.encoder, network)
        views = parallel_map(code, shown(), workers_for(video, excerpt))
        scan = self.search(views, excerpt.start, watched, rules)
        if cause := watched().why_blank(excerpt.start):
            raise DamagedError(video, cause)
        return scan

    def search(
        self,
        views: Iterable[Slices],
        start: float,
        watched: Callable[[], Watch],
        rules: EventRules,
    ) -> Scan:
        """Find the events in a recording's views. `watched` is called once those have ended."""
        slow: list[Gap] = []

        def usable() -> Iterator[Slices]:
            for view in views:
                if view.fps >= self.least_fps:
                    yield view
                else:
                    slow.append(Gap(view.segment.start, view.segment.end, TOO_SLOW))

        lanes = self.score(usable(), start, lambda: watched().reached)
        events = [
            event
            for event in self.detector.events(lanes, rules.threshold)
            if event.label not in (rules.background or ())
            and event.end - event.start >= (rules.min_duration or 0)
        ]
        curves = (Curves.sampled(self.labels, *self.detector.curves(lanes)),) if lanes else ()
        return Scan(events, joined_gaps(sorted([*watched().gaps, *slow])), "", curves)

    def score(
        self, views: Iterable[Slices], start: float, end: Callable[[], float]
    ) -> list[Scored]:
        steps = steps_of(views, start, end)
        return self.detector.score(steps, self.encoder.size, self.parameters.codes.power)


def _slices(
    parameters: VideoParameters, encoder: SliceEncoder, network: Network | None, shown: Shown
) -> Slices:
    segment, viewed, glimpses = shown
    whole = extract(viewed, parameters)
    slices = encoder.slices(whole.descriptors, segment, np.array(whole.times))
    return slices._replace(embedding=network.embed(glimpses)) if network else slices
