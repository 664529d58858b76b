"""`dyadflow.train`, which runs the workflow from Python."""

import asyncio
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dyadflow
from dyadflow import training
from dyadflow.core.recordings import Recording
from reports import write_results
from runs import ROOT

SMALL = {"dictionary": {"atoms": np.int64(16)}, "trajectories": {"max_tracks": 100}}


def test_it_trains_in_another_folder_from_within_an_event_loop(project, monkeypatch):
    async def cell():
        return dyadflow.train(
            videos=Path("copy/clips"), folder="copy", cores=1, name="007", **SMALL
        )

    monkeypatch.chdir(project.parent)
    done = asyncio.run(cell())
    assert done.folder == project / "results/007"
    assert (done.model.labels, done.metrics["accuracy"]) == (["across", "down"], 1)
    assert (done.events, done.agreement, Path.cwd()) == (None, None, project.parent)


def test_a_fault_is_raised_with_the_runs_message(project):
    with pytest.raises(dyadflow.DyadflowError, match=r"^videos: there is no file or folder gone$"):
        dyadflow.train(videos="gone", folder=project)
    next(project.glob("clips/down/*.mp4")).write_text("no video")
    with pytest.raises(dyadflow.DyadflowError, match=r"^The run stopped.*\n.*cannot be read"):
        dyadflow.train(videos="clips", folder=project, cores=1, **SMALL)


def test_a_data_frame_goes_in_as_a_table_and_the_held_out_events_come_out(tmp_path, monkeypatch):
    def run(settings, home, *_):
        table, corrections = settings["recordings"]
        assert corrections == Path("more.boris")
        assert dyadflow.read_events(home / table)["path"][0] == str(tmp_path / "a.mp4")
        coded = [Recording(tmp_path / "a.mp4", events=(dyadflow.Event(1, 9, "hug"),), duration=20)]
        write_results(home / "results/a", coded, coded)
        (home / "results/a/model.pkl").symlink_to(ROOT / "tests/pinned/0.1.0/default.pkl")
        return home / "results/a"

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(training, "launch", run)
    events = pd.DataFrame({"path": ["a.mp4"], "start": [1], "end": [9], "label": ["hug"]})
    done = dyadflow.train([events, Path("more.boris")], folder="study")
    assert done.events["end"].tolist() == [9, 20]
    pd.testing.assert_frame_equal(done.agreement, dyadflow.score(done.events, events))
