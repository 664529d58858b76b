"""The whole config: which input, which protocol, and the stages' parameters over a preset."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, field_validator
from pydantic_core import ErrorDetails

from dyadflow.config.parameters import PeopleParameters, VideoParameters, Whole
from dyadflow.config.presets import (
    PEOPLE_PRESETS,
    RECORDING_PRESETS,
    TRACKED_PRESETS,
    VIDEO_PRESETS,
    Presets,
)
from dyadflow.errors import DyadflowError, listed

FOLDER_NAME = re.compile(r"(?![.\s])[^/\\{}\x00-\x1f]{1,60}")
CURLY_QUOTES = re.compile(r"[\u2018-\u201e](.*)[\u2018-\u201e]")  # as word processors set them
ESCAPED = re.compile(r"[\x00-\x1f\x85\u2028\u2029]")  # what YAML makes of \t, \n and the like


EvaluationProtocol = Literal["leave-one-group-out", "k-fold", "leave-one-out", "split", "none"]
Branch = Literal["videos", "recordings", "people", "tracked recordings"]

CHOICES = ("media", "labels", "tiers", "observations", "player")  # of what to read

PRESETS: dict[Branch, Presets] = {
    "videos": VIDEO_PRESETS,
    "recordings": RECORDING_PRESETS,
    "people": PEOPLE_PRESETS,
    "tracked recordings": TRACKED_PRESETS,
}
KEYS: dict[Branch, set[str]] = {
    "videos": {"videos", "scan", "skip_damaged", *VideoParameters.model_fields},
    "recordings": {"recordings", "videos", "scan", *CHOICES, *VideoParameters.model_fields},
    "people": {"people", "pairs", "unlabelled", "scan", *CHOICES, *PeopleParameters.model_fields},
}
KEYS["tracked recordings"] = KEYS["recordings"] - {"videos"} | {"people", "pair_features"}
SWEEPABLE = {"preset", *VideoParameters.model_fields, *PeopleParameters.model_fields}
TEXT_KEYS = ("name", "videos", "people")
LIST_KEYS = ("recordings", "pairs", "scan", "media", "labels", "tiers", "observations")
SECTIONS = SWEEPABLE - {"preset", "seed"}


def _as_texts(value: Any) -> Any:
    values = value if isinstance(value, list | tuple) else [] if value is None else [value]
    return [str(one) if type(one) in (int, float) else one for one in values]


Texts = Annotated[tuple[Annotated[str, Field(min_length=1)], ...], BeforeValidator(_as_texts)]


class Config(PeopleParameters, VideoParameters):
    recordings: Texts = ()
    scan: Texts = ()
    media: Texts = ()
    labels: Texts = ()
    tiers: Texts = ()
    observations: Texts = ()
    player: Whole = Field(default=1, ge=1)
    videos: str | None = Field(default=None, min_length=1)
    people: str | None = Field(default=None, min_length=1)
    pairs: Texts = ()
    unlabelled: Literal["negative", "unused"] | None = None
    name: str | None = None
    preset: Literal["default", "pretrained", "paper"] = "default"
    protocol: EvaluationProtocol | None = None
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

    @field_validator("videos", "people")
    @classmethod
    def _is_a_path(cls, path: str | None) -> str | None:
        if path and ESCAPED.search(path):
            raise ValueError("Input should be a path; put one with backslashes in single quotes")
        return path and path.replace("\\", "/")

    @field_validator("recordings", "pairs", "scan", "media")
    @classmethod
    def _are_paths(cls, paths: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(str(cls._is_a_path(path)) for path in paths)

    @property
    def branch(self) -> Branch:
        return _branch(self.people, self.recordings)

    @property
    def source(self) -> str | None:
        """The input that the experiment is known by."""
        return next(iter(self.recordings), None) or self.videos or self.people

    @property
    def experiment(self) -> str:
        """The folder under results/: `name`, or else named after its input."""
        if self.name or not (source := self.source):
            return self.name or "demo"
        return re.sub(r"[^\w-]+", "_", Path(source).resolve().stem) or "experiment"

    def as_used(self) -> dict[str, Any]:
        """Return every setting that bears on this branch of the workflow."""
        unused = set().union(*KEYS.values()) - KEYS[self.branch]
        return self.model_dump(mode="json", exclude=unused)


def as_typed(settings: Mapping[str, Any], arguments: Iterable[str]) -> dict[str, Any]:
    """Undo Snakemake's reading of name=007 or videos=2024_05 as a number, and videos= as none."""
    values = dict(settings)
    for key, _, typed in (argument.partition("=") for argument in arguments):
        if key in TEXT_KEYS and not isinstance(values.get(key), str):
            values[key] = typed
        elif key in LIST_KEYS and not isinstance(values.get(key), str | list):
            values[key] = None if typed in ("null", "None") else typed
    return values


def load_config(settings: Mapping[str, Any]) -> Config:
    """Validate the user's settings over their preset."""
    values = {
        key: _unquoted(value)
        for key, value in settings.items()
        if value is not None or key not in SECTIONS  # as when all its lines are commented out
    }
    presets = PRESETS[_branch(values.get("people"), values.get("recordings"))]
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


def _unquoted(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _unquoted(one) for key, one in value.items()}
    if isinstance(value, list):
        return list(map(_unquoted, value))
    return (
        match[1] if isinstance(value, str) and (match := CURLY_QUOTES.fullmatch(value)) else value
    )


def _branch(people: object, recordings: object) -> Branch:
    if recordings:
        return "tracked recordings" if people else "recordings"
    return "people" if people else "videos"


def _mismatches(config: Config) -> Iterator[str]:
    if config.people and config.videos:
        yield "people: an experiment is of videos or of people, and the config names both"
    if config.pairs and config.recordings:
        yield "pairs: with recordings, the labels are theirs. Use pairs=PATH for tracks alone"
    if config.scan and config.sweep:
        yield "scan: a sweep has many models. Scan with the settings that it chose, in another run"
    for key in CHOICES:
        if not (config.recordings or config.pairs) and getattr(config, key) not in ((), 1):
            yield f"{key}: this is about coded recordings, so recordings=PATH is needed too"
    if config.recordings:
        yield from _mismatches_of_recordings(config)
    if config.pairs and not config.people:
        yield "pairs: these are the labels of a table of people, so people=PATH is needed too"
    if config.branch == "people" and config.model.classifier == "miles":
        yield "model.classifier: a pair is no bag of instances; use any other than miles"
    if config.branch == "people" and (config.preset == "pretrained" or config.network.model):
        yield "preset: a pretrained network looks at video, and people=PATH has only tracks"
    if config.branch == "people" and config.protocol == "split":
        yield "protocol: pair labels have no split; give them a group column"


def _mismatches_of_recordings(config: Config) -> Iterator[str]:
    if config.preset not in RECORDING_PRESETS:
        yield f"preset: {config.preset} is for clips; recordings take default or pretrained"
        return
    if config.protocol in ("split", "leave-one-out"):
        yield "protocol: recordings are tested by group; use leave-one-group-out, k-fold or none"
    if not (config.trajectories.height and config.trajectories.fps):
        yield "trajectories: recordings need a height and an fps"
    if config.model.classifier != "ridge" or len(config.model.penalty) > 1:
        yield "model: recordings take the classifier ridge, with one penalty; sweep to try several"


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
    if fault["type"] in ("float_parsing", "int_parsing") and "," in fault["input"]:
        cause = "Input should be a number with no comma, such as 0.5 or 12000"
    if fault["type"] == "model_type":
        cause = "Input should be a mapping of parameters, as in dictionary: {atoms: 128}"
    return f"{key}: {cause} (got {fault['input']!r})"


def _suggestion(key: str, section: BaseModel) -> str:
    known = list(type(section).model_fields)
    close = get_close_matches(key, known, n=1)
    return f"did you mean {close[0]}?" if close else f"the keys are {', '.join(known)}"
