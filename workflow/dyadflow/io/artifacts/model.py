"""model.pkl: its schema, and its reading and writing.

The names here are the file's own, and stay when those in the code change. The parameters have the
keys of the config. To change what a model holds, or to add a parameter, raise the version and add
to `model_migrations`.
"""

from contextlib import suppress
from itertools import compress
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from packaging.version import Version
from pydantic import BaseModel, ConfigDict, InstanceOf, ValidationError, model_validator

from dyadflow.config.parameters import PeopleParameters, VideoParameters
from dyadflow.core import __version__
from dyadflow.errors import DyadflowError
from dyadflow.io.artifacts.formats import Format, verify, write_checked
from dyadflow.io.artifacts.model_migrations import MIGRATIONS
from dyadflow.io.artifacts.pickles import first_entries, plain_pickle, plain_unpickle

MODEL = Format("model", version=5, migrations=MIGRATIONS)
MARK = "dyadflow model"
TREES = ("roots", "nodes", "thresholds", "leaves")

Array = InstanceOf[np.ndarray[Any, Any]]


class Schema(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class StoredClassifier(Schema):
    kind: Literal["miles", "svm", "linear-svm", "ridge", "kernel-ridge", "kernel-forest"]
    labels: list[str]
    settings: dict[str, int | float | None]
    learned: dict[str, Array | float]
    blocks: dict[str, int]
    """The parts of an instance, in order, and how many features each has."""
    used: list[str]
    """The blocks that it classifies by."""
    unused: int
    """How many features the other blocks have."""
    sharpness: float
    """The inverse temperature of the softmax."""
    inner_accuracy: float
    caution: float
    """The share of the probability that is spread evenly over the labels."""

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        has_kernel = self.kind in ("miles", "kernel-ridge", "kernel-forest")
        names = {"weights", "biases", *(("prototypes", "sigma2") if has_kernel else ())}
        names |= {"share", *TREES} if self.kind == "kernel-forest" else set()
        if set(self.learned) != names or not set(self.used) <= set(self.blocks):
            raise ValueError("its arrays or blocks are not those of its kind")
        features = np.shape(self.learned["prototypes" if has_kernel else "weights"])[1:]
        if features != (sum(self.blocks[name] for name in self.used),):
            raise ValueError("its weights do not fit its blocks")
        if np.shape(self.learned["biases"]) != (len(self.labels),):
            raise ValueError("its biases do not fit its labels")
        if "nodes" in names and not self._has_whole_trees(features[0]):
            raise ValueError("its trees do not fit together")
        return self

    def _has_whole_trees(self, features: int) -> bool:
        """Compiled code follows them without looking, so each must lead on to a leaf."""
        roots, nodes, thresholds, leaves = (np.asarray(self.learned[name]) for name in TREES)
        (feature, target), count = nodes.T, len(nodes)
        leads_on = (np.arange(count) < target) & (target < count) & (feature < features)
        is_sound = np.where(feature < 0, (target >= 0) & (target < len(leaves)), leads_on)
        has_shapes = thresholds.shape == (count,) and leaves.shape[1:] == (len(self.labels),)
        return bool(has_shapes and is_sound.all() and np.isin(roots, range(count)).all())


class StoredFraming(Schema):
    frames: float
    height: float


class StoredLimits(Schema):
    fps: float
    usual_fps: float
    height: float
    strangeness: float
    likeness: float
    typical: Array


class StoredScaling(Schema):
    mean: Array
    scale: Array


class StoredProbe(Schema):
    """On a network's embeddings of a clip."""

    scaling: StoredScaling
    classifier: StoredClassifier
    weight: float
    reach: float


class StoredWindowProbe(Schema):
    """On a network's embeddings of a recording."""

    scaling: StoredScaling
    weights: Array
    biases: Array
    weight: float


class WithDictionaries(Schema):
    parameters: VideoParameters
    dictionary: dict[str, dict[Literal["mean", "whitening", "atoms"], Array]]

    @model_validator(mode="after")
    def _has_its_dictionaries(self) -> Self:
        whole = {channel for channel, arrays in self.dictionary.items() if len(arrays) == 3}
        if whole != set(self.parameters.descriptors.channels):
            raise ValueError("its dictionaries are not those of its channels")
        if (network := self.parameters.network).model and not network.digest:
            raise ValueError("it does not say which weights its network has")
        return self


class StoredVideoModel(WithDictionaries):
    input: Literal["videos"] = "videos"
    classifier: StoredClassifier
    framing: StoredFraming
    limits: StoredLimits
    probe: StoredProbe | None


class StoredRule(Schema):
    smoothing: tuple[float, float, float]
    threshold: float
    log_steps: float
    spread: float
    abutting: float
    seconds: float


class StoredRecordingModel(WithDictionaries):
    input: Literal["recordings"] = "recordings"
    labels: list[str]
    weights: Array
    biases: Array
    rules: list[StoredRule]
    least_fps: float
    inner_event_f1: float
    learning_curve: list[tuple[float, float]]
    probe: StoredWindowProbe | None

    @model_validator(mode="after")
    def _fits_its_labels(self) -> Self:
        if not len(self.labels) == len(self.weights) == len(self.biases) == len(self.rules):
            raise ValueError("its weights or rules do not fit its labels")
        return self


class StoredPairDetector(Schema):
    labels: list[str]
    members: Array
    """(classes, labels, 2): how far each of the classifier's classes is each label, each way."""
    is_ordered: bool
    rules: list[StoredRule]
    directed: list[bool]
    exclusive: bool
    complete: bool
    background: list[str]
    step: float
    video_shares: Array
    inner_event_f1: float


class StoredRecipe(Schema):
    context: bool
    infer_facing: bool
    directed: bool
    parts: dict[str, list[str]]


class StoredPairModel(Schema):
    input: Literal["people"] = "people"
    parameters: PeopleParameters
    classifier: StoredClassifier
    recipe: StoredRecipe
    detector: StoredPairDetector
    labelling: Literal["frames", "bouts", "events"]

    @model_validator(mode="after")
    def _fits_its_labels(self) -> Self:
        own, classes = self.detector, len(self.classifier.labels)
        if own.members.shape != (classes, len(own.labels), 2) or len(own.rules) != len(own.labels):
            raise ValueError("its classes or rules do not fit its labels")
        return self


class StoredLinear(Schema):
    weights: Array
    biases: Array


class StoredTrackedModel(WithDictionaries):
    input: Literal["tracked recordings"] = "tracked recordings"
    pairs: StoredPairModel
    what: StoredLinear
    who: StoredLinear
    least_fps: float
    probe: StoredWindowProbe | None


StoredModel = StoredVideoModel | StoredRecordingModel | StoredPairModel | StoredTrackedModel
SCHEMAS: dict[str, type[StoredModel]] = {
    "videos": StoredVideoModel,
    "recordings": StoredRecordingModel,
    "people": StoredPairModel,
    "tracked recordings": StoredTrackedModel,
}


def directed_labels(model: StoredModel) -> list[str]:
    """Return those whose actor it tells from their recipient."""
    pairs = model.pairs if isinstance(model, StoredTrackedModel) else model
    if not isinstance(pairs, StoredPairModel):
        return []
    return list(compress(pairs.detector.labels, pairs.detector.directed))


def write_model(path: Path, model: StoredModel) -> None:
    header = {"format": MARK, "format_version": MODEL.version, "dyadflow_version": __version__}
    contents = model.model_dump() | {"parameters": model.parameters.as_config()}
    if isinstance(model, StoredTrackedModel):
        contents["pairs"]["parameters"] = model.pairs.parameters.as_config()
    write_checked(path, plain_pickle(header | contents))


def read_model_versions(path: Path) -> tuple[int, str]:
    """Return the versions of its format and of the dyadflow that wrote it, from its first bytes.

    Whatever a later release puts behind those, it is told to be later and not to be damaged.
    """
    header = first_entries(path)
    if header.get("format") != MARK:
        raise DyadflowError(f"{path} is not a dyadflow model.")
    return MODEL.check(path, header.get("format_version")), str(header.get("dyadflow_version"))


def read_model(path: Path) -> StoredModel:
    """Return a model of any version so far, in the present schema."""
    version, writer = read_model_versions(path)
    verify(path, content := path.read_bytes())
    try:
        contents = MODEL.migrated(plain_unpickle(content), version)
        for key in "format", "format_version", "dyadflow_version":
            del contents[key]
        model = SCHEMAS[contents["input"]].model_validate(contents)
        if model.parameters.model_dump(exclude_unset=True) != model.parameters.model_dump():
            raise ValueError("it lacks a parameter, for which no default may stand in")
    except Exception as error:  # contents of the wrong shape may raise nearly anything
        raise DyadflowError(f"{path} {_why_unusable(error, writer)}") from None
    return model


def _why_unusable(error: Exception, writer: str) -> str:
    with suppress(ValueError):
        if Version(writer) > Version(__version__):  # which may have another channel or classifier
            return f"comes from dyadflow {writer}. Upgrade dyadflow to open it."
    cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        where, cause = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
        if where.startswith("parameters."):
            return f"has a setting that this dyadflow does not know. {where}: {cause}"
        cause = f"{where}: {cause}" if where else cause
    return f"is a damaged dyadflow model: {cause}"
