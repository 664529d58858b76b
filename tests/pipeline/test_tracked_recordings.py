"""Runs on video with tracks, on a small rendered crowd."""

import shutil

import pytest

import dyadflow
from dyadflow.datasets.demo.crowd import write_crowd
from dyadflow.inference.recordings import RecordingModel
from dyadflow.io.annotations.recordings import read_recordings, write_recordings
from dyadflow.method.detection.decoding import Rule
from dyadflow.method.detection.detector import Detector
from runs import ROOT, command, snakemake, table

SMALL = "dictionary={atoms: 32, samples: 5000}", "trajectories={max_tracks: 500}"
CONFIG = ("recordings=events.csv", "people=tracks", *SMALL)
MODEL = "results/events/model.pkl"


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crowd")
    *coded, new = (
        write_crowd(folder / f"{name}.mp4", folder / f"tracks/{name}.txt", seed, seconds, people=4)
        for seed, (name, seconds) in enumerate({"a": 60, "b": 60, "new": 20}.items())
    )
    write_recordings(folder / "events.csv", coded)
    write_recordings(folder / "truth.csv", [new])
    return snakemake(folder, *CONFIG, "scan=new.mp4")


def events_in(path):
    return [
        (e.label, e.actor, e.recipient, e.box, pytest.approx((e.start, e.end), abs=0.11))
        for e in read_recordings(path)[0].events
    ]


def test_events_are_found_with_their_pairs(crowd):
    metrics = crowd.metrics("events")
    assert metrics["watched_seconds"] == 120
    assert min(metrics["event_f1"], metrics["pair_kappa"]) > 0.5
    assert sum(metrics["per_class"][x]["direction_accuracy"] for x in ("kick", "push")) / 2 > 0.7
    assert (
        "on each pair that came near" in (crowd.folder / "results/events/report.html").read_text()
    )
    assert table(crowd.folder / "results/events/scanned.pairs.csv")


def test_scan_finds_what_the_workflow_does_and_boris_keeps_the_people(crowd, tmp_path):
    found = tmp_path / "found.boris"
    command(crowd.folder, "scan", MODEL, "new.mp4", "--people", "tracks", "--output", found)
    assert (expected := events_in(crowd.folder / "results/events/scanned.csv"))
    assert [
        (e.label, e.actor, e.recipient, e.box, (e.start, e.end))
        for e in read_recordings(found)[0].events
    ] == expected


def test_tracks_of_another_recording_leave_the_flow_as_it_is(crowd, tmp_path):
    project = shutil.copytree(crowd.folder, tmp_path / "copy", symlinks=True)
    lines = (path := project / "tracks/b.txt").read_text().splitlines()
    path.write_text("\n".join(lines[1:]))
    jobs = snakemake(project, *CONFIG, flags=["--dry-run", "--quiet", "rules"]).jobs
    assert (jobs["people"], jobs["flow"], jobs["model"]) == (1, 1, 3)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda row: [row[0] + 900, *row[1:]], "go on until 1:20"),
        (lambda row: [*row[:2], *(3 * x for x in row[2:6]), *row[6:]], "is 640 by 360 pixels"),
    ],
    ids=["another time", "another size"],
)
def test_tracks_that_were_not_made_on_the_video_are_refused(crowd, tmp_path, change, cause):
    rows = (map(float, x.split(",")) for x in (crowd.folder / "tracks/new.txt").read_text().split())
    lines = (",".join(f"{cell:g}" for cell in change(list(row))) for row in rows)
    (other := tmp_path / "any name.txt").write_text("\n".join(lines))
    assert (
        cause in command(crowd.folder, "scan", MODEL, "new.mp4", "--people", other, ok=False).text
    )


def test_time_without_tracks_is_not_watched(crowd, tmp_path):
    lines = (crowd.folder / "tracks/new.txt").read_text().splitlines()
    (part := tmp_path / "new.txt").write_text(
        "\n".join(x for x in lines if int(x.split(",")[0]) <= 75)
    )
    output = tmp_path / "found.csv"
    said = command(crowd.folder, "scan", MODEL, "new.mp4", "--people", part, "--output", output)
    assert "has no tracks" in said.text
    assert read_recordings(output)[0].watched_spans == ((0, 5),)


def test_a_model_and_its_tracks_go_together(crowd):
    assert "--people" in command(crowd.folder, "scan", MODEL, "new.mp4", ok=False).text
    assert "dyadflow scan" in command(crowd.folder, "predict", MODEL, "new.mp4", ok=False).text
    assert "share_of_video" in command(crowd.folder, "show", MODEL).text.replace(" ", "_")


@pytest.mark.parametrize("kind", ["clips", "recordings"])
def test_a_model_of_video_alone_judges_each_pair_by_itself(crowd, kind, caplog):
    model = dyadflow.load_model(ROOT / "tests/pinned/0.1.0/default.pkl")
    if kind == "recordings":
        both = dyadflow.load_model(crowd.folder / MODEL)
        rules = [Rule((12, 6, 0), 7, 2, 0.5, 0, 2)] * len(both.labels)
        detector = Detector(both.labels, *both.motion.scorer.what, rules, 0, [])
        model = RecordingModel(both.parameters, both.motion.dictionaries, detector, 0)
    found = dyadflow.scan(model, crowd.folder / "a.mp4", people=crowd.folder / "tracks")
    assert "cannot tell the actor from the recipient" in caplog.text
    figures = dyadflow.score(found, crowd.folder / "events.csv").loc["(all)"]
    assert figures["matched_events"] >= 3
    assert figures["pair_kappa"] > 0.2
