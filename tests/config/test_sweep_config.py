import re

import pytest
import yaml

from dyadflow.config.parameters import VideoParameters
from dyadflow.config.schema import load_config
from dyadflow.config.sweep import sweep_variants
from dyadflow.errors import DyadflowError
from runs import ROOT


def test_a_grid_is_every_combination_over_the_rest_of_the_config():
    sweep = {"dictionary.atoms": [8, 16], "seed": [1, 2]}
    variants = sweep_variants({"dictionary": {"samples": 500}, "sweep": sweep})
    settings = [(v.config.dictionary.atoms, v.config.seed) for v in variants]
    assert settings == [(8, 1), (8, 2), (16, 1), (16, 2)]
    assert {variant.config.dictionary.samples for variant in variants} == {500}
    assert variants[1].name == "dictionary.atoms=8, seed=2"
    nested = {"dictionary": {"atoms": [8, 16]}, "seed": [1, 2]}
    assert sweep_variants({"dictionary": {"samples": 500}, "sweep": nested}) == variants


def test_named_variants_may_change_the_preset_and_repeat_over_seeds():
    sweep = [{"name": "plain"}, {"name": "old", "preset": "paper", "seed": [3, 4]}]
    assert [(variant.name, variant.swept) for variant in sweep_variants({"sweep": sweep})] == [
        ("plain", {"preset": "default", "seed": 0}),
        ("old, seed=3", {"preset": "paper", "seed": 3}),
        ("old, seed=4", {"preset": "paper", "seed": 4}),
    ]


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ({"dictionary.atoms": [8, 1]}, "dictionary.atoms: Input should be greater"),
        ({"dictionary.atom": [8]}, "dictionary.atom: unknown key; did you mean atoms?"),
        ({"dictionary.atoms": 8}, "dictionary.atoms needs a list of values"),
        ({"dictionary.atoms": [8, 8.0]}, "comes twice"),
        ({"protocol": ["k-fold"]}, "protocol cannot be swept"),
        ({"seed": list(range(50)), "clusters.groups": list(range(1, 51))}, "has 2500 points"),
        ({}, "has 0 points"),
        ([{"seed": 1}], "variant 1 needs a name"),
        ([{"name": "a"}, {"name": "b", "codes.sparsity": 0}], "b: codes.sparsity: "),
        ("seed", "sweep: Input should map parameters to lists"),
    ],
)
def test_every_point_is_checked_first(sweep, message):
    with pytest.raises(DyadflowError, match=re.escape(message)):
        sweep_variants({"sweep": sweep})


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/sweeps/*")), ids=lambda path: path.name)
def test_the_shipped_sweeps_have_no_two_points_alike(path):
    variants = sweep_variants(yaml.safe_load(path.read_text()))
    assert len({variant.config.model_dump_json() for variant in variants}) == len(variants) > 1


def test_the_ablation_leads_from_the_paper_preset_to_the_default_one():
    variants = sweep_variants(yaml.safe_load((ROOT / "config/sweeps/ablation.yaml").read_text()))
    ends = [variants[0].config, variants[-1].config]
    presets = [load_config({"preset": preset}) for preset in ("paper", "default")]
    assert [one.part(VideoParameters) for one in ends] == [
        one.part(VideoParameters) for one in presets
    ]
