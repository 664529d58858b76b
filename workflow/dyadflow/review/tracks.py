"""The motion behind a held-out mistake, and the credit that the fold's own model gives to it."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, repeat
from math import ceil, floor
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from dyadflow.core.chunks import SEGMENT, Chunk, Segment, Slices
from dyadflow.core.events import Event
from dyadflow.core.excerpts import Box, Footage
from dyadflow.core.spans import Span
from dyadflow.errors import DyadflowError
from dyadflow.inference.chunks import ChunkReader
from dyadflow.inference.models import load
from dyadflow.inference.pictures import GlimpseReader
from dyadflow.inference.recordings import RecordingModel
from dyadflow.inference.videos import VideoModel
from dyadflow.io.video.frames import field_of_view
from dyadflow.method.extraction import Extraction, extract
from dyadflow.viz.overlay import CLUSTER_COLOURS

CONTEXT = 2.0  # seconds on either side of an event, which its scores rest on too
LONGEST = 20.0  # seconds of an event that are explained
MOST_TRACKS = 300  # of a motion group


class Group(NamedTuple):
    """A motion group, with what it adds to the log odds of a label."""

    extraction: Extraction
    cluster: int
    credit: float
    span: Span


def tracks_of(model: Path, footage: Footage, event: Event) -> dict[str, Any]:
    """Return what the page draws of a clip, or of an event in a recording."""
    if not model.exists():
        raise DyadflowError("The model of this fold is not in the cache. Run the experiment again.")
    if isinstance(trained := load(model), RecordingModel):
        return _of_event(trained, footage, event)
    return _of_clip(cast(VideoModel, trained), footage)


def _of_clip(trained: VideoModel, clip: Footage) -> dict[str, Any]:
    explained = trained.explain(*clip)
    span = explained.extraction.times[0], explained.extraction.times[-1] + 1
    groups = [Group(explained.extraction, *one, span) for one in enumerate(explained.credits)]
    note = f"The clip {explained.doubt}, so this is a guess." if explained.is_guess else ""
    return {
        "label": explained.label,
        "note": note,
        "groups": list(_drawn(groups, field_of_view(*clip))),
        "network": explained.network_credit,
    }


def _of_event(trained: RecordingModel, video: Footage, event: Event) -> dict[str, Any]:
    """A group's credit is what the label's mean log odds during the event lose without it."""
    if event.label not in trained.labels:
        return {
            "label": event.label,
            "groups": [],
            "note": "This fold had no example to learn from.",
        }
    end = min(event.end, event.start + LONGEST)
    first = SEGMENT * floor(max(event.start - CONTEXT, 0) / SEGMENT)
    reader = ChunkReader(
        Chunk(video, first, SEGMENT * ceil((end + CONTEXT) / SEGMENT)),
        trained.parameters.trajectories,
    )
    views = [(segment, extract(viewed, trained.parameters)) for segment, viewed in reader]
    encoder, column = trained.encoder, trained.labels.index(event.label)
    probe, seen = trained.detector.probe, {}
    if probe and (network := trained.network):
        glimpses = GlimpseReader(video, trained.parameters.trajectories, network.takes)
        seen = {segment: network.embed(glimpses(segment)) for segment, _ in views}

    def coded(segment: Segment, view: Extraction, without: int | None = None) -> Slices:
        kept = view.descriptors[view.descriptors.cluster != without]
        slices = encoder.slices(kept, segment, np.array(view.times))
        return slices._replace(embedding=seen.get(segment))

    def log_odds(slices: Sequence[Slices]) -> float:
        lanes = trained.score(slices, first, lambda: reader.watch.reached)
        edges, values = trained.detector.curves(lanes)
        steps = np.searchsorted(edges, np.linspace(event.start, end, 50)) - 1
        return float(values[steps.clip(0, len(values) - 1), column].mean())

    whole, groups = [coded(*view) for view in views], []
    with_all = log_odds(whole) if views else 0
    for index, (segment, view) in enumerate(views):
        if segment.start <= end + CONTEXT / 2 and event.start - CONTEXT / 2 < segment.end:
            for cluster in np.unique(view.descriptors.cluster).tolist():
                rest = [*whole[:index], coded(segment, view, cluster), *whole[index + 1 :]]
                groups.append(Group(view, cluster, with_all - log_odds(rest), segment[:2]))
    of_network = None
    if probe and views:  # it loses its say if it is shown only the usual
        usual = probe.windows.scaling.mean[None]
        of_network = with_all - log_odds([one._replace(embedding=usual) for one in whole])
    note = f"Only the first {LONGEST:.0f} s are drawn." if end < event.end else ""
    return {
        "label": event.label,
        "note": note,
        "groups": list(_drawn(groups, field_of_view(*video))),
        "network": of_network,
    }


def _drawn(groups: Sequence[Group], shown: Box) -> Iterator[dict[str, Any]]:
    """Colour the groups of each stretch by their rank, as `explain` does."""
    *first, last = CLUSTER_COLOURS.values()
    for span, own in groupby(sorted(groups, key=lambda g: (g.span, -g.credit)), lambda g: g.span):
        for group, colour in zip(own, chain(first, repeat(last)), strict=False):
            descriptors = group.extraction.descriptors
            members = descriptors.trajectory[descriptors.cluster == group.cluster]
            tracks = group.extraction.trajectories[members[:: 1 + len(members) // MOST_TRACKS]]
            corner, size = np.reshape(tracks.view, (2, 2)) * shown[2:]
            points = shown[:2] + corner + (tracks.points + 0.5) * size / tracks.frame_size
            yield {
                "span": span,
                "credit": round(group.credit, 2),
                "colour": colour,
                "times": group.extraction.times,
                "starts": tracks.start.tolist(),
                "points": points.astype(float).round(1).tolist(),
            }
