"""Keep a bounded number of things without losing the rare kinds."""

import numpy as np

from dyadflow.arrays import Ints


def thinned(kinds: Ints, most: int) -> Ints:
    """Return at most `most` indices, in even steps through each kind (a number from 0).

    The kinds get equal shares, as far as their members last.
    """
    kept = np.zeros(len(kinds), bool)
    counts = np.bincount(kinds)
    for done, kind in enumerate(np.argsort(counts, kind="stable")):
        share = min(counts[kind], (most - kept.sum()) // (len(counts) - done))
        kept[np.flatnonzero(kinds == kind)[np.arange(share) * counts[kind] // share]] = True
    return np.flatnonzero(kept)
