"""codes.h5 of recordings: for each chunk, the summed codes of each slice of each view."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from dyadflow.core.arrays import quantise
from dyadflow.core.chunks import Segment, Slices, ViewedPair, Watch
from dyadflow.core.excerpts import Box
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.clips import CODES
from dyadflow.io.artifacts.embeddings import DIMS, UNITS
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.views import set_watch, watch_of


def write_slices(
    output: Output, chunks: Iterable[tuple[str, Watch, Iterable[Slices]]], source: str
) -> None:
    """Write each chunk under its key."""
    with hdf5.create(output, CODES, source) as file:
        for key, watch, views in chunks:
            set_watch(node := file.create_group(key), watch)
            names: list[str] = []
            for (start, end, box, pair), sums, tracks, fps, embedding in views:
                names += pair.who if pair else ()
                steps, sizes = quantise(sums.reshape(len(sums), -1).T, axis=0)
                units = "summed codes, once multiplied by the slice's step"
                stored = steps.T.reshape(sums.shape)
                hdf5.append(node, "sums", stored, "slice, channel, feature", units, chunk_rows=4)
                hdf5.append(node, "step", sizes.ravel(), "slice", "summed codes")
                hdf5.append(node, "tracks", tracks, "slice", "trajectories")
                if embedding is not None:
                    hdf5.append(node, "embedding", embedding, DIMS, UNITS, chunk_rows=8)
                    hdf5.append(node, "rows", np.array([len(embedding)]), "view", "of embedding")
                about = np.array([[start, end, *box, fps, len(sums)]], float)
                dims = "view, start / end / x / y / width / height / fps / slices"
                hdf5.append(
                    node, "views", about, dims, "seconds, pixels, pictures a second and a count"
                )
            if names:
                hdf5.add_text(node, "who", names, "view x first / second person")


def read_slices(path: Path, keys: Iterable[str], start: float, end: float) -> Iterator[Slices]:
    """Yield the views of these chunks whose segments start from `start` and before `end`."""
    with hdf5.opened(path, CODES) as file:
        for node in (file[key] for key in keys if "views" in file[key]):
            sums, sizes, tracks, first = node["sums"], node["step"][()], node["tracks"][()], 0
            embedding, edges = node.get("embedding"), np.cumsum(np.append(0, node.get("rows", 0)))
            names = hdf5.text(node["who"]) if "who" in node else []
            for view, (begin, stop, *box, fps, count) in enumerate(node["views"][()].tolist()):
                rows = slice(first, first := first + int(count))
                if start <= begin < end:
                    segment = Segment(begin, stop, Box(*map(int, box)))
                    if names:  # whose each trajectory is has been settled by now
                        pair = ViewedPair((names[2 * view], names[2 * view + 1]), np.empty(0))
                        segment = segment._replace(pair=pair)
                    seen = embedding[edges[view] : edges[view + 1]] if embedding else None
                    own = sums[rows] * sizes[rows, None, None]
                    yield Slices(segment, own, tracks[rows], fps, seen)


def read_rates(path: Path, keys: Iterable[str], start: float, end: float) -> list[float]:
    """Return the true rate of each of those views."""
    with hdf5.opened(path, CODES) as file:
        views = (row for key in keys for row in file[key].get("views", np.empty(0))[()].tolist())
        return [fps for begin, *_, fps, _ in views if start <= begin < end]


def read_watches(path: Path, keys: Iterable[str]) -> list[Watch]:
    with hdf5.opened(path, CODES) as file:
        return [watch_of(file[key]) for key in keys]
