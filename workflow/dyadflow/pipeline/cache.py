"""The cache: a file's path says all that decides its content.

Snakemake's own triggers miss changes and see false ones. With the identity in the path, a file that
exists is right, and one that is missing has to be made.
"""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from dyadflow.config.schema import Config
from dyadflow.io.atomic import write_text
from dyadflow.pipeline.code_keys import code_key
from dyadflow.pipeline.keys import ContentKeys, key_of, library_versions
from dyadflow.pipeline.stages import STAGES, Stage

RESULTS = Path("results")
CACHE = RESULTS / ".cache"
DOWNLOADS = CACHE / "downloads"


def cached(stage: Stage, suffix: str = "", version: str = "{version}", key: str = "{key}") -> str:
    """Return a stage's file for a clip or fold or, by default, the pattern of all such files."""
    return f"{CACHE.as_posix()}/{stage.name}/{version}/{key}{suffix or stage.suffix}"


def log_of(file: str) -> str:
    return file.rpartition(".")[0] + ".log"


class StageVersion:
    """A stage under one config. Its key stands for all that its files depend on but their scope."""

    def __init__(
        self,
        stage: Stage,
        config: Config,
        needs: Mapping[str, "StageVersion"],
        memory: ContentKeys | None,
    ) -> None:
        self.stage, self.needs = stage, needs
        self.parameters = {kind: config.part(kind) for kind in stage.parameters}
        self.seed = config.seed if stage.seeded else None
        own = [one.as_config() for one in self.parameters.values()]
        own += [{"seed": config.seed}] if stage.seeded else []
        self.history: dict[str, Any] = _combined(
            [*(parent.history for parent in needs.values()), *own]
        )
        """The parameters of this stage and of those before it, as in a config file."""
        self.entries = [f"dyadflow.pipeline.steps.{stage.step}", *stage.plugins(config)]
        self.key: str = key_of(
            stage.name,
            own,
            code_key(self.entries, memory),
            {name: library_versions(name) for name in stage.libraries},
            {name: parent.key for name, parent in needs.items()},
        )

    def path(self, key: str, suffix: str = "") -> str:
        return cached(self.stage, suffix, self.key, key)

    def describe(self) -> None:
        """Leave its parameters in its folder, for whoever looks there."""
        if not (path := Path(self.path("params", ".json"))).exists():
            write_text(path, json.dumps(self.history, indent=2) + "\n")


class StageVersions:
    """The stages of a config's branch under that config. Each is worked out on first use."""

    def __init__(self, config: Config, memory: ContentKeys | None = None) -> None:
        self._config, self._stages, self._memory = config, STAGES[config.branch], memory
        self._used = [name for name, stage in self._stages.items() if stage.is_used(config)]
        self._known: dict[str, StageVersion] = {}

    def __getitem__(self, name: str) -> StageVersion:
        if name not in self._known:
            stage = self._stages[name]
            needs = {parent: self[parent] for parent in stage.needs if parent in self._used}
            self._known[name] = StageVersion(stage, self._config, needs, self._memory)
        return self._known[name]

    def leading_to(self, *wanted: str) -> list[StageVersion]:
        """Return these stages and all that they rest on, in the order of the table."""
        names = set(wanted)
        for stage in reversed(self._stages.values()):
            names.update(stage.needs if stage.name in names else ())
        return [self[name] for name in self._used if name in names]


def _combined(configs: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    whole: dict[str, Any] = {}
    for config in configs:
        for key, value in config.items():
            whole[key] = whole.get(key, {}) | value if isinstance(value, dict) else value
    return whole
