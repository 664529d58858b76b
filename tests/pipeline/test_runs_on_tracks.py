"""Runs on tracks alone whose labels are events."""

import json
import shutil
from dataclasses import replace

import pandas as pd
import pytest

import dyadflow
from animals import write_mice
from crowds import acted
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.recordings import read_recordings, write_recordings
from runs import command, snakemake, table

QUICK = "model={max_samples: 3000, max_prototypes: 100}"
CONFIG = ("people=tracks", "pairs=events.csv", QUICK)


@pytest.fixture(scope="module")
def mice(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mice")
    write_mice(folder, range(3), seconds=150)
    write_mice(folder / "new", [7], seconds=150)
    return snakemake(folder, *CONFIG, "scan=new/tracks")


@pytest.fixture
def project(mice, tmp_path):
    return shutil.copytree(mice.folder, tmp_path / "copy", symlinks=True)


def who_does_what(path):
    columns = "start", "end", "label", "actor", "recipient", "x"
    return [[row[name] for name in columns] for row in table(path)]


def test_keypoints_tell_who_does_what_to_whom(mice):
    metrics, results = mice.metrics("tracks"), mice.folder / "results/tracks"
    assert (metrics["n_folds"], metrics["watched_seconds"]) == (3, 450)
    assert min(metrics["event_f1"], metrics["frame_kappa"]) > 0.45
    assert metrics["direction_accuracy"] > 0.9
    assert not (results / "predictions.csv").exists()
    for said in mice.text, (results / "report.html").read_text():
        assert "taken to be overhead" in said
        assert "taken to be 30 a second" in said


def test_score_gives_the_figures_of_the_run(mice, tmp_path):
    files = "results/tracks/events.csv", "results/tracks/coded.csv"
    command(mice.folder, "score", *files, "--output", tmp_path / "again.json")
    again, metrics = json.loads((tmp_path / "again.json").read_bytes()), mice.metrics("tracks")
    for key in "event_f1", "frame_kappa", "pair_kappa", "false_alarms_per_hour":
        assert again[key] == pytest.approx(metrics[key], abs=0.002)


def test_every_way_to_new_tracks_finds_the_same_events(project, monkeypatch):
    model, scanned = "results/tracks/model.pkl", project / "results/tracks/scanned.csv"
    command(project, "scan", model, "new/tracks", "--output", "found.csv")
    assert who_does_what(project / "found.csv") == who_does_what(scanned)
    assert {row["person"] for row in table(project / "found.people.csv")} == {"mouse1", "mouse2"}

    command(project, "predict", model, "new/tracks", "--episodes", "e.csv", "--output", "f.csv")
    episodes, frames = (pd.read_csv(project / name) for name in ("e.csv", "f.csv"))
    found = pd.read_csv(scanned).dropna(subset="label").reset_index()
    assert episodes[["label", "actor"]].equals(found[["label", "actor"]])
    assert (episodes["start_frame"] / 30).tolist() == pytest.approx(found["start"], abs=0.02)
    inside = {n for x in episodes.itertuples() for n in range(x.start_frame, x.end_frame + 1)}
    assert frames["label"].notna().equals(frames["frame"].isin(inside))

    for x in episodes.itertuples():
        assert set(frames[frames["frame"].between(x.start_frame, x.end_frame)]["actor"]) == {
            x.actor
        }

    monkeypatch.chdir(project)
    agreement = dyadflow.score(dyadflow.scan(model, "new/tracks"), "new/events.csv")
    assert agreement.loc["(all)", "event_f1"] > 0.45


def test_the_episodes_are_labels_that_a_run_takes(project):
    command(project, "predict", "results/tracks/model.pkl", "tracks", "--episodes", "episodes.csv")
    done = snakemake(project, "people=tracks", "pairs=episodes.csv", QUICK, "name=again")
    metrics = done.metrics("again")
    assert "counts as doing nothing" in done.text
    assert metrics["direction_accuracy"] > 0.8
    assert 0.5 < metrics["event_f1"] < metrics["accuracy"]


def test_a_corrected_event_trains_again_only_the_folds_that_learn_from_it(project):
    events = pd.read_csv(project / "events.csv")
    events.drop(index=0).to_csv(project / "events.csv", index=False)
    jobs = snakemake(project, *CONFIG, flags=["--dry-run", "--quiet", "rules"]).jobs
    assert jobs == {"model": 3, "metrics": 1, "results": 1}


@pytest.mark.parametrize("suffix", ["boris", "eaf"])
def test_a_lone_sequence_and_a_coding_of_any_name_are_tested_in_blocks(project, suffix):
    first = read_recordings(project / "events.csv", need_media=False)[0]
    events = [replace(one, actor="Resident", recipient="") for one in first.events]
    write_recordings(
        project / f"c.{suffix}", [replace(first, path=project / "v.avi", events=events)]
    )
    tracks = next((project / "tracks").glob("mice0*")).rename(project / "day one.csv")
    done = snakemake(
        project, f"people={tracks.name}", f"pairs=c.{suffix}", QUICK, "folds=3", "name=a"
    )
    metrics = done.metrics("a")
    assert (metrics["n_folds"], metrics["n_recordings"]) == (3, 1)
    assert metrics["matched_events"] >= 3
    assert metrics["direction_accuracy"] is None
    assert "No track is called Resident" in done.text


def test_if_only_one_of_two_is_coded_the_model_learns_which(project):
    events = pd.read_csv(project / "events.csv")
    own = events[events["actor"] != "mouse2"].drop(columns=["actor", "recipient"])
    own.to_csv(project / "events.csv", index=False)
    snakemake(project, *CONFIG, "protocol=none", "name=one")
    models = [dyadflow.load_model(project / f"results/{x}/model.pkl") for x in ("one", "tracks")]
    assert [one.detector.scorer.is_ordered for one in models] == [True, False]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("mouse2", "mouse3", "there is no 'mouse3', only mouse1, mouse2"),
        ("mice1.mp4", "other.mp4", "other.mp4 has no tracks of its name"),
    ],
)
def test_events_that_do_not_fit_the_tracks_are_refused(project, old, new, cause):
    (path := project / "events.csv").write_text(path.read_text().replace(old, new))
    assert cause in snakemake(project, *CONFIG, ok=False).text


def test_a_model_of_keypoints_refuses_tracks_without_them(mice, tmp_path):
    acted(["new"])[0].to_csv(tmp_path / "people.csv", index=False)
    with pytest.raises(DyadflowError, match="lacks keypoints that this model has learned from"):
        dyadflow.load_model(mice.folder / "results/tracks/model.pkl").predict(
            tmp_path / "people.csv"
        )


def test_a_sweep_chooses_by_the_events_within_each_fold(project):
    done = snakemake(project, *CONFIG, "sweep={preset: [paper, default]}")
    paper, default = (float(row["event_f1"]) for row in table(project / "results/tracks/sweep.csv"))
    assert paper < default == done.metrics("tracks")["event_f1"]


def test_bouts_in_caviar(data, tmp_path):
    config = f"people={data / 'caviar/tracks'}", f"pairs={data / 'caviar/pairs.csv'}"
    metrics = snakemake(tmp_path, *config, "pair_features={fps: 25}", "name=a").metrics("a")
    assert metrics["true_events"] == 56
    assert metrics["per_class"]["moving"]["frame_kappa"] > 0.6
