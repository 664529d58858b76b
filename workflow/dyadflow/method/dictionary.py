"""Each channel's dictionary, with the whitening that its descriptors pass through before coding."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from dyadflow.arrays import Floats
from dyadflow.errors import DyadflowError
from dyadflow.method.described import Described
from dyadflow.method.descriptors import mirrored
from dyadflow.method.ksvd import KSVD
from dyadflow.method.places import MIRROR, places
from dyadflow.parameters import DictionaryParameters, Parameters

VARIANCE_FLOOR = 1e-4  # of the mean variance: whitening must not blow up directions with no data
LEAST_SAMPLES_A_CENTRE = 10  # a centre on a single sample would leave it no residual


@dataclass(frozen=True)
class Dictionary:
    mean: Floats
    """(entries,)"""
    whitening: Floats
    """(entries, dimensions)"""
    atoms: Floats
    """(atoms, dimensions), with three more columns if the place is used."""


def as_dictionaries(channels: Mapping[str, Mapping[str, Floats]]) -> dict[str, Dictionary]:
    return {channel: Dictionary(**arrays) for channel, arrays in channels.items()}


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
    if parameters.dictionary.mirror:
        where[::2] *= MIRROR
        for channel, sample in samples.items():
            sample[::2] = mirrored(sample[::2], channel, parameters.descriptors)
    return {
        channel: _learn(sample, where, parameters.dictionary, parameters.seed)
        for channel, sample in samples.items()
    }


def signals(
    descriptors: Floats, where: Floats, mean: Floats, whitening: Floats, given: DictionaryParameters
) -> Floats:
    """Return what is coded: the descriptors centred, whitened and joined by their places."""
    points = (descriptors - mean) @ whitening
    if given.place:
        points = np.hstack([points, given.place * where])
    return unit_rows(points) if given.unit_length else points


def unit_rows(vectors: Floats) -> Floats:
    """Scale each row to length 1; rows of zeros stay."""
    lengths = np.sqrt(np.vecdot(vectors, vectors))[:, None]
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def _learn(sample: Floats, where: Floats, given: DictionaryParameters, seed: int) -> Dictionary:
    mean = sample.mean(axis=0, dtype=float).astype(np.float32)
    variances, axes = np.linalg.eigh(np.cov(sample, rowvar=False))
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
    k_means = KMeans(centres, init="random", n_init=1, max_iter=given.iterations, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # of equal points
        return Dictionary(mean, whitening, k_means.fit(points).cluster_centers_)
