"""The interaction feature: a classifier's confidences over the labels, for a pair in a frame."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin

from dyadflow.arrays import Floats, Ints
from dyadflow.method.classifier import Classifier
from dyadflow.method.thinning import thinned
from dyadflow.method.training import Training, train_classifier
from dyadflow.parameters import ModelParameters


def training_rows(labels: Ints, most: int, seed: int) -> Ints:
    """Draw at most `most` of the samples, equally many of each label as far as they last."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    return np.sort(shuffled[thinned(labels[shuffled], most)])


def train_on_pairs(
    features: Floats,
    labels: Sequence[str],
    groups: Sequence[str],
    parameters: ModelParameters,
    seed: int,
) -> Classifier:
    # A sample is a bag of one instance, for which MI-SVM is only a slow way to the ordinary SVM.
    kind = "linear-svm" if parameters.classifier == "svm" else parameters.classifier
    training = Training(features[:, None], labels, groups)
    return train_classifier(training, parameters.model_copy(update={"classifier": kind}), seed)


class InteractionFeature(TransformerMixin, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """From pair descriptors to a linear SVM's confidences (pairs, labels), which sum to 1.

    The SVM has C = 1 / `penalty`, and weighs the labels equally. After `fit`: `classes_`.
    """

    def __init__(self, penalty: float = 10.0, random_state: int = 0) -> None:
        self.penalty = penalty
        self.random_state = random_state

    def fit(self, descriptors: ArrayLike, labels: ArrayLike, groups: ArrayLike = "") -> Self:
        """Give `groups`, such as the sequences, to calibrate on other people than were learned."""
        labels, parameters = (
            np.asarray(labels),
            ModelParameters(classifier="svm", penalty=(self.penalty,)),
        )
        units = np.broadcast_to(groups, labels.shape).tolist()
        self.classifier_ = train_on_pairs(
            np.asarray(descriptors), labels.tolist(), units, parameters, self.random_state
        )
        self.classes_ = np.array(self.classifier_.labels)
        return self

    def transform(self, descriptors: ArrayLike) -> Floats:
        return self.classifier_.confidences(np.asarray(descriptors)[:, None])

    def predict(self, descriptors: ArrayLike) -> NDArray[np.generic]:
        return np.asarray(self.classes_[self.transform(descriptors).argmax(axis=1)])
