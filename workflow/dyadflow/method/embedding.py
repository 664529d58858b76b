"""The Laplacian eigenmap of an affinity graph."""

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from dyadflow.arrays import Floats

LARGEST_EIGENVALUE = 0.2
# Short tracks leave the graph in pieces. Every track gets this share of the mean degree, spread
# evenly over all tracks, which joins the pieces and is the floor under degrees and eigenvalues.
BACKGROUND_AFFINITY = 0.01
DENSE_SOLVER_LIMIT = 200


def spectral_embedding(
    affinity: sparse.csr_array, fewest: int, most: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Return eigenvalues (m,) and eigenvectors (tracks, m) of the normalised Laplacian.

    The trivial one is left out. Those with an eigenvalue under 0.2 are kept, but at least `fewest`
    and at most `most`, and each vector is rescaled to [0, 1].
    """
    size = affinity.shape[0]
    degrees = affinity.sum(axis=1)
    background = BACKGROUND_AFFINITY * max(degrees.mean(), 1.0)
    weights = (degrees + background) ** -0.5
    normalised = sparse.diags_array(weights) @ affinity @ sparse.diags_array(weights)
    spread = weights * np.sqrt(background / size)

    count = min(most + 1, size)
    if size <= DENSE_SOLVER_LIMIT:
        matrix = normalised.toarray() + np.outer(spread, spread)
        likeness, vectors = linalg.eigh(matrix, subset_by_index=(size - count, size - 1))
    else:
        operator = LinearOperator(
            (size, size), matvec=lambda x: normalised @ x + spread * (spread @ x), dtype=float
        )
        likeness, vectors = eigsh(operator, count, which="LA", tol=1e-3, rng=rng)

    order = np.argsort(-likeness)[1:]
    values = 1 - likeness[order]
    kept = max(int((values < LARGEST_EIGENVALUE).sum()), fewest)
    # Dividing by the root of the degree makes a vector constant on each well-knit group.
    vectors = vectors[:, order[:kept]] * weights[:, None]
    vectors -= vectors.min(axis=0)
    return values[:kept], vectors / np.maximum(vectors.max(axis=0), np.finfo(float).tiny)
