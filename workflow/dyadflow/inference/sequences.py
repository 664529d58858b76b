"""The sequences of new tracks, placed on the ground in a temporary folder."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import h5py
import numpy as np

from dyadflow.config.parameters import PairParameters
from dyadflow.core.chunks import PairViews, Segment
from dyadflow.core.events import Event
from dyadflow.core.excerpts import Box, Excerpt, Gap
from dyadflow.core.sequences import USUAL_FPS, Clock, Tracked
from dyadflow.datasets.sequences import (
    clock_of,
    extend,
    on_assumed_rate,
    sequences_of,
    tracked_time,
    with_videos,
)
from dyadflow.errors import DyadflowError
from dyadflow.inference.placing import check_units, place_people
from dyadflow.io.annotations.media import even_rate
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.people import PEOPLE, frame_windows, read_notes, read_people, read_stated
from dyadflow.method.pairs.framing import MARGIN, pair_views

MOST_OUTSIDE = 0.2  # share of the boxes whose middles may lie beyond the video's frame


class PlacedSequence(NamedTuple):
    file: Path
    """A people.h5."""
    tracked: Tracked
    clock: Clock
    video: Path
    """Which need not exist."""
    fault: str = ""
    """Why that video cannot be used. It is told in its turn, so that the others are done."""

    @property
    def name(self) -> str:
        return self.tracked.name

    @contextmanager
    def opened(self) -> Iterator[h5py.Group]:
        if self.fault:
            raise DyadflowError(self.fault)
        with hdf5.opened(self.file, PEOPLE) as file:
            if (node := hdf5.named_nodes(file).get(self.name)) is None:
                raise DyadflowError(f"Nobody is seen clearly in the tracks of {self.name}.")
            yield node

    def untracked(self, excerpt: Excerpt, seconds: float) -> list[Gap]:
        """Return the parts of the excerpt before and after all tracks, in a video so long."""
        start, end = tracked_time(self.tracked, self.clock, self.video, seconds)
        last = min(seconds or end, excerpt.end)
        spans = (excerpt.start, min(start, last)), (max(end, excerpt.start), last)
        return [Gap(*span, "has no tracks") for span in spans if span[0] < span[1]]

    def views(self, node: h5py.Group, reach: float, frame: Box) -> PairViews:
        """Return what chooses the views on its near pairs."""
        if "box" not in node:
            raise DyadflowError(
                f"The tracks of {self.name} are on the ground. To find the pairs in {self.video}, "
                "they must be boxes or keypoints in its pixels."
            )
        self._check_fit(node, frame)
        return partial(self._views, node, hdf5.text(node["names"]), reach)

    def _views(
        self, node: h5py.Group, names: list[str], reach: float, span: Segment
    ) -> list[Segment]:
        people = read_people(node, self.clock.frames(span.start - MARGIN, span.end + MARGIN))
        return list(pair_views(people, names, self.clock, span, reach))

    def _check_fit(self, node: h5py.Group, frame: Box) -> None:
        """Refuse tracks that were plainly made on a picture of another size."""
        boxes, stated = (
            node["box"][:: 1 + len(node["box"]) // 1000],
            self.tracked.stated.image_width,
        )
        is_outside = (boxes[:, :2] + boxes[:, 2:] / 2 > frame[2:]).any(axis=1)
        if is_outside.mean() > MOST_OUTSIDE or stated not in (None, frame.width):
            raise DyadflowError(
                f"The tracks of {self.name} do not fit {self.video}, which is {frame.width} by "
                f"{frame.height} pixels. They must be made on that very video."
            )


@contextmanager
def placed(
    sources: Sequence[Path],
    parameters: PairParameters,
    fps: float | None,
    check: Callable[[Path, h5py.File], object],
    notes: list[str],
    videos: Sequence[Path] = (),
) -> Iterator[list[PlacedSequence]]:
    """Give the sequences of these `videos`, or else all. `fps` goes over any other rate."""
    usual = parameters.fps or USUAL_FPS
    with TemporaryDirectory(prefix="dyadflow-") as folder:
        found: list[tuple[Path, Tracked]] = []
        for number, source in enumerate(sources):
            place_people(source, Output(path := Path(folder, f"{number}.h5"), {}), parameters)
            with hdf5.opened(path, PEOPLE) as file:
                check_units(file, fps or usual)
                check(source, file)
                notes += [note for note in read_notes(file) if note not in notes]
                own = with_videos(_tracked(*one) for one in hdf5.named_nodes(file).items())
                found += [(path, tracked) for tracked in own]
        filmed = {id(one): v for v, one in sequences_of(videos, (x for _, x in found)).items()}
        sequences, assumed = [], dict[str, Clock]()
        for path, tracked in found:
            if video := filmed.get(id(tracked)) if videos else tracked.path:
                try:
                    clock, is_assumed = clock_of(tracked, video, fps, usual, even_rate)
                except DyadflowError as fault:
                    sequences.append(PlacedSequence(path, tracked, Clock(usual), video, str(fault)))
                else:
                    sequences.append(PlacedSequence(path, tracked, clock, video))
                    assumed |= {tracked.name: clock} if is_assumed else {}
        notes += on_assumed_rate(assumed, "--fps")
        yield sequences


def by_video(sequences: Sequence[PlacedSequence]) -> dict[Path, PlacedSequence]:
    if len(found := {one.video: one for one in sequences}) < len(sequences):
        raise DyadflowError("Two sequences of these tracks have one name. Rename one.")
    return found


def sequence_for(
    video: Path, excerpt: Excerpt, sequences: Mapping[Path, PlacedSequence]
) -> PlacedSequence:
    if excerpt.crop:
        raise DyadflowError("A scan with tracks takes no crop, since it looks at each pair.")
    if video not in sequences:
        raise DyadflowError(f"{video} has no tracks of its name. Give them as --people PATH.")
    if sequences[video].fault:
        raise DyadflowError(sequences[video].fault)
    return sequences[video]


def _tracked(name: str, node: h5py.Group) -> Tracked:
    people, names = dict[str, range](), hdf5.text(node["names"])
    for rows in node["frame"].iter_chunks():
        extend(people, names, node["person"][rows], node["frame"][rows])
    return Tracked(name, read_stated(node), people)


def with_boxes(events: Sequence[Event], node: h5py.Group, clock: Clock) -> list[Event]:
    """Give each the box that holds its two people throughout, if they were tracked in pixels."""
    if "box" not in node or not events:
        return list(events)
    number = {name: index for index, name in enumerate(hdf5.text(node["names"]))}
    spans = np.array(
        [(x.start, x.stop + 1) for x in (clock.frames(e.start, e.end) for e in events)]
    )
    low, high = np.full((len(events), 2), np.inf), np.full((len(events), 2), -np.inf)
    for window in frame_windows(node):
        if not len(
            current := np.flatnonzero((spans[:, 0] < window.stop) & (spans[:, 1] > window.start))
        ):
            continue
        people = read_people(node, window)
        assert people.box is not None
        for index in current.tolist():
            for name in events[index].actor, events[index].recipient:
                first, stop = np.searchsorted(people.person, [number[name], number[name] + 1])
                own = people.box[
                    slice(*first + np.searchsorted(people.frame[first:stop], spans[index]))
                ]
                low[index] = np.vstack([low[index], own[:, :2]]).min(axis=0)
                high[index] = np.vstack([high[index], own[:, :2] + own[:, 2:]]).max(axis=0)
    boxes = np.hstack([low.clip(0), (high - low.clip(0)).clip(1)]).round()
    return [
        replace(event, box=Box(*box.astype(int).tolist())) if np.isfinite(box).all() else event
        for event, box in zip(events, boxes, strict=True)
    ]
