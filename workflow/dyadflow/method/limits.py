"""Tell when footage is beyond a model, so that it gives no confident label."""

from collections.abc import Iterable, Mapping, Sequence
from math import inf
from typing import NamedTuple, Self

import numpy as np

from dyadflow.config.parameters import DictionaryParameters
from dyadflow.core.arrays import Floats
from dyadflow.core.features import Descriptors, Dictionary
from dyadflow.method.classifiers.decision import mean_instances
from dyadflow.method.classifiers.trained import Classifier
from dyadflow.method.coding.dictionary import nearest_centre
from dyadflow.method.coding.signals import places, signals
from dyadflow.method.network.probe import Opinion

ENOUGH_TRACKS = 30
ENOUGH_CLIPS = 16  # to tell what is strange; a dictionary knows fewer by heart
LEAST_FPS = 4.5
FULL_FPS = 12
FADING = 0.35  # scores shrink with this power of the rate, though their order stays right
LEAST_HEIGHT = 24  # pixels
LEAST_LIKENESS = 0.05  # which unrelated footage reaches by chance
WORST_SHARE = 0.1  # of the training clips may be worse than what the model is taken to know
SLACK = 0.8
SAMPLED_TRACKS = 100
MOST_STRANGENESS = 2.0  # times that of those clips

# Each completes a sentence about the footage.
TOO_SLOW = "has too few frames a second"
TOO_STILL = "has little or no motion"
TOO_SMALL = "has figures of too few pixels"
TOO_STRANGE = "is unlike anything that the model was trained on"


class Condition(NamedTuple):
    """How good a clip's footage is. What is not known is NaN."""

    fps: float = np.nan
    """New pictures a second."""
    height: float = np.nan
    """Of its motion, in the video's own pixels."""
    strangeness: float = np.nan
    """How far its descriptors lie from the dictionary's atoms."""


def condition_of(
    clip: Descriptors, dictionaries: Mapping[str, Dictionary], parameters: DictionaryParameters
) -> Condition:
    if not len(clip):
        return Condition(clip.detail.fps)
    some, distances = slice(None, None, -(-len(clip) // SAMPLED_TRACKS)), []
    place = places(clip)[some]
    for name, one in dictionaries.items():
        points = signals(clip.channels[name][some], place, one.mean, one.whitening, parameters)
        residuals = points - nearest_centre(points, one.atoms) @ one.atoms
        distances.append(np.median(np.vecdot(residuals, residuals)))
    height = np.ptp(np.percentile(clip.centre[:, 1], [2, 98])) / clip.frame_height
    return Condition(clip.detail.fps, float(height) * clip.detail.lines, float(np.mean(distances)))


def least_fps(training: Iterable[float]) -> float:
    return min(LEAST_FPS, SLACK * _worst(training))


def _worst(values: Iterable[float], share: float = WORST_SHARE) -> float:
    known = [value for value in values if value < inf]
    return float(np.quantile(known, share)) if known else inf


class Limits(NamedTuple):
    """The worst footage on which a model still trusts itself. By default, any."""

    fps: float = 0
    usual_fps: float = 0
    """What nearly all training clips reach."""
    height: float = 0
    strangeness: float = inf
    likeness: float = -inf
    """The product of a clip's codes with the nearest of `typical`."""
    typical: Floats = np.zeros((1, 0), np.float32)
    """(labels, features): the mean codes of each label, with no handedness."""

    @classmethod
    def of(cls, conditions: Sequence[Condition], codes: Floats, labels: Sequence[str]) -> Self:
        """Take the training clips'. A model of slow, coarse or varied footage knows such."""

        _, own, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        sums = (np.arange(len(sizes))[:, None] == own).astype(codes.dtype) @ codes
        with_others = (codes @ sums.T)[np.arange(len(own)), own] - np.vecdot(codes, codes)
        fps, height, strangeness = zip(*conditions, strict=True)
        of_footage = (
            least_fps(fps),
            min(FULL_FPS, _worst(fps)),
            min(LEAST_HEIGHT, SLACK * _worst(height)),
        )
        if len(conditions) < ENOUGH_CLIPS:
            return cls(*of_footage)
        return cls(
            *of_footage,
            MOST_STRANGENESS * _worst(strangeness, 1 - WORST_SHARE),
            min(LEAST_LIKENESS, SLACK * _worst(with_others / np.maximum(sizes[own] - 1, 1))),
            (sums / sizes[:, None]).astype(np.float32),
        )

    def judge(
        self,
        classifier: Classifier,
        clip: Condition,
        bag: Floats,
        tracks: int,
        network: Opinion | None = None,
    ) -> tuple[dict[str, float], str]:
        """Return a clip's probabilities, and its `doubt`. With one, they are near to equal."""
        if network and network.is_sure and self.lacks_motion(clip.fps, tracks):
            return dict(zip(classifier.labels, network.probabilities.tolist(), strict=True)), ""
        doubt = self.doubt(clip, bag, tracks)
        counted = tracks if doubt in ("", TOO_STILL) else 0
        trust = min((counted + 0.1) / ENOUGH_TRACKS, 1)  # never 0, which would lose their order
        gain = (self.usual_fps / clip.fps) ** FADING if clip.fps < self.usual_fps else 1
        shares = (
            trust * classifier.confidences(bag[None], gain, network.scores if network else 0)[0]
        )
        shares += (1 - trust) / len(shares)
        return dict(zip(classifier.labels, shares.tolist(), strict=True)), doubt

    def lacks_motion(self, fps: float, tracks: int) -> bool:
        """Tell whether a network that is sure decides alone. It needs only a few pictures."""
        return tracks < ENOUGH_TRACKS or fps < self.fps

    def doubt(self, clip: Condition, bag: Floats, tracks: int) -> str:
        """Return why a clip's label is only a guess, or else nothing."""
        likeness = (self.typical @ mean_instances([bag])[0, : self.typical.shape[1]]).max()
        causes = {
            TOO_SLOW: clip.fps < self.fps,
            TOO_STILL: tracks < ENOUGH_TRACKS,
            TOO_SMALL: clip.height < self.height,
            TOO_STRANGE: clip.strangeness > self.strangeness or likeness < self.likeness,
        }
        return next((cause for cause, holds in causes.items() if holds), "")
