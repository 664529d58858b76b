"""The steps that take the final model through a new recording. A bad one fails no job."""

from collections.abc import Callable, Iterable
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from dyadflow.core.chunks import Slices, Watch, joined_watch
from dyadflow.core.events import EventRules
from dyadflow.core.excerpts import Footage
from dyadflow.core.spans import ALWAYS
from dyadflow.errors import DyadflowError
from dyadflow.inference.batches import load_scanner, recording_of, scan_recording, sought_labels
from dyadflow.inference.models import load_recording_model
from dyadflow.inference.recordings import RecordingModel
from dyadflow.inference.scanning import Scan
from dyadflow.io.artifacts.clips import DESCRIPTORS
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.scans import write_found
from dyadflow.io.artifacts.views import read_watch
from dyadflow.io.video.playback import declared_seconds
from dyadflow.pipeline.steps.detection import slices_in

if TYPE_CHECKING:
    from dyadflow.inference.tracked import TrackedModel


def scan_chunks(model: Path, video: Path, found: Output, **chunks: list[Path]) -> None:
    trained = load_recording_model(model)

    def search(views: Iterable[Slices], watch: Watch) -> Scan:
        return trained.search(views, 0, lambda: watch, EventRules())

    search_chunks(trained, search, video, found, **chunks)


def search_chunks(
    model: "RecordingModel | TrackedModel",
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


def scan_video(model: Path, video: Path, found: Output) -> None:
    scanner = load_scanner(model)  # a missing network is no fault of the recording, to be cached
    try:
        scanned = scan_recording(scanner, Footage(video), EventRules())
    except DyadflowError as fault:
        write_found(found.path, [], str(fault).removeprefix(f"{video} ").rstrip("."))
    else:
        write_found(found.path, [scanned.recording])
