"""All that was learned of pairs from their tracks, applied to those of another sequence."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from dyadflow.core.arrays import Floats
from dyadflow.core.events import Event
from dyadflow.core.sequences import Clock
from dyadflow.method.classifiers.trained import Classifier
from dyadflow.method.pairs.descriptor import CONFIGURATIONS, SIZE, compression_matrix
from dyadflow.method.pairs.episodes import Episodes
from dyadflow.method.pairs.features import ROLES, swapped
from dyadflow.method.pairs.lanes import LaneBuilder, PairLane

Seen = Callable[[PairLane], Floats]  # the scores that the video gives a lane's steps


@dataclass(frozen=True)
class PairScorer:
    """A classifier of states, and what each of those means."""

    classifier: Classifier
    members: Floats
    """(classes, labels, 2): how far each class is each label, there and back."""
    is_ordered: bool
    """Whether it tells the two apart by the order of their names."""

    def __call__(self, features: Floats) -> Floats:
        """Return (pairs, labels, 2) of (pairs, features)."""
        scores = self._scores(features)
        if self.is_ordered or ROLES not in self.classifier.blocks:
            return scores
        return (scores + self._scores(swapped(features, self.classifier.blocks))[..., ::-1]) / 2

    def _scores(self, features: Floats) -> Floats:
        return np.tensordot(self.classifier.confidences(features[:, None]), self.members, 1)


@dataclass(frozen=True)
class PairDetector:
    scorer: PairScorer
    episodes: Episodes
    video_shares: Floats
    """(labels, 2): the video's weight in telling that it happens, and in telling who does it."""
    inner_event_f1: float
    """In cross-validation within the training sequences."""

    @property
    def labels(self) -> list[str]:
        return self.episodes.labels

    def builder(self, clock: Clock) -> LaneBuilder:
        return LaneBuilder(clock, self.episodes.step, every_frame=self.episodes.complete)

    def judged(
        self, lanes: Iterable[PairLane], seen: Seen | None = None
    ) -> list[tuple[PairLane, Floats]]:
        """Return each lane with its log odds (steps, labels)."""
        if seen:
            lanes = (x._replace(values=mixed(x.values, seen(x), self.video_shares)) for x in lanes)
        return [(one, self.episodes.log_odds(one)) for one in lanes]

    def events(
        self, judged: Iterable[tuple[PairLane, Floats]], threshold: float = 0.5
    ) -> list[Event]:
        """Return them by their starts and then by pair, also those of the background."""
        found = (event for one in judged for event in self.episodes.along(*one, threshold))
        return sorted(found, key=lambda event: event.start)


def mixed(of_tracks: Floats, of_video: Floats, shares: Floats) -> Floats:
    """Return the weighted mean of two arrays (steps, labels, 2), in their sums and differences."""
    turn = np.array([[1, 1], [1, -1]])
    return np.asarray(((1 - shares) * (of_tracks @ turn) + shares * (of_video @ turn)) @ turn / 2)


def has_learned_facings(classifier: Classifier) -> bool:
    """Tell whether anyone's facing was known in training.

    If none was, then at each distance every descriptor, and so every prototype or row of weights,
    is in proportion to how many of the 64 cells each configuration sums.
    """
    learned = classifier.learned.get("prototypes", classifier.learned["weights"])
    by_cell = learned[:, :SIZE].reshape(-1, CONFIGURATIONS) / compression_matrix().sum(axis=1)
    return bool(np.ptp(by_cell, axis=1).max() > 1e-3 * abs(by_cell).max())
