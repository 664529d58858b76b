import shutil

import pytest

from dyadflow import load_model
from runs import snakemake, table
from scenes import write_patch


@pytest.mark.parametrize(
    ("protocol", "folds", "samples"), [("k-fold", 3, 6), ("leave-one-out", 6, 6), ("split", 1, 2)]
)
def test_protocols(run, protocol, folds, samples):
    done = run(f"protocol={protocol}")
    metrics = done.metrics("clips")
    assert (metrics["protocol"], metrics["n_folds"], metrics["n_samples"]) == (
        protocol,
        folds,
        samples,
    )
    assert ("ignores groups" in done.text) == (protocol == "leave-one-out")
    assert not {"flow", "trajectories", "descriptors"} & set(done.jobs)
    assert max(done.jobs.values()) <= folds


def test_training_alone_leaves_no_earlier_metrics_behind(run, project):
    assert "no evaluation" in run("protocol=none").text
    names = {path.name for path in (project / "results/clips").iterdir()}
    assert "model.pkl" in names
    assert not names & {"metrics.json", "predictions.csv"}


def test_nothing_of_a_folds_model_depends_on_its_test_clips(run, project):
    def models():
        run("protocol=split", "model={penalty: [0.02, 0.2]}")
        found = {path.read_bytes() for path in (project / "results/.cache/model").rglob("*.pkl")}
        for stage in "dictionary", "codes", "model":
            shutil.rmtree(project / "results/.cache" / stage)
        return found

    shutil.rmtree(project / "results/.cache/model")
    before = models()
    for seed, video in enumerate(project.glob("clips/*/{2}*")):
        write_patch(video, 1, -2, seed=50 + seed)
    after = models()
    # The model of all clips changes; that of the fold, made afresh, is the same to the byte.
    assert (len(before), len(after), len(before & after)) == (2, 2, 1)


def test_results_do_not_depend_on_the_profile_or_the_cores(run, project):
    model = (project / "results/clips/model.pkl").read_bytes()
    for stage in "dictionary", "codes", "model":
        shutil.rmtree(project / "results/.cache" / stage)
    run("protocol=none", flags=["--workflow-profile", "none", "--cores", "1"])
    assert (project / "results/clips/model.pkl").read_bytes() == model


def test_clips_without_motion_stay_in_and_are_marked(run, project):
    still, short = sorted(project.glob("clips/down/*"))[:2]
    write_patch(still, 0, 0)
    write_patch(short, 2, 0, count=1)
    done = run()
    assert done.metrics("clips")["n_samples"] == 6
    assert "In 2 of the clips the footage has little or no motion" in done.text
    assert "unlike anything" not in done.text  # a few clips cannot tell what is usual
    empty = [
        row for row in table(project / "results/clips/predictions.csv") if row["tracks"] == "0"
    ]
    assert [float(row["score_down"]) for row in empty] == pytest.approx([0.5, 0.5], abs=0.01)


def test_the_report_lists_mistakes_and_keeps_labels_as_text(run, project):
    sheet = project / "clips/clips.csv"
    sheet.write_text(sheet.read_text().replace(",down,", ",<script>x</script>,"))
    write_patch(min(project.glob("clips/down/*")), 2, 0, seed=70)
    assert run().metrics("clips")["accuracy"] < 1
    page = (project / "results/clips/report.html").read_text()
    assert "&#39;é&#39;.mp4</th><td>&lt;script&gt;x&lt;/script&gt;</td><td>across</td>" in page
    assert "<tr><th>clips/down/" in page
    assert "<pre>dyadflow review results/clips --output reviewed.csv</pre>" in page
    assert "<script" not in page
    assert "http" not in page


def test_classes_that_are_each_others_mirror_images_are_told_apart(run, project):
    for seed in range(20):
        side, u = ("left", -2) if seed % 2 else ("right", 2)
        write_patch(project / f"sides/{side}/{seed}.mp4", u, 0, seed=seed)
    done = run("videos=sides", "dictionary={atoms: 64}")
    assert done.metrics("sides")["accuracy"] >= 0.8  # a pooled mirror image alone gives chance
    classifier = load_model(project / "results/sides/model.pkl").classifier
    assert "flow handedness" in classifier.used
    assert classifier.used == list(classifier.blocks)


def test_the_default_reaches_its_documented_accuracy_on_ut_interaction(data, tmp_path):
    metrics = snakemake(tmp_path, f"videos={data / 'ut-interaction'}", "name=ut").metrics("ut")
    assert (metrics["n_samples"], metrics["n_folds"]) == (120, 20)
    assert metrics["accuracy"] >= 116 / 120  # 117, less what another processor's rounding may cost
    assert min(subset["accuracy"] for subset in metrics["subsets"].values()) >= 57 / 60
