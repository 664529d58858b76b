"""A model of videos, applied to new clips."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from loky import cpu_count

from dyadflow.data.folders import find_videos
from dyadflow.errors import DyadflowError, listed
from dyadflow.excerpt import WHOLE
from dyadflow.method.classifier import Classifier
from dyadflow.method.clusters import cluster_tracks
from dyadflow.method.codes import encode_clip
from dyadflow.method.descriptors import describe_tracks
from dyadflow.method.dictionary import Dictionary
from dyadflow.method.flow import optical_flow
from dyadflow.method.trajectories import find_tracks
from dyadflow.parameters import Parameters
from dyadflow.pools import new_pool
from dyadflow.storage.video import read_clip

VIDEOS_A_WORKER = 4  # starting one takes about as long as these


@dataclass(frozen=True)
class Prediction:
    path: Path
    label: str
    scores: dict[str, float]
    """The probability of each label."""
    tracks: int
    """How many tracks the scores rest on. With none, they say nothing about the clip."""


@dataclass(frozen=True)
class VideoModel:
    parameters: Parameters
    dictionaries: dict[str, Dictionary]
    classifier: Classifier

    def predict(self, videos: Iterable[str | PathLike[str]] | str | Path) -> list[Prediction]:
        """Label each video, taken whole as one clip. A folder stands for all the videos in it."""
        answers = list(
            self.attempt(videos_in([videos] if isinstance(videos, str | Path) else videos))
        )
        if faults := [str(one) for one in answers if isinstance(one, DyadflowError)]:
            raise DyadflowError(listed("Some videos cannot be read:", faults))
        return [one for one in answers if isinstance(one, Prediction)]

    def attempt(self, videos: Sequence[Path]) -> Iterator[Prediction | DyadflowError]:
        """Yield each video's prediction, or why it has none, using all cores if that pays."""
        if (workers := min(cpu_count(), len(videos) // VIDEOS_A_WORKER)) < 2:
            yield from map(self._attempt, videos)
            return
        with new_pool(workers) as pool:
            yield from pool.map(self._attempt, videos)

    def _attempt(self, video: Path) -> Prediction | DyadflowError:
        try:
            return self._predict(video)
        except DyadflowError as fault:
            return fault

    def _predict(self, video: Path) -> Prediction:
        parameters, tracking = self.parameters, self.parameters.trajectories
        timed = list(read_clip(video, tracking.height, tracking.fps, WHOLE))
        frames, flows = [frame for _, frame in timed], list(optical_flow(timed, tracking))
        tracks = find_tracks(frames, flows, tracking)
        groups = cluster_tracks(tracks, parameters.clusters, parameters.seed)
        clip = describe_tracks(frames, flows, tracks, groups, parameters.descriptors)
        bag = encode_clip(clip, self.dictionaries, parameters)
        scores = self.classifier.probabilities(bag, len(clip))
        return Prediction(video, max(scores, key=scores.__getitem__), scores, len(clip))


def videos_in(inputs: Iterable[str | PathLike[str]]) -> list[Path]:
    videos = []
    for path in map(Path, inputs):
        if not (found := find_videos(path) if path.is_dir() else [path]):
            raise DyadflowError(f"There are no videos in {path}")
        videos += found
    return videos
