"""The table of stages, and what follows from it."""

import os
import re
import subprocess
import sys
from ast import literal_eval
from dataclasses import replace
from types import SimpleNamespace

import h5py
import pytest

from dyadflow.config.parameters import CodeParameters, FlowParameters, TrackingParameters
from dyadflow.config.schema import load_config
from dyadflow.pipeline.cache import StageVersions
from dyadflow.pipeline.code_keys import code_of
from dyadflow.pipeline.stages import STAGES, Scope, Stage
from dyadflow.pipeline.wiring import Job
from runs import ROOT, command, copy_of_the_checkout

# Another version of these may move a last bit, as another processor does, but nothing more.
NO_ALGORITHMS = {"PIL", "filelock", "h5py", "loky", "numba", "numpy", "packaging", "pydantic"}
NO_ALGORITHMS |= {"huggingface_hub"}  # what it fetches is in the key by its digest
CONFIGS = {"videos": {}, "recordings": {"recordings": "a.csv"}, "people": {"people": "a.csv"}}
CONFIGS["tracked recordings"] = CONFIGS["recordings"] | CONFIGS["people"]
RULES = literal_eval(re.search(r"RULES = ({.*?})", (ROOT / "Snakefile").read_text(), re.DOTALL)[1])


@pytest.mark.parametrize("branch", STAGES)
def test_each_rule_reads_and_takes_just_what_its_stage_declares(branch):
    files = (ROOT / f"workflow/rules/{name}.smk" for name in (*RULES[branch], "results"))
    text = "".join(file.read_text() for file in files)
    rules = dict(re.findall(r"^(?:rule|checkpoint) (\w+):\n((?: .*\n)+)", text, re.MULTILINE))
    assert rules.keys() == STAGES[branch].keys()
    for name, stage in STAGES[branch].items():
        needs = re.findall(r'inputs\.of_\w+\("(\w+)"', rules[name])
        needs += {"survey": ["check"], "copies": ["flow"]}.get(name, [])
        assert needs == list(stage.needs)
        kinds = re.findall(r"job\.parameters\((\w+)\)", rules[name])
        assert kinds == [kind.__name__ for kind in stage.parameters]
        assert ("job.seed" in rules[name]) == stage.seeded


@pytest.mark.parametrize("branch", STAGES)
def test_every_library_that_computes_for_a_stage_is_in_its_key(branch):
    preset = "default" if branch == "people" else "pretrained"  # which has every stage
    versions = StageVersions(load_config(CONFIGS[branch] | {"preset": preset}))
    for version in versions.leading_to("metrics"):
        declared = {
            name for one in versions.leading_to(version.stage.name) for name in one.stage.libraries
        }
        assert (
            code_of(*version.entries).libraries - sys.stdlib_module_names - NO_ALGORITHMS
            <= declared
        )


def test_a_step_gets_only_parameters_that_are_in_its_key():
    flow = StageVersions(load_config({}))["flow"]
    job = Job(SimpleNamespace(version=lambda *_: flow), "flow", {}, {}, {}, ["log"])
    assert job.parameters(FlowParameters).height == 108
    assert not hasattr(job.parameters(FlowParameters), "max_tracks")
    for ask in lambda: job.parameters(TrackingParameters), lambda: job.seed:
        with pytest.raises(LookupError):
            ask()


def test_a_stage_with_two_parents_follows_both_and_has_both_their_parameters(monkeypatch):
    side = replace(STAGES["videos"]["flow"], name="side", parameters=(CodeParameters,))
    both = Stage("both", Scope.CLIP, "extraction.track", needs=("flow", "side"))
    monkeypatch.setitem(STAGES, "videos", STAGES["videos"] | {"side": side, "both": both})
    changes = {}, {"trajectories": {"height": 50}}, {"codes": {"power": 1}}, {"seed": 1}
    versions = [StageVersions(load_config(settings))["both"] for settings in changes]
    assert [one.key == versions[0].key for one in versions] == [True, False, False, True]
    assert list(versions[0].history) == ["trajectories", "codes"]


def test_planning_imports_no_numerical_library():
    program = "import sys, dyadflow.pipeline.wiring; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"cv2", "h5py", "numba", "numpy", "pandas", "scipy", "sklearn"} & set(imported)


def test_a_new_stage_is_run_published_and_kept_though_no_other_needs_it(run, project, tmp_path):
    checkout = copy_of_the_checkout(tmp_path / "checkout")
    with (checkout / "workflow/dyadflow/pipeline/stages.py").open("a") as table:
        table.write(
            "from dataclasses import replace\n"
            "row = replace(STAGES['videos']['clusters'], name='again', published='again.h5')\n"
            "STAGES['videos']['again'] = row\n"
        )
    rules = checkout / "workflow/rules/extraction.smk"
    rule = re.search(r"rule clusters:\n( .*\n)+", rules.read_text())[0]
    rule = rule.replace("rule clusters", "rule again").replace('"clusters"', '"again"')
    rules.write_text(rules.read_text() + rule)
    assert run(root=checkout).jobs == {"again": 6, "results": 1}
    command(project, "cache", "--clean")
    with h5py.File(project / "results/clips/again.h5") as file:
        assert [len(clip["group"]) > 0 for clip in file.values()] == [True] * 6


def test_a_channel_is_one_new_file_and_one_line(run, project, tmp_path):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.S)[1]
    checkout = copy_of_the_checkout(tmp_path / "checkout")
    (checkout / "workflow/dyadflow/method/channels/drift.py").write_text(example)
    table = checkout / "workflow/dyadflow/config/parameters.py"
    table.write_text(
        table.read_text().replace("CHANNELS = {", 'CHANNELS = {\n"drift": "drift.Drift",')
    )
    assert set(run(root=checkout).jobs) <= {"results"}

    done = run("descriptors={channels: [drift]}", "codes={pooling: mean}", root=checkout)
    assert (done.jobs["descriptors"], done.metrics("clips")["accuracy"]) == (6, 1)
    assert not {"flow", "trajectories"} & set(done.jobs)
    there = {"env": os.environ | {"PYTHONPATH": str(checkout / "workflow")}}
    model, clip = "results/clips/model.pkl", min(project.glob("clips/down/*"))
    assert "drift (16)" in command(project, "show", model, **there).text
    said = command(project, "explain", model, clip, "--output", "why.mp4", **there).text
    assert said.startswith("down, with a probability")
