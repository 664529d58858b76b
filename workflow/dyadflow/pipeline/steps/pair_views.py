"""The step from a chunk of a recording and its tracks to the flow in a view on each pair."""

from pathlib import Path

from dyadflow.config.parameters import (
    FlowParameters,
    FramingParameters,
)
from dyadflow.core.chunks import Chunk
from dyadflow.core.sequences import Clock, Tracked
from dyadflow.inference.chunks import ChunkReader
from dyadflow.inference.sequences import PlacedSequence
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.video.frames import field_of_view
from dyadflow.pipeline.steps.extraction import write_flow


def compute_flow_of_pairs(
    people: Path,
    chunk: Chunk,
    tracks: tuple[Tracked, Clock],
    flow: Output,
    parameters: FlowParameters,
    framing: FramingParameters,
) -> None:
    sequence = PlacedSequence(people, *tracks, chunk.footage.path)
    with sequence.opened() as node:
        pairs = sequence.views(node, framing.view_distance, field_of_view(*chunk.footage))
        write_flow(ChunkReader(chunk, parameters, pairs=pairs), flow, parameters)
