"""The file of a clip holds one view, at its root. That of a chunk has a node for each of its views.

A view's attributes say where and when it looks, and a chunk's how much of it could be watched.
"""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import h5py

from dyadflow.core.arrays import Floats
from dyadflow.core.chunks import Segment, ViewedPair, Watch
from dyadflow.core.excerpts import Box, Gap
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.formats import Format, Output

ROOT = "/"
INHERITED = ("reached", "gaps", "span", "box", "times", "view", "detail", "who", "boxes")


class View(NamedTuple):
    name: str
    segment: Segment
    times: Floats
    """Of its working frames, in seconds."""


def write_views(
    output: Output,
    kind: Format,
    parent: tuple[Path, Format],
    add: Callable[[h5py.Group, str], None],
) -> None:
    """Write a file with the views of `parent`. `add` is given each new node and its name."""
    with hdf5.create(output, kind) as file, hdf5.opened(*parent) as source:
        _inherit(file, source)
        for name in list(source) if "reached" in source.attrs else [ROOT]:
            _inherit(node := file.require_group(name), source[name])
            add(node, name)


def new_view(file: h5py.File, segment: Segment, times: list[float]) -> h5py.Group:
    node = file.create_group(f"{len(file):06}")
    node.attrs.update(span=segment[:2], box=segment.box, times=times)
    if segment.pair:
        node.attrs.update(who=json.dumps(segment.pair.who), boxes=segment.pair.boxes)
    return node


def segment_of(node: h5py.Group) -> Segment:
    start, end = node.attrs["span"].tolist()
    who = node.attrs.get("who")
    pair = ViewedPair(tuple(json.loads(who)), node.attrs["boxes"]) if who else None
    return Segment(start, end, Box(*node.attrs["box"].tolist()), pair)


def set_watch(node: h5py.Group, watch: Watch) -> None:
    node.attrs.update(reached=watch.reached, gaps=json.dumps(watch.gaps))


def watch_of(node: h5py.Group) -> Watch:
    return Watch(
        float(node.attrs["reached"]), [Gap(*gap) for gap in json.loads(node.attrs["gaps"])]
    )


def read_watch(path: Path, kind: Format) -> Watch:
    with hdf5.opened(path, kind) as file:
        return watch_of(file)


def list_views(path: Path, kind: Format) -> list[View]:
    with hdf5.opened(path, kind) as file:
        return list(_views(file))


def _views(file: h5py.File) -> Iterator[View]:
    return (View(name, segment_of(node), node.attrs["times"]) for name, node in file.items())


def _inherit(node: h5py.Group, source: h5py.Group) -> None:
    node.attrs.update({key: source.attrs[key] for key in INHERITED if key in source.attrs})
