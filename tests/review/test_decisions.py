"""Decisions reach the output, and nothing that was there is lost."""

import errno
import shutil

import pytest

from dyadflow.core.curves import Curves
from dyadflow.core.events import Event
from dyadflow.core.recordings import Recording
from dyadflow.core.reviews import blind
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.recordings import read_recordings, write_recordings
from dyadflow.review.findings import Findings
from reviews import SCAN, Tab, said
from runs import table


def event(start, end, label):
    return {"start": start, "end": end, "label": label}


def scanned(video, *events, curves=()):
    return Findings.of_scan([Recording(video, events=events, curves=curves)])


@pytest.fixture
def output(study):
    return study / "reviewed.csv"


def test_each_kind_of_decision_is_a_row_and_the_same_command_carries_on(tab, study, output):
    first, second, third, fourth = tab.items
    tab.decide(first, first["proposal"])
    tab.decide(second, "rejected")
    tab.decide(third, event(7.2, 8.5, "push"))
    tab.add(1, 6, 6, "hug")
    tab.watch(0, [0, 6])
    assert said(output) == [
        ("a.mp4", 0, 6, "watched"),
        ("a.mp4", 1, 2, "hug"),
        ("a.mp4", 4, 5, "not kick"),
        ("a.mp4", 7, 8, "not hug"),
        ("a.mp4", 7.2, 8.5, "push"),
        ("b.avi", 6, 6, "hug"),
    ]
    assert {row["picked_by"] for row in table(output)} == {"model"}
    assert (study / "found.csv").read_text() == SCAN

    written, moved = output.read_text(), shutil.copytree(study, study / "moved")
    again = Tab(moved / "found.csv", moved / "reviewed.csv")
    assert [(one["verdict"], one["confirmed"]) for one in again.items] == [
        (event(1, 2, "hug"), True),
        ("rejected", False),
        (event(7.2, 8.5, "push"), False),
        (fourth["verdict"], False),
        (event(6, 6, "hug"), False),
    ]
    again.post("changes")
    assert sorted((moved / "reviewed.csv").read_text().splitlines()) == sorted(written.splitlines())


def test_an_undone_decision_leaves_no_row(tab, output):
    tab.decide(tab.items[0], "rejected")
    tab.decide(tab.items[0], None)
    assert table(output) == []


def test_a_stale_tab_overwrites_nothing(tab, output):
    stale = tab.items
    tab.decide(stale[0], "rejected")
    assert "another tab" in tab.decide(stale[0], event(1, 2, "hug"), status=409)["error"]
    tab.decide(stale[1], "rejected")
    assert said(output) == [("a.mp4", 1, 2, "not hug"), ("a.mp4", 4, 5, "not kick")]


def test_what_a_spreadsheet_saves_meanwhile_is_kept(tab, output):
    tab.decide(tab.items[0], event(1, 2, "hug"))
    header, *rows = output.read_text().replace(",", ";").splitlines()
    added = "b.avi;5,5;9;wave" + ";" * (header.count(";") - 3) + "family 1"
    output.write_text(
        "\r\n".join([f"{header};group", *reversed(rows), added.replace(";family", ";;family")]),
        "utf-8-sig",
    )
    tab.decide(tab.items[1], "rejected")
    assert said(output) == [
        ("a.mp4", 1, 2, "hug"),
        ("a.mp4", 4, 5, "not kick"),
        ("b.avi", 5.5, 9, "wave"),
    ]
    assert [(one.path.name, one.group) for one in read_recordings(output) if one.group] == [
        ("b.avi", "family 1")
    ]


def test_a_decision_that_cannot_be_written_is_not_taken(tab, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "")

    monkeypatch.setattr("os.fsync", full)
    assert "disk is full" in tab.decide(tab.items[0], "rejected", status=422)["error"]
    assert tab.items[0]["verdict"] is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SCAN, "will not be written over"),
        ("path,start,end,label,decision,remark\n", "column remark"),
    ],
)
def test_a_file_of_the_users_own_is_no_output(study, output, content, message):
    output.write_text(content)
    with pytest.raises(DyadflowError, match=message):
        Tab(study / "found.csv", output)
    assert output.read_text() == content


def test_watched_time_rejects_nothing_unseen(tab):
    tab.watch(0, [0, 3], status=409)
    tab.decide(tab.items[0], event(1, 2, "hug"))
    tab.watch(0, [0, 3])
    tab.decide(tab.items[0], None, status=409)


def test_a_label_stays_text_and_has_one_spelling(tab, output):
    tab.add(0, 0, 1, "=1+1")
    tab.add(0, 1, 2, " HUG ")
    for label in "", "a\nb", "#NAME?":
        tab.add(0, 3, 4, label, status=422)
    assert "'=1+1" in output.read_text()
    assert read_recordings(output)[0].labels == {"=1+1", "hug"}


def test_a_scan_whose_scores_are_all_one_is_still_the_models(study, output):
    (study / "found.csv").write_text("".join(SCAN.splitlines(True)[:2]).replace("0.9", "1"))
    assert [one["kind"] for one in Tab(study / "found.csv", output).items] == ["found"]


@pytest.mark.parametrize("name", ["coded.csv", "coded.boris", "coded.eaf"])
def test_correcting_a_persons_coding_changes_the_truth(study, output, name):
    events = Event(1, 2, "hug"), Event(4, 5, "hug")
    write_recordings(study / name, [Recording(study / "a.mp4", events=events)])
    tab = Tab(study / name, output)
    tab.decide(tab.items[0], event(1, 3, "kick"))
    assert blind(read_recordings([study / name, output])[0]).events == (
        Event(1, 3, "kick"),
        events[1],
    )


def test_coding_from_nothing_counts_until_a_model_is_on_show(study, output):
    (study / "found.csv").unlink()
    tab = Tab(study, output)
    tab.add(0, 1, 2, "hug")
    tab.add(0, 3, 4, "hug")
    tab.watch(0, [0, 5])
    found = Event(1, 2, "kick", 0.9), Event(7, 8, "hug", 0.9)
    tab.session.refresh(scanned(study / "a.mp4", *found))
    first, second, offered = tab.items
    tab.decide(first, event(1, 2.5, "hug"))
    tab.decide(second, None)
    tab.decide(offered, offered["proposal"])
    tab.watch(0, [0, 9])
    Tab(study, output).post("changes")  # which reads it, and writes it again
    (recording,) = read_recordings(output)
    assert [(one.start, one.end) for one in recording.events] == [(1, 2.5), (7, 8)]
    assert blind(recording).events == (Event(1, 2, "hug"), Event(3, 4, "hug"))
    assert (recording.watched, blind(recording).watched) == (((0, 9),), ((0, 5),))


def test_a_new_model_replaces_only_what_is_undecided(tab, study):
    tab.decide(tab.items[0], "rejected")
    again, new = Event(1.2, 2.1, "hug", 0.8), Event(5, 6, "hug", 0.8)
    rise = Curves(0, {"kick": bytes([0] * 24 + [80] * 4 + [0] * 2)})
    tab.session.refresh(scanned(study / "a.mp4", again, new, curves=(rise,)))
    assert [(one["kind"], one["proposal"]["start"], one["verdict"]) for one in tab.items] == [
        ("found", 1, "rejected"),
        ("found", 5, None),
        ("near", 8, None),
    ]
