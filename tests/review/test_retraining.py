"""From an experiment to a review, and back through the real workflow."""

import shutil
import time

import pytest
from playwright.sync_api import expect

import dyadflow
from dyadflow.review.runs import results_of, runs_for
from pipeline.test_recordings import SMALL, film, rows_of, script
from reviews import Tab, said, served
from runs import snakemake, table
from scenes import write_patch

EXTRACTED = "results/.cache/flow/*/*.h5"


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """Two coded recordings, and a new one with a new move. The coder overlooked the last event."""
    folder, rows = tmp_path_factory.mktemp("reviewed"), "path,start,end,label\n"
    for look in range(2):
        moves = [one for one in script(look) if one[1] != "sway"]
        film(folder / f"day{look}.mp4", moves, 32, look)
        rows += rows_of(f"day{look}.mp4", script(look))
    *kept, overlooked = rows.splitlines(keepends=True)
    (folder / "coded.csv").write_text("".join(kept))
    film(folder / "new.mp4", script(7), 32, 7)
    run = snakemake(folder, "recordings=coded.csv", "scan=new.mp4", *SMALL)
    run.overlooked = overlooked.strip().split(",")
    return run


@pytest.fixture
def folder(first, tmp_path, monkeypatch):
    copy = shutil.copytree(
        first.folder, tmp_path / "copy", ignore=shutil.ignore_patterns(".snakemake")
    )
    monkeypatch.chdir(copy)
    return copy


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def retrained(tab):
    assert tab.post("retrain").status_code == 200
    while (status := tab.state["retraining"])["state"] == "running":
        time.sleep(0.1)
    assert status["state"] == "done", status
    return results_of(tab.session.material, tab.session.output)


def test_retrain_learns_from_a_rejection_and_refreshes_the_rest_without_decoding(folder, visit):
    before, decoded = contents(folder / "results/coded"), set(folder.glob(EXTRACTED))
    arguments = "results/coded/scanned.csv", "--output", "reviewed.csv"
    with served(folder, *arguments) as review:
        page = visit(review.address)
        expect(page.locator("#count")).to_have_text("0 of 6 decided")  # it takes sways for shakes
        page.locator("#order").select_option("time")
        for key in "r", "ArrowDown", "a":
            page.keyboard.press(key)
        page.get_by_role("button", name="Retrain").click()
        expect(page.locator("#training progress")).to_be_visible()
        expect(page.locator("#training b")).to_contain_text("Retrained in", timeout=300_000)
        expect(page.locator("#count")).to_have_text("2 of 5 decided")
    assert (contents(folder / "results/coded"), set(folder.glob(EXTRACTED))) == (before, decoded)
    again = Tab(folder / arguments[0], folder / "reviewed.csv")
    offered = [one["proposal"] for one in again.items if one["kind"] == "found"]
    assert [round(one["start"]) for one in offered] == [2, 12, 17, 22, 27]
    assert {one["label"] for one in again.get("videos/0/curves").json} == {"nod", "shake"}
    model = dyadflow.load_model(
        results_of(again.session.material, again.session.output) / "model.pkl"
    )
    assert model.parameters == dyadflow.load_model(folder / "results/coded/model.pkl").parameters


def test_a_corrected_mistake_is_learned_from_and_flatters_nothing(first, folder, visit):
    video, start, _, label = first.overlooked
    assert f"<tr><th>{video}</th>" in (folder / "results/coded/report.html").read_text()
    with served(folder, "results/coded", "--output", "reviewed.csv") as review:
        page = visit(review.address)
        page.locator("#filter-video").select_option(label=video)
        page.locator("#queue li", has_text=f"{label} · false alarm").last.click()
        expect(page.locator("#credit")).to_contain_text(f"This fold's credit for {label}")
        page.keyboard.press("t")
        expect(page.locator("#credit")).to_be_hidden()
        page.keyboard.press("a")
        expect(page.locator("#saved")).to_have_class("saved")
    ((_, accepted, *_),) = said(folder / "reviewed.csv")
    assert accepted == pytest.approx(float(start), abs=1)
    tab = Tab(folder / "results/coded/scanned.csv", folder / "reviewed.csv")
    tab.decide(tab.items[0], tab.items[0]["proposal"])

    run = snakemake(folder, "recordings=[coded.csv, reviewed.csv]", "name=both", *SMALL)
    assert "flow" not in run.jobs
    before, after = first.metrics("coded"), run.metrics("both")
    for key in "true_events", "watched_seconds", "n_folds":
        assert after[key] == before[key]
    assert after["found_events"] > after["matched_events"]  # the corrected one is still an alarm
    assert "is not scored" in run.text
    assert (
        sum(bool(row["label"]) for row in table(folder / "results/both/coded.csv"))
        == before["true_events"] + 2
    )


def test_the_credit_is_that_of_the_folds_own_model(folder):
    tab = Tab(folder / "results/coded", folder / "reviewed.csv")
    item = [one for one in tab.items if one["kind"] == "false"][-1]
    (folder / "results/coded/model.pkl").unlink()
    groups = tab.get(f"items/{item['id']}/tracks").json["groups"]
    assert sum(group["credit"] for group in groups) > 0
    assert all(
        10 < x < 86 and 0 < y < 72
        for group in groups
        for track in group["points"]
        for x, y in track
    )


def test_a_clips_label_is_corrected_for_training_only(project, run, monkeypatch):
    write_patch(wrong := min(project.glob("clips/down/*")), 2, 0, seed=70)
    before = run().metrics("clips")
    monkeypatch.chdir(project)
    tab = Tab(project / "results/clips", project / "reviewed.csv")
    (item,) = (one for one in tab.items if tab.session.videos[one["video"]] == wrong)
    assert (item["proposal"]["label"], item["rival"]["label"]) == ("down", "across")
    assert tab.get(f"items/{item['id']}/tracks").json["label"] == "across"
    tab.decide(item, item["rival"])
    results = retrained(tab)
    assert [(r["label"], r["was"]) for r in table(results / "clip_index.csv") if r["was"]] == [
        ("across", "down")
    ]
    tested = sorted(row["label"] for row in table(results / "predictions.csv"))
    assert (tested, before["n_samples"]) == (["across"] * 3 + ["down"] * 3, 6)


def test_coding_from_nothing_needs_some_watched_time_to_retrain(study):
    tab = Tab(study / "a.mp4", study / "reviewed.csv")
    assert "nothing new" in tab.post("retrain").json["error"]
    tab.add(0, 1, 2, "hug")
    assert "Mark a stretch as watched" in tab.post("retrain").json["error"]
    tab.watch(0, [0, 5])
    (run,) = runs_for(tab.session)
    assert (run.settings["recordings"], run.settings["scan"]) == (
        [str(study / "reviewed.csv")],
        [str(study / "a.mp4")],
    )
