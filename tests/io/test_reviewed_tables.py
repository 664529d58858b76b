"""What the rows of a review say, alone and after an earlier coding."""

import pytest

import dyadflow
from dyadflow.core.events import Event
from dyadflow.core.recordings import Recording
from dyadflow.core.reviews import as_trained, blind, with_implied_checks
from dyadflow.io.annotations.recordings import is_coded, read_recordings, write_recordings

CODED = """\
path,start,end,label
a.mp4,10,14,punch
a.mp4,10,14,aggression
a.mp4,30,50,hug
a.mp4,0,100,
"""
AS_CODED = [(10, 14, "aggression"), (10, 14, "punch"), (30, 50, "hug")]
HEADER = "path,start,end,label,watched_for,picked_by,was\n"


def accepted(start, end, label):
    return f"a.mp4,{start},{end},{label},,model,\n{rejected(start, end, label)}"


def rejected(start, end, label):
    return f"a.mp4,{start},{end},,{label},model,\n"


def events(recording):
    return [(one.start, one.end, one.label) for one in recording.events]


@pytest.fixture
def read(tmp_path):
    def read(rows, coded=CODED, header=HEADER):
        (tmp_path / "coded.csv").write_text(coded)
        (tmp_path / "reviewed.csv").write_text(header + rows)
        sources = [tmp_path / "coded.csv", tmp_path / "reviewed.csv"]
        (recording,) = read_recordings(sources, need_media=False)
        return recording

    return read


@pytest.mark.parametrize(
    ("rows", "gone", "new"),
    [
        (rejected(9.5, 14, "punch"), ["punch"], []),
        (accepted(9, 15, "punch"), ["punch"], [(9, 15, "punch")]),
        (accepted(13.5, 17, "punch"), [], [(13.5, 17, "punch")]),
        (rejected(32, 36, "hug"), [], []),
        (accepted(32, 36, "hug"), [], []),
        (rejected(0, 28, "punch"), [], []),
        ("a.mp4,0,20,,,model,\n", ["punch", "aggression"], []),
    ],
    ids=[
        "rejected",
        "retimed",
        "the next",
        "a piece rejected",
        "a piece accepted",
        "a long false alarm",
        "watched whole",
    ],
)
def test_the_later_decision_wins_but_never_counts_in_the_agreement(read, tmp_path, rows, gone, new):
    recording = read(rows)
    assert events(recording) == sorted([one for one in AS_CODED if one[2] not in gone] + new)
    write_recordings(tmp_path / "merged.csv", [recording])
    dyadflow.write_events(tmp_path / "frame.csv", dyadflow.read_events(tmp_path / "merged.csv"))
    for table in "merged.csv", "frame.csv":
        (again,) = read_recordings(tmp_path / table, need_media=False)
        assert events(again) == events(recording)
        assert (events(blind(again)), blind(again).watched_spans) == (AS_CODED, ((0, 100),))


def test_a_rejection_leaves_the_event_of_another_pair(read):
    boxes = "path,start,end,{},x,y,width,height\n"
    coded = boxes.format("label") + "a.mp4,1,5,hug,0,0,50,50\na.mp4,1,5,hug,200,0,50,50\n"
    recording = read("a.mp4,1,5,,hug,190,0,50,50\n", coded, boxes.format("label,watched_for"))
    assert [event.box.x for event in recording.events] == [0]


def test_a_correction_that_no_model_led_to_is_the_truth(read):
    assert events(blind(read("a.mp4,10,14,,punch,,\n"))) == [AS_CODED[0], AS_CODED[2]]


def test_picked_time_beyond_the_coded_is_learned_from_and_not_scored(read):
    recording = read(accepted(110, 114, "hug") + "a.mp4,200,300,,,model,\na.mp4,400,500,,,,\n")
    assert blind(recording).watched_spans == ((0, 100), (400, 500))
    assert as_trained(recording).watched_spans == ((0, 100), (110, 114), (200, 300), (400, 500))
    assert as_trained(recording).partly == ((110, 114),)
    assert blind(as_trained(recording)) == blind(recording)


def test_picked_events_alone_do_not_make_a_recording_watched(tmp_path):
    (tmp_path / "a.csv").write_text(HEADER + "a.mp4,1,2,hug,,model,\n")
    assert read_recordings(tmp_path / "a.csv", need_media=False)[0].watched_spans == ()


def test_an_accepted_event_rules_out_only_the_labels_that_never_go_with_it(read):
    recording = as_trained(read(accepted(110, 114, "punch") + accepted(120, 124, "wave")))
    (taught,) = with_implied_checks([recording])
    assert [(one.start, one.label) for one in taught.checks] == [
        (110, "punch"),
        (120, "wave"),
        (110, "hug"),
    ]


def test_score_is_against_the_coding_without_the_review(read, tmp_path):
    read(rejected(30, 50, "hug"))
    found = tmp_path / "found.csv"
    write_recordings(found, [Recording(tmp_path / "a.mp4", events=(Event(10, 14, "punch", 0.9),))])
    figures = dyadflow.score(found, [tmp_path / "coded.csv", tmp_path / "reviewed.csv"]).attrs[
        "metrics"
    ]
    assert (figures["true_events"], figures["event_f1"]) == (3, 0.5)
    assert any("is not scored" in note for note in figures["notes"])
    with pytest.raises(dyadflow.DyadflowError, match="no watched time to score"):
        dyadflow.score(found, tmp_path / "reviewed.csv")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a.mp4,1,2,hug,hug,,\n", "both filled"),
        ("a.mp4,1,2,hug,,no,\n", "must be 'model' or empty"),
    ],
)
def test_an_unclear_row_is_refused(read, row, message):
    with pytest.raises(dyadflow.DyadflowError, match=f"row 2: .*{message}"):
        read(row)


def test_a_scan_will_not_write_over_a_review(tmp_path):
    (table := tmp_path / "a.csv").write_text(
        "path,start,end,label,score,x,y,width,height,picked_by\n"
    )
    assert is_coded(table)
