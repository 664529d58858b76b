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

SUFFIXES = {
    "flow": ".h5",
    "trajectories": ".h5",
    "clusters": ".h5",
    "descriptors": ".h5",
    "dictionary": ".npy",
    "codes": ".h5",
    "model": ".pkl",
    "metrics": ".json",
}


@dataclass(frozen=True)
class Stage:
    name: str
    parameters: dict[str, Any]
    """Those of this stage and of the stages before it."""
    folder: Path

    def path(self, key: str = "{key}", suffix: str = "") -> str:
        """Return the file of a clip or fold or, with no key, the pattern of all such files."""
        return f"{self.folder.as_posix()}/{key}{suffix or SUFFIXES[self.name]}"

    @property
    def log(self) -> str:
        return self.path(suffix=".log")

    def describe(self) -> None:
        write_text(self.folder / "params.json", json.dumps(self.parameters, indent=2) + "\n")


def stages(parameters: Parameters) -> dict[str, Stage]:
    """Return the stages in order. Each folder is named by the parameters and code up to it."""
    values = parameters.model_dump(mode="json")
    tracking = values["trajectories"]
    flow = {name: tracking[name] for name in ("flow", "dis_stride", "max_height")}
    added = {name: {name: values[name]} for name in SUFFIXES if name in values}
    added["flow"] = {"trajectories": flow}
    added["clusters"]["seed"] = parameters.seed  # nothing before the clusters is random

    chain: dict[str, Stage] = {}
    so_far: dict[str, Any] = {}
    key = key_of(version("av"))  # decoders differ in the pixels that they give
    for name in SUFFIXES:
        so_far = so_far | added.get(name, {})
        key = key_of(key, code_key(name), so_far)
        chain[name] = Stage(name, so_far, CACHE / name / key)
    return chain
