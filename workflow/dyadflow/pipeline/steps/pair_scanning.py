"""The steps that take the final model of pairs through new tracks, and any video of them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from dyadflow.config.parameters import PairFeatureParameters, VideoParameters
from dyadflow.core.chunks import Slices, Watch
from dyadflow.core.events import EventRules
from dyadflow.core.excerpts import WHOLE, Footage
from dyadflow.core.sequences import Clock, Tracked
from dyadflow.errors import DyadflowError
from dyadflow.inference.batches import scan_recording
from dyadflow.inference.models import load_pair_model, load_tracked_model
from dyadflow.inference.scanning import Scan
from dyadflow.inference.sequences import PlacedSequence
from dyadflow.inference.tracked import TrackedModel
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.scans import write_found
from dyadflow.pipeline.steps.scanning import search_chunks


def scan_tracks(
    model: Path, people: Path, found: Output, parameters: PairFeatureParameters
) -> None:
    scanner = TrackedModel(VideoParameters(), replace(load_pair_model(model), fps=parameters.fps))
    try:
        with scanner.on_tracks([people], (), []) as ready:
            scans = [scan_recording(ready, Footage(one), EventRules()) for one in ready.sequences]
    except DyadflowError as fault:
        write_found(found.path, [], str(fault).removeprefix(f"{people} ").rstrip("."))
    else:
        write_found(found.path, [one.recording for one in scans])


def scan_tracked_chunks(
    model: Path,
    people: Path,
    tracks: tuple[Tracked, Clock],
    video: Path,
    found: Output,
    **chunks: list[Path],
) -> None:
    trained, sequence = load_tracked_model(model), PlacedSequence(people, *tracks, video)

    def search(views: Iterable[Slices], watch: Watch) -> Scan:
        with sequence.opened() as node:
            return trained.search(sequence, node, views, lambda: watch, WHOLE, EventRules())

    search_chunks(trained, search, video, found, **chunks)
