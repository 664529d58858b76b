"""The steps that show a clip, or the views of a chunk, to a pretrained network."""

from pathlib import Path

import h5py

from dyadflow.config.parameters import EmbeddingParameters, FrameParameters
from dyadflow.core.chunks import Chunk
from dyadflow.core.excerpts import Footage
from dyadflow.inference.network import Network
from dyadflow.inference.pictures import GlimpseReader, glimpse_of_clip
from dyadflow.io.artifacts.embeddings import NETWORK, add_embedding
from dyadflow.io.artifacts.flow import FLOW
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.views import segment_of, write_views


def embed_clip(
    video: Footage,
    flow: Path,
    embeddings: Output,
    weights: Path,
    frames: FrameParameters,
    parameters: EmbeddingParameters,
) -> None:
    network = Network(weights, parameters)

    def add(node: h5py.Group, _: str) -> None:
        glimpse = glimpse_of_clip(video, tuple(node.attrs["view"]), frames, network.takes)
        add_embedding(node, network.embed([glimpse]))

    write_views(embeddings, NETWORK, (flow, FLOW), add)


def embed_chunk(
    chunk: Chunk,
    flow: Path,
    embeddings: Output,
    weights: Path,
    frames: FrameParameters,
    parameters: EmbeddingParameters,
) -> None:
    network = Network(weights, parameters)
    glimpses = GlimpseReader(chunk.footage, frames, network.takes)

    def add(node: h5py.Group, _: str) -> None:
        add_embedding(node, network.embed(glimpses(segment_of(node))))

    write_views(embeddings, NETWORK, (flow, FLOW), add)
