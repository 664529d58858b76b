"""From scores to probabilities: a softmax whose one factor is fitted to held-out scores."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from dyadflow.arrays import Floats, Ints
from dyadflow.method.bags import class_balance

LEAST_SCORES = 4  # fewer come from models of a sample or two, whose scale says nothing
WIDEST_RANGE = 100.0  # of the factor, either way, in units of the scores' spread


def fit_sharpness(scores: Floats, truth: Ints) -> float:
    """Return the factor under which softmax(factor * scores) best predicts the true classes.

    As in Platt's method, a class seen n times is believed only to (n + 1) / (n + 2), so that a few
    right answers do not give certainty. The factor is positive: it never changes a label.
    """
    spread = float(scores.std(axis=1).mean()) if len(scores) >= LEAST_SCORES else 0.0
    if spread == 0:
        return 1.0
    classes = scores.shape[1]
    doubt = 1 / (np.bincount(truth)[truth, None] + 2)
    targets = np.where(np.arange(classes) == truth[:, None], 1 - doubt, doubt / (classes - 1))
    targets *= class_balance(truth)[:, None]

    def surprise(log_factor: float) -> float:
        return -float((targets * log_softmax(np.exp(log_factor) / spread * scores, axis=1)).sum())

    reach = np.log(WIDEST_RANGE)
    return float(np.exp(minimize_scalar(surprise, bounds=(-reach, reach)).x)) / spread
