"""A model of videos, applied to new clips and recordings."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path

from loky import cpu_count

from dyadflow.data.folders import find_videos
from dyadflow.errors import DyadflowError, listed
from dyadflow.event_rules import EventRules
from dyadflow.excerpt import WHOLE, Excerpt
from dyadflow.method.classifier import ENOUGH_TRACKS
from dyadflow.method.extraction import Extracted, extract
from dyadflow.method.recogniser import Recogniser
from dyadflow.method.scanning.events import Event
from dyadflow.models.scanning import scan
from dyadflow.pools import mapped
from dyadflow.storage.video import read_clip

VIDEOS_A_WORKER = 6  # starting one takes about as long as these

Video = str | PathLike[str]


@dataclass(frozen=True)
class Prediction:
    path: Path
    label: str
    scores: dict[str, float]
    """The probability of each label."""
    tracks: int
    """How many tracks the scores rest on. With none, they say nothing about the clip."""

    @property
    def is_guess(self) -> bool:
        return self.tracks < ENOUGH_TRACKS


@dataclass(frozen=True)
class Explanation(Prediction):
    credits: list[float]
    """What each motion group adds to the log odds of the label against the mean label."""
    extracted: Extracted

    @property
    def ranking(self) -> list[int]:
        """The groups by their credit. The first drove the decision."""
        return sorted(range(len(self.credits)), key=lambda group: -self.credits[group])


class VideoModel(Recogniser):
    input = "videos"

    def predict(
        self, videos: Iterable[Video] | Video, excerpt: Excerpt = WHOLE
    ) -> list[Prediction]:
        """Label each video as one clip. A folder stands for all the videos in it."""
        found = videos_in([videos] if isinstance(videos, str | PathLike) else videos)
        answers = list(self.attempt(found, excerpt))
        if faults := [str(one) for one in answers if isinstance(one, DyadflowError)]:
            raise DyadflowError(listed("Some videos cannot be read:", faults))
        return [one for one in answers if isinstance(one, Prediction)]

    def attempt(
        self, videos: Sequence[Path], excerpt: Excerpt = WHOLE
    ) -> Iterator[Prediction | DyadflowError]:
        """Yield each video's prediction, or why it has none, using all cores if that pays."""
        workers = min(cpu_count(), len(videos) // VIDEOS_A_WORKER)
        return mapped(partial(self._attempt, excerpt), videos, workers)

    def scan(
        self,
        video: Video,
        excerpt: Excerpt = WHOLE,
        rules: EventRules = EventRules(),  # noqa: B008
        on_progress: Callable[[float], object] = lambda seconds: None,
    ) -> list[Event]:
        """Return the interactions in a recording of any length, in the order of their starts."""
        return scan(self, Path(video), excerpt, rules, on_progress)

    def explain(self, video: Video, excerpt: Excerpt = WHOLE) -> Explanation:
        """Label one clip, and share the credit among its motion groups."""
        prediction, extracted = self._predict(Path(video), excerpt)
        credits = self.credits(extracted.described, prediction.label).tolist()
        return Explanation(**vars(prediction), credits=credits, extracted=extracted)

    def _attempt(self, excerpt: Excerpt, video: Path) -> Prediction | DyadflowError:
        try:
            return self._predict(video, excerpt)[0]
        except DyadflowError as fault:
            return fault

    def _predict(self, video: Path, excerpt: Excerpt) -> tuple[Prediction, Extracted]:
        given = self.parameters.trajectories
        clip = extract(read_clip(video, given.height, given.fps, excerpt), self.parameters)
        scores = self.probabilities(clip.described)
        label = max(scores, key=scores.__getitem__)
        return Prediction(video, label, scores, len(clip.described)), clip


def videos_in(inputs: Iterable[Video]) -> list[Path]:
    videos = []
    for path in map(Path, inputs):
        if not (found := find_videos(path) if path.is_dir() else [path]):
            raise DyadflowError(f"There are no videos in {path}")
        videos += found
    return videos
