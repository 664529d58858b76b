"""All that was learned from coded recordings, applied to the steps of another."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from dyadflow.core.arrays import Floats
from dyadflow.core.events import Event
from dyadflow.method.detection.decoding import Rule, events_along
from dyadflow.method.detection.lanes import Lane, Step
from dyadflow.method.detection.windows import (
    CodeWindows,
    EmbeddingWindows,
    Linear,
    Near,
    Windows,
    windows_of,
)

MOST_COVERED = 0.5  # of an event, by a surer one in the same place


class Scored(NamedTuple):
    lane: Lane
    scores: Floats
    """(steps, labels), as the regression gives them: about 1 in an event and 0 outside."""


class WindowProbe(NamedTuple):
    """A regression on a network's embeddings, beside that on the codes."""

    windows: EmbeddingWindows
    linear: Linear
    weight: float


def mixed(of_codes: Floats, of_network: Floats, weight: float) -> Floats:
    """Return the weighted mean of the two regressions' scores."""
    return (of_codes + weight * of_network) / (1 + weight)


def scores_of(near: Near, windows: Windows, linear: Linear, probe: WindowProbe | None) -> Floats:
    own = linear.scores(windows(near))
    return mixed(own, probe.linear.scores(probe.windows(near)), probe.weight) if probe else own


def scored_lanes(steps: Iterable[Step], scores: Callable[[Near], Floats]) -> list[Scored]:
    """The steps' codes are let go as it proceeds."""
    seen: list[Step] = []

    def noted() -> Iterator[Step]:
        for step in steps:
            seen.append(step.bare)
            yield step

    found = dict(windows_of(noted(), scores))
    return [
        Scored(lane, np.array([found[number, index] for index in range(len(lane))]))
        for number, lane in enumerate(Lane.all_of(seen))
    ]


@dataclass(frozen=True)
class Detector:
    """A linear regression for each label, and its rule."""

    labels: list[str]
    weights: Floats
    """(labels, features)"""
    biases: Floats
    rules: list[Rule]
    inner_event_f1: float
    """In cross-validation within the training recordings."""
    learning_curve: list[tuple[float, float]]
    """Seconds of coded time, and the mean average precision that they gave there."""
    probe: WindowProbe | None = None
    """None if there is no network, or if it gained nothing."""

    def score(self, steps: Iterable[Step], codes: int, power: float) -> list[Scored]:
        """Return each lane with its scores."""
        windows, linear = CodeWindows(codes, power), Linear(self.weights, self.biases)
        return scored_lanes(steps, lambda near: scores_of(near, windows, linear, self.probe))

    def events(self, lanes: Sequence[Scored], threshold: float = 0.5) -> list[Event]:
        """Return them by their starts. A label's own threshold is at a score of 0.5."""
        found = (
            event
            for column, (label, rule) in enumerate(zip(self.labels, self.rules, strict=True))
            for event in events_of(lanes, column, label, rule, threshold)
        )
        return sorted(found, key=attrgetter("start", "label"))

    def curves(self, lanes: Sequence[Scored]) -> tuple[Floats, Floats]:
        """Return edges in seconds, and (stretches, labels): the highest log odds in any lane."""
        each = [
            (lane, np.column_stack([*map(Rule.log_odds, self.rules, scores.T), scores[:, :0]]))
            for lane, scores in lanes
        ]
        return highest(each)


def highest(lanes: Sequence[tuple[Lane, Floats]]) -> tuple[Floats, Floats]:
    """Return edges in seconds, and (stretches, labels): the highest of the lanes' values."""
    edges = np.unique(np.concatenate([lane.edges for lane, _ in lanes]).round(6))
    middles = (edges[1:] + edges[:-1]) / 2
    best = np.full((len(middles), lanes[0][1].shape[1]), -np.inf)
    for lane, values in lanes:
        inside = slice(*np.searchsorted(middles, lane.edges[[0, -1]], "right"))
        steps = np.searchsorted(lane.edges, middles[inside]) - 1
        best[inside] = np.maximum(best[inside], values[steps])
    return edges, best


def events_of(
    lanes: Sequence[Scored], column: int, label: str, rule: Rule, threshold: float = 0.5
) -> list[Event]:
    """Return one label's events. Two lanes that see the same event give it once."""
    shift = float(logit(np.clip(threshold, 1e-9, 1 - 1e-9)))
    found = [
        event
        for lane, scores in lanes
        for event in events_along(lane, rule.log_odds(scores[:, column]), label, rule, shift)
    ]
    if len(lanes) == 1 or (found and found[0].actor):  # the lanes of pairs never see the same
        return found
    starts, ends, scores = np.array([(e.start, e.end, e.score) for e in found]).reshape(-1, 3).T
    is_kept = np.zeros(len(found), bool)
    for index in np.argsort(-scores, kind="stable"):
        event = found[index]
        shared = np.minimum(ends, event.end) - np.maximum(starts, event.start)
        shorter = np.minimum(ends - starts, event.end - event.start)
        rivals = (
            found[one] for one in np.flatnonzero(is_kept & (shared >= MOST_COVERED * shorter))
        )
        is_kept[index] = all(
            one.box and event.box and not one.box.overlaps(event.box) for one in rivals
        )
    return [event for event, keeps in zip(found, is_kept, strict=True) if keeps]
