import json
import os
import pickle
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

from dyadflow import load_model
from dyadflow.config.parameters import VideoParameters
from dyadflow.core import __version__
from dyadflow.errors import DyadflowError
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.clips import (
    read_clusters,
    read_codes,
    read_descriptors,
    read_trajectories,
)
from dyadflow.io.artifacts.dictionary import arrays_of, read_dictionaries
from dyadflow.io.artifacts.flow import read_flow, read_kept_frames
from dyadflow.io.artifacts.formats import Format, Output, write_checked
from dyadflow.io.artifacts.inspection import read_artifact
from dyadflow.io.artifacts.metrics import read_metrics
from dyadflow.io.artifacts.model import MODEL, read_model, write_model
from dyadflow.io.artifacts.pickles import plain_pickle
from dyadflow.io.atomic import atomic
from dyadflow.method.coding.encoder import Encoder
from dyadflow.method.limits import Limits

OLD = Path(__file__).parents[1] / "pinned" / "0.1.0"
HEADER = {"format": "dyadflow model", "format_version": 2, "dyadflow_version": "0.1.0"}


class Call:
    def __init__(self, function, *arguments):
        self.recipe = function, arguments

    def __reduce__(self):
        return self.recipe


def stored(path, contents):
    """Write it as a model is written, with a checksum that is right."""
    write_checked(path, pickle.dumps(contents))
    return path


def plain(path):
    return pickle.loads(path.read_bytes())


def rewritten(folder, change, source=OLD / "default.pkl"):
    change(contents := plain(source))
    write_checked(folder / "model.pkl", plain_pickle(contents))
    return folder / "model.pkl"


@pytest.mark.parametrize("path", sorted(OLD.glob("*.pkl")), ids=lambda path: path.stem)
def test_a_migrated_model_is_an_ordinary_pickle_that_has_lost_nothing(path, tmp_path):
    write_model(tmp_path / "model.pkl", read_model(path))
    old, new = plain(path), plain(tmp_path / "model.pkl")
    assert (old.pop("format_version"), new.pop("format_version")) == (1, MODEL.version)
    blocks, used = new["classifier"].pop("blocks"), new["classifier"].pop("used")
    assert sum(blocks[name] for name in blocks if name not in used) == old["classifier"]["unused"]
    assert new["classifier"].pop("caution") == 0
    if new["input"] == "videos":
        np.testing.assert_equal(new.pop("limits"), Limits()._asdict())
        assert (new.pop("probe"), new["parameters"].pop("network")["model"]) == (None, None)
    else:
        assert new.pop("detector")["labels"] == old["classifier"]["labels"]
        assert (new.pop("labelling"), new.pop("recipe")["parts"]) == ("frames", {})
        for name in "view", "min_confidence", "view_distance":  # which such tables do not need
            del new["parameters"]["pair_features"][name]
    added = {
        "pair_features": ["infer_facing", "keypoints"],
        "trajectories": [
            *("even_rate", "even_light", "freeze_text", "ignore"),
            *("zoom", "widen_short", "noise_gate"),
        ],
        "clusters": ["successors", "reach"],
        "dictionary": ["local_place"],
        "model": ["rebalance", "know_limits", "background"],
    }
    for section in added.keys() & new["parameters"].keys():
        for name in added[section]:
            assert not new["parameters"][section].pop(name)  # which turns it off
    old["parameters"] = {key: old["parameters"][key] for key in new["parameters"]}
    np.testing.assert_equal(new, old | {"dyadflow_version": __version__})


@pytest.mark.parametrize("name", ["default", "paper", "sides"])
def test_a_migrated_model_names_the_blocks_that_its_encoder_makes(name):
    model = load_model(OLD / f"{name}.pkl")
    encoder = Encoder.of(model.dictionaries, model.parameters)
    assert list(model.classifier.blocks.items()) == list(encoder.blocks.items())
    assert ("mbh handedness" in model.classifier.used) == (name == "sides")


def test_objects_cannot_be_written_to_a_model():
    with pytest.raises(TypeError):
        plain_pickle({"parameters": VideoParameters()})


def test_loading_a_model_runs_no_code(tmp_path):
    contents = HEADER | {"classifier": Call(os.mkdir, str(tmp_path / "ran"))}
    with pytest.raises(DyadflowError, match="model: it asks to run"):
        load_model(stored(tmp_path / "model.pkl", contents))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"hello",
        pickle.dumps([1, 2]),
        pickle.dumps({"format": "other"}),
        b"\x80\x04Nr\xff\xff\xff\x07.",
    ],
    ids=["empty", "text", "a list", "foreign", "a huge memo"],
)
def test_other_files_are_refused_by_name(tmp_path, content):
    (tmp_path / "model.pkl").write_bytes(content)
    with pytest.raises(DyadflowError, match=r"model\.pkl is not a dyadflow model"):
        load_model(tmp_path / "model.pkl")


def test_an_array_of_pointers_is_refused(tmp_path):
    contents = HEADER | {"classifier": Call(np.ndarray, (1,), "O", b"12345678")}
    with pytest.raises(DyadflowError, match="array of type O"):
        load_model(stored(tmp_path / "model.pkl", contents))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda model: [model.pop(key) for key in list(model)[3:]], "it lacks 'parameters'"),
        (lambda model: model.pop("framing"), "framing: Field required"),
        (lambda model: model["classifier"]["learned"].pop("biases"), "not those of its kind"),
        (lambda model: model["classifier"]["labels"].pop(), "do not fit its labels"),
        (lambda model: model["dictionary"].pop("flow"), "do not fit its blocks"),
        (lambda model: model["parameters"]["descriptors"]["channels"].pop(), "of its channels"),
        (lambda model: model["parameters"]["descriptors"].pop("tunnel"), "it lacks a parameter"),
    ],
    ids=[
        "hollow",
        "no framing",
        "no biases",
        "a label short",
        "a channel short",
        "one too many",
        "no tunnel",
    ],
)
def test_a_model_with_a_right_checksum_and_wrong_contents_is_refused(tmp_path, change, cause):
    with pytest.raises(DyadflowError, match=rf"model\.pkl is a damaged dyadflow model: .*{cause}"):
        load_model(rewritten(tmp_path, change))


def test_a_later_model_is_told_to_be_so_whatever_it_holds(tmp_path):
    later = HEADER | {"format_version": MODEL.version + 1, "weights": np.zeros(3, np.int8)}
    (tmp_path / "unsummed.pkl").write_bytes(pickle.dumps(later))

    def with_a_new_channel(model):
        model["dyadflow_version"], model["parameters"]["descriptors"]["channels"] = "99.0", ["new"]

    for path in tmp_path / "unsummed.pkl", rewritten(tmp_path, with_a_new_channel):
        with pytest.raises(DyadflowError, match="Upgrade dyadflow") as caught:
            load_model(path)
        assert "damaged" not in str(caught.value)


def test_a_model_with_a_channel_of_someones_own_is_not_called_damaged(tmp_path):
    path = rewritten(
        tmp_path, lambda model: model["parameters"]["descriptors"].update(channels=["own"])
    )
    with pytest.raises(DyadflowError, match=r"setting that this dyadflow does not know.*channels"):
        load_model(path)


def with_version(source, target, version):
    if source.suffix == ".h5":
        with h5py.File(shutil.copy(source, target), "a") as file:
            file.attrs["format_version"] = version
    elif source.suffix == ".npy":
        (record := np.load(source))["format_version"] = version
        np.save(target, record)
    elif source.suffix == ".pkl":
        target.write_bytes(pickle.dumps(plain(source) | {"format_version": version}))
    else:
        target.write_text(json.dumps(json.loads(source.read_text()) | {"format_version": version}))
    return target


@pytest.mark.parametrize("name", ["clusters.h5", "dictionary.npy", "model.pkl", "metrics.json"])
@pytest.mark.parametrize("version", [0, 99])
def test_only_a_later_format_is_told_to_upgrade_and_none_is_called_damaged(tmp_path, name, version):
    path = with_version(OLD / "results/videos" / name, tmp_path / name, version)
    with pytest.raises(DyadflowError, match=f"{name} has format version {version}") as caught:
        read_artifact(path, None)
    assert ("Upgrade" in str(caught.value), "damaged" in str(caught.value)) == (version > 0, False)


def test_migrations_run_in_order_from_the_files_own_version():
    def adding(word):
        return lambda contents: {"steps": [*contents["steps"], word]}

    kind = Format("test", version=3, migrations={1: adding("one"), 2: adding("two")})
    found = [kind.migrated({"steps": []}, version)["steps"] for version in (1, 2, 3)]
    assert found == [["one", "two"], ["two"], []]


def test_the_workflows_readers_give_all_that_old_artifacts_hold():
    def cached(stage):
        with h5py.File(path := min(OLD.glob(f"results/.cache/{stage}/*/*.h5"))) as file:
            nodes = {"": file} if stage != "codes" else dict(file)
            arrays = {
                key: {
                    name: one[()] * one.attrs.get("scale_factor", 1) for name, one in node.items()
                }
                for key, node in nodes.items()
            }
        return path, arrays.get("", arrays)

    path, arrays = cached("flow")
    np.testing.assert_equal(np.array([flow.vectors for flow in read_flow(path)]), arrays["flow"])
    np.testing.assert_equal(np.array(list(read_kept_frames(path))), arrays["frames"])
    path, arrays = cached("trajectories")
    np.testing.assert_equal(
        vars(read_trajectories(path)), arrays | {"frame_size": (56, 36), "view": (0, 0, 1, 1)}
    )
    path, arrays = cached("clusters")
    np.testing.assert_equal(read_clusters(path), arrays["group"])
    path, arrays = cached("descriptors")
    clip = read_descriptors(path)
    rest = {
        "track": clip.trajectory,
        "group": clip.cluster,
        "centre": clip.centre,
        "side": clip.side,
    }
    np.testing.assert_equal(clip.channels | rest, arrays)
    path, arrays = cached("codes")
    for codes, expected in zip(read_codes(path, arrays), arrays.values(), strict=True):
        np.testing.assert_equal(codes.bag, expected["instances"])

    results = OLD / "results/videos"
    learned = read_dictionaries(results / "dictionary.npy")
    found = {name: arrays_of(one) for name, one in learned.items()}
    np.testing.assert_equal(found, plain(results / "model.pkl")["dictionary"])
    assert read_metrics(results / "metrics.json") == json.loads(
        (results / "metrics.json").read_text()
    )


def test_foreign_and_broken_artifacts_are_refused(tmp_path):
    path = tmp_path / "a.h5"
    with hdf5.create(Output(path, {}), Format("sound", version=1)):
        pass
    with pytest.raises(DyadflowError, match="not a dyadflow clusters file"):
        read_clusters(path)
    with pytest.raises(DyadflowError, match=r"a new stage, sound\. Upgrade"):
        read_artifact(path, None)
    with pytest.raises(DyadflowError, match="not a dyadflow dictionary"):
        read_dictionaries(path)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(DyadflowError, match=r"a\.h5 cannot be read"):
        read_clusters(path)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def write_half(path):
        with atomic(path) as scratch:
            scratch.write_text("ne")
            raise OSError("disk full")

    (tmp_path / "a").write_text("old")
    with pytest.raises(DyadflowError, match="a cannot be written: disk full"):
        write_half(tmp_path / "a")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
