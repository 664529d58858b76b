"""Train a classifier, choosing its settings and calibrating it within the training samples."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from dyadflow.config.parameters import ModelParameters
from dyadflow.core.arrays import Floats, Ints
from dyadflow.method.classifiers.decision import Bags
from dyadflow.method.classifiers.estimator import BagClassifier, class_balance
from dyadflow.method.classifiers.forest import KernelForest
from dyadflow.method.classifiers.miles import MILES
from dyadflow.method.classifiers.ridge import KernelRidge, Ridge
from dyadflow.method.classifiers.svm import MISVM
from dyadflow.method.classifiers.trained import Classifier, columns_of
from dyadflow.method.sampling import stratified_parts

# By the value of `model.classifier`.
ESTIMATORS = {one.kind: one for one in (MILES, MISVM, Ridge, KernelRidge, KernelForest)}

MOST_LEAD = 1.0  # in scores, of a class that is e times as large as another
LEAST_SCORES = 4  # fewer come from models of a sample or two, whose scale says nothing
WIDEST_RANGE = 100.0  # of the factor, either way, in units of the scores' spread


class Training(NamedTuple):
    """A bag, a label and a group for each sample."""

    bags: Bags
    labels: Sequence[str]
    groups: Sequence[str]

    def take(self, indices: Sequence[int]) -> "Training":
        return Training._make(
            column[indices] if isinstance(column, np.ndarray) else [column[i] for i in indices]
            for column in self
        )

    def with_instances(self) -> list[int]:
        """Empty bags would draw every doubtful clip to their class. One of no others keeps them."""
        seen = {label for bag, label in zip(self.bags, self.labels, strict=True) if len(bag)}
        return [i for i, bag in enumerate(self.bags) if len(bag) or self.labels[i] not in seen]


class InnerFit(NamedTuple):
    """What was learned without one part of the training samples."""

    left_out: list[int]
    labels: list[str]
    learned: dict[str, Any]


class HeldOut(NamedTuple):
    """The scores that clips got from classifiers that had not seen them, and their true classes."""

    scores: Floats
    truth: Ints
    samples: Ints
    """Which of the training samples they are."""
    bias: Floats | float = 0.0
    """What has been taken off each class's scores."""
    fits: Sequence[InnerFit] = ()

    def rebalanced(self, log_sizes: Floats) -> "HeldOut":
        """Take off the lead that classes have by their size alone, given as its logarithm.

        With more features than clips, a classifier fits its training clips exactly, so that their
        weights do nothing and new clips lean to the common classes. Only one number is estimated,
        the lead for each unit of `log_sizes`, so classes of one size keep their scores.
        """
        if not np.ptp(log_sizes) or len(np.unique(self.truth)) < 2:
            return self
        sizes = log_sizes - log_sizes.mean()
        means = np.average(self.scores, axis=0, weights=class_balance(self.truth))
        bias = np.clip(means @ sizes / (sizes @ sizes), 0, MOST_LEAD) * sizes
        return self._replace(scores=self.scores - bias, bias=bias)

    @property
    def balanced_accuracy(self) -> float:
        if not len(self.truth):
            return 0.0
        hits = self.scores.argmax(axis=1) == self.truth
        return round(float(np.average(hits, weights=class_balance(self.truth))), 9)  # ties stay so

    @property
    def log_loss(self) -> float:
        """Once calibrated, and with every class weighing the same."""
        factor = fit_inverse_temperature(self.scores, self.truth)
        logs = log_softmax(factor * self.scores, axis=1)[np.arange(len(self.truth)), self.truth]
        return -float(np.average(logs, weights=class_balance(self.truth)))

    @property
    def standard_error(self) -> float:
        share = self.balanced_accuracy
        return float(np.sqrt(share * (1 - share) / max(len(self.truth), 1)))


def train_classifier(
    training: Training,
    kind: Callable[..., BagClassifier],
    parameters: ModelParameters,
    seed: int,
    blocks: Mapping[str, int],
    optional: Collection[str] = (),
    rivals: Sequence[Callable[..., BagClassifier]] = (),
) -> tuple[Classifier, HeldOut]:
    """Fit the candidate that does best in inner folds; the first, if several do.

    `blocks` names the parts of an instance and gives their sizes. Those that are `optional` are
    used only if they gain more than two standard errors in the inner folds. Its scores in those are
    returned too. The candidates are of this `kind`, and then of its `rivals`.
    """
    kept: Sequence[int] = range(len(training.bags))
    if not isinstance(training.bags, np.ndarray):
        training = training.take(kept := training.with_instances())
    own = [str(index) for index in range(len(training.bags))]
    units = training.groups if len(set(training.groups)) > 1 else own
    parts = stratified_parts(training.labels, units, parameters.inner_folds, seed)
    log_sizes = np.log(np.unique(training.labels, return_counts=True)[1])

    def best_on(samples: Training) -> tuple[BagClassifier, HeldOut]:
        candidates = (one for own in (kind, *rivals) for one in _candidates(own, parameters))
        trials = ((one, _held_out(one, samples, parts)) for one in candidates)
        if parameters.rebalance:
            trials = ((one, scored.rebalanced(log_sizes)) for one, scored in trials)
        return max(trials, key=lambda trial: trial[1].balanced_accuracy)

    (best, held_out), used = best_on(training), list(blocks)
    if optional:
        required = [name for name in blocks if name not in optional]
        columns = columns_of(blocks, required)
        lean = training._replace(bags=[bag[:, columns] for bag in training.bags])
        rival, without = best_on(lean)
        if held_out.balanced_accuracy <= without.balanced_accuracy + 2 * without.standard_error:
            training, best, held_out, used = lean, rival, without, required
    best.fit(training.bags, training.labels)
    learned = best.learned()
    learned["biases"] = (learned["biases"] - held_out.bias).astype(learned["biases"].dtype)
    classifier = Classifier(
        kind=best.kind,
        labels=best.classes_.tolist(),
        settings=best.get_params(),
        learned=learned,
        blocks=dict(blocks),
        used=used,
        inverse_temperature=fit_inverse_temperature(held_out.scores, held_out.truth),
        inner_accuracy=held_out.balanced_accuracy,
        caution=_caution(training.labels),
    )
    return classifier, held_out._replace(samples=np.array(kept)[held_out.samples])


def _caution(labels: Sequence[str]) -> float:
    """By Laplace's rule, n right answers bear out no probability over (n + 1) / (n + 2)."""
    classes = len(set(labels))
    return classes / (classes - 1) / (len(labels) + 2)


def _candidates(
    kind: Callable[..., BagClassifier], parameters: ModelParameters
) -> list[BagClassifier]:
    settings = parameters.model_dump(include=set(kind().get_params()))
    axes = {
        name: value if isinstance(value, tuple) else [value] for name, value in settings.items()
    }
    return [kind(**dict(zip(axes, values, strict=True))) for values in product(*axes.values())]


def _held_out(estimator: BagClassifier, training: Training, parts: list[list[int]]) -> HeldOut:
    classes, truth = np.unique(training.labels, return_inverse=True)
    scores, scored = np.zeros((len(truth), len(classes))), np.zeros(len(truth), bool)
    fits = []
    for part in parts:
        rest = training.take(sorted(set(range(len(truth))) - set(part)))
        taught = np.isin(classes, rest.labels)
        if taught.sum() < 2:
            continue
        known = estimator.fit(rest.bags, rest.labels).decision_function(training.take(part).bags)
        fits.append(InnerFit(part, estimator.classes_.tolist(), estimator.learned()))
        # A class that lies wholly in this part is not tested, and is no rival to the others.
        scores[part] = known.min(axis=1, keepdims=True)
        scores[np.ix_(np.array(part), np.flatnonzero(taught))] = known
        scored[part] = taught[truth[part]]
    return HeldOut(scores[scored], truth[scored], np.flatnonzero(scored), fits=fits)


def fit_inverse_temperature(scores: Floats, truth: Ints) -> float:
    """Return the factor under which softmax(factor * scores) best predicts the true classes.

    This is temperature scaling, on held-out `scores` (samples, classes) and `truth` (samples,).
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
