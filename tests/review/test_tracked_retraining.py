"""From an experiment on tracks to a review, and back through the real workflow."""

import shutil
from dataclasses import replace

import pytest

from animals import FPS, simulate_mice, write_deeplabcut, write_mice
from dyadflow.io.annotations.recordings import read_recordings, write_recordings
from dyadflow.review.runs import runs_for
from review.test_retraining import retrained
from reviews import Tab
from runs import snakemake, table

SECONDS = 90


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """Two coded cages, and a new one."""
    write_mice(folder := tmp_path_factory.mktemp("cages"), range(2), SECONDS)
    write_deeplabcut(folder / "new/mice7.csv", simulate_mice(7, SECONDS).points)
    return snakemake(folder, "people=tracks", "pairs=events.csv", "scan=new", "name=mice")


@pytest.fixture
def folder(first, tmp_path, monkeypatch):
    ignored = shutil.ignore_patterns(".snakemake")
    monkeypatch.chdir(shutil.copytree(first.folder, tmp_path / "copy", ignore=ignored))
    return tmp_path / "copy"


def test_a_wrong_direction_is_a_mistake_if_the_label_has_one(folder):
    coded = read_recordings(folder / "events.csv", need_media=False)
    found = [
        replace(one, events=[replace(x, actor=x.recipient, recipient=x.actor) for x in one.events])
        for one in coded
    ]
    write_recordings(folder / "results/mice/events.csv", found)
    tab = Tab(folder / "results/mice", folder / "out.csv")
    directed = tab.session.material.experiment.directed
    assert "mount" in directed
    missed = [one for one in tab.items if one["kind"] == "missed"]
    assert len(missed) == sum(x.label in directed for one in coded for x in one.events)
    assert all(one["rival"]["actor"] == one["proposal"]["recipient"] for one in missed)


def test_the_tracks_are_read_again_once_the_cache_is_gone(folder):
    shutil.rmtree(folder / "results/.cache")
    tab = Tab(folder / "results/mice", folder / "out.csv")
    about = tab.get("videos/0").json
    assert (about["has_video"], about["seconds"], about["fps"]) == (False, SECONDS, FPS)
    assert not tab.state["review"]["explains"]


def test_retrain_learns_from_tracks_that_were_only_scanned(folder):
    tab = Tab(folder / "results/mice/scanned.csv", folder / "out.csv")
    item = max(tab.items, key=lambda one: one["proposal"]["score"])
    who = {key: item["proposal"][key] for key in ("start", "end", "actor", "recipient")}
    tab.decide(item, who | {"label": "groom"})
    before = {one["id"] for one in tab.items}
    coded = read_recordings(retrained(tab) / "coded.csv", need_media=False)
    assert [one.path.name for one in coded] == ["mice0.mp4", "mice1.mp4", "mice7"]
    assert [(one.start, one.label) for one in coded[2].events] == [(who["start"], "groom")]
    assert "groom" in {one["label"] for one in tab.get("videos/0/curves").json}
    after = {one["id"] for one in tab.items}
    assert item["id"] in after
    assert after - before


def test_a_sequence_that_is_coded_keeps_the_path_of_its_coding(folder):
    (tracks,) = folder.glob("tracks/mice1*")
    tab = Tab(tracks, folder / "out.csv", experiment_folder=folder / "results/mice")
    assert tab.session.videos == [folder / "mice1.mp4"]
    tab.add(0, 1, 2, "groom")
    ((_, settings),) = runs_for(tab.session)
    assert settings["people"] == str(folder / "tracks")
    assert settings["pairs"] == ["events.csv", str(folder / "out.csv")]


def test_pair_labels_are_retrained_as_events_without_their_background(folder):
    rows = ["sequence,actor,recipient,label,start_frame,end_frame"]
    for cage in read_recordings(folder / "events.csv", need_media=False):
        rows.append(f"{cage.path.stem},mouse1,mouse2,none,0,20")
        spans = ((x, x.frames(FPS)) for x in cage.events if x.start > 1)
        rows += [
            f"{cage.path.stem},{x.actor},{x.recipient},{x.label},{at.start},{at.stop - 1}"
            for x, at in spans
        ]
    (folder / "pairs.csv").write_text("\n".join(rows))
    snakemake(folder, "people=tracks", "pairs=pairs.csv", "unlabelled=negative", "name=pairs")
    tab = Tab(folder / "results/pairs", folder / "out.csv")
    assert "none" not in tab.state["labels"]
    missed = next(one for one in tab.items if one["kind"] == "missed")
    tab.decide(missed, "rejected")
    before, after = (
        {(x["start"], x["label"]) for x in table(results / "coded.csv") if x["label"]}
        for results in (folder / "results/pairs", retrained(tab))
    )
    removed = str(missed["proposal"]["start"]), missed["proposal"]["label"]
    assert after == {one for one in before if one[1] != "none"} - {removed} != before
