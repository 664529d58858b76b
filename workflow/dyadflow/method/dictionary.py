"""The over-complete dictionary, with the whitening that descriptors pass through before coding."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from dyadflow.arrays import Floats
from dyadflow.errors import DyadflowError
from dyadflow.method.ksvd import KSVD
from dyadflow.parameters import DictionaryParameters

VARIANCE_FLOOR = 1e-4  # of the mean variance: whitening must not blow up directions with no data


@dataclass(frozen=True)
class Dictionary:
    mean: Floats
    """(features,)"""
    whitening: Floats
    """(features, features)"""
    atoms: Floats
    """(atoms, features), each of unit length."""


def learn_dictionary(
    clips: Iterable[Floats], count: int, parameters: DictionaryParameters, seed: int
) -> Dictionary:
    """Learn from the descriptors of `count` training clips, with an equal draw from each."""
    rng = np.random.default_rng(seed)
    draw = -(-parameters.samples // count)
    sample = np.concatenate([clip[rng.permutation(len(clip))[:draw]] for clip in clips])
    if len(sample) < 2:
        raise DyadflowError(
            "No motion was found in the training clips. They are still, or no longer than one "
            "trajectory (trajectories.length frames)."
        )
    mean = sample.mean(axis=0, dtype=float).astype(np.float32)
    variances, axes = np.linalg.eigh(np.cov(sample, rowvar=False))
    variances = variances + VARIANCE_FLOOR * (variances.mean() or 1)
    whitening = (axes * variances ** (-parameters.whitening / 2)).astype(np.float32)
    ksvd = KSVD(parameters.atoms, parameters.sparsity, parameters.iterations, seed)
    return Dictionary(mean, whitening, ksvd.fit(signals(sample, mean, whitening)).components_)


def signals(descriptors: Floats, mean: Floats, whitening: Floats) -> Floats:
    """Return the descriptors centred, whitened and of unit length."""
    return unit_rows((descriptors - mean) @ whitening)


def unit_rows(vectors: Floats) -> Floats:
    """Scale each row to length 1; rows of zeros stay."""
    lengths = np.sqrt(np.vecdot(vectors, vectors))[:, None]
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))
