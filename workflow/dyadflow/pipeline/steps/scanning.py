"""The steps that take the final model through a new recording. A bad one fails no job."""

from itertools import zip_longest
from pathlib import Path

from dyadflow.core.chunks import joined_watch
from dyadflow.core.events import EventRules
from dyadflow.core.excerpts import Footage
from dyadflow.core.spans import ALWAYS
from dyadflow.errors import DyadflowError
from dyadflow.inference.batches import load_scanner, recording_of, scan_recording
from dyadflow.inference.models import load_recording_model
from dyadflow.io.artifacts.clips import DESCRIPTORS
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.scans import write_found
from dyadflow.io.artifacts.views import read_watch
from dyadflow.pipeline.steps.detection import slices_in


def scan_chunks(
    model: Path, descriptors: list[Path], embeddings: list[Path], video: Path, found: Output
) -> None:
    trained = load_recording_model(model)
    watch = joined_watch([read_watch(path, DESCRIPTORS) for path in descriptors])
    if cause := watch.why_blank(0):
        write_found(found.path, [], cause)
        return
    chunks, encoder = zip_longest(descriptors, embeddings), trained.encoder
    views = (view for path, seen in chunks for view in slices_in(path, seen, encoder, ALWAYS))
    scan = trained.search(views, 0, lambda: watch, EventRules())
    write_found(found.path, [recording_of(Footage(video), scan, trained.labels, watch.reached)])


def scan_video(model: Path, video: Path, found: Output) -> None:
    scanner = load_scanner(model)  # a missing network is no fault of the recording, to be cached
    try:
        scanned = scan_recording(scanner, Footage(video), EventRules())
    except DyadflowError as fault:
        write_found(found.path, [], str(fault).removeprefix(f"{video} ").rstrip("."))
    else:
        write_found(found.path, [scanned.recording])
