"""The HDF5 files that the stages make of a clip: trajectories, clusters, descriptors and codes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import numpy as np

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.features import WEEDED, WHOLE_VIEW, Descriptors, Detail, Trajectories
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.embeddings import add_embedding
from dyadflow.io.artifacts.formats import Format, Output

TRAJECTORIES = Format("trajectories", version=1)
CLUSTERS = Format("clusters", version=1)
DESCRIPTORS = Format("descriptors", version=1)
CODES = Format("codes", version=1)

KEPT_FILES, KEPT_BYTES = 128, 1_000_000


class Codes(NamedTuple):
    """One clip under a fold's dictionary."""

    bag: Floats
    """(instances, features)"""
    tracks: Ints
    """(instances,): how many trajectories each pools."""
    framing: Floats
    """(2,): the frames, and the share of the height, that the motion spans."""
    condition: Floats
    """(3,): its true rate, the height of its motion in the video's pixels, and its strangeness."""
    embedding: Floats | None = None
    """(rows, entries), if there is a network."""


def add_trajectories(node: h5py.Group, trajectories: Trajectories) -> None:
    node.attrs["frame_width"], node.attrs["frame_height"] = trajectories.frame_size
    hdf5.add(node, "points", trajectories.points, "track, time, xy", "pixels")
    hdf5.add(node, "start", trajectories.start, "track", "frame number, from 0")
    hdf5.add(node, "scale", trajectories.scale, "track", "pyramid level, each sqrt(2) coarser")
    variation = trajectories.flow_variation
    hdf5.add(node, "flow_variation", variation, "track, time", "pixels a frame")


def read_trajectories(path: Path, clip: str = "/") -> Trajectories:
    """Read a clip's own file, or the named `clip` of a file in the results."""
    with hdf5.opened(path, TRAJECTORIES) as file:
        node = file[clip]
        return Trajectories(
            points=node["points"][()],
            start=node["start"][()],
            scale=node["scale"][()],
            flow_variation=node["flow_variation"][()],
            frame_size=(int(node.attrs["frame_width"]), int(node.attrs["frame_height"])),
            view=tuple(node.attrs.get("view", WHOLE_VIEW)),
        )


def add_clusters(node: h5py.Group, clusters: Ints, trajectories: Trajectories) -> None:
    node.attrs["frame_width"], node.attrs["frame_height"] = trajectories.frame_size
    hdf5.add(node, "centre", trajectories.centres, "track, x / y / time", "pixels and frames")
    units = f"motion group, largest first; {WEEDED} is weeded"
    hdf5.add(node, "group", clusters, "track", units)


def read_clusters(path: Path, clip: str = "/") -> Ints:
    """Return (trajectories,): the motion group of each."""
    with hdf5.opened(path, CLUSTERS) as file:
        return hdf5.values(file[clip]["group"])


def add_descriptors(node: h5py.Group, clip: Descriptors, units: Mapping[str, str]) -> None:
    node.attrs["frame_height"] = clip.frame_height
    for channel, descriptors in clip.channels.items():
        hdf5.add_rounded(node, channel, descriptors, 0, "kept track, entry", units[channel])
    hdf5.add(node, "track", clip.trajectory, "kept track", "row in trajectories.h5")
    hdf5.add(node, "group", clip.cluster, "kept track", "motion group")
    hdf5.add(node, "centre", clip.centre, "kept track, x / y / time", "pixels and frames")
    hdf5.add(node, "side", clip.side, "kept track", "-1 if described as its mirror image")


def read_descriptors(path: Path, view: str = "/") -> Descriptors:
    """Every fold reads every clip, so a worker keeps the small files that it read last."""
    status = path.stat()
    read = _stored_descriptors if status.st_size <= KEPT_BYTES else _stored_descriptors.__wrapped__
    stored, step_sizes = read(path, view, status.st_ctime_ns)
    channels: dict[str, Any] = {
        name: steps * step_sizes[name] for name, steps in stored.channels.items()
    }
    return replace(stored, channels=channels)


@lru_cache(KEPT_FILES)
def _stored_descriptors(
    path: Path, view: str, _changed: int
) -> tuple[Descriptors, dict[str, Floats]]:
    """Return the descriptors in 8-bit steps, and the size of each channel's steps."""
    with hdf5.opened(path, DESCRIPTORS) as file:
        arrays = dict(node := file[view])
        trajectory, cluster, centre, side = (
            arrays.pop(name)[()] for name in ("track", "group", "centre", "side")
        )
        channels, height = (
            {name: one[()] for name, one in arrays.items()},
            node.attrs["frame_height"],
        )
        step_sizes = {name: one.attrs["scale_factor"] for name, one in arrays.items()}
        rest = int(height), Detail(*node.attrs.get("detail", ()))
        return Descriptors(channels, trajectory, cluster, centre, side, *rest), step_sizes


def write_codes(output: Output, clips: Iterable[tuple[str, Codes]], source: str) -> None:
    """Write the codes of many clips, each under its key."""
    with hdf5.create(output, CODES, source) as file:
        for key, codes in clips:
            node, units = file.create_group(key), "pooled codes and then any handedness"
            hdf5.add_rounded(node, "instances", codes.bag, None, "instance, feature", units)
            node.attrs.update(tracks=codes.tracks, framing=codes.framing, condition=codes.condition)
            if codes.embedding is not None:
                add_embedding(node, codes.embedding)


def read_codes(path: Path, clips: Iterable[str]) -> Iterator[Codes]:
    with hdf5.opened(path, CODES) as file:
        for node in map(file.__getitem__, clips):
            bag, about = hdf5.values(node["instances"]), node.attrs
            condition = about.get("condition", np.full(3, np.nan))
            embedding = node["embedding"][()] if "embedding" in node else None
            yield Codes(bag, about["tracks"], about["framing"], condition, embedding)
