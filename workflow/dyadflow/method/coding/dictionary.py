"""Learn each channel's whitening and dictionary from training clips, by K-SVD or by k-means."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from dyadflow.config.parameters import DictionaryParameters
from dyadflow.core.arrays import Floats
from dyadflow.core.features import Descriptors, Dictionary
from dyadflow.method.coding.signals import places, signals

VARIANCE_FLOOR = 1e-4  # of the mean variance: whitening must not blow up directions with no data
LEAST_SAMPLES_A_CENTRE = 10  # a centre on a single sample would leave it no residual

BLOCK = 256  # points whose closeness to the centres stays in the processor's cache


def learn_dictionaries(
    clips: Iterable[Descriptors], count: int, parameters: DictionaryParameters, seed: int
) -> dict[str, Dictionary]:
    """Return a dictionary for each channel, from an equal draw from each of `count` clips."""
    rng = np.random.default_rng(seed)
    draws = []
    for clip in clips:
        drawn = rng.permutation(len(clip))[: -(-parameters.samples // count)]
        arrays = {"place": places(clip, parameters.local_place), **clip.channels}
        draws.append({name: array[drawn] for name, array in arrays.items()})
    samples = {name: np.concatenate([draw[name] for draw in draws]) for name in draws[0]}
    where = samples.pop("place")
    if len(where) < 2:
        return {channel: _blank(one.shape[1], parameters) for channel, one in samples.items()}
    return {channel: _learn(sample, where, parameters, seed) for channel, sample in samples.items()}


def _blank(entries: int, parameters: DictionaryParameters) -> Dictionary:
    """Clips with no motion teach nothing, but a network may yet tell them apart."""
    atom = np.eye(1, 4 if parameters.place else 1, dtype=np.float32)
    return Dictionary(np.zeros(entries, np.float32), np.zeros((entries, 1), np.float32), atom)


def _learn(
    sample: Floats, where: Floats, parameters: DictionaryParameters, seed: int
) -> Dictionary:
    mean = sample.mean(axis=0, dtype=float).astype(np.float32)
    centred = sample - mean
    variances, axes = np.linalg.eigh((centred.T @ centred).astype(float) / (len(sample) - 1))
    variances = variances + VARIANCE_FLOOR * (variances.mean() or 1)
    strongest = slice(-(parameters.dimensions or 0), None)
    variances, axes = variances[strongest], axes[:, strongest]
    # A whitened descriptor has a mean squared length of 1, against which the place is weighed.
    whitening = axes * variances ** (-parameters.whitening / 2)
    whitening = (whitening / np.sqrt((variances ** (1 - parameters.whitening)).sum())).astype(
        np.float32
    )
    points = signals(sample, where, mean, whitening, parameters)
    if parameters.method == "k-svd":
        from dyadflow.method.coding.ksvd import KSVD  # scikit-learn is slow to import

        atoms = (
            KSVD(parameters.atoms, parameters.sparsity, parameters.iterations, seed)
            .fit(points)
            .components_
        )
        return Dictionary(mean, whitening, atoms)
    centres = max(min(parameters.atoms, len(points) // LEAST_SAMPLES_A_CENTRE), 1)
    rng = np.random.default_rng(seed)
    return Dictionary(mean, whitening, k_means(points, centres, parameters.iterations, rng))


def k_means(points: Floats, count: int, iterations: int, rng: np.random.Generator) -> Floats:
    """Return centres (count, dimensions) by Lloyd's method. One that loses its points stays put."""
    centres = points[rng.choice(len(points), count, replace=False)]
    for _ in range(iterations):
        members = nearest_centre(points, centres).T
        sizes = members.sum(axis=1)[:, None]
        np.divide(members @ points, sizes, out=centres, where=sizes > 0)
    return centres


def nearest_centre(points: Floats, centres: Floats) -> sparse.csr_array:
    """Return codes (points, centres) with a 1 at each point's nearest centre."""
    # With a 1 after each point x, one product gives x . c - |c|^2 / 2, which the nearest maximises.
    extended = np.vstack([centres.T, np.vecdot(centres, centres) / -2])
    block, nearest = np.ones((BLOCK, len(extended)), centres.dtype), np.empty(len(points), np.intp)
    for first in range(0, len(points), BLOCK):
        count = min(BLOCK, len(points) - first)
        block[:count, :-1] = points[first : first + count]
        (block[:count] @ extended).argmax(axis=1, out=nearest[first : first + count])
    entries = np.ones(len(points), np.float32), nearest, np.arange(len(points) + 1)
    return sparse.csr_array(entries, shape=(len(points), len(centres)))
