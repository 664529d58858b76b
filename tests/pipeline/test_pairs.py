import shutil
import sys

import h5py
import numpy as np
import pandas as pd
import pytest

from crowds import FRAMES, RELATIONS, acted
from dyadflow import load_model
from dyadflow.cli import main
from dyadflow.errors import DyadflowError
from runs import snakemake, table

TABLES = ("people=people.csv", "pairs=pairs.csv")
SCORES = [f"score_{label}" for label in sorted(RELATIONS)]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    people, pairs = acted(["=one", "<b>two", "a/3"])
    people.loc[::9, "heading"] = None
    people.to_csv(folder / "people.csv", index=False)
    pairs.to_csv(folder / "pairs.csv", index=False)
    return snakemake(folder, *TABLES)


@pytest.fixture
def project(trained, tmp_path):
    return shutil.copytree(trained.folder, tmp_path / "copy")


@pytest.fixture
def predict(project, monkeypatch):
    def predict(people, *options):
        people.to_csv(project / "new.csv", index=False)
        command = ["dyadflow", "predict", "results/people/model.pkl", "new.csv", *options]
        monkeypatch.setattr(sys, "argv", command)
        monkeypatch.chdir(project)
        main()

    return predict


def test_each_sequence_is_a_fold_and_every_labelled_frame_counts(trained):
    metrics, results = trained.metrics("people"), trained.folder / "results/people"
    assert (metrics["n_samples"], metrics["n_folds"]) == (3 * 3 * FRAMES, 3)
    assert metrics["balanced_accuracy"] > 0.97
    rows = table(results / "predictions.csv")
    assert {row["sequence"] for row in rows} == {"'=one", "<b>two", "a/3"}
    with h5py.File(results / "pairs.h5") as pairs, h5py.File(results / "people.h5") as people:
        assert pairs["=one/descriptor"].shape == (3 * FRAMES, 144)
        assert people["a%2F3/position"].attrs["units"] == "metres on the ground"
    page = (results / "report.html").read_text()
    assert "Sequence &lt;b&gt;two" in page
    assert page.count("<circle") == 3 * 6


def test_only_what_changed_is_made_again(project):
    assert set(snakemake(project, *TABLES).jobs) <= {"results"}
    later = {"model": 4, "metrics": 1, "results": 1}
    dry = {"flags": ["--dry-run", "--quiet", "rules"]}
    assert snakemake(project, *TABLES, "model={penalty: 1}", **dry).jobs == later
    assert snakemake(project, *TABLES, "pair_features={fps: 25}", **dry).jobs == later | {
        "pair_features": 1
    }
    pairs = pd.read_csv(project / "pairs.csv")
    pairs.assign(group=["x"] * 4 + ["y"] * 5).to_csv(project / "pairs.csv")
    done = snakemake(project, *TABLES)
    assert done.jobs == later | {"pair_features": 1, "model": 3}
    assert {row["fold"] for row in table(project / "results/people/predictions.csv")} == {"x", "y"}


def test_a_sweep_shows_that_one_frame_cannot_tell_walking_from_standing(project):
    done = snakemake(project, *TABLES, "sweep={preset: [paper, default]}")
    paper, default = (float(row["accuracy"]) for row in table(project / "results/people/sweep.csv"))
    assert 0.55 < paper < 0.8 < default
    assert done.metrics("people")["sweep"]["times_chosen"] == {"preset=default": 3}


def test_predict_writes_each_near_pair_in_each_frame_and_their_episodes(predict, project):
    people, pairs = acted(["new"], seed=5)
    people = people[(people["person"] != "1a") | ~people["frame"].between(20, 24)]
    predict(people, "--output", "frames.csv", "--episodes", "episodes.csv")
    frames = pd.read_csv(project / "frames.csv")
    assert list(frames) == ["sequence", "frame", "person_a", "person_b", "label", *SCORES]
    assert len(frames) == 3 * FRAMES - 5
    assert frames[SCORES].sum(axis=1).to_numpy() == pytest.approx(1, abs=1e-5)
    episodes = pd.read_csv(project / "episodes.csv").drop(columns="confidence")
    assert episodes.equals(pairs.assign(start_frame=0, end_frame=FRAMES - 1))

    predict(people, "--output", "frames.csv", "--max-distance", "500")
    assert len(table(project / "frames.csv")) == 15 * FRAMES - 5 * 5
    predict(
        people[people["person"] == "0a"], "--output", "frames.csv", "--episodes", "episodes.csv"
    )
    assert table(project / "frames.csv") == table(project / "episodes.csv") == []


def test_a_folds_model_alone_gives_the_workflows_scores(trained):
    written = pd.read_csv(trained.folder / "results/people/predictions.csv")
    written = written[written["sequence"] == "a/3"].sort_values(["frame", "person_a"])
    gaps = []
    for path in (trained.folder / "results/.cache/model").glob("*/*.pkl"):
        rows = load_model(path).predict(trained.folder / "people.csv").query("sequence == 'a/3'")
        gaps.append(abs(rows[SCORES].to_numpy() - written[SCORES].to_numpy()).max())
    assert [gap < 1e-4 for gap in sorted(gaps)] == [True, False, False, False]


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_table_without_facings_suits_only_a_model_that_learned_without(project, preset):
    pd.read_csv(project / "people.csv").assign(heading=None).to_csv(project / "blind.csv")
    for name in "people", "blind":
        snakemake(project, f"people={name}.csv", TABLES[1], f"preset={preset}", "protocol=none")
    assert len(load_model(project / "results/blind/model.pkl").predict(project / "blind.csv"))
    with pytest.raises(DyadflowError, match=r"blind\.csv gives no one's facing"):
        load_model(project / "results/people/model.pkl").predict(project / "blind.csv")


def test_pixels_are_not_taken_for_metres(predict):
    people = acted(["new"])[0]
    with pytest.raises(SystemExit, match="do not seem to be metres"):
        predict(people.assign(x=people["x"] * 60, y=people["y"] * 60))


def test_an_image_width_goes_over_the_models_homography(trained):
    model = load_model(trained.folder / "results/people/model.pkl")
    calibrated = model.with_settings(homography=[[1, 0, 0], [0, 1, 0], [0, 0, 1]])
    assert calibrated.with_settings(fps=25).parameters.pair_features.homography
    assert (
        calibrated.with_settings(image_width=640).parameters
        == model.with_settings(image_width=640).parameters
    )


def test_a_bad_table_leaves_the_earlier_output_alone(predict, project):
    (project / "frames.csv").write_text("earlier")
    with pytest.raises(SystemExit, match="row 2: the x 'here' is not a number"):
        predict(acted(["new"])[0].assign(x="here"), "--output", "frames.csv")
    assert (project / "frames.csv").read_text() == "earlier"


@pytest.mark.parametrize(("preset", "least"), [("paper", 0.44), ("default", 0.65)])
def test_collective_activity(data, tmp_path, preset, least):
    people = f"people={data / 'collective-activity'}"
    metrics = snakemake(tmp_path, people, f"preset={preset}", "name=a").metrics("a")
    assert (metrics["n_samples"], metrics["n_folds"], len(metrics["labels"])) == (437_464, 4, 8)
    assert metrics["balanced_accuracy"] >= least


def test_in_a_lone_sequence_a_pair_does_not_teach_its_own_label(tmp_path):
    rng, frames = np.random.default_rng(0), np.arange(900)
    people = [
        pd.DataFrame({"frame": frames, "person": n, "x": 30 * (n // 2) + x, "y": y, "heading": way})
        for n, (x, y, way) in enumerate(rng.uniform(0, [3, 3, 360], (32, 3)))
    ]
    pd.concat(people).assign(sequence="s").to_csv(tmp_path / "people.csv", index=False)
    labels = {"person_a": range(0, 32, 2), "person_b": range(1, 32, 2), "label": [*"ab"] * 8}
    pd.DataFrame(labels).assign(sequence="s").to_csv(tmp_path / "pairs.csv", index=False)
    done = snakemake(tmp_path, *TABLES, "model={max_samples: 500}")
    assert "whole pairs were held out" in done.text
    assert done.metrics("people")["n_samples"] == 16 * 900
    assert done.metrics("people")["accuracy"] < 0.8
