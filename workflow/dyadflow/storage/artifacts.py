"""Any file that a run makes, opened for a look: what it is, and the arrays of one of its clips."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from dyadflow.errors import DyadflowError, listed
from dyadflow.storage import hdf5
from dyadflow.storage.dictionary_file import read_dictionary
from dyadflow.storage.metrics_file import read_metrics
from dyadflow.storage.model_file import read_model
from dyadflow.storage.tables import read_table
from dyadflow.storage.versions import FORMAT_VERSION

MOST_VALUES = 20_000_000  # of an array; of a longer one, only the first rows are read
HEADER = ("format_version", "dyadflow_version", "source")
LEARNED = {
    "mean": ("entry", "as the descriptors"),
    "whitening": ("entry, dimension", ""),
    "atoms": ("atom, dimension", "whitened descriptor"),
    "weights": ("label, feature", "score"),
    "biases": ("label", "score"),
    "prototypes": ("prototype, feature", "as the codes"),
}


@dataclass(frozen=True)
class Array:
    values: NDArray[Any]
    shape: tuple[int, ...]
    stored_as: str
    dims: str
    units: str


@dataclass(frozen=True)
class Artifact:
    stage: str
    facts: dict[str, Any]
    arrays: dict[str, Array]
    parameters: dict[str, Any] = field(default_factory=dict)
    members: list[str] = field(default_factory=list)
    """Its clips or sequences."""
    member: str = ""
    """The one whose arrays these are."""
    labels: list[str] = field(default_factory=list)
    metrics: dict[str, Any] = field(default_factory=dict)


def read_artifact(path: Path, member: str | None) -> Artifact:
    if not path.is_file():
        raise DyadflowError(f"There is no file {path}")
    if path.suffix == ".h5":
        return _of_hdf5(path, member)
    if not (reader := {".npy": _dictionary, ".pkl": _model, ".json": _metrics}.get(path.suffix)):
        raise DyadflowError(f"{path} is no .h5 file, dictionary.npy, model.pkl or metrics.json.")
    if member:
        raise DyadflowError(f"{path} is about all clips together, so it takes no --clip.")
    return reader(path)


def _of_hdf5(path: Path, member: str | None) -> Artifact:
    with hdf5.opened(path) as file:
        stage, facts = file.attrs["stage"], {key: file.attrs[key] for key in HEADER}
        is_flat = any(isinstance(file.get(name), h5py.Dataset) for name in list(file)[:1])
        members = [] if is_flat else list(file)
        if member and member not in members:
            raise DyadflowError(
                listed(f"{path} has no clip {member!r}. It has:", members or ["none"])
            )
        member = member or next(iter(members), "")
        if (group := file.get(member or "/")) is None:
            raise DyadflowError(
                f"{path} links into results/.cache, where {member!r} is missing. Keep results/ "
                "together, or run again."
            )
        if (index := path.with_name("clip_index.csv")).exists():
            rows = read_table(index, ("clip", "path", "label")).values()
            for row in (row for row in rows if row["clip"] == member):
                facts |= {"video": row["path"], "label": row["label"]}
        facts |= {
            key: value for key, value in group.attrs.items() if key.startswith(("frame_", "tracks"))
        }
        arrays = {name: _of_dataset(dataset) for name, dataset in group.items()}
        return Artifact(stage, facts, arrays, json.loads(file.attrs["parameters"]), members, member)


def _of_dataset(dataset: h5py.Dataset) -> Array:
    if h5py.check_string_dtype(dataset.dtype):
        values, stored_as = np.array(hdf5.text(dataset)), "text"
    else:
        rows = MOST_VALUES * len(dataset) // max(dataset.size, 1)
        values, stored_as = hdf5.values(dataset, slice(max(rows, 1))), dataset.dtype.name
    units = dataset.attrs["units"].removesuffix(hdf5.SCALED)
    return Array(values, dataset.shape, stored_as, dataset.attrs["dims"], units)


def _dictionary(path: Path) -> Artifact:
    arrays = _of_channels(read_dictionary(path))
    return Artifact("dictionary", {"format_version": FORMAT_VERSION}, arrays)


def _model(path: Path) -> Artifact:
    model = read_model(path)
    classifier = model["classifier"]
    facts = {key: model[key] for key in (*HEADER[:2], "input")} | {
        "classifier": classifier["kind"],
        "labels": ", ".join(classifier["labels"]),
        "inner_accuracy": f"{classifier['inner_accuracy']:.1%}, balanced, within its training set",
    }
    learned = {name: array for name, array in classifier["learned"].items() if name in LEARNED}
    arrays = {name: _learned(name, array) for name, array in learned.items()}
    arrays |= _of_channels(model.get("dictionary", {}))
    is_video, parameters = model["input"] == "videos", model["parameters"]
    used = set(parameters) - {"pair_features"} if is_video else {"seed", "model", "pair_features"}
    parameters = {stage: values for stage, values in parameters.items() if stage in used}
    return Artifact("model", facts, arrays, parameters, labels=classifier["labels"])


def _metrics(path: Path) -> Artifact:
    metrics = read_metrics(path)
    facts = {key: metrics[key] for key in HEADER[:2]}
    return Artifact("metrics", facts, {}, labels=metrics["labels"], metrics=metrics)


def _of_channels(channels: dict[str, dict[str, NDArray[Any]]]) -> dict[str, Array]:
    return {
        f"{channel}/{name}": _learned(name, array)
        for channel, arrays in channels.items()
        for name, array in arrays.items()
    }


def _learned(name: str, array: NDArray[Any]) -> Array:
    return Array(array, array.shape, array.dtype.name, *LEARNED[name])
