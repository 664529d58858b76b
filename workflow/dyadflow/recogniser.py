"""A trained model, applied to new clips by the same functions that the workflow's rules call."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Self

from dyadflow.errors import DyadflowError
from dyadflow.method.classifier import class_scores, from_plain
from dyadflow.method.clusters import cluster_tracks
from dyadflow.method.codes import encode_clip
from dyadflow.method.descriptors import describe_tracks
from dyadflow.method.dictionary import Dictionary
from dyadflow.method.flow import optical_flow
from dyadflow.method.miles import MILES
from dyadflow.method.tracks import WEEDED
from dyadflow.method.trajectories import dense_trajectories
from dyadflow.parameters import Parameters
from dyadflow.storage.model_file import read_model
from dyadflow.storage.video import read_frames


@dataclass(frozen=True)
class Prediction:
    path: Path
    label: str
    scores: dict[str, float]
    tracks: int
    """How many tracks the scores rest on. With none, they say nothing about the clip."""


@dataclass(frozen=True)
class Recogniser:
    parameters: Parameters
    dictionary: Dictionary
    classifier: MILES

    @classmethod
    def load(cls, path: Path) -> Self:
        model = read_model(path)
        try:
            return cls(
                Parameters.model_validate(model["parameters"]),
                Dictionary(**model["dictionary"]),
                from_plain(model["classifier"]),
            )
        except (KeyError, TypeError, ValueError) as error:
            raise DyadflowError(f"{path} is a damaged dyadflow model: {error}") from None

    def predict(self, videos: Iterable[str | PathLike[str]] | str | Path) -> list[Prediction]:
        """Label each video, taken whole as one clip."""
        paths = [videos] if isinstance(videos, str | Path) else videos
        return [self._predict(Path(path)) for path in paths]

    def _predict(self, video: Path) -> Prediction:
        parameters = self.parameters
        frames = partial(read_frames, video, parameters.trajectories.max_height)
        flows = list(optical_flow(frames(), parameters.trajectories))
        tracks = dense_trajectories(frames(), flows, parameters.trajectories)
        groups = cluster_tracks(tracks, parameters.clusters, parameters.seed)
        kept = groups != WEEDED
        descriptors = describe_tracks(frames(), flows, tracks[kept], parameters.descriptors)
        bag = encode_clip(descriptors, groups[kept], self.dictionary, parameters.codes)
        scores = class_scores(self.classifier, bag)
        return Prediction(video, max(scores, key=scores.__getitem__), scores, len(descriptors))
