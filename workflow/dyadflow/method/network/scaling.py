"""Standardise embeddings as the training samples' were, and scale them to unit length."""

from typing import NamedTuple, Self

import numpy as np

from dyadflow.core.arrays import Floats

LEAST_SCALE = 0.1  # of the mean one, so that an entry that hardly varied is not blown up


class Scaling(NamedTuple):
    mean: Floats
    """(..., entries)"""
    scale: Floats

    @classmethod
    def of(cls, samples: Floats) -> Self:
        spread = samples.std(axis=0)
        scale = np.maximum(spread, LEAST_SCALE * spread.mean(axis=-1, keepdims=True))
        return cls(samples.mean(axis=0), np.where(scale > 0, scale, np.float32(np.inf)))

    def applied(self, values: Floats) -> Floats:
        standard = (values - self.mean) / self.scale
        return np.asarray(standard / np.linalg.norm(standard, axis=-1, keepdims=True).clip(1e-9))
