"""The steps from a clip, or a chunk of a recording, to its descriptors."""

from collections.abc import Iterator
from pathlib import Path

import h5py

from dyadflow.config.parameters import (
    ClusterParameters,
    DescriptorParameters,
    FlowParameters,
    FrameParameters,
    TrackingParameters,
    keeps_frames,
)
from dyadflow.core.arrays import Image
from dyadflow.core.chunks import Chunk
from dyadflow.core.excerpts import Footage
from dyadflow.inference.chunks import ChunkReader
from dyadflow.inference.clips import working_frames
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.clips import (
    CLUSTERS,
    DESCRIPTORS,
    TRAJECTORIES,
    add_clusters,
    add_descriptors,
    add_trajectories,
    read_clusters,
    read_trajectories,
)
from dyadflow.io.artifacts.flow import FLOW, add_flow, read_flow, read_kept_frames
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.sketches import write_sketch
from dyadflow.io.artifacts.views import new_view, set_watch, write_views
from dyadflow.method.channels.channel import channel_named, describe_trajectories
from dyadflow.method.clustering.clusters import cluster_trajectories
from dyadflow.method.copies.sketches import Sketcher
from dyadflow.method.motion.moments import moments_of
from dyadflow.method.motion.trajectories import find_trajectories


def compute_flow(video: Footage, flow: Output, sketch: Output, parameters: FlowParameters) -> None:
    """The sketch is made on the way, so that finding copies needs no second decoding."""
    timed, view, detail = working_frames(video, parameters, sketcher := Sketcher())
    moments = ((one.frame, one.flow) for one in moments_of(timed, parameters))
    with hdf5.create(flow, FLOW) as file:
        add_flow(file, moments, keeps_frames(parameters), view, detail)
    write_sketch(sketch.path, sketcher.sketch())


def compute_flow_of_chunk(chunk: Chunk, flow: Output, parameters: FlowParameters) -> None:
    write_flow(ChunkReader(chunk, parameters), flow, parameters)


def write_flow(reader: ChunkReader, flow: Output, parameters: FlowParameters) -> None:
    with hdf5.create(flow, FLOW) as file:
        for segment, (timed, view, detail) in reader:
            moments = list(moments_of(timed, parameters))
            node = new_view(file, segment, [one.seconds for one in moments])
            add_flow(node, ((one.frame, one.flow) for one in moments), True, view, detail)
        set_watch(file, reader.watch)


def track(
    video: Footage | None,
    flow: Path,
    trajectories: Output,
    frames: FrameParameters,
    parameters: TrackingParameters,
) -> None:
    def add(node: h5py.Group, view: str) -> None:
        images, flows = _frames(video, flow, view, frames), read_flow(flow, view)
        add_trajectories(node, find_trajectories(images, flows, parameters))

    write_views(trajectories, TRAJECTORIES, (flow, FLOW), add)


def group_by_motion(
    trajectories: Path, clusters: Output, parameters: ClusterParameters, seed: int
) -> None:
    def add(node: h5py.Group, view: str) -> None:
        found = read_trajectories(trajectories, view)
        add_clusters(node, cluster_trajectories(found, parameters, seed), found)

    write_views(clusters, CLUSTERS, (trajectories, TRAJECTORIES), add)


def describe(
    video: Footage | None,
    flow: Path,
    trajectories: Path,
    clusters: Path,
    descriptors: Output,
    frames: FrameParameters,
    parameters: DescriptorParameters,
) -> None:
    def add(node: h5py.Group, view: str) -> None:
        clip = describe_trajectories(
            _frames(video, flow, view, frames),
            read_flow(flow, view),
            read_trajectories(trajectories, view),
            read_clusters(clusters, view),
            parameters,
        )
        add_descriptors(node, clip, {name: channel_named(name).units for name in clip.channels})

    write_views(descriptors, DESCRIPTORS, (flow, FLOW), add)


def _frames(
    video: Footage | None, flow: Path, view: str, parameters: FrameParameters
) -> Iterator[Image]:
    if video is None:
        return read_kept_frames(flow, view)
    return (frame for _, frame in working_frames(video, parameters).timed)
