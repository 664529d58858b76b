"""A trained classifier that gives probabilities."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from dyadflow.arrays import Floats
from dyadflow.method.bags import BagClassifier
from dyadflow.method.kernel_ridge import KernelRidge
from dyadflow.method.linear_svm import LinearSVM
from dyadflow.method.mi_svm import MISVM
from dyadflow.method.miles import MILES
from dyadflow.method.ridge import Ridge

ESTIMATORS: dict[str, type[BagClassifier]] = {
    "miles": MILES,
    "svm": MISVM,
    "linear-svm": LinearSVM,
    "ridge": Ridge,
    "kernel-ridge": KernelRidge,
}
ENOUGH_TRACKS = 30


@dataclass(frozen=True)
class Classifier:
    estimator: BagClassifier
    unused: int
    """How many of a bag's last features it does without."""
    sharpness: float
    """Multiplies the scores before the softmax."""
    inner_accuracy: float
    """The balanced accuracy in cross-validation within the training clips."""

    @property
    def labels(self) -> list[str]:
        return list(self.estimator.classes_.tolist())

    def confidences(self, bags: Floats) -> Floats:
        """Return probabilities (bags, labels) of an array (bags, instances, features)."""
        used = bags[..., : bags.shape[-1] - self.unused]
        scores = self.estimator.decision_function(used).astype(float)
        return np.asarray(softmax(self.sharpness * scores, axis=1))

    def probabilities(self, bag: Floats, tracks: int) -> dict[str, float]:
        """Return a clip's probabilities. With few tracks to rest on, they are near to equal."""
        trust = min((tracks + 0.1) / ENOUGH_TRACKS, 1)  # never 0, which would lose their order
        shares = trust * self.confidences(bag[None])[0] + (1 - trust) / len(self.labels)
        return dict(zip(self.labels, shares.tolist(), strict=True))

    def to_plain(self) -> dict[str, Any]:
        """Return it as arrays and built-in types."""
        estimator = self.estimator
        learned = {name[:-1]: value for name, value in vars(estimator).items() if name[-1] == "_"}
        return {
            "kind": next(name for name, kind in ESTIMATORS.items() if kind is type(estimator)),
            "settings": estimator.get_params(),
            "classes": learned.pop("classes").tolist(),
            "learned": learned,
            "unused": self.unused,
            "sharpness": self.sharpness,
            "inner_accuracy": self.inner_accuracy,
        }

    @classmethod
    def from_plain(cls, state: dict[str, Any]) -> Self:
        estimator = ESTIMATORS[state["kind"]](**state["settings"])
        estimator.classes_ = np.array(state["classes"])
        for name, value in state["learned"].items():
            setattr(estimator, f"{name}_", value)
        return cls(estimator, state["unused"], state["sharpness"], state["inner_accuracy"])
