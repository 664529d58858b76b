import re

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from dyadflow.pairs import InteractionFeature, PairDescriptor, compression_matrix, pair_descriptor
from runs import ROOT


def random_pairs(seed, poses=False, count=300):
    """The first ten are at one spot, and some facings are unknown."""
    rng = np.random.default_rng(seed)
    a, b = rng.normal(0, 2.5, (2, count, 2))
    b[:10] = a[:10]
    facings = rng.dirichlet([0.4] * 8, (2, count)) if poses else rng.uniform(-400, 400, (2, count))
    facings[0, ::7] = facings[1, ::5] = np.nan
    return a, b, *facings


def turned(points, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points @ np.array([[cos, sin], [-sin, cos]])


def plain_descriptor(a, b, *facings):
    line, poses = np.degrees(np.arctan2(*(b - a)[::-1])), []
    for facing in facings:
        if np.isnan(facing).any():
            poses.append(np.full(8, 1 / 8))
        elif np.ndim(facing):
            poses.append(np.interp(np.arange(8) + line / 45, np.arange(8), facing, period=8))
        else:
            poses.append((1 - abs(((facing - line) / 45 - np.arange(8) + 4) % 8 - 4)).clip(0))
    bins = [np.interp(np.linalg.norm(b - a), [0.2, 0.6, 2, 6.5], unit) for unit in np.eye(4)]
    return np.outer(bins, compression_matrix() @ np.minimum.outer(*poses).ravel()).ravel()


def test_the_compression_joins_exactly_the_cells_that_a_half_turn_swaps():
    matrix = compression_matrix().reshape(36, 8, 8)
    assert (matrix.sum(axis=0) == 1).all()
    assert (matrix == np.roll(matrix, 4, axis=(1, 2)).mT).all()
    assert np.bincount(matrix.sum(axis=(1, 2)).astype(int)).tolist() == [0, 8, 28]


@pytest.mark.parametrize("poses", [False, True])
def test_the_descriptor_agrees_with_its_formulas(poses):
    pairs = [array[10:] for array in random_pairs(0, poses)]
    expected = [plain_descriptor(*pair) for pair in zip(*pairs, strict=True)]
    assert pair_descriptor(*pairs) == pytest.approx(np.array(expected), abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_turning_moving_and_swapping_change_nothing_for_headings(seed):
    a, b, facing_a, facing_b = random_pairs(seed)
    degrees, *shift = np.random.default_rng(seed).uniform(-1000, 1000, 3)
    expected = pytest.approx(pair_descriptor(a, b, facing_a, facing_b), abs=1e-6)
    moved = (turned(points, degrees) + shift for points in (a, b))
    assert pair_descriptor(*moved, facing_a + degrees, facing_b + degrees) == expected
    assert pair_descriptor(b, a, facing_b, facing_a) == expected


@pytest.mark.parametrize("bins", [1, 4, 7])
def test_whole_bin_turns_and_swapping_change_nothing_for_pose_scores(bins):
    a, b, *poses = random_pairs(bins, poses=True)
    expected = pytest.approx(pair_descriptor(a, b, *poses), abs=1e-6)
    moved = (turned(points, 45 * bins) - 7 for points in (a, b))
    assert pair_descriptor(*moved, *np.roll(poses, bins, axis=2)) == expected
    assert pair_descriptor(b, a, *poses[::-1]) == expected


def test_other_turns_change_smooth_pose_scores_only_a_little():
    def of_view(degrees):
        poses = np.exp(np.cos(np.radians(45 * np.arange(8) - [[[30]], [[170]]] - degrees)))
        return pair_descriptor([[0, 0]], turned(np.array([[1, 0]]), degrees), *poses / 10)

    for degrees in 10, 22.5, 100:
        assert abs(of_view(degrees) - of_view(0)).sum() < 0.08 * of_view(0).sum()


@pytest.mark.parametrize(
    ("distance", "shares"),
    [(0, [1, 0, 0, 0]), (0.1, [1, 0, 0, 0]), (1.3, [0, 0.5, 0.5, 0]), (1e6, [0, 0, 0, 1])],
)
def test_distances_inside_and_outside_the_bins(distance, shares):
    descriptor = pair_descriptor([[0, 0]], [[distance, 0]], [0], [90])
    assert descriptor.reshape(4, 36).sum(axis=1) == pytest.approx(shares)


@pytest.mark.parametrize(
    "given",
    [
        ([0, 0], [1, 1], [0], [0]),
        ([[0, np.nan]], [[1, 1]], [0], [0]),
        ([[0, 0]], [[1, 1]], [[1, 0]], [0]),
    ],
)
def test_arrays_of_the_wrong_kind_are_refused(given):
    with pytest.raises(ValueError, match="shape"):
        pair_descriptor(*given)


def test_the_estimators_learn_who_faces_whom_in_a_grid_search():
    rng = np.random.default_rng(0)
    line, facing = rng.uniform(0, 360, 200), np.arange(200) % 2 == 0
    b = np.column_stack([np.cos(np.radians(line)), np.sin(np.radians(line))])
    pairs = np.column_stack([0 * b, rng.normal(line, 15), b, rng.normal(line + 180 * facing, 15)])
    pipeline = make_pipeline(PairDescriptor(), InteractionFeature())
    search = GridSearchCV(pipeline, {"interactionfeature__penalty": [1, 10]}, cv=2).fit(
        pairs, facing
    )
    assert search.best_score_ == 1
    assert search.transform(pairs) == pytest.approx(np.eye(2)[1 * facing], abs=0.3)


def test_the_manuals_example_runs():
    example, names = (
        re.findall(r"```python(.*?)```", (ROOT / "docs/pairs.md").read_text(), re.S)[-1],
        {},
    )
    exec(example, names)
    assert names["feature"].predict(names["pairs"]).tolist() == names["labels"]
