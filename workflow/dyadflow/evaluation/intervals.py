"""How far the headline figures might be from those on more clips of the same kind."""

import numpy as np

from dyadflow.arrays import Floats, Ints
from dyadflow.evaluation.scoresheet import Scoresheet

RESAMPLES = 1000
BLOCK = 2_000_000  # weights held at once
Z_95 = 1.959964


def intervals(sheet: Scoresheet, groups: Ints, seed: int) -> Floats:
    """Return (3, 2): a 95% interval for each headline, from resampling whole groups.

    Resampling alone is overconfident with a few groups, or with no mistake. So an interval is never
    narrower than Wilson's, which takes the figure for a share of independent samples.
    """
    rng, count, samples = np.random.default_rng(seed), int(groups.max()) + 1, len(groups)
    resampled = []
    for block in np.array_split(np.arange(RESAMPLES), -(-RESAMPLES * samples // BLOCK)):
        draws = rng.multinomial(count, np.full(count, 1 / count), len(block))
        resampled.append(sheet.headlines(draws[:, groups].astype(float)))
    low, high = np.quantile(np.concatenate(resampled), [0.025, 0.975], axis=0)

    # A mean over classes is only as sure as its rare classes allow.
    sizes = np.bincount(sheet.truth)[sheet.tested]
    balanced = len(sizes) ** 2 / (1 / sizes).sum()
    figures = sheet.headlines(np.ones((1, samples)))[0]
    least, most = wilson(figures, np.array([samples, balanced, balanced]))
    return np.column_stack([np.minimum(low, least), np.maximum(high, most)]).round(12).clip(0, 1)


def wilson(share: Floats, count: Floats) -> tuple[Floats, Floats]:
    centre = (share * count + Z_95**2 / 2) / (count + Z_95**2)
    reach = Z_95 * np.sqrt(count * share * (1 - share) + Z_95**2 / 4) / (count + Z_95**2)
    return centre - reach, centre + reach
