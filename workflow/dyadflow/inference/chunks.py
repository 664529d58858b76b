"""The working frames of a chunk of a recording, the same for training and for a scan."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import takewhile
from math import inf

import numpy as np

from dyadflow.config.parameters import FrameParameters
from dyadflow.core.chunks import OVERHANG, SEGMENT, Chunk, PairViews, Segment, Watch
from dyadflow.core.excerpts import Box, Footage, Gap, joined_gaps
from dyadflow.core.features import Detail, Shares, Viewed, within
from dyadflow.errors import DamagedError, NoFramesError
from dyadflow.inference.pictures import GlimpseReader
from dyadflow.inference.scanning import sketched_frames, zoomed
from dyadflow.io.video.frames import field_of_view
from dyadflow.method.detection.segments import CONTEXT, Sketched, segmented, views_on
from dyadflow.method.motion.moments import rate_of, true_rate, without_repeats
from dyadflow.method.motion.overlays import frozen, text_in


class ChunkReader:
    """Yields each view of a chunk. What cannot be read is no error, but a gap in its `watch`."""

    def __init__(
        self,
        chunk: Chunk,
        parameters: FrameParameters,
        on_progress: Callable[[float], object] = lambda seconds: None,
        glimpses: GlimpseReader | None = None,
        pairs: PairViews | None = None,
    ) -> None:
        self._glimpses, self._pairs = glimpses, pairs
        self._chunk, self._parameters, self._on_progress = chunk, parameters, on_progress
        self._reached = 0.0  # which it stays if the chunk lies beyond the video's end
        self._gaps: list[Gap] = []

    @property
    def watch(self) -> Watch:
        (_, excerpt), first, last = self._chunk
        last = min(last, excerpt.end)
        inside = (Gap(max(a, first), min(b, last), cause) for a, b, cause in sorted(self._gaps))
        gaps = joined_gaps(gap for gap in inside if gap.start < gap.end)
        return Watch(max([self._reached, *(gap.end for gap in gaps)]), gaps)

    def __iter__(self) -> Iterator[tuple[Segment, Viewed]]:
        try:
            yield from self._views()
        except DamagedError as fault:
            start, end = max(self._reached, self._chunk.start), self._chunk.end
            self._gaps.append(Gap(start, end if end < inf else start + SEGMENT, fault.cause))
        except NoFramesError:  # a header may promise more than there is
            if self._chunk.start == self._chunk.footage.excerpt.start:
                raise

    def _views(self) -> Iterator[tuple[Segment, Viewed]]:
        ((path, excerpt), first, last), working = self._chunk, self._parameters
        part = replace(excerpt, start=max(first - CONTEXT, excerpt.start))
        frames = sketched_frames(Footage(path, part), working, self._gaps.append, self._glimpses)
        frames = takewhile(lambda one: one[0] < last + CONTEXT, frames)
        shown = field_of_view(path, part)
        frames = without_repeats(frames) if working.even_rate else frames
        for start, held in segmented(frames, first):
            if start >= last:
                self._reached = last
                break
            times, sketches, images = zip(*held, strict=True)
            fps = rate_of(times)
            self._reached = end = min(start + SEGMENT, times[-1] + 1 / fps, excerpt.end)
            self._on_progress(end)
            text = text_in(sketches) if working.freeze_text else []
            whole = Box(0, 0, *images[0].shape[::-1])
            if self._pairs:
                of_pairs = self._pairs(Segment(start, end, shown))
                views = [(one, one.box.moved(shown, onto=whole)) for one in of_pairs]
            else:
                moving = self._on_motion(held, text, start, end)
                views = [(Segment(start, end, x.moved(whole, onto=shown)), x) for x in moving]
            for segment, view in views:
                seen = np.searchsorted(times, [segment.start - OVERHANG, segment.end + OVERHANG])
                if timed := [(times[index], images[index]) for index in range(*seen)]:
                    kept = zoomed(timed, view, whole, working.height, text)
                    detail = Detail(true_rate(kept), min(segment.box.height, view.height))
                    yield segment, Viewed(kept, within(view, whole), detail)

    def _on_motion(
        self, held: list[Sketched], text: list[Shares], start: float, end: float
    ) -> list[Box]:
        """Return the views on what moves, in pixels of the held frames."""
        times, sketches, images = zip(*held, strict=True)
        still = [one for _, one in frozen(zip(times, sketches, strict=True), text)]
        whole, sketch = (Box(0, 0, *one[0].shape[::-1]) for one in (images, sketches))
        views = views_on(still, rate_of(times), range(*np.searchsorted(times, [start, end])))
        if self._chunk.footage.excerpt.crop or not self._parameters.zoom:
            views = [sketch] if views else []
        return [one.moved(sketch, onto=whole) for one in views]
