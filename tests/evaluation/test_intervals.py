import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import average_precision_score, balanced_accuracy_score

from dyadflow.evaluation.intervals import intervals
from dyadflow.evaluation.scoresheet import Scoresheet


def answers(truth, skill, rng):
    """One fold, in which each sample's own class gets `skill` on top of noise."""
    scores = rng.normal(size=(len(truth), 3)) + np.reshape(skill, (-1, 1)) * np.eye(3)[truth]
    return Scoresheet(truth, scores.round(1), np.zeros_like(truth))


def test_weights_act_as_repeated_samples_also_among_tied_scores():
    rng = np.random.default_rng(0)
    sheet, weights = answers(np.arange(60) % 3, 1, rng), rng.integers(0, 4, (5, 60))
    for found, repeats in zip(sheet.headlines(weights.astype(float)), weights, strict=True):
        truth, scores = sheet.truth.repeat(repeats), sheet.scores.repeat(repeats, axis=0)
        assert found == pytest.approx(
            [
                np.mean(scores.argmax(axis=1) == truth),
                balanced_accuracy_score(truth, scores.argmax(axis=1)),
                average_precision_score(np.eye(3)[truth], scores),
            ]
        )


def test_no_mistake_still_leaves_wilsons_interval():
    sheet = answers(np.arange(30) % 3, 100, np.random.default_rng(0))
    expected = binomtest(30, 30).proportion_ci(method="wilson")
    assert intervals(sheet, np.arange(30) // 3, 0) == pytest.approx(np.array([expected] * 3))


def test_intervals_cover_the_truth_only_if_they_resample_whole_groups():
    rng = np.random.default_rng(0)

    def study(groups):
        skills = rng.choice([-1, 3], groups, p=[0.3, 0.7]).repeat(9)
        return answers(np.arange(9 * groups) % 3, skills, rng)

    truth = study(20_000).headlines(np.ones((1, 180_000)))[0]
    sheets, coverage = [study(20) for _ in range(40)], []
    for groups in np.arange(180) // 9, np.arange(180):
        low, high = np.array([intervals(sheet, groups, 0) for sheet in sheets]).transpose(2, 0, 1)
        coverage.append(((low <= truth) & (truth <= high)).mean(axis=0))
    assert coverage[0].min() >= 0.85
    assert coverage[1].max() <= 0.75
