"""How trained classifiers score bags. Unlike their training, this needs no scikit-learn.

A bag is an array (instances, features), and may be empty. Scores are (bags, classes), and positive
on the class's side of its boundary.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from dyadflow.core.arrays import Floats

Bags = Sequence[Floats] | Floats  # bags of one size may be a single array


def mean_instances(bags: Bags) -> Floats:
    """Return (bags, features), with zeros for an empty bag."""
    if isinstance(bags, np.ndarray):
        return np.asarray(bags.sum(axis=1) / max(bags.shape[1], 1))
    return np.array([bag.sum(axis=0) / max(len(bag), 1) for bag in bags])


def filled(bags: Bags) -> list[Floats]:
    """Return the bags, with one instance of zeros in each that is empty."""
    return [bag if len(bag) else mean_instances([bag]) for bag in bags]


def similarities(points: Floats, prototypes: Floats, sigma2: float) -> Floats:
    """Return exp(-|x - p|^2 / sigma2) for each point x and prototype p."""
    exponents = points @ (prototypes.T * (2 / sigma2))
    exponents -= np.vecdot(points, points)[:, None] / sigma2
    exponents -= np.vecdot(prototypes, prototypes) / sigma2
    return np.asarray(np.exp(exponents, out=exponents))


def bag_distances(bags: Bags, instances: Floats) -> Floats:
    """Return (bags, instances): the squared distance to the bag's nearest member, or infinity."""
    instances = instances.astype(float)
    lengths = np.vecdot(instances, instances)
    distances = np.empty((len(bags), len(instances)))
    for row, bag in zip(distances, bags, strict=True):
        members = bag.astype(float)
        squared = np.vecdot(members, members)[:, None] - 2 * members @ instances.T + lengths
        row[:] = squared.min(axis=0, initial=np.inf).clip(0)
    return distances


def scores(kind: str, bags: Bags, learned: dict[str, Any]) -> Floats:
    """Return (bags, classes), under what an estimator of that `kind` has `learned`."""
    return np.asarray(_RULES[kind](bags, **learned) + learned["biases"])


def contributions(kind: str, bag: Floats, learned: dict[str, Any]) -> Floats:
    """Return (instances, classes): what each instance of a bag adds to its scores."""
    if kind == "miles":  # each prototype's term goes to the instance that is nearest to it
        distances = bag_distances(bag[:, None], learned["prototypes"])
        terms = _is_first_best(-distances) * np.exp(-distances / learned["sigma2"])
        return np.asarray(terms @ learned["weights"].T)
    if kind == "svm":
        own = bag @ learned["weights"].T
        return np.asarray(_is_first_best(own) * own)
    return contributions_of_terms(kind, bag / len(bag), learned)


def contributions_of_terms(kind: str, terms: Floats, learned: dict[str, Any]) -> Floats:
    """For one instance that is a sum of `terms`, return what its scores lose without each.

    Under a linear classifier these add up to the scores, less the biases.
    """
    whole = terms.sum(axis=0)
    with_all = scores(kind, whole[None, None], learned)
    return with_all - scores(kind, (whole - terms)[:, None], learned)


def _is_first_best(values: Floats) -> Floats:
    return np.asarray(np.arange(len(values))[:, None] == values.argmax(axis=0), float)


def _linear(bags: Bags, weights: Floats, **_: Any) -> Floats:
    return np.asarray(mean_instances(bags) @ weights.T)


def _best_instance(bags: Bags, weights: Floats, **_: Any) -> Floats:
    return np.array([(bag @ weights.T).max(axis=0) for bag in filled(bags)])


def _gaussian(bags: Bags, weights: Floats, prototypes: Floats, sigma2: float, **_: Any) -> Floats:
    return np.asarray(similarities(mean_instances(bags), prototypes, sigma2) @ weights.T)


def _with_trees(bags: Bags, share: float, **learned: Any) -> Floats:
    from dyadflow.method.classifiers.trees import votes  # the others do without numba

    trees = (learned[name] for name in ("roots", "nodes", "thresholds", "leaves"))
    voted = votes(np.ascontiguousarray(mean_instances(bags), np.float32), *trees)
    return np.asarray(_gaussian(bags, **learned) + share * (2 * voted - 1))


def _embedded(bags: Bags, weights: Floats, prototypes: Floats, sigma2: float, **_: Any) -> Floats:
    return np.asarray(np.exp(-bag_distances(bags, prototypes) / sigma2) @ weights.T)


_RULES: dict[str, Callable[..., Floats]] = {
    "miles": _embedded,
    "svm": _best_instance,
    "linear-svm": _linear,
    "ridge": _linear,
    "kernel-ridge": _gaussian,
    "kernel-forest": _with_trees,
}
