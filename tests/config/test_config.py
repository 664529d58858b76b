import re
from pathlib import Path

import pytest
import yaml

from dyadflow.config.presets import PEOPLE_PRESETS
from dyadflow.config.schema import as_typed, load_config
from dyadflow.errors import DyadflowError


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"vidoes": "clips"}, "vidoes: unknown key; did you mean videos?"),
        ({"dictionary": {"atom": 8}}, "dictionary.atom: unknown key; did you mean atoms?"),
        ({"dictionary": {"atoms": 1}}, "dictionary.atoms: Input should be greater"),
        ({"dictionary": {"atoms": 6.5}}, "dictionary.atoms: Input should be a valid integer"),
        ({"dictionary": 64}, "dictionary: Input should be a mapping"),
        ({"codes": {"sparsity": True}}, "codes.sparsity: Input should be a number"),
        ({"clusters": {"smoothness": "nan"}}, "clusters.smoothness: Input should be a finite"),
        ({"trajectories": {"flow": "tvl1"}}, "trajectories.flow: Input should be 'dis' or"),
        ({"model": {"penalty": [0.1, -1]}}, "model.penalty: Input should be greater than 0"),
        ({"model": {"width": []}}, "model.width: "),
        ({"descriptors": {"channels": ["sift"]}}, "descriptors.channels: Input should be one of"),
        ({"preset": "best"}, "preset: Input should be 'default', 'pretrained' or 'paper'"),
        ({"protocol": "loo"}, "protocol: Input should be"),
        ({"model": {"penalty": "0,1"}}, "model.penalty: Input should be a number with no comma"),
        ({"videos": "data\new.csv"}, "videos: Input should be a path; put one with backslashes"),
        ({"name": 7}, "name: Input should be text"),
        *(
            ({"name": name}, "name: Input should be a folder")
            for name in ["..", "a/b", ".cache", "{x}"]
        ),
    ],
)
def test_faults_are_refused_by_name(given, message):
    with pytest.raises(DyadflowError, match=re.escape(message)):
        load_config(given)


def test_all_faults_come_in_one_message():
    with pytest.raises(DyadflowError, match=r"(?s)folds:.*seed:"):
        load_config({"seed": -1, "folds": 1})


def test_own_values_go_over_the_preset():
    assert load_config({"preset": "paper"}).trajectories.height is None
    assert load_config({"trajectories": {"scales": 2}}).trajectories.height == 108
    assert load_config({"trajectories": {"height": "null"}}).trajectories.height is None


def test_names_stay_as_they_were_typed():
    config = load_config(as_typed({"name": 7, "videos": 202405}, ["name=007", "videos=2024_05"]))
    assert (config.name, config.videos) == ("007", "2024_05")
    with pytest.raises(DyadflowError, match="videos"):
        load_config(as_typed({"videos": None}, ["videos="]))


def test_an_unnamed_experiment_is_named_after_its_videos():
    assert load_config({}).experiment == "demo"
    assert load_config({"videos": "data/my {clips}.csv"}).experiment == "my_clips_"


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_the_reference_gives_every_stages_keys_with_their_values(preset):
    reference = (Path(__file__).parents[2] / "config/README.md").read_text()
    rows = re.findall(r"^\| `(\w+)\.(\w+)` \| `(.+?)` \|(?: `(.+?)`)? \|", reference, re.MULTILINE)
    documented = {}
    for stage, name, default, paper in rows:
        text = paper if paper and preset == "paper" else default
        documented.setdefault(stage, {})[name] = yaml.safe_load(text)
    values = load_config({"preset": preset}).model_dump(mode="json")
    people = load_config({"preset": preset, "people": "a"}).model_dump(mode="json")
    values["pair_features"] = people["pair_features"]
    assert documented == {key: value for key, value in values.items() if isinstance(value, dict)}
    assert all(f"| `{key}` |" in reference for key in values.keys() - documented.keys())
    changed = PEOPLE_PRESETS[preset]["model"]
    assert all(f"`{key}: {value}`" in reference for key, value in changed.items())
