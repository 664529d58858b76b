import numpy as np
import pytest

from dyadflow.core.people import People
from dyadflow.method.pairs.keypoints import TOUCH, Keypoints, filled
from dyadflow.method.pairs.measures import ROLE

GROUPS, FPS, FRAMES = {"nose": [0], "ears": [1, 2], "tail": [3]}, 10, 30
A, B = np.arange(FRAMES), FRAMES + np.arange(FRAMES)


def bodies(points, size=50.0):
    """Take (2 * FRAMES, parts) as complex numbers."""
    xy = np.stack([points.real, points.imag], axis=2)
    low, high = np.nanmin(xy, axis=1), np.nanmax(xy, axis=1)
    person, frame = np.indices((2, FRAMES)).reshape(2, -1)
    facing, sizes = np.angle(points[:, 0] - points[:, -1], deg=True), np.full(len(frame), size)
    return People(person, frame, low, facing, np.hstack([low, high - low]), xy, sizes)


@pytest.fixture
def points():
    steps = np.random.default_rng(0).normal(0, 5, (2 * FRAMES, 4, 2)) @ [1, 1j]
    return steps.cumsum(axis=0)


def test_a_distance_is_to_the_nearer_of_left_and_right_in_body_sizes(points):
    features = Keypoints(bodies(points), GROUPS, FPS).of_pairs(A, B)
    there, back = (
        np.log(abs(points[x, :1] - points[y, 1:3]).min(axis=1) / 50 + TOUCH)
        for x, y in ((A, B), (B, A))
    )
    assert features["nose to ears, nearer"] == pytest.approx(np.minimum(there, back), abs=1e-5)
    assert features[f"{ROLE}nose to ears"] == pytest.approx(there - back, abs=1e-5)
    both = there + back
    assert features["nose to ears, change"][2:-2] == pytest.approx(both[4:] - both[:-4], abs=1e-5)


def test_they_are_the_same_from_any_side_and_only_roles_tell_who_is_first(points):
    expected = Keypoints(bodies(points), GROUPS, FPS).of_pairs(A, B)
    mirrored = (points.conj() * 3 * np.exp(2j) + 400)[:, [0, 2, 1, 3]]
    found = Keypoints(bodies(mirrored, size=150), GROUPS, FPS).of_pairs(B, A)
    for name, values in expected.items():
        assert values.std() > 0
        assert found[name] == pytest.approx(-values if name.startswith(ROLE) else values, abs=1e-4)


def test_a_short_gap_is_bridged_and_a_long_one_is_mid_body_and_never_zero():
    true = np.tile(np.arange(FRAMES), 2)[:, None] + np.array([110, 100 + 5j, 100 - 5j, 90])
    seen = true.copy()
    seen[3:6, 0] = seen[10:25, 1] = seen[FRAMES - 1 : FRAMES + 1, 3] = complex(np.nan, np.nan)
    people = bodies(seen)
    points, middle = filled(people, seen, FPS), people.box @ [1, 1j, 0.5, 0.5j]
    assert points[:10] == pytest.approx(true[:10])
    assert points[10:25, 1] == pytest.approx(middle[10:25])
    assert points[[FRAMES - 1, FRAMES], 3] == pytest.approx(middle[[FRAMES - 1, FRAMES]])
