"""Any file that a run makes, opened for a look: what it is, and the arrays of one of its clips."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from dyadflow.errors import DyadflowError, listed
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.clips import CLUSTERS, CODES, DESCRIPTORS, TRAJECTORIES
from dyadflow.io.artifacts.curves import SCORES
from dyadflow.io.artifacts.dictionary import DICTIONARY, arrays_of, read_dictionaries
from dyadflow.io.artifacts.embeddings import NETWORK
from dyadflow.io.artifacts.flow import FLOW
from dyadflow.io.artifacts.metrics import read_metrics
from dyadflow.io.artifacts.model import (
    StoredPairModel,
    StoredRecordingModel,
    StoredTrackedModel,
    read_model,
    read_model_versions,
)
from dyadflow.io.artifacts.pairs import PAIRS
from dyadflow.io.artifacts.people import PEOPLE
from dyadflow.io.artifacts.predictions import PREDICTIONS
from dyadflow.io.tables.rows import read_table

HDF5_FORMATS = (
    *(FLOW, TRAJECTORIES, CLUSTERS, DESCRIPTORS, NETWORK, CODES),
    *(PEOPLE, PAIRS, PREDICTIONS),
)
MOST_VALUES = 20_000_000  # of an array; of a longer one, only the first rows are read
HEADER = ("format_version", "dyadflow_version", "source")
LEARNED = {
    "mean": ("entry", "as the descriptors"),
    "whitening": ("entry, dimension", ""),
    "atoms": ("atom, dimension", "whitened descriptor"),
    "weights": ("label, feature", "score"),
    "biases": ("label", "score"),
    "prototypes": ("prototype, feature", "as the codes"),
    "roots": ("tree", "index of its first node"),
    "nodes": ("node, feature / second child or leaf", "indices"),
    "thresholds": ("node", "as its feature"),
    "leaves": ("leaf, label", "votes, out of 255"),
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
    if path.name.endswith(SCORES):
        raise DyadflowError(f"{path} holds scores over time. dyadflow review draws them.")
    if path.suffix == ".h5":
        return _of_hdf5(path, member)
    if not (reader := {".npy": _dictionary, ".pkl": _model, ".json": _metrics}.get(path.suffix)):
        raise DyadflowError(f"{path} is no .h5 file, dictionary.npy, model.pkl or metrics.json.")
    if member:
        raise DyadflowError(f"{path} is about all clips together, so it takes no --clip.")
    return reader(path)


def _of_hdf5(path: Path, member: str | None) -> Artifact:
    with hdf5.opened(path, *HDF5_FORMATS) as file:
        stage, facts = file.attrs["stage"], {key: file.attrs[key] for key in HEADER}
        is_flat = any(isinstance(file.get(name), h5py.Dataset) for name in list(file)[:1])
        members = [] if is_flat else list(file)
        if member and member not in members:
            raise DyadflowError(
                listed(f"{path} has no clip {member!r}. It has:", members or ["none"])
            )
        member = member or next(iter(members), "")
        if (node := file.get(member or "/")) is None:
            raise DyadflowError(
                f"{path} links into results/.cache, where {member!r} is missing. Keep results/ "
                "together, or use dyadflow archive to make a copy that stands alone."
            )
        if views := [one for one in node.values() if isinstance(one, h5py.Group)]:
            node, facts["views"] = views[0], f"{len(views):,}, of which the first is shown"
        if (index := path.with_name("clip_index.csv")).exists():
            rows = read_table(index, ("clip", "path", "label")).values()
            for row in (row for row in rows if row["clip"] == member):
                facts |= {"video": row["path"], "label": row["label"]}
        facts |= {
            key: value for key, value in node.attrs.items() if key.startswith(("frame_", "tracks"))
        }
        arrays = {name: _of_dataset(dataset) for name, dataset in node.items()}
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
    channels = {name: arrays_of(one) for name, one in read_dictionaries(path).items()}
    return Artifact("dictionary", {"format_version": DICTIONARY.version}, _of_channels(channels))


def _model(path: Path) -> Artifact:
    model = read_model(path)
    header = dict(zip(HEADER, read_model_versions(path), strict=False)) | {"input": model.input}
    if isinstance(model, StoredRecordingModel):
        return _detector(model, header)
    own = model.pairs if isinstance(model, StoredTrackedModel) else model
    classifier, labels, classes = own.classifier, own.classifier.labels, own.classifier.labels
    if isinstance(own, StoredPairModel):
        labels = own.detector.labels
        classes = [_state(one, labels) for one in own.detector.members.tolist()]
        if own.labelling != "frames":
            header["inner_event_f1"] = f"{own.detector.inner_event_f1:.2f}, within its training set"
    facts = header | {
        "classifier": classifier.kind,
        "labels": ", ".join(labels),
        "features": ", ".join(f"{name} ({classifier.blocks[name]:,})" for name in classifier.used),
        "inner_accuracy": f"{classifier.inner_accuracy:.1%}, balanced, within its training set",
    }
    if isinstance(model, StoredTrackedModel):
        shares = zip(labels, model.pairs.detector.video_shares[:, 0].tolist(), strict=True)
        facts["share_of_video"] = ", ".join(f"{label} {share:.0%}" for label, share in shares)
    elif probe := getattr(model, "probe", None):
        facts["network_weight"] = _weight(probe.weight)
        facts["network_alone"] = f"{probe.classifier.inner_accuracy:.1%}, measured in the same way"
    arrays = {
        name: _learned(name, array)
        for name, array in classifier.learned.items()
        if isinstance(array, np.ndarray)
    }
    arrays |= _of_channels(getattr(model, "dictionary", {}))
    return Artifact("model", facts, arrays, model.parameters.as_config(), labels=classes)


def _state(shares: list[list[float]], labels: list[str]) -> str:
    """Name a class of a model of pairs, by the labels that it stands for."""
    named = (
        label + ("" if there == back else " by the first" if there else " by the second")
        for label, (there, back) in zip(labels, shares, strict=True)
        if there or back
    )
    return ", ".join(named) or "(nothing)"


def _detector(model: StoredRecordingModel, header: dict[str, Any]) -> Artifact:
    usual = zip(model.labels, model.rules, strict=True)
    facts = header | {
        "labels": ", ".join(f"{label} (usually {rule.seconds:.1f} s)" for label, rule in usual),
        "inner_event_f1": f"{model.inner_event_f1:.2f}, within its training recordings",
    }
    if model.parameters.network.model:
        facts["network_weight"] = _weight(model.probe.weight if model.probe else 0)
    arrays = {name: _learned(name, getattr(model, name)) for name in ("weights", "biases")}
    arrays |= _of_channels(getattr(model, "dictionary", {}))
    return Artifact("model", facts, arrays, model.parameters.as_config(), labels=model.labels)


def _weight(weight: float) -> str:
    return (
        f"{weight:g}, where the tracks have 1"
        if weight
        else "0, since it added nothing to the tracks"
    )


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
