from itertools import combinations

import numpy as np
import pytest

from crowds import wanderers
from dyadflow.core.people import People
from dyadflow.method.pairs import ground, near
from dyadflow.method.pairs.facing import inferred_gaze
from dyadflow.method.pairs.features import PairFeatures, Recipe, features_around, stacked, swapped
from dyadflow.method.pairs.near import close_pairs, nearest_pairs
from dyadflow.method.pairs.neighbours import AROUND, STANDING, surroundings

CONTEXT, FPS = Recipe(context=True, infer_facing=True), 5


def pairs_of(people, reach=100.0, frames=range(10**6)):
    return np.hstack([np.array(batch) for batch in close_pairs(people, reach, frames)])


def described(people, a, b, recipe=CONTEXT):
    return PairFeatures(people, inferred_gaze(people, FPS), recipe, FPS)(a, b)


def features(people, a, b):
    return stacked(*described(people, a, b))


def test_close_pairs_are_those_within_reach_in_the_frames_asked_for(monkeypatch):
    monkeypatch.setattr(near, "BATCH", 10)
    people = wanderers(7, 20, seed=0)
    expected = [
        [a, b]
        for frame in range(3, 15)
        for a, b in combinations(np.flatnonzero(people.frame == frame), 2)
        if np.linalg.norm(people.position[a] - people.position[b]) <= 4
    ]
    assert pairs_of(people, 4.0, range(3, 15)).T.tolist() == expected


@pytest.mark.parametrize("seed", range(3))
def test_the_context_knows_neither_the_viewpoint_nor_the_clock_nor_who_is_first(seed):
    people = wanderers(5, 60, seed)
    a, b = pairs_of(people)
    people.position[b[:3]] = people.position[a[:3]]
    expected = features(people, a, b)
    assert np.isfinite(expected).all()
    assert (expected[:, 144:].std(axis=0) > 0).all()
    degrees = np.random.default_rng(seed).uniform(0, 360)
    place = people.place * np.exp(1j * np.radians(degrees)) + 300 - 50j
    position = np.column_stack([place.real, place.imag])
    moved = People(people.person, people.frame - 777, position, people.facing + degrees)
    assert features(moved, a, b) == pytest.approx(expected, abs=1e-4)
    assert features(people, b, a) == pytest.approx(expected, abs=1e-4)


def test_features_depend_on_no_frame_beyond_the_margin():
    people, window, read = wanderers(4, 800, seed=0), range(390, 410), []

    def part_of(frames):
        read.append(len(frames))
        return people[np.isin(people.frame, frames)]

    part, of_part = features_around(part_of, window, CONTEXT, FPS)
    found = stacked(*of_part(*pairs_of(part, frames=window)))
    assert max(read) < 0.6 * 800
    assert found == pytest.approx(features(people, *pairs_of(people, frames=window)), abs=1e-5)


def test_swapping_the_two_changes_only_the_sign_of_their_roles():
    people, recipe = wanderers(4, 40, seed=0), CONTEXT._replace(directed=True)
    a, b = pairs_of(people)
    there, back = (described(people, *who, recipe) for who in ((a, b), (b, a)))
    sizes = {"roles": len(there[1]["roles"])}
    assert swapped(stacked(*there), sizes) == pytest.approx(stacked(*back), abs=1e-4)
    assert all(values.std() > 0 for values in there[1]["roles"].values())


def test_events_are_sought_between_each_person_and_their_nearest_others():
    people, expected = wanderers(12, 9, seed=0), []
    for frame in 0, 3, 6:
        rows = np.flatnonzero(people.frame == frame)
        apart = abs(people.place[rows] - people.place[rows, None])
        is_near = (apart.argsort().argsort() <= near.NEAREST) & (apart <= 6)
        expected += rows[np.argwhere(np.triu(is_near | is_near.T, 1))].tolist()
    found = np.hstack([np.array(batch) for batch in nearest_pairs(people, 6, range(9), fps=30)])
    assert found.T.tolist() == expected
    assert len(expected) < pairs_of(people[people.frame % 3 == 0], 6).shape[1]


def test_someone_faces_the_way_that_they_walk_or_last_walked():
    frame = np.tile(np.arange(100), 3)
    walked = np.minimum(frame, 50) * 0.25 * np.repeat([1, 0, 1], 100)
    facing = np.repeat([np.nan, np.nan, 180], 100)
    people = People(np.arange(300) // 100, frame, np.column_stack([0 * walked, walked]), facing)
    walker, stander, known = inferred_gaze(people, FPS).reshape(3, 100)
    assert walker[:40] == pytest.approx(1j, abs=0.01)
    assert walker[60:] == pytest.approx(0.8j, abs=0.1)
    assert not stander.any()
    assert known == pytest.approx(-1)


def test_speeds_are_in_metres_a_second_also_across_a_gap():
    frame = np.tile([0, 1, 2, 5, 6, 7], 2)
    x = np.where(np.arange(12) < 6, 0.2 * frame, 9 - 0.1 * frame)
    people = People(np.arange(12) // 6, frame, np.column_stack([x, 0 * x]), np.zeros(12))
    context = described(people, *pairs_of(people))[1]["context"]
    assert 0.3 * np.sinh(context["closing speed in 1.0 s"]) == pytest.approx(1.5, abs=1e-5)
    assert 0.3 * np.sinh(context["forward speed, lesser in 0.33 s"]) == pytest.approx(
        -0.5, abs=1e-5
    )


def test_neighbours_agree_with_their_formulas():
    people = wanderers(9, 1, seed=0)
    velocity = np.random.default_rng(0).normal(0, 0.4, (len(people), 2)) @ [1, 1j]
    around, standing = surroundings(people, velocity, people.gaze)
    offset = people.place - people.place[:, None]
    distance, others = abs(offset), 1 - np.eye(len(people))
    weight = (1 - distance**2 / 144).clip(0) ** 3
    ahead = (np.sign(offset) * people.gaze.conj()[:, None]).real
    expected = (weight * ahead).sum(axis=1) / ((weight * others).sum(axis=1) + 0.1)
    assert around[:, AROUND.index("ahead")] == pytest.approx(expected)

    still = weight * (np.exp(-(abs(velocity) ** 2) / 0.16) + 0.05)
    near = still * others / (distance + 0.3) ** 3
    in_line = (near * ahead**2).sum(axis=1) / (near.sum(axis=1) + 1e-3)
    expected = still @ in_line / still.sum(axis=1)
    assert standing[:, STANDING.index("ahead or behind")] == pytest.approx(expected)


def photographed(positions, heights, camera_height=2.5):
    """Boxes as a level camera with a focal length of 500 px sees them in 640 x 480 pixels."""
    zoom = 500 / positions[:, 1]
    feet = 240 + camera_height * zoom
    left = 320 + (positions[:, 0] - 0.25) * zoom
    return np.column_stack([left, feet - heights * zoom, 0.5 * zoom, heights * zoom])


def test_boxes_are_placed_where_the_people_stand():
    positions = np.random.default_rng(0).uniform([-3, 4], [3, 12], (20, 2))
    boxes, facing = photographed(positions, 1.7), np.arange(20) * 17.0 - 170
    assert ground.by_height(boxes, 1.7, 500, 640) == pytest.approx(positions)
    homography = np.array([[2.5, 0, -800], [0, 0, 1250], [0, 1, -240]])
    assert np.column_stack(ground.by_homography(boxes, facing, homography)) == pytest.approx(
        np.column_stack([positions, facing])
    )
    _, headings = ground.by_homography(boxes, facing, homography * [[1], [-1], [1]])
    assert headings == pytest.approx(-facing)


def test_the_feet_undo_differences_in_height_though_the_camera_tilts():
    rng = np.random.default_rng(0)
    positions, frames = rng.uniform([-3, 4], [3, 12], (400, 2)), np.arange(400) // 10
    boxes = photographed(positions, rng.normal(1.7, 0.15, 400))
    boxes[:, 1] += rng.normal(0, 30, 40)[frames]
    slope = ground.foot_slope([(boxes, frames)])
    assert slope == pytest.approx(2.5 / 1.7, rel=0.1)
    errors = [
        abs(ground.by_height(one, 1.7, 500, 640) - positions)[:, 1].mean()
        for one in (boxes, ground.levelled(boxes, frames, slope))
    ]
    assert errors[1] < 0.6 * errors[0]
