"""From a clip's descriptors to its bag: their codes, pooled into a few instances."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from dyadflow.arrays import Floats, Ints
from dyadflow.method.described import Described
from dyadflow.method.descriptors import mirrored
from dyadflow.method.dictionary import Dictionary, signals, unit_rows
from dyadflow.method.k_means import nearest_centre
from dyadflow.method.omp import omp
from dyadflow.method.places import places
from dyadflow.method.rounding import rounded
from dyadflow.parameters import Parameters

HANDEDNESS_WEIGHT = 0.3


def encode_clip(
    clip: Described, dictionaries: Mapping[str, Dictionary], parameters: Parameters
) -> Floats:
    """Return (instances, features): the channels' pooled codes, together of unit length.

    With `mirror` the codes know no left and right. So the handedness then follows: how the
    instance's mean descriptor differs from its mirror image.
    """
    sums, handedness = _sums(clip, instance_of_tracks(clip, parameters), dictionaries, parameters)
    power = parameters.codes.power
    bag = unit_rows(np.hstack([unit_rows(np.copysign(abs(one) ** power, one)) for one in sums]))
    if handedness:
        bag = np.hstack([bag, HANDEDNESS_WEIGHT * unit_rows(np.hstack(handedness))])
    return rounded(bag, axis=None)


def shares_of_groups(
    clip: Described, dictionaries: Mapping[str, Dictionary], parameters: Parameters
) -> Floats:
    """Return (motion groups, features): each group's share of the whole clip's sums."""
    sums, handedness = _sums(clip, clip.group, dictionaries, parameters)
    terms = np.hstack(sums + handedness)
    whole = terms.sum(axis=0)
    return np.asarray(terms / np.where(whole != 0, whole, np.inf))


def handedness_features(dictionaries: Mapping[str, Dictionary], parameters: Parameters) -> int:
    """Return how many of a bag's last features are its handedness."""
    return parameters.descriptors.mirror * sum(
        one.whitening.shape[1] for one in dictionaries.values()
    )


def instance_of_tracks(clip: Described, parameters: Parameters) -> Ints:
    return clip.group if parameters.codes.instances == "groups" else np.zeros_like(clip.group)


def _sums(
    clip: Described, owners: Ints, dictionaries: Mapping[str, Dictionary], parameters: Parameters
) -> tuple[list[Floats], list[Floats]]:
    """Return, by channel, the sums of the codes and of the handedness of each owner's tracks."""
    where, given = places(clip), parameters.dictionary
    members = (np.arange(owners.max(initial=-1) + 1)[:, None] == owners).astype(np.float32)
    sums, handedness = [], []
    for channel, dictionary in dictionaries.items():
        points = signals(
            clip.channels[channel], where, dictionary.mean, dictionary.whitening, given
        )
        sums.append(_pool(points, owners, dictionary.atoms, parameters))
        if parameters.descriptors.mirror:
            totals = (members * clip.side) @ clip.channels[channel]
            lopsided = totals - mirrored(totals, channel, parameters.descriptors)
            handedness.append(lopsided @ dictionary.whitening)
    return sums, handedness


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
