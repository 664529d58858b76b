"""The cache: a file's path says all that decides its content.

Snakemake's own triggers miss changes and see false ones. With the identity in the path, a file that
exists is right, and one that is missing has to be made.
"""

import json
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dyadflow.config import Config
from dyadflow.planning.keys import code_key, key_of
from dyadflow.storage.atomic import write_text

RESULTS = Path("results")
CACHE = RESULTS / ".cache"
DECODER = version("av")  # decoders differ in the pixels that they give
DOWNLOADS = CACHE / "downloads"

FLOW_PARAMETERS = (
    *("height", "fps", "flow", "flow_stride", "cancel_camera"),
    *("dis_stride", "dis_iterations", "dis_refinements"),
)
GROUND_PARAMETERS = ("homography", "image_width", "focal_length", "person_height", "level_feet")
CLIP_STAGES = ("flow", "trajectories", "clusters", "descriptors")
FOLD_STAGES = ("dictionary", "codes", "model")
SUFFIXES = dict.fromkeys(CLIP_STAGES, ".h5") | {
    "dictionary": ".npy",
    "codes": ".h5",
    "people": ".h5",
    "pair_features": ".h5",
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
    step: str
    version: str
    parameters: dict[str, Any]
    """Those of this stage and of the stages before it."""

    def path(self, key: str, suffix: str = "") -> str:
        return cached(self.name, suffix, self.version, key)

    def describe(self) -> None:
        if not (path := Path(self.path("params", ".json"))).exists():
            write_text(path, json.dumps(self.parameters, indent=2) + "\n")


def stages(config: Config) -> dict[str, Stage]:
    """Return the stages in order. Each folder is named by the parameters and code up to it."""
    values = config.model_dump(mode="json")
    chain: dict[str, Stage] = {}
    so_far: dict[str, Any] = {}
    key = "" if config.people else DECODER
    for name, added in (_of_people if config.people else _of_videos)(values).items():
        step = f"pair_{name}" if config.people and name in ("model", "metrics") else name
        so_far = so_far | added
        key = key_of(key, code_key(step), so_far)
        chain[name] = Stage(name, step, key, so_far)
    return chain


def _of_videos(values: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Return the parameters that each stage adds."""
    added = {
        "flow": {"trajectories": {key: values["trajectories"][key] for key in FLOW_PARAMETERS}}
    }
    added |= {name: {name: values[name]} for name in (*CLIP_STAGES[1:], *FOLD_STAGES)}
    added["clusters"]["seed"] = values["seed"]  # nothing before the clusters is random
    return added | {"metrics": {}}


def _of_people(values: dict[str, Any]) -> dict[str, dict[str, Any]]:
    given = values["pair_features"]
    return {
        "people": {"pair_features": {key: given[key] for key in GROUND_PARAMETERS}},
        "pair_features": {"pair_features": {k: given[k] for k in given if k != "max_distance"}},
        "model": {"pair_features": given, "model": values["model"], "seed": values["seed"]},
        "metrics": {},
    }
