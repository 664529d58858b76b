import re
from pathlib import Path

import pytest
import yaml

from dyadflow.config import as_typed, load_config
from dyadflow.errors import DyadflowError
from dyadflow.planning.cache import stages
from dyadflow.presets import PEOPLE_PRESETS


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
        ({"preset": "best"}, "preset: Input should be 'default' or 'paper'"),
        ({"protocol": "loo"}, "protocol: Input should be"),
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


def folders(**given):
    return {name: stage.version for name, stage in stages(load_config(given)).items()}


def test_spelling_and_order_do_not_change_the_cache():
    one = folders(clusters={"smoothness": 1, "groups": "4"}, model={"width": [2, 1]}, name="a")
    assert one == folders(model={"width": [1.0, 2]}, clusters={"groups": 4, "smoothness": 1.0})


@pytest.mark.parametrize(
    ("given", "first"),
    [
        ({"trajectories": {"flow": "farneback"}}, "flow"),
        *(
            ({"trajectories": {name: value}}, "flow")
            for name, value in {"height": 99, "fps": 9, "cancel_camera": False}.items()
        ),
        ({"trajectories": {"max_tracks": 99}}, "trajectories"),
        ({"seed": 1}, "clusters"),
        ({"descriptors": {"tunnel": 9}}, "descriptors"),
        ({"dictionary": {"atoms": 8}}, "dictionary"),
        ({"codes": {"sparsity": 1}}, "codes"),
        ({"model": {"width": 3}}, "model"),
    ],
)
def test_a_parameter_moves_its_stage_and_those_after_it(given, first):
    before, after = folders(), folders(**given)
    order = list(before)
    assert [name for name in order if before[name] != after[name]] == order[order.index(first) :]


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
