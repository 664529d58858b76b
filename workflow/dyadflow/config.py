"""The typed config: which clips, which protocol, and the stages' parameters over a preset."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError, field_validator
from pydantic_core import ErrorDetails

from dyadflow.errors import DyadflowError, listed
from dyadflow.evaluation.folds import Protocol
from dyadflow.parameters import Parameters, Whole
from dyadflow.presets import PEOPLE_PRESETS, VIDEO_PRESETS

VIDEO_KEYS = {
    *("videos", "skip_damaged"),
    *("trajectories", "clusters", "descriptors", "dictionary", "codes"),
}
PEOPLE_KEYS = {"people", "pairs", "pair_features"}
FOLDER_NAME = re.compile(r"(?![.\s])[^/\\{}\x00-\x1f]{1,60}")


class Config(Parameters):
    videos: str | None = Field(default=None, min_length=1)
    people: str | None = Field(default=None, min_length=1)
    pairs: str | None = Field(default=None, min_length=1)
    name: str | None = None
    preset: Literal["default", "paper"] = "default"
    protocol: Protocol | None = None
    folds: Whole = Field(default=5, ge=2)
    skip_damaged: bool = False
    sweep: dict[str, Any] | list[dict[str, Any]] | None = None

    @field_validator("name")
    @classmethod
    def _is_one_folder(cls, name: str | None) -> str | None:
        if name is not None and not FOLDER_NAME.fullmatch(name):
            raise ValueError(
                "Input should be a folder's name: at most 60 characters, no leading dot or /\\{}"
            )
        return name

    @property
    def experiment(self) -> str:
        """The folder under results/: `name`, or else named after the videos or people."""
        if self.name or not (source := self.videos or self.people):
            return self.name or "demo"
        return re.sub(r"[^\w-]+", "_", Path(source).resolve().stem) or "experiment"

    def as_used(self) -> dict[str, Any]:
        """Return every setting that bears on this branch of the workflow."""
        return self.model_dump(mode="json", exclude=VIDEO_KEYS if self.people else PEOPLE_KEYS)


def as_typed(given: Mapping[str, Any], arguments: Iterable[str]) -> dict[str, Any]:
    """Undo Snakemake's reading of name=007 or videos=2024_05 as a number, and videos= as none."""
    values = dict(given)
    for key, _, typed in (argument.partition("=") for argument in arguments):
        if key in ("name", "videos", "people", "pairs") and not isinstance(values.get(key), str):
            values[key] = typed
    return values


def load_config(given: Mapping[str, Any]) -> Config:
    """Validate `given` over its preset."""
    values = dict(given)
    presets = PEOPLE_PRESETS if values.get("people") else VIDEO_PRESETS
    for stage, preset in presets.get(str(values.get("preset", "default")), {}).items():
        if isinstance(own := values.get(stage, {}), Mapping):
            values[stage] = preset | dict(own)
    try:
        config = Config.model_validate(values)
    except ValidationError as error:
        faults = {fault["loc"][:2]: _explain(fault) for fault in reversed(error.errors())}
        raise DyadflowError(
            listed("The config has faults:", sorted(set(faults.values())))
        ) from None
    if mismatches := list(_mismatches(config)):
        raise DyadflowError(listed("The config has faults:", mismatches))
    return config


def _mismatches(config: Config) -> Iterator[str]:
    if config.people and config.videos:
        yield "people: an experiment is of videos or of people, and the config names both"
    if config.pairs and not config.people:
        yield "pairs: these are the labels of a table of people, so people=PATH is needed too"
    if config.people and config.model.classifier == "miles":
        yield "model.classifier: a pair is no bag of instances; use svm, ridge or kernel-ridge"
    if config.people and config.protocol == "split":
        yield "protocol: pair labels have no split; give them a group column"


def _explain(fault: ErrorDetails) -> str:
    if fault["loc"][0] == "sweep":
        return "sweep: Input should map parameters to lists of values, or list named variants"
    key = ".".join(map(str, fault["loc"][:2]))
    if fault["type"] == "extra_forbidden":
        section = Config() if len(fault["loc"]) == 1 else getattr(Config(), str(fault["loc"][0]))
        return f"{key}: unknown key; {_suggestion(str(fault['loc'][-1]), section)}"
    cause = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "string_type":
        cause = "Input should be text, in quotes"
    if fault["type"] == "model_type":
        cause = "Input should be a mapping of parameters, as in dictionary: {atoms: 128}"
    return f"{key}: {cause} (got {fault['input']!r})"


def _suggestion(key: str, section: BaseModel) -> str:
    known = list(type(section).model_fields)
    close = get_close_matches(key, known, n=1)
    return f"did you mean {close[0]}?" if close else f"the keys are {', '.join(known)}"
