"""The steps that take the final model through a new recording. A bad one fails no job."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from dyadflow.config.parameters import PairFeatureParameters, VideoParameters
from dyadflow.core.chunks import Slices, Watch, joined_watch
from dyadflow.core.events import EventRules
from dyadflow.core.excerpts import WHOLE, Footage
from dyadflow.core.sequences import Clock, Tracked
from dyadflow.core.spans import ALWAYS
from dyadflow.errors import DyadflowError
from dyadflow.inference.batches import load_scanner, recording_of, scan_recording, sought_labels
from dyadflow.inference.models import load_pair_model, load_recording_model, load_tracked_model
from dyadflow.inference.recordings import RecordingModel
from dyadflow.inference.scanning import Scan
from dyadflow.inference.sequences import PlacedSequence
from dyadflow.inference.tracked import TrackedModel
from dyadflow.io.artifacts.clips import DESCRIPTORS
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.scans import write_found
from dyadflow.io.artifacts.views import read_watch
from dyadflow.io.video.playback import declared_seconds
from dyadflow.pipeline.steps.detection import slices_in


def scan_chunks(model: Path, video: Path, found: Output, **chunks: list[Path]) -> None:
    trained = load_recording_model(model)

    def search(views: Iterable[Slices], watch: Watch) -> Scan:
        return trained.search(views, 0, lambda: watch, EventRules())

    _of_chunks(trained, search, video, found, **chunks)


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

    _of_chunks(trained, search, video, found, **chunks)


def _of_chunks(
    model: RecordingModel | TrackedModel,
    search: Callable[[Iterable[Slices], Watch], Scan],
    video: Path,
    found: Output,
    descriptors: list[Path],
    embeddings: list[Path],
) -> None:
    watch = joined_watch([read_watch(path, DESCRIPTORS) for path in descriptors])
    if cause := watch.why_blank(0):
        write_found(found.path, [], cause)
        return
    chunks, encoder = zip_longest(descriptors, embeddings), model.encoder
    views = (view for path, seen in chunks for view in slices_in(path, seen, encoder, ALWAYS))
    scan, labels = search(views, watch), sought_labels(model, EventRules())
    write_found(
        found.path,
        [recording_of(Footage(video), scan, labels, watch.reached, declared_seconds(video))],
    )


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


def scan_video(model: Path, video: Path, found: Output) -> None:
    scanner = load_scanner(model)  # a missing network is no fault of the recording, to be cached
    try:
        scanned = scan_recording(scanner, Footage(video), EventRules())
    except DyadflowError as fault:
        write_found(found.path, [], str(fault).removeprefix(f"{video} ").rstrip("."))
    else:
        write_found(found.path, [scanned.recording])
