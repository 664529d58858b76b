"""From a clip's descriptors to its bag: their codes, pooled into a few instances."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from dyadflow.arrays import Floats, Ints
from dyadflow.method.described import Described
from dyadflow.method.descriptors import mirrored
from dyadflow.method.dictionary import Dictionary, signals, unit_rows
from dyadflow.method.omp import omp
from dyadflow.method.places import MIRROR, places
from dyadflow.parameters import Parameters


def encode_clip(
    clip: Described, dictionaries: Mapping[str, Dictionary], parameters: Parameters
) -> Floats:
    """Return (instances, features) of unit length, in which the channels weigh the same."""
    given, where, owners = parameters.codes, places(clip), instance_of_tracks(clip, parameters)
    parts = []
    for channel, dictionary in dictionaries.items():
        descriptors = clip.channels[channel]
        pooled = _pool(descriptors, where, owners, dictionary, parameters)
        if given.mirror:
            image = mirrored(descriptors, channel, parameters.descriptors)
            pooled += given.mirror * _pool(image, where * MIRROR, owners, dictionary, parameters)
        parts.append(unit_rows(np.copysign(abs(pooled) ** given.power, pooled)))
    return unit_rows(np.hstack(parts))


def instance_of_tracks(clip: Described, parameters: Parameters) -> Ints:
    return clip.group if parameters.codes.instances == "groups" else np.zeros_like(clip.group)


def nearest_centre(points: Floats, centres: Floats) -> sparse.csr_array:
    """Return codes (points, centres) with a 1 at each point's nearest centre."""
    closeness = points @ centres.T
    closeness -= np.vecdot(centres, centres) / 2
    entries = np.ones(len(points), np.float32), closeness.argmax(axis=1), np.arange(len(points) + 1)
    return sparse.csr_array(entries, shape=closeness.shape)


def _pool(
    descriptors: Floats, where: Floats, owners: Ints, dictionary: Dictionary, parameters: Parameters
) -> Floats:
    """Sum, for each instance, its codes or else each atom's residuals, weighted by their codes."""
    atoms, given = dictionary.atoms, parameters.dictionary
    points = signals(descriptors, where, dictionary.mean, dictionary.whitening, given)
    if given.method == "k-means":
        codes = nearest_centre(points, atoms)
    else:
        codes = omp(points, atoms, parameters.codes.sparsity)
    is_mean = parameters.codes.pooling == "mean"
    values = np.ones((len(points), 1), np.float32) if is_mean else points - codes @ atoms

    # Giving each instance its own copy of the atoms pools them all in one product.
    instances = int(owners.max(initial=-1)) + 1
    columns = codes.indices + np.repeat(owners.astype(int), np.diff(codes.indptr)) * len(atoms)
    shape = (instances * len(atoms), len(points))
    sums = sparse.csc_array((codes.data, columns, codes.indptr), shape=shape) @ values
    return np.asarray(sums.reshape(instances, len(atoms) * values.shape[1]))
