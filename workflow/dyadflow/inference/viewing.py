"""The views of a recording under a dictionary. They are the very ones that the workflow caches."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

import numpy as np

from dyadflow.config.parameters import VideoParameters
from dyadflow.core.arrays import Image
from dyadflow.core.chunks import PairViews, Segment, Slices, Watch, chunks_of, joined_watch
from dyadflow.core.excerpts import Footage, Gap
from dyadflow.core.features import Viewed
from dyadflow.errors import DamagedError
from dyadflow.inference.chunks import ChunkReader
from dyadflow.inference.network import Network
from dyadflow.inference.pictures import GlimpseReader
from dyadflow.inference.scanning import workers_for
from dyadflow.io.video.playback import declared_seconds
from dyadflow.method.detection.lanes import SliceEncoder
from dyadflow.method.extraction import extract
from dyadflow.method.limits import TOO_SLOW
from dyadflow.parallel import parallel_map

Shown = tuple[Segment, Viewed, list[Image]]  # a view, its working frames, and a network's glimpses


class Viewing:
    """Yields them in order. The views are on `pairs` if there are any, and else on what moves."""

    def __init__(
        self,
        video: Footage,
        parameters: VideoParameters,
        encoder: SliceEncoder,
        network: Network | None,
        on_progress: Callable[[float], object],
        pairs: PairViews | None = None,
    ) -> None:
        self._video, working = video, parameters.trajectories
        self._code = partial(_slices, parameters, encoder, network)
        self._glimpses = GlimpseReader(video, working, network.takes) if network else None
        chunks = chunks_of(video, declared_seconds(video.path, video.excerpt.fps))
        self._readers = [
            ChunkReader(x, working, on_progress, self._glimpses, pairs) for x in chunks
        ]

    def __iter__(self) -> Iterator[Slices]:
        yield from parallel_map(self._code, self._shown(), workers_for(*self._video))
        if cause := self.watch().why_blank(self._video.excerpt.start):
            raise DamagedError(self._video.path, cause)

    def watch(self) -> Watch:
        """Return what could be watched, once the views have ended."""
        return joined_watch([one.watch for one in self._readers])

    def _shown(self) -> Iterator[Shown]:
        for segment, viewed in chain.from_iterable(self._readers):
            yield segment, viewed, self._glimpses(segment) if self._glimpses else []


def fast_enough(views: Iterable[Slices], least_fps: float, gaps: list[Gap]) -> Iterator[Slices]:
    """Yield those with enough new pictures a second. The others become `gaps`."""
    for view in views:
        if view.fps >= least_fps:
            yield view
        else:
            gaps.append(Gap(view.segment.start, view.segment.end, TOO_SLOW))


def _slices(
    parameters: VideoParameters, encoder: SliceEncoder, network: Network | None, shown: Shown
) -> Slices:
    segment, viewed, glimpses = shown
    whole = extract(viewed, parameters)
    slices = encoder.slices(whole.descriptors, segment, np.array(whole.times))
    return slices._replace(embedding=network.embed(glimpses)) if network else slices
