"""One kind of windows, regressed on the labels: the fit, and its scores in the inner folds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dyadflow.core.arrays import Floats, Ints, Mask
from dyadflow.method.detection.ridge import DualRidge
from dyadflow.method.detection.rows import NO_PART, Rows
from dyadflow.method.detection.windows import Linear, Windows

PICKED = NO_PART - 1  # the part of reviewed samples, which the learning curve leaves out
INSIDE = 0.5  # of a step, or more, makes it a true one when scores are judged


class Regression(NamedTuple):
    ridge: DualRidge
    linear: Linear
    held_out: Floats
    """(rows, labels): each row's scores, from the fit without its part."""


def regress(
    rows: Rows,
    chosen: Ints,
    targets: Floats,
    known: Mask,
    windows: Windows,
    penalty: float,
    scored: Ints | None = None,
) -> Regression:
    """Fit the `chosen` rows to those of their `targets` that are `known`, and score the rows.

    If only some are to be `scored`, the others get 0.
    """
    ridge = DualRidge(_gathered(rows, chosen, windows), len(chosen), penalty)
    parts = np.unique(rows.part[rows.part != NO_PART]).tolist()
    fits = {one: ridge.of_known(rows.part[chosen] == one, targets, known) for one in parts}
    fits[NO_PART] = ridge.of_known(np.zeros(len(chosen), bool), targets, known)
    split = (np.split(whole, len(fits)) for whole in ridge.primal(np.hstack(list(fits.values()))))
    models = dict(zip(fits, map(Linear, *split), strict=True))
    held_out = np.zeros((len(rows.part), targets.shape[1]), np.float32)
    for row, features in rows.windows(
        np.arange(len(held_out)) if scored is None else scored, windows
    ):
        held_out[row] = models[rows.part[row]].scores(features)
    return Regression(ridge, Linear(*map(np.copy, models[NO_PART])), held_out)


def _gathered(rows: Rows, chosen: Ints, windows: Windows) -> list[tuple[Ints, Floats]]:
    """Return the features that all samples have, and those that only the still ones have."""
    (common, longest), still = windows.sizes, np.flatnonzero(rows.is_still[chosen])
    of_all = np.zeros((len(chosen), common), np.float32)
    of_still = np.zeros((len(still), longest - common), np.float32)
    for row, features in rows.windows(chosen, windows):
        sample = np.searchsorted(chosen, row)
        of_all[sample] = features[:common]
        if rows.is_still[row]:
            of_still[np.searchsorted(still, sample)] = features[common:]
    return [(np.arange(len(chosen)), of_all), (still, of_still)]


def mean_average_precision(targets: Floats, scores: Floats, seconds: Floats | None = None) -> float:
    """Take (steps, labels). A label with no true step does not count, and with none it is 0."""
    from sklearn.metrics import average_precision_score  # slow to import

    precisions = [
        average_precision_score(true, own, sample_weight=seconds)
        for true, own in zip(targets.T >= INSIDE, scores.T, strict=True)
        if true.any()
    ]
    return float(np.mean(precisions or [0]))


def learning_curve(
    ridges: Sequence[tuple[float, DualRidge]], targets: Floats, part: Ints, seconds: Floats
) -> Iterator[tuple[float, float]]:
    """Yield shares of the parts, and the mean average precision on the next part from so many.

    `ridges` have the same samples, and each comes with its weight.
    """
    parts, tested = np.unique(part[part > NO_PART]), part > NO_PART
    if len(parts) < 2 or not (targets[tested] >= INSIDE).any():
        return
    for count in sorted({min(2**power, len(parts) - 1) for power in range(len(parts))}):
        scores = np.zeros(targets.shape)
        for index, one in enumerate(parts):
            kept = np.isin(part, [NO_PART, *np.roll(parts, -index - 1)[:count]])
            for weight, ridge in ridges:
                fit = ridge.of_only(kept, targets)
                scores[part == one] += weight * (ridge.kernel[part == one] @ fit)
        precision = mean_average_precision(targets[tested], scores[tested], seconds[tested])
        yield count / len(parts), precision
