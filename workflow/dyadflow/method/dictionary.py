"""Each channel's dictionary, with what its descriptors pass through before they are coded."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dyadflow.arrays import Floats
from dyadflow.parameters import DictionaryParameters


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
