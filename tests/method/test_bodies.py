"""Places, facings and sizes, against bodies whose truth is known."""

import numpy as np
import pandas as pd
import pytest

from bodies import CAMERA_HEIGHT, HUMAN, MOUSE, WIDTH, humans, mice, walks, write_long
from dyadflow.errors import DyadflowError
from dyadflow.io.tracks import sorting
from dyadflow.method.pairs import samples
from dyadflow.method.pairs.anatomy import NUMBERINGS, part_groups, usual_name

LEGS = [index for index, name in enumerate(HUMAN) if name.endswith(("knee", "ankle"))]


def errors(people, place, gaze):
    """Return how far each row is off in metres and in degrees."""
    at = people.frame, people.person
    return abs(people.place - place[at]), abs(np.angle(people.gaze / gaze[at], deg=True))


def apart(people):
    a, b = people.place.reshape(2, -1)
    return abs(a - b)


def noisy(points, pixels):
    return points + np.random.default_rng(0).normal(0, pixels, points.shape) * [1, 1, 0]


@pytest.mark.parametrize(
    ("length", "turn", "shift"), [(80, 1, 400 + 400j), (23, np.exp(2j), 90j), (300, -1j, 2000)]
)
def test_turning_moving_or_scaling_an_image_keeps_body_sizes(place, tmp_path, length, turn, shift):
    found = place(write_long(tmp_path, mice(length, turn, shift), MOUSE))
    where, gaze = walks()
    metres, degrees = errors(
        found.people, (where * turn + np.conj(shift) / length) * 1.7, gaze * turn
    )
    assert (found.view, metres.max() < 0.002, degrees.max() < 0.1) == ("overhead", True, True)
    assert found.people.size == pytest.approx(length, rel=1e-3)
    assert f"typically {length} pixels" in found.notes


def test_missing_and_stray_points_do_not_move_an_animal(place, tmp_path):
    points, (where, gaze) = mice(), walks()
    points[np.random.default_rng(0).random(points.shape[:3]) < 0.25, 2] = 0.05
    points[::10, 0] = mice()[::10, 0]
    points[::10, 0, 0] = mice()[::10, 1, 0]  # the other's nose
    people = place(write_long(tmp_path, points, MOUSE)).people
    metres, degrees = errors(people, (where + 5 - 5j) * 1.7, gaze)
    assert (len(people), metres.max() < 0.06, degrees[np.isfinite(people.facing)].max() < 5) == (
        240,
        True,
        True,
    )


def test_a_lone_centroid_gives_a_place_and_no_facing(place, tmp_path):
    found = place(write_long(tmp_path, mice()[:, :, 3:4], ["blob"]))
    assert np.isnan(found.people.facing).all()
    assert np.corrcoef(apart(found.people), abs(np.diff(walks()[0])[:, 0]))[0, 1] > 0.99
    assert "so it is guessed" in found.notes


def test_the_config_names_parts_that_are_not_known(place, tmp_path):
    path = write_long(tmp_path, mice()[:, :, [0, 6]], ["Schnauze", "Schwanz"])
    with pytest.raises(DyadflowError, match=r"Schnauze, Schwanz.*pair_features\.keypoints"):
        place(path)
    people = place(path, keypoints={"schnauze": "nose", "Schwanz": "Tail base"}).people
    assert people.parts == ("nose", "tail_base")
    assert errors(people, *walks())[1].max() < 0.1


def test_people_at_eye_level(place, tmp_path):
    where, gaze = walks(600)
    found = place(write_long(tmp_path, noisy(humans(where + 6j, gaze), 1), HUMAN))
    assert "taken to be 1280 pixels wide" in found.notes
    metres, degrees = errors(found.people, where + 6j, gaze)
    assert (found.view, metres.max() < 0.3) == ("eye-level", True)
    assert (np.median(degrees) < 4, degrees.max() < 25) == (True, True)
    assert found.people.box[:, 3] == pytest.approx(found.people.size, rel=0.1)


def test_a_back_without_a_face_still_faces_away(place, tmp_path):
    where, gaze = np.tile([-1 + 5j, 1 + 5j], (9, 1)), np.full((9, 2), 1j)
    points = humans(where, gaze)
    points[:, :, :3, 2] = 0
    people = place(write_long(tmp_path, points, HUMAN), image_width=WIDTH).people
    assert errors(people, where, gaze)[1].max() < 15
    aside = humans(where, gaze * np.exp(1.1j))[:, :, 5:]
    people = place(write_long(tmp_path, aside, list(HUMAN)[5:]), image_width=WIDTH).people
    assert np.isnan(people.facing).all()  # it could as well be to the other side


@pytest.mark.parametrize("hidden", [LEGS, [11, 12, *LEGS]], ids=["legs", "hips too"])
def test_depth_does_not_jump_when_legs_are_hidden(place, tmp_path, monkeypatch, hidden):
    where, gaze = np.tile([-1 + 5j, 1 + 5j], (200, 1)), walks(200)[1]
    points = noisy(humans(where, gaze, statures=(0.9, 1.1)), 1.5)
    points[60:140, 0, hidden, 2] = 0.1
    path = write_long(tmp_path, points, HUMAN)
    people = place(path, image_width=WIDTH, level_feet=True).people
    depth = people.position[:, 1].reshape(2, -1)
    assert (np.ptp(depth, axis=1).max() < 0.15, abs(np.diff(depth)).max() < 0.02) == (True, True)
    by_height = place(path, image_width=WIDTH).people.position[:, 1].reshape(2, -1)
    assert np.ptp(depth.mean(axis=1)) < 0.3 * np.ptp(by_height.mean(axis=1))
    monkeypatch.setattr(sorting, "FRAMES_A_FILE", 64)
    monkeypatch.setattr(samples, "SAMPLED_ROWS", 50)
    in_parts = place(path, image_width=WIDTH, level_feet=True).people
    assert in_parts.position == pytest.approx(people.position, abs=0.08)


def test_people_from_above(place, tmp_path):
    where, gaze = walks()
    found = place(write_long(tmp_path, humans(where, gaze, overhead=True), HUMAN))
    assert (found.view, errors(found.people, where, gaze)[1].max() < 1) == ("overhead", True)
    assert apart(found.people) == pytest.approx(abs(np.diff(where)[:, 0]), rel=0.08)


def test_a_homography_applies_to_keypoints(place, tmp_path):
    where, gaze = walks(600)
    camera = [[WIDTH, WIDTH / 2, 0], [0, 360, WIDTH * CAMERA_HEIGHT], [0, 1, 0]]
    path = write_long(tmp_path, humans(where + 6j, gaze), HUMAN)
    people = place(path, homography=np.linalg.inv(camera).tolist()).people
    metres, degrees = errors(people, where + 6j, gaze)
    assert (metres.max() < 0.2, np.median(degrees) < 4) == (True, True)
    path = write_long(tmp_path, mice(shift=0), MOUSE)
    people = place(path, homography=[[0, 1 / 80, 0], [1 / 80, 0, 0], [0, 0, 1]]).people
    where, gaze = walks()
    metres, degrees = errors(people, where * 1j, gaze * 1j)
    assert (metres.max() < 0.002, degrees.max() < 0.1) == (True, True)


@pytest.mark.parametrize(("slope", "frames"), [(0.1, 200), (0, 200), (0.1, 3)])
def test_boxes_from_above_allow_for_a_size_that_changes_but_not_for_luggage(
    place, tmp_path, slope, frames
):
    y = 20 + 1.5 * np.arange(frames)
    size = 25 + slope * y
    tracks = {"a": (200 - size, y, size), "b": (200 + size, y, size), "bag": (30, 250, 8)}
    rows = [
        pd.DataFrame(
            {"frame": range(frames), "person": name, "w": 0.8 * size, "h": 0.6 * size}
        ).assign(x=x - 0.4 * size, y=y - 0.3 * size)
        for name, (x, y, size) in tracks.items()
    ]
    pd.concat(rows).to_csv(tmp_path / "hall.csv", index=False)
    found = place(tmp_path / "hall.csv")
    assert found.view == "overhead"
    assert apart(found.people[found.people.person < 2]) == pytest.approx(3.4, rel=0.03)
    assert ("changes evenly" in found.notes) == (slope > 0 and frames > 3)
    assert place(tmp_path / "hall.csv", image_width=400).view == "eye-level"


@pytest.mark.parametrize(
    ("usual", "spellings"),
    [
        ("left_shoulder", ["LShoulder", "LEFT_SHOULDER", "shoulder.l", "leftShoulder"]),
        ("right_ear", ["REar", "rightear", "Ear-Right", "earR"]),
        ("tail_base", ["TailBase", "tail base", "root_of_tail", "TTI"]),
        ("centre", ["Center", "centroid", "body_center"]),
        ("spine_2", ["Spine2", "spine_2"]),
        ("left_fühler", ["Fühler L", "left-Fühler"]),
    ],
)
def test_names_get_their_usual_spelling(usual, spellings):
    assert {usual_name(one) for one in [usual, *spellings]} == {usual}


def test_numberings_agree_with_their_makers_lists():
    body_25, mediapipe = NUMBERINGS["OpenPose's BODY_25"], NUMBERINGS["MediaPipe"]
    assert NUMBERINGS["COCO"] == list(HUMAN)
    assert [body_25[at] for at in (2, 8, 15, 19, 24)] == [
        *("right_shoulder", "hip", "right_eye", "left_toe", "right_heel")
    ]
    assert [mediapipe[at] for at in (1, 6, 11, 23, 32)] == [
        *("left_eye_inner", "right_eye_outer", "left_shoulder", "left_hip", "right_toe")
    ]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (list(HUMAN), ["head", "wrists", "shoulders", "hips", "ankles", "elbows", "knees"]),
        (list(MOUSE), ["nose", "ears", "centre", "hips", "tail_base", "tail_tip"]),
    ],
)
def test_groups_of_parts_do_not_depend_on_the_order_of_columns(parts, expected):
    def named(parts):
        return [(name, [parts[at] for at in group]) for name, group in part_groups(parts).items()]

    assert list(part_groups(parts)) == expected
    assert named(parts) == named(parts[::-1])
    assert len(part_groups([*parts, "p", "q", "s"])) == 8
