"""The least-squares classifier under a Gaussian kernel, by Nyström's approximation."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from dyadflow.method.bags import BagClassifier
from dyadflow.method.decision import Bags, mean_instances, similarities
from dyadflow.method.ridge import Ridge
from dyadflow.method.thinning import thinned

EIGENVALUE_FLOOR = 1e-4


class KernelRidge(BagClassifier):
    """Describe a bag's mean instance x by exp(-|x - p|^2 / sigma2) for some training ones, p.

    sigma2 is `width` times the mean squared distance between those. After `fit`: `classes_`,
    `sigma2_`, `prototypes_` (prototypes, features), `weights_` (classes, prototypes) and `biases_`.
    """

    kind = "kernel-ridge"

    def __init__(self, width: float = 1.0, penalty: float = 3.0, max_prototypes: int = 400) -> None:
        self.width = width
        self.penalty = penalty
        self.max_prototypes = max_prototypes

    def fit(self, bags: Bags, labels: ArrayLike) -> Self:
        self.classes_, indices = np.unique(labels, return_inverse=True)
        points = mean_instances(bags)
        self.prototypes_ = points[thinned(indices, self.max_prototypes)]
        self.sigma2_ = self.width * (2 * float(self.prototypes_.var(axis=0).sum()) or 1)
        kernel = self.prototypes_, self.sigma2_
        values, vectors = np.linalg.eigh(similarities(self.prototypes_, *kernel))
        whitening = vectors / np.sqrt(np.maximum(values, EIGENVALUE_FLOOR))
        features = similarities(points, *kernel) @ whitening
        ridge = Ridge(self.penalty).fit(features[:, None], indices)
        self.weights_, self.biases_ = ridge.weights_ @ whitening.T, ridge.biases_
        return self
