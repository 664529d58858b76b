"""How far an accuracy might be from that on more clips of the same kind."""

from collections.abc import Sequence

import numpy as np

RESAMPLES = 2000
Z_95 = 1.959964


def accuracy_interval(hits: Sequence[bool], groups: Sequence[str], seed: int) -> list[float]:
    """Return a 95% interval from resampling whole groups, since their clips are not independent.

    It is never narrower than Wilson's interval over the clips: resampling alone is overconfident
    with a few groups, or with no mistake.
    """
    _, members = np.unique(groups, return_inverse=True)
    right, size = np.bincount(members, weights=hits), np.bincount(members)
    rng = np.random.default_rng(seed)
    draws = (rng.integers(len(size), size=len(size)) for _ in range(RESAMPLES))
    low, high = np.quantile([right[d].sum() / size[d].sum() for d in draws], [0.025, 0.975])

    count, correct = len(hits), sum(hits)
    centre = (correct + Z_95**2 / 2) / (count + Z_95**2)
    reach = Z_95 * np.sqrt(correct * (count - correct) / count + Z_95**2 / 4) / (count + Z_95**2)
    return [max(float(min(low, centre - reach)), 0.0), min(float(max(high, centre + reach)), 1.0)]
