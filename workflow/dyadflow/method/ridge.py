"""A least-squares classifier with an L2 penalty, on each bag's mean instance."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import ridge_regression

from dyadflow.method.bags import BagClassifier, class_balance
from dyadflow.method.decision import Bags, mean_instances

DIRECT_SOLVER_LIMIT = 2000  # bags; its memory grows with their square


class Ridge(BagClassifier):
    """Regress +1 for a class's own bags and -1 for the rest, with a free bias.

    After `fit`: `classes_`, `weights_` (classes, features) and `biases_`.
    """

    kind = "ridge"

    def __init__(self, penalty: float = 0.1) -> None:
        self.penalty = penalty

    def fit(self, bags: Bags, labels: ArrayLike) -> Self:
        self.classes_, indices = np.unique(labels, return_inverse=True)
        features = mean_instances(bags)
        balance = class_balance(indices).astype(features.dtype)
        centre = balance @ features / len(bags)
        mean_target = 2 / len(self.classes_) - 1
        targets = np.where(indices[:, None] == np.arange(len(self.classes_)), 1, -1) - mean_target
        roots = np.sqrt(balance)[:, None]
        features -= centre
        features *= roots
        solver = "cholesky" if min(features.shape) <= DIRECT_SOLVER_LIMIT else "lsqr"
        targets = (targets * roots).astype(features.dtype)
        self.weights_ = ridge_regression(
            features, targets, self.penalty, solver=solver, check_input=False
        )
        self.biases_ = mean_target - self.weights_ @ centre
        return self
