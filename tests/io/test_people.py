import re

import h5py
import numpy as np
import pytest
from scipy.io import savemat

from crowds import acted
from dyadflow.config.parameters import GroundParameters, PairFeatureParameters
from dyadflow.config.schema import load_config
from dyadflow.datasets.people import find_detections
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.pair_labels import read_pair_labels
from dyadflow.io.artifacts import people as people_file
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.tables import parts
from dyadflow.io.tracks import sorting
from dyadflow.pipeline.cache import StageVersions
from dyadflow.pipeline.keys import ContentKeys
from dyadflow.pipeline.people import TrackedPeople
from dyadflow.pipeline.steps.pairs import describe_pairs, put_on_the_ground

HEADER = "sequence,frame,person,x,y,heading\n"
BOXES = "sequence,frame,person,x,y,width,height,facing\n"
POSES = "sequence,frame,person,x,y," + ",".join(f"pose_{k}" for k in range(8)) + "\n"
LABELS = "sequence,person_a,person_b,label,start_frame,end_frame\n"


def contents(path):
    with h5py.File(path) as file:
        return {g.attrs["name"]: {k: v[()].tolist() for k, v in g.items()} for g in file.values()}


@pytest.fixture
def read(tmp_path):
    def read(source, **settings):
        if isinstance(source, str):
            (tmp_path / "people.csv").write_bytes(source.encode())
            source = tmp_path / "people.csv"
        put_on_the_ground(source, Output(tmp_path / "people.h5", {}), GroundParameters(**settings))
        return contents(tmp_path / "people.h5")

    return read


@pytest.fixture
def describe(tmp_path):
    def describe(labels, **settings):
        config = {"people": str(labels), "preset": "paper", "pair_features": settings}
        if isinstance(labels, str):
            (tmp_path / "pairs.csv").write_text(labels)
            config |= {name: str(tmp_path / f"{name}.csv") for name in ("people", "pairs")}
        config = load_config(config | {"unlabelled": "unused"})
        source = TrackedPeople(config, StageVersions(config), ContentKeys(tmp_path / "keys"), None)
        pairs, parameters = Output(tmp_path / "pairs.h5", {}), config.part(PairFeatureParameters)
        describe_pairs(tmp_path / "people.h5", pairs, *source.pairing, parameters)
        return contents(tmp_path / "pairs.h5")

    return describe


def test_a_table_as_a_spreadsheet_saves_it_in_any_order_gives_the_same(read, tmp_path, monkeypatch):
    table, _ = acted(["007", "NA", "a/b", "."])
    clean = read(table.to_csv(index=False))
    assert (sorted(clean), clean["NA"]["frame"][5:7]) == ([".", "007", "NA", "a/b"], [0, 1])

    monkeypatch.setattr(parts, "ROWS_A_PART", 333)
    monkeypatch.setattr(sorting, "FRAMES_A_FILE", 25)
    messy = table.sample(frac=1, random_state=0).rename(columns=lambda name: f" {name.title()} ")
    text = messy.to_csv(sep=";", decimal=",", lineterminator="\r\n")
    assert read('\ufeff"My\r\ntracks"\r\n\r\n' + text + ";;;;;;\r\n\r\n") == clean
    messy.to_excel(tmp_path / "people.xlsx")
    assert read(tmp_path / "people.xlsx") == clean


def test_names_that_look_like_numbers_stay_as_typed_but_for_a_point_zero(read):
    found = read(
        HEADER + "01,0,007,0,0,0\n01,0,7,1,1,0\n01,0, 10 ,1,1,0\n1,0,1.0,0,0,0\n1.0,1,1,0,0,0\n"
    )
    assert {name: arrays["names"] for name, arrays in found.items()} == {
        "01": [b"7", b"10", b"007"],
        "1": [b"1"],
    }


ROWS = "s,0,1,1204.5,1100,0\ns,1,1,2,3,0\n"


@pytest.mark.parametrize(
    "rows",
    [
        ROWS + "Total,1,2,1206.5,1103,0\n",
        ROWS + "s Total,,,1206.5,,\nGrand total,,,1206.5,,\n,,,,Mean:,0\n",
        ROWS.replace("\n", "\n" + HEADER.title(), 1),
        ROWS.replace("1204.5,1100", '"1,204.5","1,100"'),
        ROWS.replace("1204.5,1100", '"1\xa0204,5",\uff11100'),
        ROWS.replace("s", "s\u200b", 1),
    ],
    ids=["total", "subtotals", "two files joined", "commas", "spaces", "an unseen character"],
)
def test_what_spreadsheets_add_changes_nothing(read, rows):
    assert read(HEADER + rows) == read(HEADER + ROWS)


def test_names_that_only_seem_to_be_a_total_or_a_slip_are_kept(read):
    found = read(HEADER + "Total,0,1,0,0,0\ns,0,a,0,0,0\ns,0,A,1,1,0\nTotal,1,1,0,0,0")
    assert (found["Total"]["frame"], found["s"]["names"]) == ([0, 1], [b"A", b"a"])


@pytest.mark.parametrize("save", ["to_csv", "to_excel"])
def test_columns_that_are_not_used_are_named(tmp_path, save):
    path = tmp_path / ("people.csv" if save == "to_csv" else "people.xlsx")
    getattr(acted(["s"])[0].assign(Score=1, facing=0), save)(path)
    assert len(list(find_detections(path, notes := []))) == 1
    assert notes == [f"These columns of {path} are not used: score, facing."]


def test_radians_and_shares_of_the_frame_are_refused(read):
    table, _ = acted(["s"])
    with pytest.raises(DyadflowError, match="do not seem to be degrees"):
        read(table.assign(heading=np.radians(table["heading"] % 360)).to_csv(index=False))
    wobble = np.random.default_rng(0).normal(0, 1, len(table))
    assert read(table.assign(heading=wobble).to_csv(index=False))  # they all face along +x
    shares = BOXES + "s,0,a,0.5,0.25,0.1,0.4,left"
    with pytest.raises(DyadflowError, match="do not seem to be pixels"):
        read(shares, image_width=1920)
    assert read(shares, image_width=1)


def test_unknown_facings_are_ordinary_and_pose_scores_become_shares(read):
    found = read(HEADER + "s,0,a,0,0,\ns,1,a,0,0,NA\ns,2,a,0,0,-90\ns,3,a,NaN,,\n")["s"]["heading"]
    np.testing.assert_equal(found, [np.nan, np.nan, -90])
    rows = ["s,0,a,0,0,3,1,0,0,0,0,0,0", "s,1,a,0,0" + ",0" * 8, "s,2,a,0,0" + "," * 8]
    found = read(POSES + "\n".join(rows))["s"]["pose"]
    np.testing.assert_equal(found, [[0.75, 0.25] + [0] * 6, [np.nan] * 8, [np.nan] * 8])


def test_boxes_are_placed_by_height_or_by_homography(read):
    text = BOXES + "s,0,a,400,100,40,170,Front left\ns,0,b,300,100,40,85,90\n"
    found = read(text, image_width=640, focal_length=500)["s"]
    assert np.array(found["position"]) == pytest.approx(np.array([[1, 5], [0, 10]]))
    assert found["heading"] == [225, 90]
    found = read(text, homography=[[0.01, 0, 0], [0, -0.01, 0], [0, 0, 1]])["s"]
    assert [*found["position"][0], found["heading"][0]] == pytest.approx([4.2, -2.7, -135])
    with pytest.raises(DyadflowError, match="Person a in frame 0 of sequence s stands on the hor"):
        read(text, homography=[[1, 0, 0], [0, 0, 1], [0, 1, -270]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER, "no rows below its header"),
        ("sequence,frame,x,y\n", "without ids: it has no column named person"),
        ("sequence,frame,person,x,y,facing\ns,0,a,0,0,0", "with exactly one of"),
        ("sequence,person,x,y\ns,a,0,0", "tables with the columns frame, person, x and y"),
        (BOXES.replace("facing", "heading") + "s,0,a,0,0,1,1,0", "the width and height of a box"),
        (HEADER + "s,0,a,0,0,0\n\ns,1,a,1 m,0,0", "row 4: the x '1 m' is not a number"),
        (HEADER + "s,0,a,0,,0", "row 2: the y is not a number"),
        (HEADER + "s,0,a,0,0,north", "row 2: the heading 'north' is not a number"),
        (HEADER + "s,0.5,a,0,0,0", "row 2: the frame '0.5' is no frame number"),
        (HEADER + "s,0,,0,0,0", "row 2: the person is empty"),
        (HEADER + "s,0,a,0,5,0,5,0", "more cells than the header"),
        (HEADER + "s,0,a,0,0,0\ns,1,a,0,5,0,5,0", "more cells than the header"),
        (HEADER + "s,3,a,0,0,0\ns,3,a,1,1,0", "two rows for person a in frame 3"),
        (HEADER + "".join(f"s,0,{i},0,0,0\n" for i in range(2001)), "2,001 people in a frame"),
        (POSES + "s,0,a,0,0,-1" + ",1" * 7, "row 2: the pose_0 '-1' is negative"),
        (BOXES + "s,0,a,0,0,10,0,left", "row 2: the height '0' is not positive"),
        (BOXES + 's,0,a,980,0,10,20,0\ns,1,a,"1,204",0,10,20,0', "row 3: the x '1,204' may or may"),
        (BOXES + 's,0,a,980.5,0,10,20,0\ns,1,a,"1,200",0,10,20,0', "row 3: the x '1,200' may or"),
        (BOXES + "s,0,a,980,0,10,20,0\ns,1,a,1.204,0,10,20,0", "row 3: the x '1.204' may or may"),
        (HEADER + "hall,0,a,0,0,0\nHall,1,a,0,0,0", "row 3: the sequence 'Hall' is spelled 'hall'"),
        (HEADER + "s1,0,a,0,0,0\ns\uff11,1,a,0,0,0", "is spelled 's1' further up"),
        (HEADER + "s,0,Ann,0,0,0\ns,1,ann,0,0,0", "'Ann' and 'ann', who are never seen together"),
        (HEADER + 's,0,a,"1.204,5",1.100,0', "row 2: the x '1.204,5' is not a number"),
        (HEADER + "s,0,#N/A,0,0,0", "row 2: the person '#N/A' is no name"),
    ],
    ids=lambda value: value[-30:],
)
def test_faults_in_people_are_named(read, text, message):
    with pytest.raises(DyadflowError, match=rf"people\.csv.*{re.escape(message)}"):
        read(text)


def test_labels_that_continue_one_another_are_joined(tmp_path):
    rows = "s,a,b,NA,0,4\ns,b,a,NA,5.0,9\ns,a,b,007,1.0E+01,\nt,a,b,NA,,\n"
    (tmp_path / "pairs.csv").write_text(LABELS.replace("_", " ").title() + rows)
    assert [
        (recording.group, event.label, max(event.start, -1), min(event.end, 99))
        for recording in read_pair_labels(tmp_path / "pairs.csv", fps=10)
        for event in recording.events
    ] == [
        ("s", "NA", 0, 1),
        ("s", "007", 1, 99),
        ("t", "NA", -1, 99),
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("s,0a,0b,x,0,5\ns,0b,0a,y,5,9", "row 3: 0a and 0b have another label or group"),
        ("s,0a,0b,Hug,0,4\ns,0a,0b,hug,5,9", "row 3: the label 'hug' is spelled 'Hug'"),
        ("s,0a,0b,x,0,4\nS,0a,0b,x,5,9", "row 3: the sequence 'S' is spelled 's'"),
        ("s,0a,0a,x,,", "row 2: person 0a is paired with themself"),
        ("s,0a,0b,x,5,4", "row 2: the end_frame 4 is before the start_frame 5"),
        ("s,0a,0b,x,1:02,", "row 2: the start_frame '1:02' is no frame number"),
        ("s,0a,Zed,x,,", "row 2: there is no person 'Zed' in sequence s"),
        ("t,0a,0b,x,,", "row 2: there is no sequence 't'"),
        ("s,0a,0b,x,900,999", "row 2: no labelled pair of sequence s is seen together"),
    ],
)
def test_faults_in_labels_are_named(read, describe, rows, message):
    read(acted(["s"])[0].to_csv(index=False))
    with pytest.raises(DyadflowError, match=re.escape(message)):
        describe(LABELS + rows)


@pytest.mark.parametrize("mark", ".,")
def test_pixels_with_three_decimals_are_read_where_others_show_the_mark(read, mark):
    text = BOXES.replace(",", ";") + "s;0;a;1.204;0;10.5;170;0".replace(".", mark)
    assert read(text, image_width=100)["s"]["position"][0][0] == pytest.approx((6.454 - 50) / 100)


def test_boxes_far_beyond_the_images_width_are_refused(read):
    text = BOXES + "".join(f"s,{frame},a,{600 + 3 * frame},0,40,170,0\n" for frame in range(50))
    assert len(read(text, image_width=720)["s"]["frame"]) == 50  # they only walk out of the picture
    with pytest.raises(DyadflowError, match="reach x=767, but the images are taken to be 360"):
        read(text, image_width=360)


@pytest.mark.parametrize(
    ("scale", "noise"), [(1, 1), (50, 0)], ids=["noisy metres", "still pixels"]
)
def test_positions_are_taken_for_metres_unless_they_are_both_far_apart_and_fast(
    read, describe, scale, noise
):
    table, labels = acted(["s"])
    pixels = table.assign(x=table["x"] * 50, y=table["y"] * 50)
    read(pixels.to_csv(index=False))
    with pytest.raises(DyadflowError, match="do not seem to be metres"):
        describe(labels.to_csv(index=False))
    places = table.groupby("person")["x"].transform("first") * scale
    jitter = np.random.default_rng(0).normal(0, noise, len(table))
    read(table.assign(x=places + jitter, y=0).to_csv(index=False))
    assert len(describe(labels.to_csv(index=False))["s"]["frame"]) == 180


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("start,end", "0.1,0:00.3"),
        ("Onset (ms),Duration (ms)", "100,200"),
        ("First frame,Last frame", "3,8"),
    ],
)
def test_pair_labels_may_count_time_in_any_plain_way(read, describe, header, cells):
    read(acted(["s"])[0].to_csv(index=False))
    found = describe(f"sequence,person_a,person_b,label,{header}\ns,0a,0b,x,{cells}")
    assert found["s"]["frame"] == [3, 4, 5, 6, 7, 8]


def test_a_duration_beside_frames_must_name_its_unit(tmp_path):
    (tmp_path / "pairs.csv").write_text(LABELS.replace("end_frame", "duration") + "s,a,b,x,5,9")
    with pytest.raises(DyadflowError, match="its duration names no unit"):
        read_pair_labels(tmp_path / "pairs.csv", fps=10)


def test_one_sequence_may_have_several_groups_but_a_pair_only_one_at_a_time(read, describe):
    read(acted(["s"])[0].to_csv(index=False))
    rows = LABELS.replace("\n", ",group\n") + "s,1a,1b,x,0,1,g\ns,0a,0b,x,2,2,g\ns,0a,0b,x,0,1,h\n"
    found = describe(rows)["s"]
    assert (found["frame"], found["group"]) == ([0, 1, 2, 0, 1], [1, 1, 0, 0, 0])
    with pytest.raises(DyadflowError, match=r"row 5: 0a and 0b have another .* \(from row 4\)"):
        describe(rows + "s,0b,0a,x,1,1,i")


def test_every_labelled_frame_that_a_pair_shares_is_a_sample(read, describe, monkeypatch):
    table, _ = acted(["s"])
    read(table[(table["person"] != "0b") | (table["frame"] % 2 == 0)].to_csv(index=False))
    labels = LABELS + "s,0b,0a,x,3,10\ns,0a,2b,y,58,"
    whole = describe(labels, context=True, fps=2)["s"]
    assert (whole["frame"], whole["label"]) == ([4, 6, 8, 10, 58, 59], [0, 0, 0, 0, 1, 1])
    monkeypatch.setattr(people_file, "FRAMES_A_WINDOW", 7)
    in_windows = describe(labels, context=True, fps=2)["s"]
    assert np.array(in_windows["context"]) == pytest.approx(np.array(whole["context"]), abs=1e-5)


def test_annotations_give_people_labels_and_official_folds(read, describe, tmp_path):
    def person(frames, left, facing):
        boxes = np.tile([[left], [100], [40], [170]], len(frames))
        return {"time": frames, "sbbs": boxes, "attr": np.tile([[facing], [1]], len(frames))}

    tracks = [person([1, 2, 3], 340, 3), person([2, 3], 440, -1), person([3], 240, 8)]
    codes = [[5, 2, 3], [1, 1, 8], [1, 1, 1]]
    savemat(
        tmp_path / "anno03.mat", {"anno": {"nframe": 3, "people": tracks, "interaction": codes}}
    )
    found = read(tmp_path)["03"]
    assert found["position"][-1] == pytest.approx([-1, 7.2])
    np.testing.assert_equal(found["heading"][-3:], [270, np.nan, 45])
    pairs = describe(tmp_path)["03"]
    labels = [pairs["labels"][index].decode() for index in pairs["label"]]
    assert labels == ["approaching", "leaving", "standing-side-by-side", "no-interaction"]
    assert (pairs["frame"], pairs["groups"]) == ([2, 3, 3, 3], [b"fold2"])
    (tmp_path / "anno04.mat").write_text("not MATLAB's")
    with pytest.raises(DyadflowError, match=r"anno04\.mat is no Collective Activity annotation"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"people": "a", "videos": "b"}, "names both"),
        ({"pairs": "a"}, "people=PATH is needed"),
        ({"people": "a", "model": {"classifier": "miles"}}, "model.classifier: "),
        ({"pair_features": {"homography": [[1, 2, 3]] * 3}}, "can be inverted"),
    ],
)
def test_settings_that_do_not_go_together_are_refused(given, message):
    with pytest.raises(DyadflowError, match=message):
        load_config(given)
