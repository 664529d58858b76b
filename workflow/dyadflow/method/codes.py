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

HANDEDNESS_WEIGHT = 0.3


def encode_clip(
    clip: Described, dictionaries: Mapping[str, Dictionary], parameters: Parameters
) -> Floats:
    """Return (instances, features): the channels' pooled codes, together of unit length.

    Pooling the mirror image in forgets left and right. So the handedness then follows: how the
    instance's mean descriptor differs from its image's.
    """
    where, owners = places(clip), instance_of_tracks(clip, parameters)
    members = (np.arange(owners.max(initial=-1) + 1)[:, None] == owners).astype(np.float32)
    parts, handedness = [], []
    for channel, dictionary in dictionaries.items():
        descriptors = clip.channels[channel]
        whitening = dictionary.mean, dictionary.whitening, parameters.dictionary
        points = signals(descriptors, where, *whitening)
        pooled = _pool(points, owners, dictionary.atoms, parameters)
        if parameters.codes.mirror:
            flipped = mirrored(descriptors, channel, parameters.descriptors)
            image = signals(flipped, where * MIRROR, *whitening)
            pooled += _pool(image, owners, dictionary.atoms, parameters)
            handedness.append(members @ (points - image))
        parts.append(unit_rows(np.copysign(abs(pooled) ** parameters.codes.power, pooled)))
    bag = unit_rows(np.hstack(parts))
    if not handedness:
        return bag
    return np.hstack([bag, HANDEDNESS_WEIGHT * unit_rows(np.hstack(handedness))])


def handedness_features(dictionaries: Mapping[str, Dictionary], parameters: Parameters) -> int:
    """Return how many of a bag's last features are its handedness."""
    return parameters.codes.mirror * sum(one.atoms.shape[1] for one in dictionaries.values())


def instance_of_tracks(clip: Described, parameters: Parameters) -> Ints:
    return clip.group if parameters.codes.instances == "groups" else np.zeros_like(clip.group)


def nearest_centre(points: Floats, centres: Floats) -> sparse.csr_array:
    """Return codes (points, centres) with a 1 at each point's nearest centre."""
    closeness = points @ centres.T
    closeness -= np.vecdot(centres, centres) / 2
    entries = np.ones(len(points), np.float32), closeness.argmax(axis=1), np.arange(len(points) + 1)
    return sparse.csr_array(entries, shape=closeness.shape)


def _pool(points: Floats, owners: Ints, atoms: Floats, parameters: Parameters) -> Floats:
    """Sum, for each instance, its codes or else each atom's residuals, weighted by their codes."""
    if parameters.dictionary.method == "k-means":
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
