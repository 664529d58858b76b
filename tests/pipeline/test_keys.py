"""A stage's key moves with all that may change its files, and with little else."""

import ast
import json
import os
import subprocess
import sys

import av
import cv2
import pytest

from dyadflow.config.schema import load_config
from dyadflow.pipeline import cache as cache_module
from dyadflow.pipeline import keys
from dyadflow.pipeline.cache import StageVersions
from runs import ROOT, copy_of_the_checkout

PRINT_KEYS = """
import json
from dyadflow.config.schema import load_config
from dyadflow.pipeline.cache import StageVersions
from dyadflow.pipeline.stages import STAGES
versions = StageVersions(load_config({}))
print(json.dumps({name: versions[name].key for name in STAGES["videos"]}))
"""
CHAIN = [
    "flow",
    "trajectories",
    "clusters",
    "descriptors",
    "dictionary",
    "codes",
    "model",
    "metrics",
]


def since(first):
    return CHAIN[CHAIN.index(first) :] if first else []


def folders(**given):
    return {
        one.stage.name: one.key for one in StageVersions(load_config(given)).leading_to("metrics")
    }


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
    assert [name for name in CHAIN if before[name] != after[name]] == since(first)


@pytest.mark.parametrize(
    ("setting", "first"),
    [("level_feet", "people"), ("context", "pair_features"), ("max_distance", "pair_features")],
)
def test_the_same_holds_for_people(setting, first):
    before = folders(people="a")
    after = folders(people="a", pair_features={setting: 3 if setting == "max_distance" else False})
    order = list(before)
    assert [name for name in order if before[name] != after[name]] == order[order.index(first) :]


@pytest.mark.parametrize(
    ("library", "first"),
    [("av", "flow"), ("cv2", "flow"), ("scipy", "flow"), ("highspy", "model")],
)
def test_another_version_of_a_library_moves_the_stages_that_use_it(library, first, monkeypatch):
    before, real = folders(), keys.library_versions
    assert real(library)
    monkeypatch.setattr(
        cache_module, "library_versions", lambda name: ["99"] if name == library else real(name)
    )
    after = folders()
    assert [name for name in CHAIN if before[name] != after[name]] == since(first)


def test_the_versions_are_those_of_the_opencv_and_ffmpeg_that_run():
    assert any(one.startswith(cv2.__version__) for one in keys.library_versions("cv2"))
    assert set(keys.library_versions("av")) == {av.__version__, av.ffmpeg_version_info}


def keys_in(checkout):
    environment = os.environ | {"PYTHONPATH": str(checkout / "workflow")}
    return json.loads(subprocess.check_output([sys.executable, "-c", PRINT_KEYS], env=environment))


@pytest.fixture(scope="module")
def original():
    return keys_in(ROOT)


@pytest.fixture
def edit(tmp_path):
    """Replace text in a copy of the package, and return the keys that it then gives."""
    package = copy_of_the_checkout(tmp_path) / "workflow/dyadflow"

    def edit(module, old, new):
        text = (package / module).read_text() if old else ""
        assert old in text
        (package / module).write_text(text.replace(old, new, 1))
        return keys_in(tmp_path)

    return edit


@pytest.mark.parametrize(
    ("module", "old", "new", "first"),
    [
        (
            "method/motion/flow.py",
            "    dis = cv2",
            '    """A new docstring."""\n    dis = cv2',
            None,
        ),
        ("method/motion/flow.py", "-> Iterator[Flow]:", "-> Iterable[Flow]:", None),
        ("method/motion/flow.py", "def _dis(", "def unused():\n    return 1\n\n\ndef _dis(", None),
        ("method/motion/flow.py", "from dyadflow.method.motion.camera", "from .camera", None),
        ("io/video/playback.py", "holds no frames", "has not one frame", None),
        ("io/video/frames.py", '"crf": "18"', '"crf": "20"', None),
        (
            "core/excerpts.py",
            "    def joined(",
            "    def area(self):\n        return 1\n\n    def joined(",
            None,
        ),
        ("method/limits.py", "(counted + 0.1)", "(counted + 0.2)", "metrics"),
        ("core/excerpts.py", "min(self.x, other.x)", "max(self.x, other.x)", "flow"),
        ("core/features.py", "self.start + self.steps / 2", "self.start", "clusters"),
        ("io/artifacts/model.py", '"model", version=', '"model", version=1', "model"),
        ("core/__init__.py", '__version__ = "', '__version__ = "1', None),
        (
            "core/recordings.py",
            "    event: Event\n",
            "    event: Event\n    take: int = 0\n",
            "model",
        ),
        ("core/excerpts.py", "    fps: float | None = None", "    fps: float | None = 25", "flow"),
        ("io/video/playback.py", "ROUNDING = 0.001", "ROUNDING = 0.002", "flow"),
        ("io/video/playback.py", "raise DamagedError(", "raise DyadflowError(", "flow"),
        (
            "method/motion/flow.py",
            "import cv2\n",
            "import cv2\n\ncv2.setUseOptimized(False)\n",
            "flow",
        ),
        ("method/motion/flow.py", "import pairwise", "import permutations as pairwise", "flow"),
        ("method/motion/pyramid.py", "2**0.5", "1.5", "trajectories"),
        ("method/channels/histograms.py", "DIRECTIONS = 8", "DIRECTIONS = 6", "descriptors"),
        ("method/coding/ksvd.py", "POWER_STEPS = 2", "POWER_STEPS = 3", "dictionary"),
    ],
    ids=[
        *(
            "a docstring",
            "a type",
            "an unused function",
            "an import made relative",
            "an error's words",
        ),
        *("the writing of videos", "an unused method", "a method of the metrics"),
        *("a method of the decoder", "a property", "the model's format", "the release"),
        "a field of Clip",
        *(
            "an argument's class",
            "a constant",
            "an error's class",
            "a side effect",
            "another import",
        ),
        *("a later stage", "a channel", "an import inside a function"),
    ],
)
def test_a_change_of_code_moves_the_stages_that_can_run_it(original, edit, module, old, new, first):
    changed = edit(module, old, new)
    assert [name for name in CHAIN if original[name] != changed[name]] == since(first)


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("from . import extra", "extra.GRID"),
        ("from .extra import GRID as SIZE", "SIZE"),
        ("from ...method.motion.extra import GRID", "GRID"),
        ("import dyadflow.method.motion.extra", "dyadflow.method.motion.extra.GRID"),
        ("import dyadflow.method.motion.extra as extra", "getattr(extra, 'GRID')"),
    ],
)
def test_code_is_followed_however_it_is_imported(edit, statement, name):
    edit("method/motion/extra.py", "", "GRID = 32\n")
    before = edit(
        "method/motion/flow.py",
        "DIS_SMALLEST_GRID = 32",
        f"{statement}\nDIS_SMALLEST_GRID = {name}",
    )
    assert edit("method/motion/extra.py", "32", "33")["flow"] != before["flow"]


def test_parameters_hold_no_logic_since_only_their_values_are_in_a_key():
    tree = ast.parse((ROOT / "workflow/dyadflow/config/parameters.py").read_text())
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    with_methods = [one.name for one in classes if ast.FunctionDef in map(type, one.body)]
    assert with_methods == ["Parameters"]


def test_the_reports_template_is_part_of_the_results_alone(original, edit):
    changed = edit("viz/report/page.html", "<h2>Folds", "<h2>The folds")
    assert [name for name in original if original[name] != changed[name]] == ["results"]
