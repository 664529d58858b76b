"""Train the classifier, choosing among candidate settings within the training clips."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from dyadflow.arrays import Floats
from dyadflow.method.miles import MILES
from dyadflow.method.parts import stratified_parts
from dyadflow.parameters import ModelParameters

LEARNED = ("sigma2", "prototypes", "weights", "biases")


def train_classifier(
    bags: Sequence[Floats],
    labels: Sequence[str],
    groups: Sequence[str],
    parameters: ModelParameters,
    seed: int,
) -> MILES:
    """Fit MILES with the width and penalty that do best in cross-validation on these bags."""
    candidates = [
        MILES(width, penalty, parameters.positive_weight)
        for width, penalty in product(parameters.width, parameters.penalty)
    ]
    if len(candidates) == 1:
        return candidates[0].fit(bags, labels)
    units = groups if len(set(groups)) > 1 else [str(index) for index in range(len(bags))]
    parts = stratified_parts(labels, units, parameters.inner_folds, seed)
    best = max(candidates, key=lambda one: sum(_hits(one, bags, labels, part) for part in parts))
    return best.fit(bags, labels)


def to_plain(classifier: MILES) -> dict[str, Any]:
    """Return a fitted classifier as arrays and built-in types."""
    learned = {name: getattr(classifier, f"{name}_") for name in LEARNED}
    return {"settings": classifier.get_params(), "classes": classifier.classes_.tolist()} | learned


def from_plain(state: dict[str, Any]) -> MILES:
    classifier = MILES(**state["settings"])
    classifier.classes_ = np.array(state["classes"])
    for name in LEARNED:
        setattr(classifier, f"{name}_", state[name])
    return classifier


def class_scores(classifier: MILES, bag: Floats) -> dict[str, float]:
    scores = classifier.decision_function([bag])[0]
    return dict(zip(classifier.classes_.tolist(), scores.tolist(), strict=True))


def _hits(classifier: MILES, bags: Sequence[Floats], labels: Sequence[str], test: list[int]) -> int:
    train = sorted(set(range(len(bags))) - set(test))
    classifier.fit([bags[i] for i in train], [labels[i] for i in train])
    return int((classifier.predict([bags[i] for i in test]) == np.array(labels)[test]).sum())
