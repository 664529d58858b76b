"""Ridge regression of every label at once, in its dual form, since windows have so many features.

One inverse also gives the exact fit without any part of the samples, so inner folds cost little.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from dyadflow.core.arrays import Floats, Ints, Mask

BIAS = 0.3  # added to the kernel, which is as if each sample had a constant feature


class DualRidge:
    """`features` are (samples, features) in blocks. A block is zero outside its `rows`."""

    def __init__(self, blocks: Sequence[tuple[Ints, Floats]], count: int, penalty: float) -> None:
        self._blocks, self._penalty = blocks, penalty
        self.kernel = np.full((count, count), BIAS)
        for rows, features in blocks:
            self.kernel[np.ix_(rows, rows)] += features @ features.T
        self._inverse = linalg.inv(self.kernel + penalty * np.eye(count))

    def without(self, left_out: Mask, targets: Floats) -> Floats:
        """Return the dual coefficients (samples, labels) of the fit to the other samples."""
        whole, columns = self._inverse @ targets, self._inverse[:, left_out]
        return np.asarray(whole - columns @ np.linalg.solve(columns[left_out], whole[left_out]))

    def of_known(self, left_out: Mask, targets: Floats, known: Mask) -> Floats:
        """Return the same, where each label also leaves out the samples that say nothing of it."""
        if known.all():
            return self.without(left_out, targets)
        columns = zip(known.T, targets.T, strict=True)
        return np.column_stack([self.without(left_out | ~own, target) for own, target in columns])

    def of_only(self, kept: Mask, targets: Floats) -> Floats:
        """Return the same for a few samples, for which that is quicker."""
        coefficients = np.zeros(targets.shape)
        system = self.kernel[np.ix_(kept, kept)] + self._penalty * np.eye(kept.sum())
        coefficients[kept] = np.linalg.solve(system, targets[kept])
        return coefficients

    def primal(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """Return the weights (columns, features) and biases of coefficients (samples, columns)."""
        single = coefficients.astype(np.float32)
        weights = [single[rows].T @ features for rows, features in self._blocks]
        return np.hstack(weights), BIAS * single.sum(axis=0)
