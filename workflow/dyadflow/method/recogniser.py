"""All that was learned from the training clips, applied to another clip's descriptors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dyadflow.config.parameters import VideoParameters
from dyadflow.core.arrays import Floats
from dyadflow.core.features import Descriptors, Dictionary
from dyadflow.core.labels import background_among, known_among
from dyadflow.method.classifiers import decision
from dyadflow.method.classifiers.trained import Classifier
from dyadflow.method.coding.encoder import Encoder
from dyadflow.method.limits import Limits, condition_of
from dyadflow.method.network.probe import Probe

STRAYS = 0.02  # of the tracks, on either side
USUAL_FPS = 30


class Framing(NamedTuple):
    """How a clip frames its interaction, which a scan of longer footage has to imitate."""

    frames: float
    """How many working frames lie between the middles of the first and the last tracks."""
    height: float
    """How much of the frame's height the motion takes up."""


def framing_of(clip: Descriptors) -> Framing:
    """Return NaN for a clip with no tracks."""
    if not len(clip):
        return Framing(np.nan, np.nan)
    in_order, strays = np.sort(clip.centre[:, 1:].T), int(STRAYS * len(clip))
    down, frames = in_order[:, -1 - strays] - in_order[:, strays]
    return Framing(frames, down / clip.frame_height)


def usual_framing(framings: Floats, labels: Sequence[str]) -> Framing:
    """Return the median of the labels' medians, so that a common label does not decide alone."""
    known = ~np.isnan(framings[:, 0])
    if not known.any():
        return Framing(frames=0, height=1)
    framings, of_clip = framings[known], np.array(labels)[known]
    medians = [np.median(framings[of_clip == label], axis=0) for label in np.unique(of_clip)]
    return Framing(*np.median(medians, axis=0).tolist())


@dataclass(frozen=True)
class Recogniser:
    """The parameters, dictionaries and classifier that label a clip."""

    parameters: VideoParameters
    dictionaries: dict[str, Dictionary]
    classifier: Classifier
    framing: Framing
    limits: Limits
    probe: Probe | None = None
    """On the embeddings of a pretrained network, if there is one."""

    @property
    def usual_seconds(self) -> float:
        """How long the motion of a training clip lasts."""
        return self.framing.frames / (self.parameters.trajectories.fps or USUAL_FPS)

    def background_labels(self, given: Sequence[str] | None = None) -> list[str]:
        """Return the labels that stand for no interaction: those given, configured, or so named."""
        labels, chosen = self.classifier.labels, self.parameters.model.background
        if (chosen := chosen if given is None else tuple(given)) is None:
            return background_among(labels)
        return known_among(labels, chosen)

    def encode(self, clip: Descriptors) -> Floats:
        """Return the clip's bag (instances, features)."""
        return self._encoder.encode(clip)

    def needs_embedding(self, clip: Descriptors) -> bool:
        """A network with no weight can matter only where the tracks fail."""
        return self.probe is not None and (self.probe.weight > 0 or self._lacks_motion(clip))

    def judge(
        self, clip: Descriptors, bag: Floats, embedding: Floats | None = None
    ) -> tuple[dict[str, float], str]:
        """Return the clip's probabilities, and why they are only a guess, if they are."""
        network = self.probe.opinion(embedding) if self.probe and embedding is not None else None
        condition = condition_of(clip, self.dictionaries, self.parameters.dictionary)
        return self.limits.judge(self.classifier, condition, bag, len(clip), network)

    def credits(
        self, clip: Descriptors, bag: Floats, embedding: Floats | None, label: str
    ) -> tuple[list[float], float | None]:
        """Return what each motion group, and any network, adds to the log odds of `label`.

        Those are against the mean label.
        """
        index, factor = self.classifier.labels.index(label), self.classifier.inverse_temperature
        terms = self._terms(clip, bag)
        of_groups = factor * (terms[:, index] - terms.mean(axis=1))
        if not self.probe or embedding is None:
            return of_groups.tolist(), 0.0 if self.probe else None
        factor *= self.probe.weight
        if self.probe.opinion(embedding).is_sure and self._lacks_motion(clip):
            of_groups, factor = np.zeros(len(terms)), self.probe.classifier.inverse_temperature
        seen = self.probe.terms(embedding)
        return of_groups.tolist(), factor * float(seen[index] - seen.mean())

    def _lacks_motion(self, clip: Descriptors) -> bool:
        return self.limits.lacks_motion(clip.detail.fps, len(clip))

    def _terms(self, clip: Descriptors, bag: Floats) -> Floats:
        """Return (clusters, labels): what each motion group adds to the scores."""
        classifier = self.classifier
        if not len(clip):
            return np.empty((0, len(classifier.labels)))
        if self.parameters.codes.instances == "groups":
            instances = bag[:, classifier.columns]
            return decision.contributions(classifier.kind, instances, classifier.learned)
        # Each feature is a rescaled sum over trajectories, of which a cluster owns its share.
        terms = (bag * self._encoder.cluster_shares(clip))[:, classifier.columns]
        return decision.contributions_of_terms(classifier.kind, terms, classifier.learned)

    @property
    def _encoder(self) -> Encoder:
        return Encoder.of(self.dictionaries, self.parameters)
