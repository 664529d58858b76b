"""Train a classifier, choosing its settings and calibrating it within the training clips."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from dyadflow.arrays import Floats, Ints
from dyadflow.method.bags import BagClassifier, class_balance
from dyadflow.method.calibration import fit_sharpness
from dyadflow.method.classifier import Classifier
from dyadflow.method.decision import Bags
from dyadflow.method.kernel_ridge import KernelRidge
from dyadflow.method.linear_svm import LinearSVM
from dyadflow.method.mi_svm import MISVM
from dyadflow.method.miles import MILES
from dyadflow.method.parts import stratified_parts
from dyadflow.method.ridge import Ridge
from dyadflow.parameters import ModelParameters

ESTIMATORS = {one.kind: one for one in (MILES, MISVM, LinearSVM, Ridge, KernelRidge)}


class Training(NamedTuple):
    """A bag, a label and a group for each clip."""

    bags: Bags
    labels: Sequence[str]
    groups: Sequence[str]

    def take(self, indices: Sequence[int]) -> "Training":
        return Training._make(
            column[indices] if isinstance(column, np.ndarray) else [column[i] for i in indices]
            for column in self
        )

    def without_empty_bags(self) -> "Training":
        """Those would draw every doubtful clip to their class. A class of no others keeps them."""
        seen = {label for bag, label in zip(self.bags, self.labels, strict=True) if len(bag)}
        return self.take(
            [i for i, bag in enumerate(self.bags) if len(bag) or self.labels[i] not in seen]
        )


class HeldOut(NamedTuple):
    """The scores that clips got from classifiers that had not seen them, and their true classes."""

    scores: Floats
    truth: Ints

    @property
    def balanced_accuracy(self) -> float:
        if not len(self.truth):
            return 0.0
        hits = self.scores.argmax(axis=1) == self.truth
        return round(float(np.average(hits, weights=class_balance(self.truth))), 9)  # ties stay so

    @property
    def standard_error(self) -> float:
        share = self.balanced_accuracy
        return float(np.sqrt(share * (1 - share) / max(len(self.truth), 1)))


def train_classifier(
    training: Training, parameters: ModelParameters, seed: int, optional: int = 0
) -> Classifier:
    """Fit the candidate that does best in inner folds; the first, if several do.

    The bags' last `optional` features are used only if they gain more than a standard error there.
    """
    if not isinstance(training.bags, np.ndarray):
        training = training.without_empty_bags()
    own = [str(index) for index in range(len(training.bags))]
    units = training.groups if len(set(training.groups)) > 1 else own
    parts = stratified_parts(training.labels, units, parameters.inner_folds, seed)

    def best_on(clips: Training) -> tuple[BagClassifier, HeldOut]:
        trials = ((one, _held_out(one, clips, parts)) for one in _candidates(parameters))
        return max(trials, key=lambda trial: trial[1].balanced_accuracy)

    (best, held_out), unused = best_on(training), 0
    if optional:
        lean = training._replace(bags=[bag[:, :-optional] for bag in training.bags])
        rival, without = best_on(lean)
        if held_out.balanced_accuracy <= without.balanced_accuracy + without.standard_error:
            training, best, held_out, unused = lean, rival, without, optional
    best.fit(training.bags, training.labels)
    return Classifier(
        kind=best.kind,
        labels=best.classes_.tolist(),
        settings=best.get_params(),
        learned=best.learned(),
        unused=unused,
        sharpness=fit_sharpness(*held_out),
        inner_accuracy=held_out.balanced_accuracy,
    )


def _candidates(given: ModelParameters) -> list[BagClassifier]:
    kind = ESTIMATORS[given.classifier]
    settings = given.model_dump(include=set(kind().get_params()))
    axes = {
        name: value if isinstance(value, tuple) else [value] for name, value in settings.items()
    }
    return [kind(**dict(zip(axes, values, strict=True))) for values in product(*axes.values())]


def _held_out(estimator: BagClassifier, training: Training, parts: list[list[int]]) -> HeldOut:
    classes, truth = np.unique(training.labels, return_inverse=True)
    scores, scored = np.zeros((len(truth), len(classes))), np.zeros(len(truth), bool)
    for part in parts:
        rest = training.take(sorted(set(range(len(truth))) - set(part)))
        taught = np.isin(classes, rest.labels)
        if taught.sum() < 2:
            continue
        known = estimator.fit(rest.bags, rest.labels).decision_function(training.take(part).bags)
        # A class that lies wholly in this part is not tested, and is no rival to the others.
        scores[part] = known.min(axis=1, keepdims=True)
        scores[np.ix_(np.array(part), np.flatnonzero(taught))] = known
        scored[part] = taught[truth[part]]
    return HeldOut(scores[scored], truth[scored])
