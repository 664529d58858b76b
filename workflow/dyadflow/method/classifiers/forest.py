"""Extremely randomised trees, averaged with kernel ridge.

The kernel suits few samples and smooth relations. The trees find the few features that matter
among hundreds, such as one distance between two keypoints.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from dyadflow.method.classifiers.decision import Bags, mean_instances
from dyadflow.method.classifiers.estimator import class_balance
from dyadflow.method.classifiers.ridge import KernelRidge
from dyadflow.method.classifiers.trees import FULL

TREES, LEAST_LEAF = 40, 5
SHARE = 0.6  # of the trees in the scores


class KernelForest(KernelRidge):
    """After `fit` it has the arrays of `KernelRidge`, and those that `trees.votes` takes."""

    kind = "kernel-forest"

    def __init__(
        self,
        width: float = 1.0,
        penalty: float = 3.0,
        max_prototypes: int = 400,
        least_leaf: int = LEAST_LEAF,
    ) -> None:
        super().__init__(width, penalty, max_prototypes)
        self.least_leaf = least_leaf

    def fit(self, bags: Bags, labels: ArrayLike) -> Self:
        from sklearn.ensemble import ExtraTreesClassifier  # slow to import

        super().fit(bags, labels)
        self.weights_, self.biases_ = (1 - SHARE) * self.weights_, (1 - SHARE) * self.biases_
        self.share_, indices = SHARE, np.unique(labels, return_inverse=True)[1]
        forest = ExtraTreesClassifier(TREES, min_samples_leaf=self.least_leaf, random_state=0)
        forest.fit(mean_instances(bags), indices, sample_weight=class_balance(indices))
        trees = [one.tree_ for one in forest.estimators_]
        self.roots_ = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        # scikit-learn puts a node's first child right after it.
        second = np.concatenate(
            [t.children_right + at for t, at in zip(trees, self.roots_, strict=True)]
        )
        feature = np.concatenate([tree.feature for tree in trees])
        is_leaf = feature < 0
        self.nodes_ = np.column_stack(
            [feature, np.where(is_leaf, is_leaf.cumsum() - 1, second)]
        ).astype(np.int32)
        self.thresholds_ = np.concatenate([tree.threshold for tree in trees]).astype(np.float32)
        shares = np.concatenate([tree.value[:, 0] for tree in trees])[is_leaf]
        self.leaves_ = np.rint(FULL * shares).astype(np.uint8)
        return self
