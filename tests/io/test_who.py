"""Who does it to whom, in every file that is written."""

import json
import re
from itertools import permutations

import pytest
from matplotlib.figure import Figure

import dyadflow
from annotated import table as write_table
from dyadflow.core.events import BY_TIME, Event, totals
from dyadflow.core.recordings import Recording
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.recordings import read_recordings, write_recordings
from dyadflow.io.annotations.subtitles import write_subtitles
from dyadflow.io.annotations.totals import totals_files, write_totals
from dyadflow.viz.timeline import draw_timeline

NAMES = (
    *("0", "7", "12", "007", "-1", "1 2", "1", "track_0", "None", "NA", "Ann", "Ann Lee", "a  b"),
    *("Lee, Ann", "7|12", "Ann (A)", "[3]", "@Ann", "hug@7", "x (points)", "x (details)", "x"),
    *("=1+1", '<"é">', "score=1"),
)


def by(actor, recipient, start=1, end=3, label="hug", score=1.0):
    return Event(start, end, label, score, None, actor, recipient)


EVENTS = (
    by("7", "12", 0, 4),
    by("7", "12", 2, 5),
    by("7", "=x", 3, 6),
    by("12", "7", 5, 9),
    by("12", "", 20, 21, "kick"),
    by("", "", 30, 40, "kick"),
)


@pytest.mark.parametrize("suffix", [".csv", ".eaf", ".boris"])
@pytest.mark.parametrize(
    "pairs",
    [
        list(permutations((*NAMES, ""), 2)),
        [(str(one), str((one + step) % 400)) for one in range(400) for step in (1, 7)],
    ],
    ids=["odd names", "a crowd"],
)
def test_overlapping_events_keep_their_people(tmp_path, suffix, pairs):
    events = [by(*pair, n % 5, 6 + n % 7) for n, pair in enumerate(pairs)]
    recording = Recording(tmp_path / "a.mp4", events=tuple(sorted(events, key=BY_TIME)))
    (file,) = write_recordings(tmp_path / f"found{suffix}", [recording])
    assert read_recordings(file, need_media=False)[0].events == recording.events
    (again,) = dyadflow.write_events(tmp_path / "again.csv", dyadflow.read_events(file))
    assert read_recordings(again, need_media=False)[0].events == recording.events


def test_boris_gets_only_modifiers_that_it_allows_and_one_that_is_changed_there_counts(tmp_path):
    events = by("Lee, Ann", "Bo (B)"), by("Bo (B)", "Lee, Ann", 5, 6)
    (file,) = write_recordings(tmp_path / "a.boris", [Recording(tmp_path / "a.mp4", events=events)])
    project = json.loads(file.read_text())
    bo, ann = project["behaviors_conf"]["0"]["modifiers"]["0"]["values"]
    assert not re.search(r"[(),|]", bo + ann)
    for row in project["observations"]["a"]["events"][:2]:
        row[1], row[3] = "Bo (B)", ann
    file.write_text(json.dumps(project))
    assert read_recordings(file, need_media=False)[0].events[0] == by("Bo (B)", "Lee, Ann")


def test_totals_by_person_and_pair_count_time_once_and_are_not_read_as_events(tmp_path):
    recordings = [Recording(tmp_path / "a.mp4", events=EVENTS, duration=60)]
    write_totals(tmp_path / "x.totals.csv", recordings)
    _, people, pairs = totals_files(tmp_path / "x.totals.csv")
    assert (people.name, pairs.name) == ("x.people.csv", "x.pairs.csv")
    assert people.read_text().splitlines()[1:] == [
        "a.mp4,7,hug,3,6.0,1,4.0,4,9.0",
        "a.mp4,7,kick,0,0.0,0,0.0,0,0.0",
        "a.mp4,12,hug,1,4.0,2,5.0,3,9.0",
        "a.mp4,12,kick,1,1.0,0,0.0,1,1.0",
        "a.mp4,'=x,hug,0,0.0,1,3.0,1,3.0",
        "a.mp4,'=x,kick,0,0.0,0,0.0,0,0.0",
    ]
    assert pairs.read_text().splitlines() == [
        "path,actor,recipient,label,events,seconds,first",
        "a.mp4,7,12,hug,2,5.0,0",
        "a.mp4,7,'=x,hug,1,3.0,3",
        "a.mp4,12,7,hug,1,4.0,5",
    ]
    write_recordings(tmp_path / "x.csv", recordings)
    assert read_recordings(tmp_path, need_media=False)[0].events == EVENTS


def test_stale_totals_are_removed_and_a_namesake_is_never_touched(tmp_path):
    path, people, pairs = totals_files(tmp_path / "x.totals.csv")
    named, unnamed = ([Recording(tmp_path / "a.mp4", events=own)] for own in (EVENTS, EVENTS[-1:]))
    write_totals(path, named)
    people.write_text("frame,person,x,y\n")
    write_totals(path, unnamed)
    assert not pairs.exists()
    with pytest.raises(DyadflowError, match=r"x\.people\.csv will not be written over"):
        write_totals(path, named)
    assert people.read_text() == "frame,person,x,y\n"


def test_subtitles_name_the_people_as_text(tmp_path):
    write_subtitles(tmp_path / "a.vtt", [by("<b>", "0", score=0.5), by("7", ""), by("", "")])
    cues = (tmp_path / "a.vtt").read_text(encoding="utf-8").splitlines()[3::3]
    assert cues == ["hug: &lt;b&gt; → 0 (50%)", "hug: 7 (100%)", "hug (100%)"]


@pytest.mark.parametrize(
    ("seconds", "names"), [(40, {"7→12", "7→=x", "12→7", "12"}), (4000, set())]
)
def test_a_timeline_names_the_people_where_there_is_room(seconds, names):
    draw_timeline(
        axes := Figure().subplots(), EVENTS, totals(EVENTS, ["hug", "kick"]), (0, seconds)
    )
    assert {text.get_text() for text in axes.texts} - {""} == names


@pytest.mark.parametrize(
    ("rows", "left"),
    [
        (["1,3,,3,5,hug"], ["12", "53"]),
        (["1,3,,5,3,hug"], ["12", "35"]),
        (["1,3,hug,3,5,", "1,3,,3,5,hug"], ["12", "35", "53"]),
        (["1,3,,3,5,hug", "1,3.2,hug,3,5,", "1,3.2,,3,5,hug"], ["12", "35", "53"]),
        (["1,3,,1,2,hug", "1,3,hug,2,1,", "1,3,,2,1,hug"], ["21", "35", "53"]),
    ],
    ids=["rejected", "the other way", "accepted", "retimed", "swapped"],
)
def test_a_check_corrects_only_the_event_of_its_own_people(tmp_path, rows, left):
    coded = Recording(tmp_path / "a.mp4", events=(by("1", "2"), by("3", "5"), by("5", "3")))
    header = "path,start,end,label,actor,recipient,watched_for"
    later = write_table(tmp_path / "b.csv", *(f"a.mp4,{row}" for row in rows), header=header)
    (read,) = read_recordings(
        [*write_recordings(tmp_path / "a.csv", [coded]), later], need_media=False
    )
    assert sorted(event.actor + event.recipient for event in read.events) == left
