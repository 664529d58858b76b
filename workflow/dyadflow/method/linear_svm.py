"""The ordinary linear SVM, on each bag's mean instance."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.svm import LinearSVC

from dyadflow.method.bags import BagClassifier, class_balance
from dyadflow.method.decision import Bags, mean_instances


class LinearSVM(BagClassifier):
    """Each class against the rest, with squared hinge slacks and C = 1 / `penalty`.

    After `fit`: `classes_`, `weights_` (classes, features) and `biases_`.
    """

    kind = "linear-svm"

    def __init__(self, penalty: float = 10.0) -> None:
        self.penalty = penalty

    def fit(self, bags: Bags, labels: ArrayLike) -> Self:
        svm = LinearSVC(C=1 / self.penalty, dual=False, tol=1e-3)
        svm.fit(mean_instances(bags), labels, class_balance(labels))
        self.classes_ = svm.classes_
        signs = np.array([-1.0, 1.0] if len(self.classes_) == 2 else [1.0])  # two share one SVM
        self.weights_, self.biases_ = signs[:, None] * svm.coef_, signs * svm.intercept_
        return self
