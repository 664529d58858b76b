"""The cache: a file's path says all that decides its content.

Snakemake's own triggers miss changes and see false ones. With the identity in the path, a file that
exists is right, and one that is missing has to be made.
"""

import json
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dyadflow.parameters import Parameters
from dyadflow.planning.keys import code_key, key_of
from dyadflow.storage.atomic import write_text

RESULTS = Path("results")
CACHE = RESULTS / ".cache"
DECODER = version("av")  # decoders differ in the pixels that they give
DOWNLOADS = CACHE / "downloads"

FLOW_PARAMETERS = ("height", "fps", "flow", "dis_stride", "cancel_camera")
CLIP_STAGES = ("flow", "trajectories", "clusters", "descriptors")
FOLD_STAGES = ("dictionary", "codes", "model")
SUFFIXES = dict.fromkeys(CLIP_STAGES, ".h5") | {
    "dictionary": ".npy",
    "codes": ".h5",
    "model": ".pkl",
    "metrics": ".json",
}


def cached(stage: str, suffix: str = "", version: str = "{version}", key: str = "{key}") -> str:
    """Return a stage's file for a clip or fold or, by default, the pattern of all such files."""
    return f"{CACHE.as_posix()}/{stage}/{version}/{key}{suffix or SUFFIXES[stage]}"


def log_of(file: str) -> str:
    return file.rpartition(".")[0] + ".log"


@dataclass(frozen=True)
class Stage:
    name: str
    version: str
    parameters: dict[str, Any]
    """Those of this stage and of the stages before it."""

    def path(self, key: str, suffix: str = "") -> str:
        return cached(self.name, suffix, self.version, key)

    def describe(self) -> None:
        if not (path := Path(self.path("params", ".json"))).exists():
            write_text(path, json.dumps(self.parameters, indent=2) + "\n")


def stages(parameters: Parameters) -> dict[str, Stage]:
    """Return the stages in order. Each folder is named by the parameters and code up to it."""
    values = parameters.model_dump(mode="json")
    tracking = values["trajectories"]
    flow = {name: tracking[name] for name in FLOW_PARAMETERS}
    added = {name: {name: values[name]} for name in SUFFIXES if name in values}
    added["flow"] = {"trajectories": flow}
    added["clusters"]["seed"] = parameters.seed  # nothing before the clusters is random

    chain: dict[str, Stage] = {}
    so_far: dict[str, Any] = {}
    key = DECODER
    for name in SUFFIXES:
        so_far = so_far | added.get(name, {})
        key = key_of(key, code_key(name), so_far)
        chain[name] = Stage(name, key, so_far)
    return chain
