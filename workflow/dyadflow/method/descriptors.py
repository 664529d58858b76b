"""Trajectory tunnel descriptors: the logarithm of each tunnel's covariance, as 78 numbers."""

from collections.abc import Iterable

import numpy as np

from dyadflow.arrays import Floats, Image
from dyadflow.method.tracks import Tracks
from dyadflow.method.tunnels import tunnel_covariances
from dyadflow.parameters import DescriptorParameters


def describe_tracks(
    frames: Iterable[Image],
    flows: Iterable[Floats],
    tracks: Tracks,
    parameters: DescriptorParameters,
) -> Floats:
    """Return a descriptor for each track, with shape (tracks, 78)."""
    scales = np.array(
        [parameters.gradient_scale] * 5
        + [parameters.orientation_scale]
        + [parameters.flow_scale] * 2
        + [parameters.flow_gradient_scale] * 4
    )
    covariances = tunnel_covariances(frames, flows, tracks, parameters.tunnel)
    return log_euclidean(covariances * np.outer(scales, scales), parameters.eigenvalue_floor)


def log_euclidean(covariances: Floats, floor: float) -> Floats:
    """Return the upper triangle, by rows, of log(C + floor * I) for each matrix C.

    Off-diagonal entries are multiplied by sqrt(2), so that the distance between two vectors is the
    log-Euclidean distance between their matrices.
    """
    values, vectors = np.linalg.eigh(covariances)
    logarithms = (vectors * np.log(np.maximum(values, 0) + floor)[:, None, :]) @ vectors.mT
    rows, columns = np.triu_indices(covariances.shape[-1])
    weights = np.where(rows == columns, 1, np.sqrt(2))
    return np.asarray(logarithms[:, rows, columns] * weights, np.float32, order="C")
