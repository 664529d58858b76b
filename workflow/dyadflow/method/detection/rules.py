"""Choose a label's rule from scores that were held out within the training recordings."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from dyadflow.core.arrays import Floats, Ints, Mask
from dyadflow.core.events import Event
from dyadflow.core.matching import MatchCounts, count_matches
from dyadflow.core.spans import Spans, within
from dyadflow.method.detection.decoding import STEP_WEIGHT, Rule
from dyadflow.method.detection.detector import Scored, events_of

# With few events, a rule stays near to what suits most labels.
USUAL_SMOOTHING, USUAL_THRESHOLD = (12.0, 6.0, 0.0), 5.0
LEEWAY = 10.0  # the standard deviation of each of those
USUAL_VARIANCE = 0.5  # of the logarithm of a length, which counts as one more event
LEAST_PROBABILITY = 0.1
ALLOWANCE = 0.2  # in log odds; the inner folds flatter, since the dictionary has seen them all
HEADROOM = 0.75  # the highest of those steps is often a near miss
FAINTEST = 0.25  # of the usual score, at which something may still be an event
ABUTTING = 0.5  # seconds


class Trial(NamedTuple):
    """A tape with its held-out scores."""

    lanes: Sequence[Scored]
    events: Sequence[Event]
    watched: Spans


def usual_rule(lengths: Sequence[Sequence[tuple[Event, int]]]) -> Rule:
    """Take each tape's events of one label, with their numbers of steps."""
    events = [event for own in lengths for event, _ in own]
    logs = np.log([steps for own in lengths for _, steps in own])
    abutting = 0
    for own in lengths:
        starts, ends = (
            np.sort([(event.start, event.end) for event, _ in own], axis=0).reshape(-1, 2).T
        )
        abutting += int(np.count_nonzero(abs(starts[1:] - ends[:-1]) < ABUTTING))
    return Rule(
        USUAL_SMOOTHING,
        USUAL_THRESHOLD,
        log_steps=float(logs.mean()),
        spread=float(np.sqrt((logs.var() * len(logs) + USUAL_VARIANCE) / (len(logs) + 1))),
        abutting=float(abutting / (len(events) + 1)),
        seconds=float(np.median([event.end - event.start for event in events])),
    )


def fitted_rule(
    usual: Rule, smoothed: Floats, targets: Floats, part: Ints, taught: Ints, tested: Mask
) -> Rule:
    """Fit a rule to the steps that are `tested`. `taught` are the parts that have the label."""
    if len(taught) > 1:
        return calibrated(usual, smoothed[tested], targets[tested])
    # Where the other parts have no example of the label, a part's scores say nothing.
    return above(usual, smoothed[tested & ~np.isin(part, taught)])


def calibrated(rule: Rule, smoothed: Floats, targets: Floats) -> Rule:
    """Fit the smoothing and threshold by logistic regression on (steps, filters) and (steps,)."""
    terms = np.column_stack([smoothed, -np.ones(len(targets))])
    usual = np.array([*rule.smoothing, rule.threshold])

    def surprise(weights: Floats) -> tuple[float, Floats]:
        log_odds, off = terms @ weights, (weights - usual) / LEEWAY
        loss = STEP_WEIGHT * (np.logaddexp(0, log_odds) - targets * log_odds).sum() + off @ off / 2
        return loss, STEP_WEIGHT * (expit(log_odds) - targets) @ terms + off / LEEWAY

    bounds = [(0, None)] * smoothed.shape[1] + [(None, None)]
    *smoothing, even = (fitted := minimize(surprise, usual, jac=True, bounds=bounds).x).tolist()
    threshold = even + _best_log_odds(terms @ fitted, targets) + ALLOWANCE
    return rule._replace(smoothing=tuple(smoothing), threshold=threshold)


def above(rule: Rule, smoothed: Floats) -> Rule:
    """With no example to test on, put the threshold at the top of the steps that are none."""
    highest = np.max(smoothed @ rule.smoothing, initial=0)
    factor = rule.threshold / np.clip(HEADROOM * highest, FAINTEST * rule.threshold, rule.threshold)
    return rule._replace(smoothing=tuple(float(factor * weight) for weight in rule.smoothing))


def counts_in(trials: Iterable[Trial], column: int, label: str, rule: Rule) -> MatchCounts:
    counts = MatchCounts()
    for lanes, events, watched in trials:
        found, true = (
            [one for one in side if one.label == label and within(watched, one.start, one.end)]
            for side in (events_of(lanes, column, label, rule), events)
        )
        counts += count_matches(found, true)
    return counts


def _best_log_odds(log_odds: Floats, targets: Floats) -> float:
    """Calibrated probabilities give the best F1 from half of that F1 up (Lipton et al. 2014).

    That is far steadier than the threshold that happens to do best on a few events.
    """
    hits = targets[np.argsort(-log_odds)].cumsum()
    best = (2 * hits / (np.arange(1, len(hits) + 1) + targets.sum())).max(initial=0)
    return float(logit(max(best / 2, LEAST_PROBABILITY)))
