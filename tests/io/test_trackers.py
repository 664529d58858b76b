"""Trackers' files and folders, as they are written."""

import pickle
import subprocess
import sys
from collections import OrderedDict

import h5py
import numpy as np
import pytest
import sleap_io

import bodies
from bodies import HUMAN, MOUSE, SCORER, WRITERS, long_table, mice
from dyadflow.core.sequences import Stated
from dyadflow.errors import DyadflowError
from dyadflow.inference.placing import check_units
from dyadflow.io.artifacts.people import read_notes, read_people, read_stated, read_view
from dyadflow.io.tables import parts
from dyadflow.io.tracks import sorting
from dyadflow.io.tracks.files import is_tracks, track_files
from dyadflow.io.tracks.naming import sequence_of
from runs import ROOT

TRUTH = "1,1,100,50,40,170,1,1,1\n2,1,104,50,40,170,1,1,0\n1,2,300,50,20,85,1,1,0.5\n"
IGNORED = "1,3,9,9,40,170,0,7,1\n1,4,9,9,400,170,1,3,1\n"
DETECTIONS = "1,-1,100,50,40,170,0.9,-1,-1,-1\n1,-1,300,50,20,85,0.8,-1,-1,-1\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / next(iter(files))


def assert_same(found, expected):
    assert found.parts == expected.parts
    for name in "person", "frame", "position", "facing", "box", "points", "size":
        np.testing.assert_array_equal(getattr(found, name), getattr(expected, name), name)


@pytest.mark.parametrize("writer", WRITERS)
def test_the_same_bodies_in_any_format_give_the_same_people(writer, place, tmp_path, monkeypatch):
    points = mice()
    points[5:9, 0], points[20, 1, :3], points[30, 0, 0, 2] = np.nan, np.nan, 0.1
    expected = place(bodies.write_long(tmp_path, points, MOUSE)).people
    assert (len(expected), np.isnan(expected.points[..., 0]).sum()) == (236, 4)
    monkeypatch.setattr(parts, "ROWS_A_PART", 101)
    monkeypatch.setattr(sorting, "FRAMES_A_FILE", 50)
    path = WRITERS[writer](tmp_path, points[:, :, ::-1], list(MOUSE)[::-1])
    found = place(path)
    assert (found.names, is_tracks(path)) == ({"trial": ["1", "2"]}, True)
    assert_same(found.people, expected)


def test_a_long_table_may_be_in_any_order_and_leave_out_points(place, tmp_path, monkeypatch):
    table = long_table(mice(), MOUSE)
    gaps = table.sample(200, random_state=0).index
    table.loc[gaps, ["x", "y"]] = -1
    table.to_csv(path := tmp_path / "trial.csv", index=False)
    expected = place(path).people
    monkeypatch.setattr(parts, "ROWS_A_PART", 300)
    table.drop(gaps).sort_values("keypoint").to_csv(path, index=False)
    assert_same(place(path).people, expected)
    table.iloc[[*range(1000), 3]].fillna(1).replace(-1, 5).to_csv(path, index=False)
    with pytest.raises(DyadflowError, match="two rows for person 1 in frame 0"):
        place(path)


@pytest.mark.parametrize("first", [0, 1])
def test_seventeen_numbered_keypoints_are_cocos(place, tmp_path, first):
    place_, gaze = bodies.walks()
    points = bodies.humans(place_ + 6j, gaze)
    expected = place(bodies.write_long(tmp_path, points, HUMAN)).people
    found = place(bodies.write_long(tmp_path, points, range(first, 17 + first)))
    assert_same(found.people, expected)
    assert "numbers are taken to be those of COCO" in found.notes


def test_mot_ground_truth_in_its_own_layout(place, tmp_path):
    info = "[Sequence]\nname=MOT-02\nframeRate=14\nimWidth=640\n"
    files = {"MOT-02/gt/gt.txt": TRUTH + IGNORED, "MOT-02/seqinfo.ini": info}
    path = write(tmp_path, files | {"MOT-02/det/det.txt": DETECTIONS, "README.txt": "Hello"})
    assert track_files(tmp_path) == track_files(path) == [tmp_path / name for name in files]
    found = place(tmp_path)
    assert found.stated == {"MOT-02": Stated(path, 14, 1, 640)}
    assert (found.view, found.people.frame.tolist()) == ("eye-level", [1, 2, 1])
    assert found.people.box[2].tolist() == [300, 50, 20, 85]
    assert found.people.position[[0, 2]] == pytest.approx(np.array([[-2, 6.4], [-0.2, 12.8]]))
    assert "1 flagged to be ignored, 1 of a class that is no person" in found.notes
    assert "not read as tracks: MOT-02/det/det.txt, README.txt" in found.notes
    write(tmp_path, {"MOT-02/gt/labels.txt": "dog\ncar\nperson\n"})
    assert place(tmp_path).names == {"MOT-02": ["4"]}


@pytest.mark.parametrize(
    "text",
    [
        "1,1,100,50,40,170,-1,-1,-1,-1\n2,1,104,50,40,170,-1,-1,-1,-1\n1,2,300,50,20,85,-1,-1,-1,-1",
        "1 1 100 50 40 170 0\n2  1 104 50 40 170 0\n\n1 2 300 50 20 85 0\n",
        "1,1,100,50,40,170,.9,0,4\n2,1,104,50,40,170,.3,0,2\n1,2,300,50,20,85,1,0,1\n2,-1,1,1,9,9,1",
        "frame,id,bb_left,bb_top,bb_width,bb_height,conf,class,visibility\n" + TRUTH + IGNORED,
        "\ufeffMy tracks\r\n" + TRUTH.replace(",", ";").replace(".", ","),
        "Frame,Track ID,x1,y1,x2,y2\n1,1,100,50,140,220\n2,1,104,50,144,220\n1,2,300,50,320,135",
        "frame,person,x,y,width,height\n1,1,100,50,40,170\n2,1,104,50,40,170\n1,2,300,50,20,85",
    ],
    ids=["no score", "spaces", "an untracked row", "a header", "Excel", "corners", "no facing"],
)
def test_boxes_as_trackers_write_them(place, tmp_path, text):
    expected = place(write(tmp_path, {"hall_gt.txt": TRUTH}))
    found = place(write(tmp_path, {"hall.txt": text}))
    assert found.names == expected.names == {"hall": ["1", "2"]}
    assert_same(found.people, expected.people)


def test_positions_need_no_heading_and_no_sequence(place, tmp_path):
    found = place(write(tmp_path, {"hall.csv": "frame,person,x,y\n0,a,1,2\n"}))
    assert (found.view, found.notes, found.names) == ("ground", "", {"hall": ["a"]})
    np.testing.assert_equal([*found.people.position[0], *found.people.facing], [1, 2, np.nan])


@pytest.mark.parametrize(
    "name",
    [
        *("trialDLC_resnet50_DLC_testJan1shuffle1_100_el_filtered.h5", "trial_gt.txt"),
        *("trial.mp4.predictions.slp", "trial.mp4.230101_120000.predictions.slp"),
        *("labels.v001.000_trial.analysis.csv", "trial/gt/gt.txt", "trial.analysis.h5"),
    ],
)
def test_a_sequence_is_named_after_its_video(tmp_path, name):
    assert sequence_of(tmp_path / name) == "trial"


def test_versions_of_one_result_are_one_sequence(place, tmp_path):
    for writer in "DeepLabCut CSV", "DeepLabCut table", "DeepLabCut fixed":
        WRITERS[writer](tmp_path, mice(), MOUSE)
    best = tmp_path / f"trial{SCORER}_el_filtered.csv"
    bodies.deeplabcut_table(mice()[:50], MOUSE).to_csv(best)
    labels = "sequence,person_a,person_b,label,start_frame,end_frame\ntrial,1,2,sniff,0,9\n"
    write(tmp_path, {f"trial{SCORER}_full.pickle": "", "trial.mp4": "", "pairs.csv": labels})
    assert (track_files(tmp_path), is_tracks(tmp_path / "pairs.csv")) == ([best], False)
    found = place(tmp_path)
    assert (list(found.sequences), len(found.people)) == (["trial"], 100)
    assert "are nobody's, and not used: feeder" in found.notes
    assert "not read as tracks: pairs.csv, trial.mp4, trialDLC" in found.notes
    bodies.deeplabcut_table(mice(), MOUSE).to_csv(tmp_path / "trialDLC_hrnet_other.csv")
    with pytest.raises(DyadflowError, match=r"other\.csv and .*filtered\.csv both hold tracks"):
        place(tmp_path)


def test_a_sleap_project_and_its_exports_are_one_sequence(place, tmp_path):
    for writer in "slp", "SLEAP HDF5", "SLEAP CSV":
        WRITERS[writer](tmp_path, mice(), MOUSE)
    with h5py.File(tmp_path / "best_model.h5", "w") as file:
        file["weights"] = [1]
    found = place(tmp_path)
    export = tmp_path / "labels.v001.000_trial.analysis.h5"
    assert found.stated == {"trial": Stated(export, 25, 0, 1280, "trial.mp4")}
    assert len(found.people) == 240
    assert "not read as tracks: best_model.h5" in found.notes


def test_a_table_is_no_version_of_an_hdf5_file_that_has_its_name(place, tmp_path):
    bodies.write_long(tmp_path, mice(), MOUSE)
    h5py.File(tmp_path / "trial.h5", "w").close()
    assert len(place(tmp_path).people) == 240


def test_a_column_that_was_added_to_deeplabcuts_is_named(place, tmp_path):
    table = bodies.deeplabcut_table(mice(), MOUSE)
    table["remark", "", "", ""] = "checked"
    table.to_csv(tmp_path / "trial.csv")
    found = place(tmp_path / "trial.csv")
    assert (len(found.people), "are not used: column 53" in found.notes) == (240, True)


def test_a_users_instance_replaces_the_prediction_and_each_video_is_a_sequence(place, tmp_path):
    labels = bodies.sleap_labels(mice(), MOUSE)
    skeleton, track = labels.skeleton, labels.tracks[0]
    own = sleap_io.Instance.from_numpy(mice()[0, 0, :, :2] + 7, skeleton=skeleton, track=track)
    labels[0].instances.append(own)
    other = sleap_io.Video("other.avi", open_backend=False)
    labels.append(sleap_io.LabeledFrame(other, 4, [labels[1].instances[0]]))
    sleap_io.save_slp(labels, str(tmp_path / "project.slp"))
    found = place(tmp_path / "project.slp").sequences
    assert (len(found["trial"]), found["other"].frame.tolist()) == (240, [4])
    assert found["trial"].points[0, 0] == pytest.approx(mice()[0, 0, 0, :2] + 7)


@pytest.mark.parametrize("pattern", ["{who}_{part}", "{part}_{who}"])
def test_two_animals_of_a_single_animal_project_are_told_apart(place, tmp_path, pattern):
    expected = place(bodies.write_long(tmp_path, mice(), MOUSE)).people
    table = bodies.deeplabcut_table(mice(), MOUSE).iloc[:, :-3]
    names = [(one, pattern.format(who=who, part=part), axis) for one, who, part, axis in table]
    table.columns = table.columns.from_tuples(names, names=["scorer", "bodyparts", "coords"])
    table.to_csv(tmp_path / "trial.csv")
    assert_same(place(tmp_path / "trial.csv").people, expected)


@pytest.mark.parametrize(
    ("name", "save"), [("a.slp", "save_slp"), ("a.csv", "save_csv")], ids=["slp", "CSV"]
)
def test_sleap_instances_without_tracks_are_refused(place, tmp_path, name, save):
    labels = bodies.sleap_labels(mice(), MOUSE)
    for frame in labels:
        for instance in frame:
            instance.track = None
    getattr(sleap_io, save)(labels, str(tmp_path / name))
    with pytest.raises(DyadflowError, match="detections without ids"):
        place(tmp_path / name)


POINTS = "frame,id,keypoint,x,y,score\n0,1,nose,10,10,1\n0,1,tail,20,20,1\n"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": DETECTIONS}, "a.txt holds detections without ids"),
        ({"a/det/det.txt": DETECTIONS}, "det.txt holds detections without ids"),
        ({"a.csv": "frame,person,x,y,w,h\n0,-1,1,1,9,9\n0,-1,5,5,9,9"}, "without ids"),
        ({"a.txt": TRUTH + "3,1,wide,1,9,9,1,1,1"}, "row 4: the x 'wide' is not a number"),
        ({"a.txt": TRUTH + "3,1,1,1,9,9,1,1,1,5,5"}, "more cells than its first"),
        ({"a.txt": "3,1,n/a,1,9,9,1,1,1\n" + TRUTH}, "row 1: the x is not a number"),
        ({"a.txt": IGNORED}, "no row that can be used: 1 flagged"),
        ({"a.txt": TRUTH, "seqinfo.ini": "frameRate=3"}, "seqinfo.ini cannot be read"),
        ({"a.txt": TRUTH, "b/a_gt.txt": TRUTH}, "both hold tracks of sequence a"),
        ({"a.txt": TRUTH, "b.csv": POINTS}, "hold boxes and keypoints"),
        ({"a.csv": POINTS, "b.csv": POINTS.replace("tail", "neck")}, "only one has neck, tail"),
        ({"a.csv": POINTS + "0,1,nose,9,9,1"}, "row 4: the keypoint 'nose' is given twice"),
        ({"a.csv": POINTS + "0,1,snout,9,9,1"}, "nose and snout both stand for nose"),
        ({"a.csv": POINTS.replace(",1\n", ",0.1\n")}, "pair_features.min_confidence"),
        ({"a.csv": POINTS.replace("10,", ".1,").replace("20,", ".2,")}, "not seem to be pixels"),
        ({"a.h5": "text"}, "a.h5 cannot be read as SLEAP's or DeepLabCut's"),
        ({"a.slp": "text"}, "a.slp cannot be read as SLEAP's or DeepLabCut's"),
        ({"a.csv": "a,b,c,d,e,f\n1,2,3,4,5,6", "b.md": ""}, "holds no tracks in a known format"),
    ],
    ids=lambda value: value[-25:] if isinstance(value, str) else "",
)
def test_faults_are_named(place, tmp_path, files, message):
    write(tmp_path, files)
    with pytest.raises(DyadflowError, match=message):
        place(tmp_path)


def test_no_class_is_loaded_from_a_stored_header(place, tmp_path):
    path = bodies.write_deeplabcut_table(tmp_path, mice(), MOUSE)
    with h5py.File(path, "r+") as file:
        file["df_with_missing"].attrs["values_cols"] = np.bytes_(pickle.dumps(OrderedDict(), 0))
    with pytest.raises(DyadflowError, match=r"collections\.OrderedDict in place of plain names"):
        place(path)


def test_listing_the_files_imports_nothing_heavy(tmp_path):
    write(tmp_path, {"a.txt": TRUTH, "b.h5": "", "c.xlsx": "", "d.csv": POINTS})
    code = (
        "import sys, pathlib; from dyadflow.io.tracks.files import track_files;"
        "print(len(track_files(pathlib.Path(sys.argv[1]))), {'numpy', 'h5py'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, tmp_path]
    assert subprocess.check_output(command, cwd=ROOT / "workflow", text=True) == "4 set()\n"


def test_people_of_the_first_release_still_open():
    (path,) = ROOT.glob("tests/pinned/0.1.0/results/.cache/people/*/*.h5")
    with h5py.File(path) as file:
        node = next(iter(file.values()))
        people = read_people(node, range(100))
        assert (read_view(file), read_notes(file), read_stated(node)) == ("ground", [], Stated())
        check_units(file, 30)
    assert (len(people) > 0, people.box, people.parts) == (True, None, ())


@pytest.mark.parametrize(
    ("name", "view", "sequences", "rows"),
    [
        ("exports/mot/MOT16-11_gt.txt", "eye-level", 1, 9174),
        ("exports/mot/MOT16-11_res.txt", "eye-level", 1, 5705),
        ("exports/sleap/predictions.analysis.h5", "overhead", 1, 6000),
        ("exports/sleap/SLEAP_three-mice_Aeon_mixed-labels.analysis.h5", "overhead", 1, 1575),
        ("exports/deeplabcut/mouse_multi.csv", "overhead", 1, 54),
        ("exports/deeplabcut/testDLC_h5_table_madlc.h5", "overhead", 1, 197),
        ("caviar", "overhead", 28, 40376),
    ],
)
def test_real_files(place, data, name, view, sequences, rows):
    found = place(data / name)
    assert (found.view, len(found.sequences)) == (view, sequences)
    assert sum(map(len, found.sequences.values())) == rows
