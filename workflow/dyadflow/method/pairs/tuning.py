"""Choose how scores become events, from lanes that were held out within the training sequences."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from dyadflow.core.arrays import Floats, Mask
from dyadflow.core.events import Event
from dyadflow.core.matching import MatchCounts, count_matches
from dyadflow.core.spans import within
from dyadflow.method.detection.decoding import Rule, smoothed
from dyadflow.method.detection.regression import INSIDE, mean_average_precision
from dyadflow.method.detection.rules import fitted_rule, usual_rule
from dyadflow.method.pairs.bouts import widened
from dyadflow.method.pairs.detector import Seen, mixed
from dyadflow.method.pairs.episodes import Episodes
from dyadflow.method.pairs.lanes import PairLane
from dyadflow.method.pairs.targets import PairTape

VIDEO_SHARES = (0.5, 0.75, 0.25, 0.9, 0.1)  # from the most usual on
LEAST_GAIN = 0.01  # in average precision or in the share of right actors, for a less usual one
BETTER_THAN_CHANCE = 0.6  # share of right actors, from which a label has a direction


def packed(scores: Floats, truth: Floats, is_known: Mask, part: int) -> Floats:
    """Return (rows, labels, 6), so that a lane can carry them all."""
    about = np.broadcast_to(
        np.stack([is_known, np.full(len(scores), part)], 1)[:, None], truth.shape
    )
    return np.concatenate([scores, truth, about], axis=2)


class Trials:
    """The steps of each tape's `lanes`, whose values are `packed`, as flat arrays."""

    def __init__(
        self, labels: list[str], tapes: Sequence[PairTape], lanes: Sequence[Sequence[PairLane]]
    ) -> None:
        self._labels, self._tapes, self._lanes = labels, tapes, lanes
        each = [np.empty((0, len(labels), 6)), *(one.values for own in lanes for one in own)]
        self._scores, self._truth, about = np.split(np.concatenate(each), 3, axis=2)
        self._edges = np.cumsum(list(map(len, each)))
        self._is_known, self._part = about[:, 0, 0] > 0.5, about[:, 0, 1].round().astype(int)

    def precision(self) -> float:
        return self._precision(self._scores, slice(None))

    def take_in(self, seen: Sequence[Seen]) -> Floats:
        """Mix the video's scores in, and return their shares (labels, 2)."""
        each = (of(one) for of, own in zip(seen, self._lanes, strict=True) for one in own)
        of_video = np.concatenate([self._scores[:0], *each])
        merits = np.zeros((len(VIDEO_SHARES), len(self._labels), 2))
        for merit, share in zip(merits, VIDEO_SHARES, strict=True):
            scores = mixed(self._scores, of_video, np.array(share))
            merit[:, 0] = [self._precision(scores, slice(n, n + 1)) for n in range(len(merit))]
            merit[:, 1] = np.nan_to_num(self._right_actors(scores))
        shares = np.array(VIDEO_SHARES)[(merits >= merits.max(axis=0) - LEAST_GAIN).argmax(axis=0)]
        self._scores = mixed(self._scores, of_video, shares)
        return np.asarray(shares)

    def rules(self, step: float) -> list[Rule]:
        sums = self._by_lane(self._scores.sum(axis=2))
        filtered = np.concatenate([np.empty((0, len(self._labels), 3)), *map(smoothed, sums)])
        rules = []
        for column, label in enumerate(self._labels):
            targets = self._truth[:, column].sum(axis=1)
            taught = np.unique(self._part[self._is_known & (targets >= INSIDE / 2)])
            usual = usual_rule(self._lengths(label, step))
            rules.append(
                fitted_rule(usual, filtered[:, column], targets, self._part, taught, self._is_known)
            )
        return rules

    def directed(self) -> list[bool]:
        return [bool(share > BETTER_THAN_CHANCE) for share in self._right_actors(self._scores)]

    def event_f1(self, episodes: Episodes) -> float:
        counts, scores = MatchCounts(), iter(self._by_lane(self._scores))
        for tape, lanes in zip(self._tapes, self._lanes, strict=True):
            scored = (one._replace(values=next(scores)) for one in lanes)
            events = (e for one in scored for e in episodes.along(one, episodes.log_odds(one)))
            watched = tape.fully_watched
            found, true = (
                [
                    e
                    for e in side
                    if e.label not in episodes.background and within(watched, e.start, e.end)
                ]
                for side in (events, (event for event, _ in tape.bouts))
            )
            counts += count_matches(found, true)
        return counts.f1

    def _lengths(self, label: str, step: float) -> list[list[tuple[Event, int]]]:
        """Return each pair's events of the label, with their numbers of steps."""
        lengths = defaultdict(list)
        for tape in self._tapes:
            for event in (event for event, _ in tape.bouts if event.label == label):
                wide = widened(event)
                steps = max(round((wide.end - wide.start) / step), 1)
                lengths[tape, event.actor, event.recipient].append((event, steps))
        return list(lengths.values())

    def _by_lane(self, values: Floats) -> list[Floats]:
        return np.split(values, self._edges)[1:-1]

    def _precision(self, scores: Floats, labels: slice) -> float:
        truth, own = (x[self._is_known, labels].sum(axis=2) for x in (self._truth, scores))
        return mean_average_precision(truth, own)

    def _right_actors(self, scores: Floats) -> Floats:
        """Return for each label the share of its steps with the right actor, or NaN."""
        true, found = (x[..., 0] - x[..., 1] for x in (self._truth, scores))
        weights = abs(true).sum(axis=0)
        right = (abs(true) * (true * found > 0)).sum(axis=0)
        return np.asarray(right / np.where(weights > 0, weights, np.nan))
