"""Each channel's dictionary, with what its descriptors pass through before they are coded."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dyadflow.arrays import Floats, Ints
from dyadflow.method.described import Described
from dyadflow.method.descriptors import mirrored
from dyadflow.method.places import MIRROR, places
from dyadflow.parameters import DictionaryParameters, Parameters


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


def as_coded(
    clip: Described, parameters: Parameters, which: Ints | slice = slice(None)
) -> tuple[dict[str, Floats], Floats]:
    """Return some tracks' descriptors by channel, and their places.

    With `mirror`, a track that moves left is replaced by its mirror image. A clip and its own
    mirror image then give the same, and the dictionary has only half as much to cover.
    """
    channels = {name: descriptors[which] for name, descriptors in clip.channels.items()}
    where = places(clip)[which]
    if parameters.dictionary.mirror:
        leftward = np.flatnonzero(clip.drift[which] < 0)
        where[leftward] *= MIRROR
        for name, descriptors in channels.items():
            channels[name] = descriptors.copy()
            channels[name][leftward] = mirrored(descriptors[leftward], name, parameters.descriptors)
    return channels, where


def signals(
    descriptors: Floats, where: Floats, mean: Floats, whitening: Floats, given: DictionaryParameters
) -> Floats:
    """Return what is coded: the descriptors centred, whitened and joined by their places."""
    dimensions = whitening.shape[1]
    points = np.empty((len(descriptors), dimensions + 3 * bool(given.place)), np.float32)
    np.matmul(descriptors, whitening, out=points[:, :dimensions])
    points[:, :dimensions] -= mean @ whitening
    if given.place:
        points[:, dimensions:] = given.place * where
    return unit_rows(points) if given.unit_length else points


def unit_rows(vectors: Floats) -> Floats:
    """Scale each row to length 1; rows of zeros stay."""
    lengths = np.sqrt(np.vecdot(vectors, vectors))[:, None]
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))
