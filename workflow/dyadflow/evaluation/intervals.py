"""How far the headline figures might be from those on more clips of the same kind."""

import numpy as np

from dyadflow.arrays import Floats, Ints
from dyadflow.evaluation.scoresheet import Scoresheet

RESAMPLES = 1000
MOST_STEPS = 1000  # of recall, in a resample's average precision
Z_95 = 1.959964


def intervals(sheet: Scoresheet, units: Ints, seed: int) -> Floats:
    """Return (3, 2): a 95% interval for each headline, from resampling whole groups.

    Resampling alone is overconfident with a few groups, or with no mistake. So an interval is never
    narrower than Wilson's, which takes the figure for a share of independent `units`.
    """
    groups = sheet.once.size
    draws = np.random.default_rng(seed).multinomial(groups, np.full(groups, 1 / groups), RESAMPLES)
    resampled = sheet.headlines(draws.astype(float), MOST_STEPS)
    low, high = np.quantile(resampled, [0.025, 0.975], axis=0)

    # A mean over classes is only as sure as its rare classes allow.
    sizes = np.array([len(np.unique(units[sheet.truth == label])) for label in sheet.tested])
    balanced = len(sizes) ** 2 / (1 / sizes).sum()
    counts = np.array([len(np.unique(units)), balanced, balanced])
    least, most = wilson(sheet.headlines(sheet.once)[0], counts)
    return np.column_stack([np.minimum(low, least), np.maximum(high, most)]).round(12).clip(0, 1)


def wilson(share: Floats, count: Floats) -> tuple[Floats, Floats]:
    centre = (share * count + Z_95**2 / 2) / (count + Z_95**2)
    reach = Z_95 * np.sqrt(count * share * (1 - share) + Z_95**2 / 4) / (count + Z_95**2)
    return centre - reach, centre + reach
