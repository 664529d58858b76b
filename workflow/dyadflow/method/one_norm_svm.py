"""The 1-norm support vector machine, as a linear program."""

import numpy as np
from scipy import sparse
from scipy.optimize import LinearConstraint, milp

from dyadflow.arrays import Floats, Mask


def one_norm_svm(
    features: Floats, positive: Mask, penalty: float, positive_weight: float
) -> tuple[Floats, float]:
    """Return the weights and bias that minimise, for hinge slacks,

    penalty * |w|_1 + positive_weight * sum(positives) + (1 - positive_weight) * sum(negatives).
    """
    samples, size = features.shape
    signs = np.where(positive, 1.0, -1.0)[:, None]
    signed = signs * features
    # The unknowns, none negative: the two signed parts of w, those of the bias, and the slacks.
    margins = sparse.hstack([signed, -signed, signs, -signs, sparse.eye_array(samples)])
    slack_costs = np.where(positive, positive_weight, 1 - positive_weight)
    costs = np.concatenate([np.full(2 * size, penalty), [0, 0], slack_costs])
    # With no integer unknowns this is HiGHS's simplex, with less overhead than through linprog.
    result = milp(costs, constraints=LinearConstraint(margins, lb=1), options={"presolve": False})
    if not result.success:
        raise RuntimeError(f"the 1-norm SVM was not solved: {result.message}")
    parts = result.x
    return parts[:size] - parts[size : 2 * size], float(parts[2 * size] - parts[2 * size + 1])
