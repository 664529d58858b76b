"""What the classifiers share. A bag is an array (instances, features), and may be empty."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from dyadflow.arrays import Floats

Bags = Sequence[Floats] | Floats  # bags of one size may be a single array


class BagClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    classes_: NDArray[Any]

    def fit(self, bags: Bags, labels: ArrayLike) -> Self:
        raise NotImplementedError

    def decision_function(self, bags: Bags) -> Floats:
        """Return scores (bags, classes), positive on the class's side of its boundary."""
        raise NotImplementedError

    def predict(self, bags: Bags) -> NDArray[Any]:
        return np.asarray(self.classes_[self.decision_function(bags).argmax(axis=1)])


def class_balance(labels: ArrayLike) -> Floats:
    """Return a weight for each sample, 1 on average, such that every class weighs the same."""
    _, indices, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return np.asarray(counts.mean() / counts[indices])


def mean_instances(bags: Bags) -> Floats:
    """Return (bags, features), with zeros for an empty bag."""
    if isinstance(bags, np.ndarray):
        return np.asarray(bags.sum(axis=1) / max(bags.shape[1], 1))
    return np.array([bag.sum(axis=0) / max(len(bag), 1) for bag in bags])
