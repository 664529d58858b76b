"""A trained model, applied to new clips by the same functions that the workflow's rules call."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Self

from dyadflow.errors import DyadflowError
from dyadflow.method.classifier import Classifier
from dyadflow.method.clusters import cluster_tracks
from dyadflow.method.codes import encode_clip
from dyadflow.method.descriptors import describe_tracks
from dyadflow.method.dictionary import Dictionary
from dyadflow.method.flow import optical_flow
from dyadflow.method.trajectories import find_tracks
from dyadflow.parameters import Parameters
from dyadflow.storage.model_file import read_model
from dyadflow.storage.video import read_timed_frames


@dataclass(frozen=True)
class Prediction:
    path: Path
    label: str
    scores: dict[str, float]
    """The probability of each label."""
    tracks: int
    """How many tracks the scores rest on. With none, they say nothing about the clip."""


@dataclass(frozen=True)
class Recogniser:
    parameters: Parameters
    dictionaries: dict[str, Dictionary]
    classifier: Classifier

    @classmethod
    def load(cls, path: Path) -> Self:
        model = read_model(path)
        try:
            return cls(
                Parameters.model_validate(model["parameters"]),
                {name: Dictionary(**arrays) for name, arrays in model["dictionary"].items()},
                Classifier.from_plain(model["classifier"]),
            )
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise DyadflowError(f"{path} is a damaged dyadflow model: {error}") from None

    def predict(self, videos: Iterable[str | PathLike[str]] | str | Path) -> list[Prediction]:
        """Label each video, taken whole as one clip."""
        paths = [videos] if isinstance(videos, str | Path) else videos
        return [self._predict(Path(path)) for path in paths]

    def _predict(self, video: Path) -> Prediction:
        parameters, tracking = self.parameters, self.parameters.trajectories
        timed = list(read_timed_frames(video, tracking.height, tracking.fps))
        frames, flows = [frame for _, frame in timed], list(optical_flow(timed, tracking))
        tracks = find_tracks(frames, flows, tracking)
        groups = cluster_tracks(tracks, parameters.clusters, parameters.seed)
        clip = describe_tracks(frames, flows, tracks, groups, parameters.descriptors)
        bag = encode_clip(clip, self.dictionaries, parameters)
        scores = self.classifier.probabilities(bag, len(clip))
        return Prediction(video, max(scores, key=scores.__getitem__), scores, len(clip))
