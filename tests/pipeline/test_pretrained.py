"""preset=pretrained, with the real network, on scenes whose colour the tracks cannot see."""

import os
import shutil
from itertools import product

import h5py
import numpy as np
import pytest

import dyadflow
from dyadflow.core.events import Event
from dyadflow.core.excerpts import Footage
from dyadflow.io.video.frames import write_video
from dyadflow.review.tracks import tracks_of
from networks import write_network
from runs import command, snakemake, table, with_modules
from scenes import patch_frames, texture

TINTS = {"red": (90, -46, 0), "green": (-90, 46, 0)}  # of the same brightness
SMALL = ("dictionary={atoms: 16, dimensions: 12}", "trajectories={max_tracks: 200}")
PRETRAINED = ("preset=pretrained", "network={frames: 2}", *SMALL)
ONE_CORE = ["--cores", "1"]
FPS = 15
WITHOUT_THE_EXTRA = """
from importlib.machinery import PathFinder
find, hidden = PathFinder.find_spec, ("torch", "transformers", "huggingface_hub")
PathFinder.find_spec = lambda name, *where: None if name in hidden else find(name, *where)
"""


def tinted(grey, tint):
    return (grey[..., None] + np.array(tint)).clip(0, 255).astype(np.uint8)


def shaking(time, colour, look):
    """A square that shakes in a coloured light, or without a colour only the ground."""
    picture = 96 + texture(72, 96) // 4
    if colour:
        look = 2 * look + (colour == "red")  # or the two would pass for copies
        x = 28 + round(8 * np.sin((5 + look / 8) * time + 2 * look))
        picture[16:56, x : x + 40] = 80 + texture(40, 40, look + 1) // 3
    return tinted(picture, TINTS.get(colour, (0, 0, 0)))


def write_clip(path, colour, look, speed=1):
    write_video(path, (shaking(speed * n / FPS, colour, look) for n in range(2 * FPS)), FPS)
    return path


def write_recording(path, colours, look):
    """Each colour shakes for four seconds in turn."""
    frames = (shaking(n / FPS, colours[n // FPS // 4], look) for n in range(len(colours) * 4 * FPS))
    write_video(path, frames, FPS)
    return "".join(f"{path.name},{4 * n},{4 * n + 4},{x}\n" for n, x in enumerate(colours) if x)


def events_in(path):
    rows = (row for row in table(path) if row["label"])
    return [(round((float(r["start"]) + float(r["end"])) / 8 - 0.5), r["label"]) for r in rows]


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("pretrained"), "path,label,group\n"
    for look, colour in product(range(9), TINTS):
        write_clip(folder / f"{colour}{look}.mp4", colour, look, speed=look < 6)
        rows += f"{colour}{look}.mp4,{colour},{look % 3}\n"
    (folder / "colours.csv").write_text(rows)
    write_recording(folder / "new.mp4", [None, "green", None, "red"], 9)
    return snakemake(folder, "videos=colours.csv", "scan=new.mp4", *PRETRAINED, flags=ONE_CORE)


@pytest.fixture
def copy(clips, tmp_path):
    return shutil.copytree(clips.folder, tmp_path / "copy")


def test_the_network_tells_what_the_tracks_cannot_also_where_there_are_none(clips):
    assert (clips.jobs["network"], clips.metrics("colours")["accuracy"]) == (18, 1)
    rows = table(clips.folder / "results/colours/predictions.csv")
    doubts = [row["doubt"] for row in rows if row["tracks"] == "0"]
    assert len(doubts) == 6 > 2 * sum(map(bool, doubts))
    with h5py.File(clips.folder / "results/colours/network.h5") as file:
        assert file["red0/embedding"].shape == (2, 768)


def test_a_scan_by_a_model_of_clips_uses_the_network(clips):
    assert events_in(clips.folder / "results/colours/scanned.csv") == [(1, "green"), (3, "red")]


def test_predict_gives_the_scores_of_the_workflow(clips):
    results = clips.folder / "results/colours"
    models = {row["clip"]: row["tested_by"] for row in table(results / "clip_index.csv")}
    for row in table(results / "predictions.csv")[4:6]:
        (said,) = dyadflow.load_model(results / models[row["clip"]]).predict(
            clips.folder / row["path"]
        )
        assert said.scores["red"] == pytest.approx(float(row["score_red"]), abs=0.01)


@pytest.mark.parametrize("speed", [1, 0])
def test_the_credits_and_the_biases_add_up_to_the_log_odds(clips, speed, tmp_path):
    model = dyadflow.load_model(clips.folder / "results/colours/model.pkl")
    why, probe = model.explain(write_clip(tmp_path / "a.mp4", "red", 10, speed)), model.probe
    decider, biases = probe.classifier, probe.classifier.learned["biases"]
    if speed:
        decider = model.classifier
        biases = decider.learned["biases"] + probe.weight * biases
    logs = np.log(np.array(list(why.scores.values())) - decider.caution / 2)
    leads = np.diff(logs - decider.inverse_temperature * biases) / 2
    assert (why.label, why.doubt) == ("red", "")
    assert why.network_credit > abs(sum(why.credits))
    assert why.network_credit + sum(why.credits) == pytest.approx(leads[0], abs=1e-3)


def test_the_commands_show_the_networks_part(copy):
    model = "results/colours/model.pkl"
    said = command(copy, "explain", model, "red0.mp4", "--output", "why.mp4").text
    assert any(line.split()[:1] == ["network"] and "+" in line for line in said.splitlines())
    assert "where the tracks have 1" in command(copy, "show", model).text
    assert "2 x 768" in command(copy, "show", "results/colours/network.h5", "--plot").text


def test_a_sweep_compares_the_presets_and_embeds_nothing_again(copy):
    sweep = "sweep={preset: [default, pretrained]}"
    done = snakemake(copy, "videos=colours.csv", *PRETRAINED[1:], sweep)
    assert not {"network", "flow", "dictionary"} & set(done.jobs)
    default, pretrained = table(copy / "results/colours/sweep.csv")
    assert float(default["accuracy"]) < 0.8 < float(pretrained["accuracy"])
    snakemake(copy, "videos=colours.csv", *SMALL)
    assert not (copy / "results/colours/network.h5").exists()


def test_the_saved_config_names_the_weights_and_needs_no_connection(copy):
    config = ["--configfile", "results/colours/config.yaml"]
    assert set(snakemake(copy, flags=config, HF_HUB_OFFLINE="1").jobs) <= {"results"}
    network = dyadflow.load_model(copy / "results/colours/model.pkl").parameters.network
    saved = (copy / "results/colours/config.yaml").read_text()
    assert (len(network.revision), network.digest in saved) == (40, True)


def test_offline_with_no_copy_the_message_says_what_to_do(copy, dead_address):
    nowhere = {"HF_HOME": str(copy / "empty"), "HF_ENDPOINT": dead_address, "no_proxy": "127.0.0.1"}
    run = snakemake(copy, "videos=colours.csv", *PRETRAINED, ok=False, **nowhere)
    offline = nowhere | {"HF_HUB_OFFLINE": "1"}  # or the hub's client would try for half a minute
    predict = ("predict", "results/colours/model.pkl", "red0.mp4")
    for done in run, command(copy, *predict, ok=False, env=os.environ | offline):
        assert "hf download microsoft/xclip-base-patch32 --local-dir FOLDER" in done.text
        assert "Traceback" not in done.text


def test_without_the_extra_the_message_gives_the_command_and_the_default_needs_none(copy):
    (copy / "sitecustomize.py").write_text(WITHOUT_THE_EXTRA)
    without = with_modules(copy)
    run = snakemake(copy, "videos=colours.csv", *PRETRAINED, ok=False, **without)
    scan = command(copy, "scan", "results/colours/model.pkl", "new.mp4", ok=False, env=without)
    assert all('pip install ".[pretrained]"' in done.text for done in (run, scan))
    command(copy, "show", "results/colours/model.pkl", env=without)

    plain = "videos=colours.csv", "name=plain", *SMALL
    assert snakemake(copy, *plain, **without).jobs["model"] == 4
    command(copy, "predict", "results/plain/model.pkl", "red0.mp4", env=without)
    assert not snakemake(copy, *plain).jobs  # so what is installed is in no key


def test_other_weights_are_embedded_anew_and_refused_by_the_old_model(copy):
    config = "videos=colours.csv", "protocol=none", "network={model: own}", *SMALL
    write_network(copy / "own")
    assert snakemake(copy, *config, flags=ONE_CORE).jobs["network"] == 18
    (copy / "own").rename(copy / "moved")
    write_network(copy / "own", seed=1)
    assert snakemake(copy, *config, flags=["-n"]).jobs["network"] == 18
    for name in "predict", "scan":
        refused = command(copy, name, "results/colours/model.pkl", "red0.mp4", ok=False)
        assert "other weights" in refused.text
    command(copy, "predict", "results/colours/model.pkl", "red0.mp4", "--network", "moved")


def test_scenery_that_tells_the_label_in_training_only_does_no_harm(tmp_path):
    rows = "path,label,group,split\n"
    for group, (index, motion) in product(range(4), enumerate([(2, 0), (0, 2)])):
        is_test, name = group == 3, f"{group}{index}.mp4"
        tint = list(TINTS.values())[index != is_test]
        frames = patch_frames(24, *motion, seed=10 * group + index)
        write_video(tmp_path / name, (tinted(frame, tint) for frame in frames), 30)
        rows += f"{name},{'ab'[index]},{group},{'test' if is_test else 'train'}\n"
    (tmp_path / "rooms.csv").write_text(rows)
    done = snakemake(tmp_path, "videos=rooms.csv", "protocol=split", *PRETRAINED, flags=ONE_CORE)
    (tested, _) = table(tmp_path / "results/rooms/clip_index.csv")[-2:]
    probe = dyadflow.load_model(tmp_path / "results/rooms" / tested["tested_by"]).probe
    assert (probe.classifier.inner_accuracy, done.metrics("rooms")["accuracy"]) == (1, 1)


def test_clips_of_which_none_moves_can_be_learned(tmp_path):
    for look, colour in product(range(4), TINTS):
        write_clip(tmp_path / f"still/{colour}/{look}.mp4", colour, look, speed=0)
    done = snakemake(tmp_path, "videos=still", "folds=2", *PRETRAINED, flags=ONE_CORE)
    assert done.metrics("still")["accuracy"] == 1
    assert "No motion was found" in snakemake(tmp_path, "videos=still", *SMALL, ok=False).text


def test_recordings_are_learned_and_scanned_alike_by_the_workflow_and_the_command(tmp_path):
    rows = "path,start,end,label\n"
    for look in range(5):
        colours = np.roll([None, "red", None, "green", None, "green", None, "red"], 2 * look)
        rows += write_recording(tmp_path / f"day{look}.mp4", colours, look)
    (tmp_path / "coded.csv").write_text(rows)
    write_recording(tmp_path / "new.mp4", [None, "green", None, "red"], 9)
    done = snakemake(tmp_path, "recordings=coded.csv", "scan=new.mp4", *PRETRAINED, flags=ONE_CORE)
    assert done.metrics("coded")["event_f1"] > 0.8  # taking each for both would give 0.67
    assert "microsoft/xclip-base-patch32" in (tmp_path / "results/coded/report.html").read_text()
    command(tmp_path, "scan", "results/coded/model.pkl", "new.mp4", "--output", "found.csv")
    cached, direct = (tmp_path / name for name in ("results/coded/scanned.csv", "found.csv"))
    assert events_in(cached) == [(1, "green"), (3, "red")]
    assert [row["score"] for row in table(direct)] == [row["score"] for row in table(cached)]
    model, new = tmp_path / "results/coded/model.pkl", Footage(tmp_path / "new.mp4")
    red, green = (tracks_of(model, new, Event(12, 16, label))["network"] for label in TINTS)
    assert red > max(green, 0)  # as the review shows it
