"""Train a detector on tapes. All that is chosen is chosen on parts of them that were held out.

It holds a bounded number of windows. It goes through the tapes once to gather those, and once to
score every step. If that left most steps out, or an event's lane in doubt, it does both once more,
with the steps that it got most wrong, and with each event in the lane that suits it best.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from dyadflow.config.parameters import NetworkParameters, VideoParameters
from dyadflow.core.arrays import Floats, Ints, Mask
from dyadflow.core.matching import MatchCounts
from dyadflow.method.detection.decoding import smoothed
from dyadflow.method.detection.detector import Detector, Scored, WindowProbe, mixed
from dyadflow.method.detection.regression import (
    PICKED,
    learning_curve,
    mean_average_precision,
    regress,
)
from dyadflow.method.detection.rows import Rows
from dyadflow.method.detection.rules import Trial, counts_in, fitted_rule, usual_rule
from dyadflow.method.detection.targets import Tape, Targets, known_in, targets_of
from dyadflow.method.detection.windows import CodeWindows, EmbeddingWindows, Linear, Windows
from dyadflow.method.network.scaling import Scaling
from dyadflow.method.sampling import balanced_subsample

LEAST_SAMPLES = 800  # beyond these, every other step is enough
HARD_SHARE = 0.25  # of the samples, in the second round
INSIDE = 0.25  # of a step, or more, makes it an example of a label
LEAST_GAIN = 0.005  # in mean average precision, for which a network is given more weight


@dataclass(frozen=True)
class Fit:
    linear: Linear
    probe: WindowProbe | None
    held_out: Floats
    """(rows, labels): each row's scores, from the fit without its part."""
    learning_curve: list[tuple[float, float]]


def train_detector(tapes: Sequence[Tape], codes: int, parameters: VideoParameters) -> Detector:
    """Learn each label that has an event in the watched time. A slice has `codes` features."""
    tapes = [tape for tape in tapes if tape.lanes]
    labels = sorted({event.label for tape in tapes for event in tape.seen_events})
    windows = CodeWindows(codes, parameters.codes.power)
    if not labels:
        _, features = windows.sizes
        return Detector([], np.empty((0, features), "f4"), np.empty(0, "f4"), [], 0, [])
    rows, columns = Rows(tapes, parameters.model.inner_folds), {x: n for n, x in enumerate(labels)}
    targets = [targets_of(tape, columns, None) for tape in tapes]
    is_watched = np.concatenate([mask for one in targets for mask in one.is_watched])
    known = np.vstack([own for tape in tapes for own in known_in(tape, columns)])
    is_watched &= known.any(axis=1)
    shares = _shares(rows, targets, labels)
    kinds = kinds_of(shares, rows.is_still, is_watched)
    fit = fit_windows(rows, shares, known, kinds, windows, parameters)

    most = parameters.model.max_samples
    if is_watched.sum() > 3 * most or any(one.is_ambiguous for one in targets):
        by_tape = zip(tapes, rows.by_lane(fit.held_out), strict=True)
        targets = [targets_of(tape, columns, scores) for tape, scores in by_tape]
        shares = _shares(rows, targets, labels)
        kinds = kinds_of(shares, rows.is_still, is_watched)
        if is_watched.sum() > 3 * most:
            kinds = with_hard_rows(kinds, (fit.held_out - shares) * known, most)
        fit = fit_windows(rows, shares, known, kinds, windows, parameters)

    by_lane = rows.by_lane(fit.held_out)
    trials = [
        Trial([*map(Scored, tape.lanes, scores)], tape.seen_events, tape.watched)
        for tape, scores in zip(tapes, by_lane, strict=True)
        if not tape.is_clip
    ]
    rules, counts = [], MatchCounts()
    for label, column in columns.items():
        rule = usual_rule([[x for x in one.lengths if x[0].label == label] for one in targets])
        parts = np.unique(rows.part[is_watched & (shares[:, column] >= INSIDE)])
        filtered = np.vstack([smoothed(one[:, column]) for own in by_lane for one in own])
        tested = is_watched & known[:, column] & ~rows.is_clip
        rule = fitted_rule(rule, filtered, shares[:, column], rows.part, parts, tested)
        rules.append(rule)
        counts += counts_in(trials, column, label, rule)
    return Detector(labels, *fit.linear, rules, counts.f1, fit.learning_curve, fit.probe)


def _shares(rows: Rows, targets: Sequence[Targets], labels: Sequence[str]) -> Floats:
    """Return (rows, labels). What goes with a clip's label in the recordings goes with it there."""
    shares = np.vstack([own for one in targets for own in one.shares])
    is_clip = rows.is_clip
    of_clips = {event.label for tape in rows.tapes if tape.is_clip for event in tape.events}
    unknown, coded = ~np.isin(labels, list(of_clips)), shares[~is_clip]
    together = coded.T @ coded[:, unknown] / coded.sum(axis=0).clip(1)[:, None]
    shares[np.ix_(is_clip, unknown)] = (shares[is_clip] @ together).clip(max=1)
    return shares


def kinds_of(shares: Floats, is_still: Mask, is_watched: Mask) -> Ints:
    """Sort the rows into kinds that get equal numbers of samples, or -1 for none.

    A row is of its rarest label. Those of no label make up as many kinds as there are labels.
    """
    inside, labels = shares >= INSIDE, shares.shape[1]
    rarest = np.where(inside, inside.sum(axis=0), np.inf).argmin(axis=1)
    runs = np.arange(len(shares)) * labels // len(shares)
    kinds = np.where(inside.any(axis=1), rarest, labels + np.where(is_still, labels, runs))
    return np.where(is_watched, kinds, -1)


def with_hard_rows(kinds: Ints, errors: Floats, most: int) -> Ints:
    """Make kinds of their own of the rows that were scored too high by most, by (rows, labels)."""
    worst = np.argsort(-np.where(kinds >= 0, errors.max(axis=1), -np.inf))
    hard, count, kinds = worst[: int(2 * HARD_SHARE * most)], kinds.max() + 1, kinds.copy()
    kinds[hard] = count + np.arange(len(hard)) % max(round(HARD_SHARE * count), 1)
    return kinds


def fit_windows(
    rows: Rows,
    shares: Floats,
    known: Mask,
    kinds: Ints,
    of_codes: Windows,
    parameters: VideoParameters,
) -> Fit:
    candidates, network = np.flatnonzero(kinds >= 0), parameters.network
    most = min(parameters.model.max_samples, max(len(candidates) // 2, LEAST_SAMPLES))
    chosen = candidates[balanced_subsample(kinds[candidates], most)]
    (penalty, *_), targets = parameters.model.penalty, shares[chosen]
    on = partial(regress, rows, chosen, targets, known[chosen])
    tracked = on(of_codes, penalty)
    held_out, ridges, probe = tracked.held_out, [(1.0, tracked.ridge)], None

    if network.model and len(moving := chosen[~rows.is_still[chosen]]):
        embeddings = [one for _, one in rows.windows(moving, lambda near: near[0].embedding)]
        windows = EmbeddingWindows(Scaling.of(np.array(embeddings)))
        seen = on(windows, network.penalty)
        tested = candidates[(known.all(axis=1) & ~rows.is_clip)[candidates]]
        if weight := _weight(shares[tested], held_out[tested], seen.held_out[tested], network):
            held_out = mixed(held_out, seen.held_out, weight)
            probe = WindowProbe(windows, seen.linear, weight)
            ridges.append((weight, seen.ridge))

    # Each sample stands for the time of all rows of its kind.
    sampled = np.bincount(kinds[chosen], minlength=kinds.max() + 1).clip(1)
    seconds = (np.bincount(kinds[candidates]) / sampled)[kinds[chosen]] * rows.seconds[chosen]
    curve = learning_curve(
        ridges, targets, np.where(rows.is_picked, PICKED, rows.part)[chosen], seconds
    )
    in_seconds = [(share * rows.watched_seconds, precision) for share, precision in curve]
    return Fit(tracked.linear, probe, held_out, in_seconds)


def _weight(targets: Floats, tracked: Floats, seen: Floats, network: NetworkParameters) -> float:
    """Return the least weight for the network that does about as well as any."""
    precisions = {
        weight: mean_average_precision(targets, mixed(tracked, seen, weight))
        for weight in (0.0, *network.weight)
    }
    enough = max(precisions.values()) - LEAST_GAIN
    return next(weight for weight, precision in precisions.items() if precision >= enough)
