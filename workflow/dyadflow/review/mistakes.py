"""The mistakes that an experiment made on held-out footage, as items to review."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import inf
from pathlib import Path

from dyadflow.core.events import Event
from dyadflow.core.excerpts import Footage
from dyadflow.core.matching import mistakes_in
from dyadflow.core.recordings import Clip
from dyadflow.io.annotations.media import video_seconds
from dyadflow.io.results import HELD_OUT, PREDICTED
from dyadflow.io.tables.rows import read_table
from dyadflow.review.experiments import Experiment
from dyadflow.review.items import Item


def mistakes_of_recordings(
    experiment: Experiment, tested: Experiment, video_of: Callable[[Path], Path]
) -> Iterator[Item]:
    """Compare the experiment's coding with what the folds of `tested` found."""
    coded = {video_of(one.path): one for one in experiment.coded}
    for found in tested.read(HELD_OUT):
        if truth := coded.get(video := video_of(found.path)):
            for said, rival in mistakes_in(found, truth, experiment.directed):
                if said:
                    yield Item(video, "missed", said, rival)
                elif rival:
                    yield Item(video, "false", rival)


def mistakes_of_clips(
    experiment: Experiment, tested: Experiment
) -> Iterator[tuple[Item, Clip, Path | None]]:
    """Yield each with its clip, and with the model that made it."""
    rows = read_table(tested.folder / PREDICTED, ("clip", "predicted")).values()
    by_name = {row["clip"]: row for row in rows}
    by_place = {_place(clip): (by_name.get(clip.name), model) for clip, model in tested.clips}
    for clip, _ in experiment.clips:
        row, model = by_place.get(_place(clip), (None, None))
        if row and row["predicted"] != clip.label:
            scores = (cell for name, cell in row.items() if name.startswith("score_") and cell)
            said = _with_its_end(clip)
            rival = replace(said, label=row["predicted"], score=max(map(float, scores)))
            yield Item(clip.path.resolve(), "clip", said, rival), clip, model


def _with_its_end(clip: Clip) -> Event:
    if clip.event.end < inf or not clip.path.exists():
        return clip.event
    if not (seconds := video_seconds(clip.path, clip.excerpt.fps)):  # a raw stream states none
        from dyadflow.io.video.previews import probe  # slow to import

        seconds = probe(clip.path, clip.excerpt.fps).seconds
    return replace(clip.event, end=round(seconds, 3))


def _place(clip: Clip) -> Footage:
    return Footage(clip.path.resolve(), clip.excerpt)
