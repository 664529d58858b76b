import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.svm import LinearSVC

from dyadflow.config.parameters import ModelParameters
from dyadflow.method.classifiers import forest, ridge
from dyadflow.method.classifiers.estimator import class_balance
from dyadflow.method.classifiers.forest import KernelForest
from dyadflow.method.classifiers.ridge import KernelRidge
from dyadflow.method.classifiers.svm import MISVM, LinearSVM
from dyadflow.method.classifiers.training import (
    ESTIMATORS,
    Training,
    fit_inverse_temperature,
    train_classifier,
)
from dyadflow.method.limits import Condition, Limits
from scenes import planted_bags


def train(training, parameters, seed, blocks=None, optional=()):
    blocks = blocks or {"all": training.bags[0].shape[1]}
    kind = ESTIMATORS[parameters.classifier]
    return train_classifier(training, kind, parameters, seed, blocks, optional)[0]


def blobs(sizes, features, seed, apart=1.0):
    """Bags of one instance, with class k shifted along axis k."""
    labels = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(seed).normal(size=(len(labels), features))
    return (noise + apart * np.eye(features)[labels])[:, None], labels.astype(str)


@pytest.mark.parametrize("limit", [2000, 1], ids=["direct", "iterative"])
@pytest.mark.parametrize("features", [5, 80])
def test_ridge_agrees_with_scikit_learn(features, limit, monkeypatch):
    monkeypatch.setattr(ridge, "DIRECT_SOLVER_LIMIT", limit)
    (bags, labels), (new, _) = blobs([20, 8, 4], features, 0), blobs([3, 3, 3], features, 1)
    plain = RidgeClassifier(alpha=2, class_weight="balanced").fit(bags[:, 0], labels)
    found = ridge.Ridge(penalty=2).fit(bags, labels).decision_function(new)
    assert found == pytest.approx(plain.decision_function(new[:, 0]), abs=5e-3)


@pytest.mark.parametrize("features", [5, 80])
def test_on_single_instances_mi_svm_is_the_ordinary_svm(features):
    (bags, labels), (new, _) = blobs([10] * 3, features, 0), blobs([3] * 3, features, 1)
    plain = LinearSVC(C=0.1, loss="hinge", max_iter=10**5).fit(bags[:, 0], labels)
    found = MISVM(penalty=10).fit(bags, labels).decision_function(new)
    assert found == pytest.approx(plain.decision_function(new[:, 0]), abs=0.05)


def test_with_every_sample_a_prototype_kernel_ridge_is_exact():
    (bags, labels), (new, _) = blobs([10] * 3, 6, 0), blobs([3] * 3, 6, 1)
    fitted = KernelRidge(width=0.5, penalty=2).fit(bags, labels)
    sigma2 = 0.5 * cdist(bags[:, 0], bags[:, 0], "sqeuclidean").mean()
    gram, rows = (np.exp(-cdist(x[:, 0], bags[:, 0], "sqeuclidean") / sigma2) for x in (bags, new))
    system = np.block([[gram + 2 * np.eye(30), np.ones((30, 1))], [np.ones(30), 0]])
    targets = np.vstack([2 * np.eye(3)[labels.astype(int)] - 1, np.zeros(3)])
    solution = np.linalg.solve(system, targets)
    assert fitted.decision_function(new) == pytest.approx(rows @ solution[:-1] + solution[-1])


def test_mi_svm_finds_the_instance_that_matters_among_clutter():
    assert MISVM().fit(*planted_bags(30, seed=0)).score(*planted_bags(30, seed=1)) == 1


@pytest.mark.parametrize("kind", [*ESTIMATORS.values(), LinearSVM])
def test_a_rare_class_is_recalled_about_as_well_as_a_common_one(kind):
    estimator = kind(penalty=1).fit(*blobs([300, 15], 2, seed=0))
    new, labels = blobs([500, 500], 2, seed=1)
    hits = estimator.predict(new) == labels
    assert min(hits[:500].mean(), hits[500:].mean()) > 0.6


def test_a_rare_class_is_recalled_though_there_are_more_features_than_clips():
    training = Training(*blobs([140, 20], 1000, seed=0, apart=4), [""] * 160)
    new, labels = blobs([300, 300], 1000, seed=1, apart=4)

    def recalls(rebalance):
        classifier = train(training, ModelParameters(classifier="ridge", rebalance=rebalance), 0)
        hits = classifier.confidences(new).argmax(axis=1) == labels.astype(int)
        return hits.reshape(2, -1).mean(axis=1)

    assert recalls(False)[1] < 0.5
    assert recalls(True).min() > 0.7


def test_classes_of_one_size_are_not_rebalanced():
    training = Training(*blobs([12] * 3, 50, seed=0), [""] * 36)
    plain, rebalanced = (
        train(training, ModelParameters(classifier="ridge", rebalance=one), 0)
        for one in (False, True)
    )
    np.testing.assert_equal(vars(rebalanced), vars(plain))


def test_the_temperature_behind_drawn_labels_is_recovered():
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 0.1, (5000, 4))
    truth = rng.multinomial(1, softmax(15 * scores, axis=1)).argmax(axis=1)
    assert fit_inverse_temperature(scores, truth) == pytest.approx(15, rel=0.08)


def test_a_few_right_answers_do_not_give_certainty():
    scores, truth = np.array([[1, -1], [-1, 1]] * 3, float), np.array([0, 1] * 3)
    assert softmax(fit_inverse_temperature(scores, truth) * scores[0])[0] == pytest.approx(
        4 / 5, abs=1e-3
    )


@pytest.mark.parametrize("apart", [0, 2])
def test_confidence_matches_accuracy_on_new_clips_though_training_is_fitted_perfectly(apart):
    bags, labels = blobs([60] * 3, 400, seed=0, apart=apart)
    parameters = ModelParameters(classifier="ridge")
    classifier = train(Training(bags, labels, [""] * 180), parameters, seed=0)
    new, truth = blobs([200] * 3, 400, seed=1, apart=apart)
    confidence = classifier.confidences(new).max(axis=1).mean()
    assert (classifier.confidences(bags).argmax(axis=1) == labels.astype(int)).all()
    hits = classifier.confidences(new).argmax(axis=1) == truth.astype(int)
    assert confidence == pytest.approx(hits.mean(), abs=0.1)


def test_three_clips_a_label_give_no_certainty():
    bags, labels = blobs([3, 3], 400, seed=0, apart=30)
    classifier = train(Training(bags, labels, [""] * 6), ModelParameters(classifier="ridge"), 0)
    assert classifier.confidences(5 * bags).max() == pytest.approx(7 / 8, abs=0.01)


@pytest.mark.parametrize("groups", [[""] * 18, list("xxxxxxyyyyyyzzzzzz")], ids=["none", "three"])
def test_candidates_are_chosen_by_inner_folds(groups):
    parameters = ModelParameters(width=[1e-9, 1], penalty=[0.1, 1e6])
    chosen = train(Training(*planted_bags(18, seed=0), groups), parameters, seed=0)
    assert (chosen.settings["width"], chosen.settings["penalty"]) == (1, 0.1)


@pytest.mark.parametrize("optional", ["first", "middle", "last"])
def test_an_optional_block_is_used_only_if_the_labels_need_it(optional):
    bags, labels = blobs([20, 20], 6, seed=0, apart=4)  # only the first two features tell
    training, parameters = Training(bags, labels, [""] * 40), ModelParameters(classifier="ridge")
    blocks = {"first": 2, "middle": 2, "last": 2}
    classifier = train(training, parameters, 0, blocks, [optional])
    assert classifier.used == [name for name in blocks if name != optional or name == "first"]
    assert (classifier.confidences(bags).argmax(axis=1) == labels.astype(int)).all()


@pytest.mark.parametrize("kind", ["miles", "svm", "ridge", "kernel-ridge"])
@pytest.mark.parametrize("count", [3, 4, 12], ids=["one a class", "a class in one part", "enough"])
def test_tiny_training_sets_and_empty_bags_give_probabilities(kind, count):
    (bags, labels), empty = planted_bags(12, seed=0), np.empty((0, 2))
    training = Training([*bags[: count - 1], empty], labels[:count], [""] * count)
    classifier = train(training, ModelParameters(classifier=kind), seed=0)
    shares = Limits().judge(classifier, Condition(), bags[0], 100)[0]
    assert (list(shares), sum(shares.values())) == (["a", "b", "c"], pytest.approx(1))
    assert max(Limits().judge(classifier, Condition(), empty, 0)[0].values()) < 0.34


def test_a_clip_without_tracks_does_not_sway_the_classifier():
    (bags, labels), parameters = planted_bags(12, seed=0), ModelParameters(classifier="ridge")
    more = Training([*bags, np.empty((0, 2))], [*labels, "a"], [""] * 13)
    plain, found = (
        train(one, parameters, seed=0) for one in (Training(bags, labels, [""] * 12), more)
    )
    np.testing.assert_equal(vars(found), vars(plain))


def test_the_stored_trees_vote_as_scikit_learns_do():
    points = np.random.default_rng(0).normal(size=(600, 12)).astype(np.float32)
    labels = (points[:, 0] > 0.5) + 2 * (points[:, 1] * points[:, 2] > 0)
    both = KernelForest().fit(points[:400, None], labels[:400])
    trees = ExtraTreesClassifier(forest.TREES, min_samples_leaf=forest.LEAST_LEAF, random_state=0)
    trees.fit(points[:400], labels[:400], sample_weight=class_balance(labels[:400]))
    kernel = (
        KernelRidge().fit(points[:400, None], labels[:400]).decision_function(points[400:, None])
    )
    expected = 0.4 * kernel + 0.6 * (2 * trees.predict_proba(points[400:]) - 1)
    assert both.decision_function(points[400:, None]) == pytest.approx(expected, abs=2e-3)
