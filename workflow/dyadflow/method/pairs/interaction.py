"""The interaction feature: a classifier's confidences over the labels, for a pair in a frame."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin

from dyadflow.config.parameters import ModelParameters
from dyadflow.core.arrays import Floats, Ints
from dyadflow.method.classifiers.estimator import BagClassifier
from dyadflow.method.classifiers.forest import LEAST_LEAF, KernelForest
from dyadflow.method.classifiers.ridge import KernelRidge
from dyadflow.method.classifiers.svm import LinearSVM
from dyadflow.method.classifiers.trained import Classifier
from dyadflow.method.classifiers.training import ESTIMATORS, HeldOut, Training, train_classifier
from dyadflow.method.pairs.descriptor import POSES, pair_descriptor
from dyadflow.method.sampling import balanced_subsample

# A sample is a bag of one instance, for which MI-SVM is only a slow way to the ordinary SVM.
PAIR_ESTIMATORS = ESTIMATORS | {"svm": LinearSVM}


def training_rows(labels: Ints, most: int, seed: int) -> Ints:
    """Draw at most `most` of the samples, equally many of each label as far as they last."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    return np.sort(shuffled[balanced_subsample(labels[shuffled], most)])


def train_on_pairs(
    features: Floats,
    labels: Sequence[str],
    groups: Sequence[str],
    parameters: ModelParameters,
    seed: int,
    blocks: Mapping[str, int],
    density: int = 1,
) -> tuple[Classifier, HeldOut]:
    """Train on features (samples, features), with a label and a group for each sample.

    Samples of a greater `density` in time repeat each other, so a tree's leaf needs more of them.
    """
    kind: Callable[..., BagClassifier] = PAIR_ESTIMATORS[parameters.classifier]
    training, rivals = Training(features[:, None], labels, groups), []
    if kind is KernelForest:  # where labels rest on faint cues, the trees only learn the scenes
        kind, rivals = partial(KernelForest, least_leaf=density * LEAST_LEAF), [KernelRidge]
    return train_classifier(training, kind, parameters, seed, blocks, rivals=rivals)


class PairDescriptor(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """`pair_descriptor` as a transformer, which learns nothing.

    A row holds one person and then the other, each as x, y and a heading or 8 pose scores.
    """

    def fit(self, pairs: ArrayLike, y: object = None) -> Self:
        """Do nothing."""
        return self

    def transform(self, pairs: ArrayLike) -> Floats:
        """Return descriptors (pairs, 144) of rows (pairs, 6) or (pairs, 20)."""
        rows = np.asarray(pairs, float)
        if rows.ndim != 2 or rows.shape[1] not in (6, 4 + 2 * POSES):
            raise ValueError("pairs must have 6 columns (with headings) or 20 (with pose scores)")
        a, b = np.hsplit(rows, 2)
        facing = 2 if rows.shape[1] == 6 else slice(2, None)
        return pair_descriptor(a[:, :2], b[:, :2], a[:, facing], b[:, facing])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit, tags.input_tags.allow_nan = False, True
        return tags


class InteractionFeature(TransformerMixin, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """From pair descriptors to a linear SVM's confidences (pairs, labels), which sum to 1.

    The SVM has C = 1 / `penalty`, and weighs the labels equally. After `fit`: `classes_`.
    """

    def __init__(self, penalty: float = 10.0, random_state: int = 0) -> None:
        self.penalty = penalty
        self.random_state = random_state

    def fit(self, descriptors: ArrayLike, labels: ArrayLike, groups: ArrayLike = "") -> Self:
        """Learn from `descriptors` (pairs, features) and their `labels` (pairs,).

        Give `groups` (pairs,), such as the sequences, to calibrate on other people than it learned.
        """
        features, labels = np.asarray(descriptors), np.asarray(labels)
        parameters = ModelParameters(classifier="svm", penalty=(self.penalty,))
        blocks = {"descriptor": features.shape[1]}
        units = np.broadcast_to(groups, labels.shape).tolist()
        self.classifier_, _ = train_on_pairs(
            features, labels.tolist(), units, parameters, self.random_state, blocks
        )
        self.classes_ = np.array(self.classifier_.labels)
        return self

    def transform(self, descriptors: ArrayLike) -> Floats:
        """Return the confidences (pairs, labels), in the order of `classes_`."""
        return self.classifier_.confidences(np.asarray(descriptors)[:, None])

    def predict(self, descriptors: ArrayLike) -> NDArray[np.generic]:
        """Return (pairs,): the label with the highest confidence."""
        return np.asarray(self.classes_[self.transform(descriptors).argmax(axis=1)])
