"""`dyadflow scan` and `dyadflow.scan` over several recordings."""

import re
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

import dyadflow
from dyadflow import DyadflowError, Event, Excerpt, Gap
from dyadflow.cli.arguments import video_model
from dyadflow.cli.predict import predict
from dyadflow.cli.scan import scan
from dyadflow.inference import batches
from dyadflow.inference.scanner import Scanner
from dyadflow.inference.scanning import Scan
from dyadflow.io.annotations.recordings import read_recordings
from dyadflow.io.video.frames import write_video
from runs import ROOT, command, table

PINNED = ROOT / "tests/pinned"
MODEL = PINNED / "0.1.0/default.pkl"


class Detector(Scanner):
    """A model of recordings, which finds a hug in all but `calm` and has a gap in `torn`."""

    input, labels, fatal, network = "recordings", ("hug", "kick"), "", None

    def background_labels(self, given):
        return []

    def watch(self, video, excerpt, rules, on_progress):
        if video.stem == self.fatal:
            raise MemoryError
        on_progress(min(3.9, excerpt.end - 0.1))
        events = [] if video.stem == "calm" else [Event(1.5, 2, "hug", 0.75)]
        return Scan(events, [Gap(2, 3, "has no frames")] * (video.stem == "torn"), "")


@pytest.fixture
def detector(tmp_path, monkeypatch):
    """It stands for model.pkl, in a working folder with three videos of 4 seconds."""
    monkeypatch.chdir(tmp_path)
    for name in "calm.mp4", "day/torn.mp4", "torn.mp4":
        write_video(Path("videos", name), np.zeros((40, 32, 32, 3), np.uint8), 10)
    model = Detector()
    monkeypatch.setattr(batches, "load", lambda path: model)
    return model


def run(output, *inputs, **part):
    paths = list(map(Path, inputs or ["videos"]))
    scan(Path("model.pkl"), paths, Path(output), None, None, None, None, None, **part)


@pytest.mark.parametrize("suffix", [".csv", ".eaf", ".boris"])
def test_each_format_holds_every_recording_once_with_its_watched_time(detector, suffix):
    for _ in range(2):  # our own files may be replaced
        run(f"out/found{suffix}", "videos", "videos/calm.mp4")
    read = {one.path.relative_to(Path.cwd()).as_posix(): one for one in read_recordings("out")}
    assert {name: (len(one.events), one.watched) for name, one in read.items()} == {
        "videos/calm.mp4": (0, ((0, 4),)),
        "videos/day/torn.mp4": (1, ((0, 2), (3, 4))),
        "videos/torn.mp4": (1, ((0, 2), (3, 4))),
    }
    assert "hug (75%)" in Path("out/found.subtitles/torn-2.vtt").read_text()
    assert cv2.imread("out/found.timeline.png").std() > 10


def test_totals_count_the_latency_from_the_start_of_the_watching(detector):
    run("found.csv", start=1, end=3.5)
    rows = [list(row.values()) for row in table(Path("found.totals.csv"))]
    assert len(rows) == 3 * 2
    assert rows[0] == ["videos/calm.mp4", "hug", "0", "0", "", "", "2.5"]
    assert rows[4] == ["videos/torn.mp4", "hug", "1", "0.5", "1.5", "0.5", "1.5"]


def test_one_recording_has_its_four_files_and_all_columns_even_with_no_event(detector):
    run("out/a.csv", "videos/calm.mp4")
    names = sorted(path.name for path in Path("out").iterdir())
    assert names == ["a.csv", "a.events.vtt", "a.timeline.png", "a.totals.csv"]
    assert Path("out/a.csv").read_text().startswith("path,start,end,label,score,x,y,width,height\n")


def test_events_with_people_get_their_totals_and_no_namesake_is_replaced(
    detector, monkeypatch, capsys
):
    kick = Event(1, 2, "kick", 0.5, None, "7", "0")
    monkeypatch.setattr(detector, "watch", lambda *_: Scan([kick], [], ""))
    for _ in range(2):
        run("a.csv", "videos/calm.mp4")
    assert "a.totals.csv, a.people.csv, a.pairs.csv" in capsys.readouterr().out
    assert [(row["actor"], row["recipient"]) for row in table(Path("a.pairs.csv"))] == [("7", "0")]
    Path("b.people.csv").write_text("frame,person,x,y\n")
    with pytest.raises(DyadflowError, match="no table of totals"):
        run("b.csv", "videos/calm.mp4")
    assert not Path("b.csv").exists()


def test_damage_that_never_ends_lasts_until_the_videos_end(detector, monkeypatch, capsys):
    monkeypatch.setattr(detector, "watch", lambda *_: Scan([], [Gap(3, np.inf, "is torn")], ""))
    run("a.csv", "videos/calm.mp4")
    assert read_recordings("a.csv")[0].watched == ((0, 3),)
    assert "It is torn from 0:03.0 to 0:04.0." in capsys.readouterr().out


def test_a_late_failure_keeps_the_recordings_that_were_done(detector):
    detector.fatal = "torn"
    with pytest.raises(MemoryError):
        run("found.csv")
    for name in "found.csv", "found.totals.csv":
        assert {row["path"] for row in table(Path(name))} == {"videos/calm.mp4"}


@pytest.mark.parametrize("name", ["a.eaf", "a.boris"])
def test_a_file_of_ours_that_someone_has_corrected_is_not_replaced(detector, name):
    run(name, "videos/torn.mp4")
    Path(name).write_text(corrected := Path(name).read_text().replace("hug", "push"))
    with pytest.raises(DyadflowError, match="someone may have coded"):
        run(name, "videos/torn.mp4")
    assert Path(name).read_text() == corrected


def test_no_coding_and_no_input_is_written_over(detector):
    Path("coded.csv").write_text("path,start,end,label\nvideos/calm.mp4,1,2,hug\n")
    Path("coded.calm.eaf").write_text("<ANNOTATION_DOCUMENT/>")
    Path("link.timeline.png").symlink_to("videos/calm.mp4")
    before = set(Path().iterdir())
    for name in "coded.csv", "coded.eaf", "link.csv", "videos/calm.mp4":
        with pytest.raises(DyadflowError, match="will not be written"):
            run(name)
    assert set(Path().iterdir()) == before


def test_predict_and_explain_send_a_model_of_recordings_to_scan(detector, monkeypatch):
    monkeypatch.setattr("dyadflow.cli.predict.load_model", lambda path: detector)
    with pytest.raises(DyadflowError, match=r"dyadflow scan model\.pkl"):
        predict(Path("model.pkl"), [Path("videos")], None, None)
    with pytest.raises(DyadflowError, match=r"dyadflow scan model\.pkl"):
        video_model(Path("model.pkl"), None, None)


def test_python_gets_a_data_frame_that_is_scored_and_written(detector, caplog):
    found = dyadflow.scan(detector, ["videos", "absent.mp4"], excerpt=Excerpt(end=3.5))
    assert found.dropna(subset="label")["score"].tolist() == [0.75, 0.75]
    assert "absent.mp4" in found.attrs["left_out"][0]
    assert "Left out: absent.mp4" in caplog.text
    dyadflow.write_events("found.boris", found)
    assert dyadflow.score(found, "found.boris").loc["hug", "matched_events"] == 2
    with pytest.raises(DyadflowError, match="neither a model nor"):
        dyadflow.scan(["videos"], "model.pkl")


def test_bad_inputs_are_named_and_the_others_are_done(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "videos/frames").mkdir(parents=True)
    for number in range(30):
        cv2.imwrite(tmp_path / f"videos/frames/{number}.png", np.full((64, 64), number, np.uint8))
    (tmp_path / "videos/broken.mp4").write_text("no video")
    shutil.copy(PINNED / "inputs/recording.mp4", tmp_path / "videos")
    arguments = "empty", "videos", "--fps", "15", "--output", "a.csv"
    said = command(tmp_path, "scan", MODEL, *arguments, ok=False).text
    assert re.search(r"left out:\n.* in empty\n.*broken\.mp4 cannot be read.*\n$", said)
    frames, video = read_recordings(tmp_path / "a.csv")
    assert (frames.path.name, frames.events) == ("frames", ())
    assert video.events


def test_predict_labels_a_long_recording_but_points_to_scan(tmp_path):
    write_video(tmp_path / "long.mp4", np.zeros((175, 64, 64, 3), np.uint8), 5)
    said = command(tmp_path, "predict", MODEL, "long.mp4", PINNED / "inputs/clips/kick.mp4").text
    assert re.search(r"^long\.mp4 +\w+ +0\.\d\d", said, re.MULTILINE)
    assert re.search(r"dyadflow scan finds each event in them:\n  long\.mp4\n(?!  )", said)
