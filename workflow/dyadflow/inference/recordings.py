"""A model that has learned from coded recordings, applied to others."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from dyadflow.config.parameters import VideoParameters
from dyadflow.core.chunks import PairViews, Slices, Watch
from dyadflow.core.curves import Curves
from dyadflow.core.events import EventRules
from dyadflow.core.excerpts import Excerpt, Footage, Gap, joined_gaps
from dyadflow.core.features import Dictionary
from dyadflow.core.labels import known_among
from dyadflow.inference.scanner import Scanner
from dyadflow.inference.scanning import Scan
from dyadflow.inference.viewing import Viewing, fast_enough
from dyadflow.method.detection.detector import Detector, Scored
from dyadflow.method.detection.lanes import SliceEncoder, steps_of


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
        pairs: PairViews | None = None,
    ) -> Scan:
        """Return all that a scan finds out. It reads the very chunks that the workflow would."""
        self.background_labels(rules.background)
        network = self.network if self.detector.probe else None
        footage = Footage(video, excerpt)
        viewing = Viewing(footage, self.parameters, self.encoder, network, on_progress, pairs)
        return self.search(viewing, excerpt.start, viewing.watch, rules, bool(pairs))

    def search(
        self,
        views: Iterable[Slices],
        start: float,
        watched: Callable[[], Watch],
        rules: EventRules,
        are_pairs: bool = False,
    ) -> Scan:
        """Find the events in a recording's views. `watched` is called once those have ended."""
        slow: list[Gap] = []
        usable = fast_enough(views, self.least_fps, slow)
        if are_pairs:
            from dyadflow.method.pairs.motion import combined, pair_steps  # slow to import

            steps = map(combined, pair_steps(usable))
            lanes = self.detector.score(steps, self.encoder.size, self.parameters.codes.power)
        else:
            lanes = self.score(usable, start, lambda: watched().reached)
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
