import json
from math import inf

import pytest
from openpyxl import Workbook

from annotated import observation, project, read, write, write_rows
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.recordings import read_recordings, write_recordings
from scenes import sliding_frames, write_grey

TWO_VIDEOS = {"D:/study/a.mp4": 10, "D:/study/b.mp4": 5}
ACROSS = {"a.mp4": [(8, 10, "hug")], "b.mp4": [(0, 2, "hug"), (3, 3, "peck")]}


def old_tabular(videos, offset, rows):
    return [
        ["Observation id", "one"],
        *(["Player #1", video] for video in videos),
        ["Player #2", "side.mp4"],
        ["Time offset (s)", offset],
        [],
        ["Time", "Media file path", "Total length", "Subject", "Behavior", "Modifier 1", "Status"],
        *([time, videos[0], 15, "Ann", what, "", status] for time, what, status in rows),
    ]


def test_states_pair_by_subject_and_modifier(tmp_path):
    events = [
        (1, "hug", "Ann", "Bob|firm"),
        (2, "hug", "Bob", "None|None"),
        (3, "peck"),
        (4, "hug", "Bob", "None|None"),
        (6, "hug", "Ann", "Bob|firm"),
    ]
    path = project(tmp_path / "p.boris", one=observation(events))
    (one,) = read_recordings(path, need_media=False)
    assert [(e.start, e.end, e.label, e.actor, e.recipient) for e in one.events] == [
        (1, 6, "hug", "Ann", "Bob"),
        (2, 4, "hug", "Bob", ""),
        (3, 3, "peck", "", ""),
    ]
    assert (one.duration, one.watched, one.labels) == (100, None, {"hug", "chase", "peck"})
    assert read(path, labels=["hug:firm"]) == {"a.mp4": [(1, 6, "hug:firm")]}


def test_videos_in_a_row_with_an_offset_and_an_interval(tmp_path):
    events = [(108, "hug"), (112, "hug"), (113, "peck")]
    one = observation(events, TWO_VIDEOS, time_offset=100, observation_time_interval=[2, 14])
    path = project(tmp_path / "p.boris", one=one)
    assert read(path) == ACROSS
    assert [r.watched for r in read_recordings(path, need_media=False)] == [((2, 10),), ((0, 4),)]


def test_times_may_count_from_each_videos_creation(tmp_path):
    one = observation([(1008, "peck"), (5003, "peck")], TWO_VIDEOS)
    one["media_creation_date_as_offset"] = True
    one["media_info"]["media_creation_time"] = dict(zip(TWO_VIDEOS, [1000, 5000], strict=True))
    path = project(tmp_path / "p.boris", one=one)
    assert read(path) == {"a.mp4": [(8, 8, "peck")], "b.mp4": [(3, 3, "peck")]}


def test_one_player_is_read_with_its_own_offset(tmp_path):
    one = observation([(5, "peck"), (25, "peck")], second={"side.mp4": 50}, delay=20)
    path, notes = project(tmp_path / "p.boris", one=one), []
    assert read(path, notes=notes) == {"a.mp4": [(5, 5, "peck"), (25, 25, "peck")]}
    assert "only that of player 1" in notes[0]
    assert read(path, player=2) == {"side.mp4": [(5, 5, "peck")]}
    project(path, one=observation([], second={"side.mp4": 500}, delay=-20))
    assert read_recordings(path, need_media=False, player=2)[0].watched == ((20, 120),)


def test_a_live_observation_is_left_out_and_named(tmp_path):
    live = {"type": "LIVE", "file": [], "events": [[1, "", "hug", "", ""]]}
    path, notes = project(tmp_path / "p.boris", field=live, one=observation([(1, "peck")])), []
    assert read(path, notes=notes) == {"a.mp4": [(1, 1, "peck")]}
    assert "'field'" in notes[0]


def test_an_unpaired_start_is_named_unless_its_behaviour_is_not_wanted(tmp_path):
    events = [(1, "hug"), (2, "hug"), (3, "peck"), (4, "hug")]
    path = project(tmp_path / "p.boris", one=observation(events))
    with pytest.raises(DyadflowError, match=r"'one', row 4: the START of 'hug' at 4.000 s has no"):
        read(path)
    assert read(path, labels=["peck"]) == {"a.mp4": [(3, 3, "peck")]}


@pytest.mark.parametrize(("event", "cause"), [((500, "peck"), "outside"), ((1, "x"), "ethogram")])
def test_an_event_that_cannot_be_placed_is_refused(tmp_path, event, cause):
    with pytest.raises(DyadflowError, match=f"row 1: .*{cause}"):
        read(project(tmp_path / "p.boris", one=observation([event])))


@pytest.mark.parametrize("subject", ["Ann", ""])
def test_two_coders_are_refused_until_one_is_chosen(tmp_path, subject):
    path = project(
        tmp_path / "p.boris",
        a_kim=observation([(5, "peck", "Ann")]),
        a_lee=observation([(5.4, "peck", subject)]),
    )
    with pytest.raises(DyadflowError, match=r"(?s)coded twice.*'a_kim'.*'a_lee'"):
        read(path)
    assert read(path, observations=["*_lee"]) == {"a.mp4": [(5.4, 5.4, "peck")]}
    with pytest.raises(DyadflowError, match="no observation 'max'"):
        read(path, observations=["max"])


def test_an_observation_for_each_subject_is_pooled(tmp_path):
    each = {name: observation([(5, "peck", name)]) for name in ("Ann", "Bob")}
    assert read(project(tmp_path / "p.boris", **each)) == {"a.mp4": [(5, 5, "peck")] * 2}


def test_a_behaviour_may_mark_the_watched_time(tmp_path):
    path = project(tmp_path / "p.boris", one=observation([(1, "watched"), (9, "watched")]))
    content = json.loads(path.read_text())
    content["behaviors_conf"]["9"] = {"code": "watched", "type": "State event"}
    (one,) = read_recordings(write(path, json.dumps(content)), need_media=False, labels=["hug"])
    assert (one.watched, one.labels) == (((1, 9),), {"hug"})


def test_an_interval_may_have_an_open_end(tmp_path):
    one = observation([], observation_time_interval=[5, 0]) | {"media_info": {}}
    (found,) = read_recordings(project(tmp_path / "p.boris", one=one), need_media=False)
    assert found.watched == ((5, inf),)


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
def test_an_old_tabular_export(tmp_path, suffix):
    rows = [(-1, "hug", "START"), ("1,5", "peck", "POINT"), (4, "hug", "STOP")]
    path = write_rows(tmp_path / f"e{suffix}", old_tabular(["a.mp4"], -2, rows))
    assert read(path) == {"a.mp4": [(1, 6, "hug"), (3.5, 3.5, "peck")]}


def test_an_export_names_the_rows_of_unpaired_starts_and_stops(tmp_path):
    rows = [(1, "hug", "START"), (2, "hug", "START"), (3, "hug", "STOP"), (4, "chase", "STOP")]
    with pytest.raises(DyadflowError, match=r"row 7: the START.*\n  row 10: the STOP"):
        read(write_rows(tmp_path / "e.csv", old_tabular(["a.mp4"], 0, rows)))


def test_a_workbook_may_have_a_worksheet_for_each_observation(tmp_path):
    book = Workbook()
    for name in "ab":
        sheet = book.create_sheet(name)
        rows = old_tabular([f"{name}.mp4"], 0, [(1.5, "peck", "POINT")])
        for row in [["Observation id", name], *rows[1:]]:
            sheet.append(row)
    book.save(tmp_path / "e.xlsx")
    assert read(tmp_path / "e.xlsx") == {f"{name}.mp4": [(1.5, 1.5, "peck")] for name in "ab"}


@pytest.mark.parametrize(
    "rows",
    [
        ["Behavior type,Time", "hug,START,108", "hug,STOP,112", "peck,POINT,113"],
        ["Behavior type,Start (s),Stop (s)", "hug,STATE,108,112", "peck,POINT,113,113"],
    ],
    ids=["tabular", "aggregated"],
)
def test_a_new_export(tmp_path, rows):
    header = "Observation id,Observation type,Source,Time offset (s),Media duration (s),Subject,"
    lead = "one,Media file,player #1:D:/a.mp4;D:/b.mp4|player #2:c.mp4,100,10.000;5.000|9.000,,"
    lines = [f"{header}Behavior,{rows[0]}", *(lead + row for row in rows[1:])]
    assert read(write(tmp_path / "e.csv", "\n".join(lines))) == ACROSS


@pytest.mark.parametrize("has_header", [True, False])
def test_an_old_aggregated_export_asks_the_videos_for_their_lengths(tmp_path, has_header):
    header = "Observation id,Observation date,Media file,Total length,FPS,Subject,Behavior,"
    header += "Behavioral category,Modifiers,Behavior type,Start (s),Stop (s),Duration (s)"
    rows = [
        "one,2020-01-01,b.mp4,15.000,2.0,No focal subject,peck,,,POINT,13.000,13.000,NA",
        "one,2020-01-01,a.mp4,15.000,2.0,No focal subject,hug,,,STATE,8.000,12.000,4.000",
    ]
    path = write(tmp_path / "e.csv", "\n".join([header] * has_header + rows))
    assert read(path) == {"a.mp4 + b.mp4": [(8, 12, "hug"), (13, 13, "peck")]}
    for name, seconds in ("a.mp4", 10), ("b.mp4", 5):
        write_grey(tmp_path / name, sliding_frames(2 * seconds, 1, 0), fps=2)
    assert read(path, need_media=True) == ACROSS
    with pytest.raises(DyadflowError, match="not known where each begins"):
        read(write(path, "\n".join([header, rows[0]])))


def rates(*sources):
    return [(one.fps, one.stated_fps) for one in read_recordings(sources, need_media=False)]


def test_a_projects_rates_are_kept_through_a_correction_and_stay_out_of_tables(tmp_path):
    one = observation([(3, "peck")], TWO_VIDEOS)
    one["media_info"]["fps"] = {"D:/study/a.mp4": 29.97, "D:/study/b.mp4": 0}
    coded = project(tmp_path / "p.boris", one=one)
    later = write(tmp_path / "later.csv", "path,start,end,label\nD:/study/a.mp4,5,6,hug\n")
    assert rates(coded) == rates(coded, later) == [(None, 29.97), (None, None)]
    assert rates(later, coded) == rates(coded)
    for name in "again.csv", "again.boris":
        write_recordings(tmp_path / name, read_recordings(coded, need_media=False))
    assert rates(tmp_path / "again.csv") == [(None, None)] * 2
    assert rates(tmp_path / "again.boris") == rates(coded)


@pytest.mark.parametrize("column", ["FPS", "FPS (frame/s)"])
def test_a_new_export_states_the_rate_of_each_video(tmp_path, column):
    header = f"Source,Media duration (s),{column},Subject,Behavior,Behavior type,Time"
    row = "player #1:a.mp4;b.mp4|player #2:c.mp4,10;5|9,25.000;50.000|12.000,,peck,POINT,3"
    assert rates(write(tmp_path / "e.csv", f"{header}\n{row}")) == [(None, 25), (None, 50)]


def test_real_files_state_their_rate(data):
    for name in "test_export_events_tabular.csv", "test-multi-behaviors.boris":
        assert all(stated and not fps for fps, stated in rates(data / "exports/boris" / name))
    assert rates(data / "exports/boris/test_export_events_tabular.csv") == [(None, 25)]


def test_real_exports_say_what_their_projects_do(data):
    folder = data / "exports/boris"

    def events(name, **options):
        found = read_recordings(folder / name, need_media=False, **options)
        return [(one.path.name, one.duration, one.events) for one in found]

    assert events("test-simultaneous-events.csv") == events("test-multi-behaviors.boris")
    for suffix in "csv", "tsv", "xlsx":
        exported = events(f"test_export_events_tabular.{suffix}")
        assert exported == events("test.boris", observations=["observation #1"])
    first, second = read(folder / "test.boris", observations=["observation #2"]).values()
    (exported,) = read(folder / "test_export_aggregated_events_test_full_1.tsv").values()
    starts = [start for start, *_ in first] + [start + 179.96 for start, *_ in second]
    assert [start for start, *_ in exported] == pytest.approx(starts)
    assert all(read(path) for path in folder.iterdir())
