"""A model of videos, applied to new clips and recordings."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path

from loky import cpu_count

from dyadflow.core.arrays import Floats
from dyadflow.core.chunks import PairViews
from dyadflow.core.events import EventRules
from dyadflow.core.excerpts import WHOLE, Excerpt, Footage
from dyadflow.errors import DyadflowError, listed
from dyadflow.inference.clips import working_frames
from dyadflow.inference.pictures import glimpse_of_clip
from dyadflow.inference.scanner import Scanner, Video
from dyadflow.inference.scanning import Scan, scan
from dyadflow.io.video.folders import list_folder
from dyadflow.io.video.playback import lasts_over
from dyadflow.method.extraction import Extraction, extract
from dyadflow.method.recogniser import Recogniser
from dyadflow.parallel import parallel_map

VIDEOS_A_WORKER = 6  # starting one takes about as long as these
LONG_SECONDS, LONG_IN_CLIPS = 30, 4


@dataclass(frozen=True)
class Prediction:
    """What a model says of one clip."""

    path: Path
    label: str
    """The most probable one."""
    scores: dict[str, float]
    """The probability of each label. They sum to 1."""
    tracks: int
    """How many trajectories the scores rest on. With few, only a network can tell."""
    doubt: str
    """Why the clip is beyond the model, as in "has too few frames a second", or else empty."""

    @property
    def is_guess(self) -> bool:
        """Whether there is a `doubt`, so that the label means little."""
        return bool(self.doubt)


@dataclass(frozen=True)
class Explanation(Prediction):
    """A prediction, with the motion that decided it."""

    credits: list[float]
    """What each motion group adds to the log odds of the label against the mean label."""
    extraction: Extraction
    """The clip's trajectories and their descriptors, at the working size and rate."""
    network_credit: float | None = None
    """What a pretrained network adds to those log odds, if the model has one."""

    @property
    def ranking(self) -> list[int]:
        """The motion groups by their credit. The first drove the decision."""
        return sorted(range(len(self.credits)), key=lambda cluster: -self.credits[cluster])


class VideoModel(Recogniser, Scanner):
    """A trained recogniser of interactions in video, as `load_model` returns it.

    Its methods raise `DyadflowError` for a video that cannot be read.
    """

    input = "videos"

    @property
    def labels(self) -> list[str]:
        """The labels that it knows, in the order of its scores."""
        return self.classifier.labels

    def predict(
        self, videos: Iterable[Video] | Video, excerpt: Excerpt = WHOLE
    ) -> list[Prediction]:
        """Label each video, or that excerpt of it, as one clip. A folder stands for its videos."""
        found = videos_in([videos] if isinstance(videos, str | PathLike) else videos)
        outcomes = list(self.attempt(found, excerpt))
        if faults := [str(one) for one in outcomes if isinstance(one, DyadflowError)]:
            raise DyadflowError(listed("Some videos cannot be read:", faults))
        return [one for one in outcomes if isinstance(one, Prediction)]

    def attempt(
        self, videos: Sequence[Path], excerpt: Excerpt = WHOLE
    ) -> Iterator[Prediction | DyadflowError]:
        """Yield each video's prediction, or why it has none, using all cores if that pays."""
        share = VIDEOS_A_WORKER * (2 if self.network else 1)  # torch is slow to start
        workers = min(cpu_count(), len(videos) // share)
        return parallel_map(partial(self._attempt, excerpt), videos, workers, _worker_died)

    def watch(
        self,
        video: Path,
        excerpt: Excerpt,
        rules: EventRules,
        on_progress: Callable[[float], object],
        pairs: PairViews | None = None,
    ) -> Scan:
        """Return all that a scan finds out, with no warnings."""
        return scan(self, self.network, video, excerpt, rules, on_progress, pairs)

    def is_too_long(self, video: Path, excerpt: Excerpt = WHOLE) -> bool:
        """Tell a recording that is so much longer than the model's clips that it needs a scan."""
        return lasts_over(video, excerpt, max(LONG_SECONDS, LONG_IN_CLIPS * self.usual_seconds))

    def explain(self, video: Video, excerpt: Excerpt = WHOLE) -> Explanation:
        """Label one clip, and share the credit among its motion groups."""
        prediction, extraction, bag, embedding = self._predict(Path(video), excerpt)
        credits, of_network = self.credits(extraction.descriptors, bag, embedding, prediction.label)
        return Explanation(
            **vars(prediction), credits=credits, extraction=extraction, network_credit=of_network
        )

    def _attempt(self, excerpt: Excerpt, video: Path) -> Prediction | DyadflowError:
        try:
            return self._predict(video, excerpt)[0]
        except DyadflowError as fault:
            return fault

    def _predict(
        self, video: Path, excerpt: Excerpt
    ) -> tuple[Prediction, Extraction, Floats, Floats | None]:
        footage, working, embedding = Footage(video, excerpt), self.parameters.trajectories, None
        extraction = extract(viewed := working_frames(footage, working), self.parameters)
        if (network := self.network) and self.needs_embedding(extraction.descriptors):
            embedding = network.embed(
                [glimpse_of_clip(footage, viewed.view, working, network.takes)]
            )
        bag, tracks = self.encode(extraction.descriptors), len(extraction.descriptors)
        scores, doubt = self.judge(extraction.descriptors, bag, embedding)
        label = max(scores, key=scores.__getitem__)
        return Prediction(video, label, scores, tracks, doubt), extraction, bag, embedding


def _worker_died(video: Path) -> Prediction | DyadflowError:
    return DyadflowError(f"{video} made its worker die, perhaps for lack of memory.")


def videos_in(inputs: Iterable[Video]) -> list[Path]:
    videos = []
    for path in map(Path, inputs):
        if not (found := list_folder(path)[0] if path.is_dir() else [path]):
            raise DyadflowError(f"There are no videos in {path}")
        videos += found
    return videos
