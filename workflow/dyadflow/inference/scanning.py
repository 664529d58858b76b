"""Stream a recording through the search for interactions.

This process decodes it and finds the regions of motion, while workers track and classify them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from loky import cpu_count

from dyadflow.config.parameters import FrameParameters
from dyadflow.core.arrays import Image, Timed
from dyadflow.core.chunks import OVERHANG, PairViews, Segment
from dyadflow.core.curves import Curves
from dyadflow.core.events import Event, EventRules, merge_events
from dyadflow.core.excerpts import Box, Excerpt, Footage, Gap, joined_gaps
from dyadflow.core.features import Detail, Shares, within, working_size
from dyadflow.core.times import PAUSE
from dyadflow.inference.clips import steadied
from dyadflow.inference.network import Network
from dyadflow.inference.pictures import GlimpseReader
from dyadflow.io.video.frames import field_of_view, read_timed_frames
from dyadflow.io.video.playback import declared_seconds
from dyadflow.io.video.views import scaled
from dyadflow.method.limits import TOO_SLOW, TOO_SMALL, TOO_STRANGE
from dyadflow.method.motion.moments import rate_of, true_rate, without_repeats
from dyadflow.method.motion.overlays import frozen, text_in
from dyadflow.method.recogniser import Recogniser
from dyadflow.method.scanning.blocks import SKETCH_LINES, blocks
from dyadflow.method.scanning.regions import STEP_RATE, Region, gathered, moving_regions, view_of
from dyadflow.method.scanning.windows import classify_windows, events_in
from dyadflow.parallel import parallel_map

MOST_ZOOM = 5  # frames are held at up to this many times the working height
TRACKED_SHARE = 0.9  # of the height of a region's box is spanned by the middles of its tracks
MOST_WORKERS = 4  # decoding keeps no more busy
SECONDS_A_WORKER = 15  # of footage; starting one takes about as long as these
UNKNOWN_SECONDS = 3600
SHORTEST_EVENT = 1.0  # seconds
LONGEST_GAP = 0.5  # seconds between two parts of one event
PICTURES_A_SECOND = 1.5  # that a network is shown of each region


@dataclass(frozen=True)
class Stretch:
    shot: int
    box: Box
    timed: list[Timed]
    lines: int
    """Of the video's own, in the box, as far as they were kept."""
    glimpses: Sequence[Image] = ()
    segment: Segment | None = None
    """If it is on a pair."""


class Searched(NamedTuple):
    shot: int
    events: list[Event]
    span: Gap
    """The stretch's time. Its cause is why it is beyond the model, or else empty."""


class Scan(NamedTuple):
    events: list[Event]
    gaps: list[Gap]
    """The stretches that could not be watched."""
    note: str
    """Says so if most of the motion is beyond the model."""
    curves: tuple[Curves, ...] = ()


def scan(
    model: Recogniser,
    network: Network | None,
    video: Path,
    excerpt: Excerpt,
    rules: EventRules,
    on_progress: Callable[[float], object],
    pairs: PairViews | None = None,
) -> Scan:
    rules = replace(rules, background=model.background_labels(rules.background))
    gaps: list[Gap] = []
    glimpses = None
    if network := network if model.probe and model.probe.weight else None:
        # A glimpse lasts as long as the training clips did, unless that would take too many.
        seconds = max(model.usual_seconds, model.parameters.network.frames / PICTURES_A_SECOND)
        working = model.parameters.trajectories
        glimpses = GlimpseReader(Footage(video, excerpt), working, network.takes, seconds)
    moving = stretches(model, video, excerpt, on_progress, gaps, glimpses, pairs)
    search = partial(_search, model, network, rules)
    found = list(parallel_map(search, moving, workers_for(video, excerpt)))
    events: list[Event] = []
    for _, of_shot in groupby(found, attrgetter("shot")):
        events += merge_events(chain.from_iterable(one.events for one in of_shot), LONGEST_GAP)
    shortest = SHORTEST_EVENT if rules.min_duration is None else rules.min_duration
    lasting = [event for event in events if event.end - event.start >= shortest]
    spans = [one.span for one in found]
    gaps += [span for span in spans if span.cause == TOO_SLOW]
    return Scan(lasting, joined_gaps(sorted(gaps)), _note_on(spans))


def workers_for(video: Path, excerpt: Excerpt) -> int:
    end = min(declared_seconds(video, excerpt.fps) or UNKNOWN_SECONDS, excerpt.end)
    return min(int(cpu_count()), MOST_WORKERS, int((end - excerpt.start) // SECONDS_A_WORKER))


def _note_on(spans: Sequence[Gap]) -> str:
    seconds: dict[str, float] = defaultdict(float)
    for start, end, cause in spans:
        seconds[cause] += end - start
    cause = max(TOO_SMALL, TOO_STRANGE, key=seconds.__getitem__)
    if seconds[TOO_SMALL] + seconds[TOO_STRANGE] <= seconds[""]:
        return ""
    return f"No events were sought in most of the motion, since the footage {cause}."


def stretches(
    model: Recogniser,
    video: Path,
    excerpt: Excerpt,
    on_progress: Callable[[float], object],
    gaps: list[Gap],
    glimpses: GlimpseReader | None = None,
    pairs: PairViews | None = None,
) -> Iterator[Stretch]:
    """Yield each region of motion, as frames of the working size. With a crop, that is the view.
    With `pairs`, the views are on those.

    What cannot be watched is added to `gaps`, and ends a shot.
    """
    working, shown = model.parameters.trajectories, field_of_view(video, excerpt)
    sketched = sketched_frames(Footage(video, excerpt), working, gaps.append, glimpses)
    runs = (unbroken for _, unbroken in groupby(sketched, lambda _: len(gaps)))
    slides = []  # still shots in quick succession are slow footage that was saved at a usual rate
    for block in blocks(map(without_repeats, runs) if working.even_rate else runs):
        text = text_in(block.sketches) if working.freeze_text else []
        sketches = list(frozen(zip(block.times, block.sketches, strict=True), text))
        whole, sketch = (Box(0, 0, *one[0].shape[::-1]) for one in (block.frames, block.sketches))
        fps = rate_of(block.times) if working.even_rate else STEP_RATE
        regions = moving_regions([one for _, one in sketches], fps)
        if not regions and block.times[-1] - block.times[0] < PAUSE:
            slides.append(Gap(block.times[0], block.times[-1], TOO_SLOW))
        if excerpt.crop:
            regions = gathered([Region(one.first, one.stop, sketch) for one in regions], 0, 0)
        for one in pairs(Segment(block.times[0], block.times[-1], shown)) if pairs else ():
            span = np.searchsorted(block.times, [one.start - OVERHANG, one.end + OVERHANG])
            timed = ((block.times[n], block.frames[n]) for n in range(*span))
            view = one.box.moved(shown, onto=whole)
            if still := zoomed(timed, view, whole, working.height or view.height, text):
                seen = glimpses(one) if glimpses else []
                yield Stretch(
                    block.shot, one.box, still, min(one.box.height, view.height), seen, one
                )
        for region in () if pairs else regions:
            box = region.box.moved(sketch, onto=whole)
            view = view_of(box, whole, min(model.framing.height / TRACKED_SHARE, 1))
            timed = ((block.times[n], block.frames[n]) for n in range(region.first, region.stop))
            still = zoomed(timed, view, whole, working.height or view.height, text)
            box = view.moved(whole, onto=shown)
            seen = glimpses(Segment(still[0][0], still[-1][0], box)) if glimpses else []
            yield Stretch(block.shot, box, still, min(box.height, view.height), seen)
        on_progress(block.times[-1])
    if model.limits.fps > 1 / PAUSE:
        gaps += [gap for gap in joined_gaps(slides) if gap.end - gap.start > PAUSE]


def zoomed(
    timed: Iterable[Timed], view: Box, whole: Box, lines: int | None, text: Sequence[Shares]
) -> list[Timed]:
    """Return the view of each `whole` frame at the working size, with its `text` frozen."""
    size = working_size(view.width, view.height, lines)
    inside = ((seconds, scaled(frame, view, size)) for seconds, frame in timed)
    return list(frozen(inside, [within(one, within(view, whole)) for one in text]))


def sketched_frames(
    video: Footage,
    working: FrameParameters,
    on_gap: Callable[[Gap], object],
    glimpses: GlimpseReader | None = None,
) -> Iterator[tuple[float, Image, Image]]:
    """Yield each frame's time, its sketch, and itself with enough lines to zoom in on."""
    (path, excerpt), lines = video, working.height
    if lines and not excerpt.crop:
        lines = min(MOST_ZOOM * lines, max(field_of_view(path, excerpt).height, lines))
    on_frame = glimpses.overhear if glimpses else None
    frames = read_timed_frames(path, lines, working.fps, excerpt, on_gap=on_gap, on_frame=on_frame)
    return ((time, _sketch(frame), frame) for time, frame in steadied(frames, video, working))


def _sketch(frame: Image) -> Image:
    height, width = frame.shape
    return scaled(
        frame, Box(0, 0, width, height), working_size(width, height, min(SKETCH_LINES, height))
    )


def _search(
    model: Recogniser, network: Network | None, rules: EventRules, stretch: Stretch
) -> Searched:
    shot, box, timed = stretch.shot, stretch.box, stretch.timed
    embedding = network.embed(stretch.glimpses) if network else None
    windows = classify_windows(
        model, timed, Detail(true_rate(timed), stretch.lines), embedding, stretch.segment
    )
    events = list(events_in(windows, model.classifier.labels, rules, box))
    if stretch.segment and (pair := stretch.segment.pair):
        events = [replace(one, actor=pair.who[0], recipient=pair.who[1]) for one in events]
    return Searched(shot, events, Gap(timed[0][0], timed[-1][0], windows.doubt))
