"""Train the classifier, choosing among candidate settings within the training clips."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from dyadflow.arrays import Floats
from dyadflow.method.miles import MILES
from dyadflow.method.parts import stratified_parts
from dyadflow.parameters import ModelParameters

LEARNED = ("sigma2", "prototypes", "weights", "biases")


class Training(NamedTuple):
    """A bag, a label and a group for each clip."""

    bags: Sequence[Floats]
    labels: Sequence[str]
    groups: Sequence[str]

    def take(self, indices: Sequence[int]) -> "Training":
        return Training._make([column[index] for index in indices] for column in self)


def train_classifier(training: Training, parameters: ModelParameters, seed: int) -> MILES:
    """Fit MILES with the width and penalty that do best in cross-validation on these bags."""
    candidates = [
        MILES(width, penalty, parameters.positive_weight, None, parameters.max_prototypes)
        for width, penalty in product(parameters.width, parameters.penalty)
    ]
    trainers = [partial(_fit, candidate) for candidate in candidates]
    score = partial(inner_accuracy, training=training, parts=parameters.inner_folds, seed=seed)
    best = max(trainers, key=score) if len(trainers) > 1 else trainers[0]
    return best(training)


def inner_accuracy(
    train: Callable[[Training], MILES], training: Training, parts: int, seed: int
) -> float:
    """Cross-validate a way to train within the training clips, by their groups if they have two."""
    everyone = range(len(training.bags))
    units = training.groups if len(set(training.groups)) > 1 else [str(i) for i in everyone]
    hits = 0
    for part in stratified_parts(training.labels, units, parts, seed):
        test, rest = training.take(part), training.take(sorted(set(everyone) - set(part)))
        hits += int((train(rest).predict(test.bags) == np.array(test.labels)).sum())
    return hits / len(everyone)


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


def _fit(classifier: MILES, training: Training) -> MILES:
    return classifier.fit(training.bags, training.labels)
