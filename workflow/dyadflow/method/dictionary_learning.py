"""Learn each channel's whitening and dictionary from training clips."""

from collections.abc import Iterable

import numpy as np

from dyadflow.arrays import Floats
from dyadflow.errors import DyadflowError
from dyadflow.method.described import Described
from dyadflow.method.dictionary import Dictionary, signals
from dyadflow.method.k_means import k_means
from dyadflow.method.ksvd import KSVD
from dyadflow.method.places import places
from dyadflow.parameters import DictionaryParameters, Parameters

VARIANCE_FLOOR = 1e-4  # of the mean variance: whitening must not blow up directions with no data
LEAST_SAMPLES_A_CENTRE = 10  # a centre on a single sample would leave it no residual


def learn_dictionaries(
    clips: Iterable[Described], count: int, parameters: Parameters
) -> dict[str, Dictionary]:
    """Learn from `count` training clips, with an equal draw of tracks from each."""
    rng = np.random.default_rng(parameters.seed)
    draws = []
    for clip in clips:
        drawn = rng.permutation(len(clip))[: -(-parameters.dictionary.samples // count)]
        arrays = {"place": places(clip), **clip.channels}
        draws.append({name: array[drawn] for name, array in arrays.items()})
    samples = {name: np.concatenate([draw[name] for draw in draws]) for name in draws[0]}
    where = samples.pop("place")
    if len(where) < 2:
        raise DyadflowError(
            "No motion was found in the training clips. They are still, only the camera moves, or "
            "they are no longer than one trajectory (trajectories.length frames)."
        )
    return {
        channel: _learn(sample, where, parameters.dictionary, parameters.seed)
        for channel, sample in samples.items()
    }


def _learn(sample: Floats, where: Floats, given: DictionaryParameters, seed: int) -> Dictionary:
    mean = sample.mean(axis=0, dtype=float).astype(np.float32)
    centred = sample - mean
    variances, axes = np.linalg.eigh((centred.T @ centred).astype(float) / (len(sample) - 1))
    variances = variances + VARIANCE_FLOOR * (variances.mean() or 1)
    strongest = slice(-(given.dimensions or 0), None)
    variances, axes = variances[strongest], axes[:, strongest]
    # A whitened descriptor has a mean squared length of 1, against which the place is weighed.
    whitening = axes * variances ** (-given.whitening / 2)
    whitening = (whitening / np.sqrt((variances ** (1 - given.whitening)).sum())).astype(np.float32)
    points = signals(sample, where, mean, whitening, given)
    if given.method == "k-svd":
        atoms = KSVD(given.atoms, given.sparsity, given.iterations, seed).fit(points).components_
        return Dictionary(mean, whitening, atoms)
    centres = max(min(given.atoms, len(points) // LEAST_SAMPLES_A_CENTRE), 1)
    rng = np.random.default_rng(seed)
    return Dictionary(mean, whitening, k_means(points, centres, given.iterations, rng))
