"""A run on coded recordings, from the table to the scans of new ones."""

import json
import shutil
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import dyadflow
from dyadflow.core.chunks import CHUNK, chunks_of
from dyadflow.core.events import Event
from dyadflow.core.excerpts import Excerpt, Footage
from dyadflow.io.annotations.media import video_seconds
from dyadflow.io.annotations.recordings import read_recordings, write_recordings
from footage import spoil
from runs import command, snakemake, table
from scenes import texture, write_grey

FPS = 15
SMALL = ("dictionary={atoms: 16, dimensions: 12}", "trajectories={max_tracks: 400}")
EXTRACTION = ("flow", "trajectories", "clusters", "descriptors")
CLOSING = {"metrics": 1, "results": 1}
MOVES = {"shake": (1, 0), "nod": (0, 1), "sway": (1, 1)}


def film(path, moves, seconds, look):
    """A square that shakes, nods or sways for three seconds from each start, and else rests."""

    def frame(time):
        picture, x, y = texture(72, 96, look), 34, 22
        for start, move in moves:
            if start <= time < start + 3:
                x, y = np.array([x, y]) + round(8 * np.sin(np.pi * 2 * (time - start))) * np.array(
                    MOVES[move]
                )
        picture[y : y + 28, x : x + 28] = texture(28, 28, look + 100)
        return picture

    return write_grey(path, (frame(n / FPS) for n in range(seconds * FPS)), FPS)


def script(look, count=6):
    names = np.random.default_rng(look).permutation(list(MOVES) * (count // 3)).tolist()
    return [(2 + 5 * number, name) for number, name in enumerate(names)]


def rows_of(name, moves):
    """Swaying is not coded, so it is what the model has to pass over."""
    return "".join(
        f"{name},{start},{start + 3},{move}\n" for start, move in moves if move != "sway"
    )


def events_in(path):
    return [(round(float(r["start"])), r["label"]) for r in table(path) if r["label"]]


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("recordings"), "path,start,end,label\n"
    for look in range(3):
        film(folder / f"day{look}.mp4", script(look), 32, look)
        rows += rows_of(f"day{look}.mp4", script(look))
    (folder / "coded.csv").write_text(rows)
    film(folder / "new/good.mp4", script(7), 32, 7)
    (folder / "new/bad.mp4").write_text("no video")
    return snakemake(folder, "recordings=coded.csv", "scan=new", *SMALL)


@pytest.fixture
def folder(first, tmp_path):
    ignore = shutil.ignore_patterns(".snakemake")
    return shutil.copytree(first.folder, tmp_path / "copy", ignore=ignore)


def test_the_held_out_events_are_the_coded_ones(first):
    metrics, results = first.metrics("coded"), first.folder / "results/coded"
    assert (metrics["event_f1"], metrics["n_folds"], metrics["true_events"]) == (1, 3, 12)
    assert metrics["frame_kappa"] > 0.8
    assert "Event F1: 1.00" in first.text
    assert events_in(results / "events.csv") == events_in(first.folder / "coded.csv")


def test_score_gives_the_runs_own_figures(first, tmp_path):
    command(
        first.folder,
        "score",
        "results/coded/events.csv",
        "coded.csv",
        "--output",
        tmp_path / "a.json",
    )
    scored, metrics = json.loads((tmp_path / "a.json").read_bytes()), first.metrics("coded")
    for key in "event_f1", "frame_kappa", "false_alarms_per_hour", "watched_seconds":
        assert scored[key] == pytest.approx(metrics[key], abs=1e-3)


def test_the_cached_scan_is_that_of_the_command_and_a_bad_file_is_named(first, tmp_path):
    results = first.folder / "results/coded"
    assert events_in(results / "scanned.csv") == [one for one in script(7) if one[1] != "sway"]
    assert "new/bad.mp4" in first.text
    direct = dyadflow.load_model(results / "model.pkl").scan(first.folder / "new/good.mp4")
    cached = [row for row in table(results / "scanned.csv") if row["label"]]
    for name in "start", "end", "score":
        expected = [getattr(event, name) for event in direct]
        assert [float(row[name]) for row in cached] == pytest.approx(expected, abs=1e-3)


def test_every_artifact_can_be_shown(first, tmp_path):
    for name in "trajectories.h5", "descriptors.h5", "codes.h5", "model.pkl", "metrics.json":
        command(first.folder, "show", f"results/coded/{name}")


def test_a_corrected_label_only_trains_again(folder):
    text = (folder / "coded.csv").read_text()
    (folder / "coded.csv").write_text(text.replace(",shake\n", ",tremble\n", 1))
    done = snakemake(folder, "recordings=coded.csv", "scan=new", *SMALL)
    assert done.jobs == {"model": 3, "scan": 1} | CLOSING
    assert "count as missed: tremble" in done.text


def test_a_recording_that_was_scanned_is_not_decoded_again_once_it_is_coded(folder):
    sources = "recordings=[coded.csv, results/coded/scanned.csv]"
    jobs = snakemake(folder, sources, "name=more", *SMALL, flags=["-n"]).jobs
    assert jobs["model"] == 5
    assert not jobs.keys() & {*EXTRACTION}


def test_one_label_and_clips_beside_the_recordings(folder):
    film(folder / "clips/nod/a.mp4", [(0, "nod")], 3, 20)
    film(folder / "clips/none/b.mp4", [(0, "sway")], 3, 21)
    done = snakemake(
        folder, "recordings=coded.csv", "labels=nod", "videos=clips", "name=nod", *SMALL
    )
    assert done.jobs["flow"] == 2
    assert (done.metrics("nod")["labels"], done.metrics("nod")["event_f1"]) == (["nod"], 1)


def test_a_sweep_chooses_by_event_f1(folder):
    done = snakemake(folder, "recordings=coded.csv", "sweep={model.penalty: [0.2, 1e9]}", *SMALL)
    assert not done.jobs.keys() & {*EXTRACTION, "dictionary", "codes"}
    assert [float(row["event_f1"]) for row in table(folder / "results/coded/sweep.csv")] == [1, 0]
    assert done.metrics("coded")["sweep"]["times_chosen"] == {"model.penalty=0.2": 3}
    assert len(events_in(folder / "results/coded/events.csv")) == 12


def test_a_lone_recordings_fold_sees_no_frame_of_its_test_block(tmp_path):
    def models(name, last):
        moves = [*script(0, 9), *((50 + start, move) for start, move in last)]
        frames = tmp_path / name
        frames.mkdir()
        film(frames / "a.mp4", moves, 72, 0)
        (frames / "a.csv").write_text("path,start,end,label\n" + rows_of("a.mp4", script(0, 9)))
        done = snakemake(frames, "recordings=a.csv", "folds=3", *SMALL)
        assert done.metrics("a")["n_groups"] == 3
        paths = frames.glob("results/.cache/model/*/*.pkl")
        return {dyadflow.load_model(path).detector.weights.round(3).tobytes() for path in paths}

    assert len(models("one", [(5, "sway")]) & models("other", [(9, "nod")])) == 1


@pytest.mark.parametrize(
    ("rows", "config", "message"),
    [
        ("day0.mp4,2000,3000,nod\n", [], "Check that the times are in seconds"),
        ("day0.mp4,,,\n", [], "no event in watched time"),
        ("gone.mp4,1,2,nod\nlost.mp4,1,2,nod\n", [], "lost.mp4"),
        ("day0.mp4,1,2,nod\n", ["preset=paper"], "recordings take default or pretrained"),
        ("day0.mp4,1,2,nod\nday0.mp4,0,10,\n", [], "protocol=none only trains"),
        ("", ["recordings=results/coded/scanned.csv", "name=coded"], "would replace results/"),
        ("day0.mp4,1,2,nod\n", ["scan=nowhere"], "scan: there is no file or folder nowhere"),
    ],
)
def test_bad_input_is_refused_before_any_job(folder, rows, config, message):
    (folder / "bad.csv").write_text(f"path,start,end,label\n{rows}")
    done = snakemake(folder, "recordings=bad.csv", *config, ok=False)
    assert message in done.text
    assert not done.jobs


def test_damage_is_not_watched_in_training_or_in_a_scan(folder):
    spoil(shutil.copy(folder / "new/good.mp4", folder / "torn.mp4"), 200)
    with (folder / "coded.csv").open("a") as coded:
        coded.write(rows_of("torn.mp4", script(7)))
    done = snakemake(folder, "recordings=coded.csv", "scan=torn.mp4", *SMALL)
    assert "neither learned from nor scored: torn.mp4 holds corrupt data from 0:13" in done.text
    assert "was not scanned:\n  torn.mp4:" in done.text
    assert done.metrics("coded")["watched_seconds"] < 4 * 32 - 1


def test_a_model_of_clips_scans_as_cached_jobs_too(run, project):
    shutil.rmtree(project / "results/.cache/copies")  # so the folds are planned twice
    assert run("scan=clips/down").jobs["scan"] == 3
    assert len({row["path"] for row in table(project / "results/clips/scanned.csv")}) == 3
    assert "Nothing to be done" in run("scan=clips/down").text


@pytest.mark.parametrize(
    ("excerpt", "seconds", "starts"),
    [
        (Excerpt(), 2 * CHUNK + 10, [0, CHUNK, 2 * CHUNK]),
        (Excerpt(), CHUNK + 1, [0]),
        (Excerpt(), None, [0]),
        (Excerpt(10, CHUNK + 20), 9999, [10, CHUNK + 10]),
    ],
)
def test_chunks_follow_one_another_and_the_last_has_no_end(excerpt, seconds, starts):
    chunks = chunks_of(Footage("a.mp4", excerpt), seconds)
    assert [one[1:] for one in chunks] == list(zip(starts, [*starts[1:], np.inf], strict=True))


def test_an_event_across_two_chunks_is_found_once(first, tmp_path, monkeypatch):
    model = dyadflow.load_model(first.folder / "results/coded/model.pkl")
    whole = model.scan(first.folder / "new/good.mp4")
    monkeypatch.setattr("dyadflow.core.chunks.CHUNK", 8.0)
    in_parts = model.scan(first.folder / "new/good.mp4")
    assert [(e.label, round(e.start), round(e.end)) for e in in_parts] == [
        (e.label, round(e.start), round(e.end)) for e in whole
    ]


def test_the_real_recordings_agree_as_documented_and_shifted_labels_by_chance(data, tmp_path):
    source = data / "ut-recordings"
    run = partial(snakemake, tmp_path, "protocol=k-fold", "folds=2", f"media={source}")
    assert run(f"recordings={source / 'events.csv'}").metrics("events")["event_f1"] > 0.7

    shifted = []
    for one in read_recordings(source / "events.csv"):
        length = video_seconds(one.path)
        starts = [(event.start + length / 2) % length for event in one.events]
        events = [
            Event(start, min(start + event.end - event.start, length), event.label)
            for start, event in zip(starts, one.events, strict=True)
        ]
        shifted.append(replace(one, events=tuple(events)))
    write_recordings(tmp_path / "shifted.boris", shifted)
    done = run("recordings=shifted.boris")
    assert "flow" not in done.jobs
    assert abs(done.metrics("shifted")["frame_kappa"]) < 0.1
    assert done.metrics("shifted")["event_f1"] < 0.1
