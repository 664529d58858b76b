"""Group trajectories by their motion, and weed out the irrelevant ones."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from dyadflow.arrays import Ints, Mask
from dyadflow.method.affinity import affinities, nearest_tracks, random_partners
from dyadflow.method.embedding import spectral_embedding
from dyadflow.method.energy import Energy
from dyadflow.method.tracks import WEEDED, Tracks
from dyadflow.parameters import ClusterParameters

WEAKEST_BOND = 0.1


def cluster_tracks(tracks: Tracks, parameters: ClusterParameters, seed: int) -> Ints:
    """Return each track's group: 0 for the largest, 1 for the next, ..., or `WEEDED`."""
    labels = np.full(len(tracks), WEEDED, np.int16)
    if len(tracks) < 2:
        return labels
    rng = np.random.default_rng(seed)
    neighbours = nearest_tracks(tracks, parameters.neighbours)
    links = neighbours + random_partners(tracks, parameters.partners, rng)
    affinity = affinities(tracks, links, parameters.variation_floor)

    kept = np.flatnonzero(_in_large_pieces(affinity, parameters.min_share))
    if len(kept):
        values, vectors = spectral_embedding(
            affinity[kept][:, kept], parameters.groups - 1, parameters.eigenvectors, rng
        )
        energy = Energy(values, vectors, neighbours[kept][:, kept], parameters.smoothness)
        labels[kept] = energy.minimise(parameters.groups, rng)
    return _ranked_by_size(labels, parameters.min_share)


def _in_large_pieces(affinity: sparse.csr_array, min_share: float) -> Mask:
    """Mark the tracks that move together with enough others to be more than noise."""
    _, piece = connected_components(affinity > WEAKEST_BOND, directed=False)
    return np.asarray(np.bincount(piece)[piece] >= max(min_share * len(piece), 2))


def _ranked_by_size(labels: Ints, min_share: float) -> Ints:
    """Number the groups from the largest down, and weed out those that are too small."""
    ranked = np.full_like(labels, WEEDED)
    groups, sizes = np.unique(labels[labels != WEEDED], return_counts=True)
    for rank, index in enumerate(np.argsort(-sizes, kind="stable")):
        if sizes[index] >= min_share * len(labels):
            ranked[labels == groups[index]] = rank
    return ranked
