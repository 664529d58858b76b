"""The steps from the descriptors of a fold's recordings to its model."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path

from dyadflow.config.parameters import (
    CodeParameters,
    DescriptorParameters,
    DictionaryParameters,
    VideoParameters,
)
from dyadflow.core.chunks import NEAR, Block, Slices, joined_watch
from dyadflow.core.spans import Spans, intersection, union, within
from dyadflow.errors import DyadflowError
from dyadflow.evaluation.blocks import unbroken
from dyadflow.inference.models import save_recording_model
from dyadflow.inference.recordings import RecordingModel
from dyadflow.io.artifacts.clips import DESCRIPTORS, read_descriptors
from dyadflow.io.artifacts.dictionary import read_dictionaries, write_dictionaries
from dyadflow.io.artifacts.embeddings import read_embedding
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.slices import read_rates, read_slices, read_watches, write_slices
from dyadflow.io.artifacts.views import list_views, read_watch
from dyadflow.method.coding.dictionary import learn_dictionaries
from dyadflow.method.detection.lanes import SliceEncoder, Step, steps_of
from dyadflow.method.detection.targets import Tape
from dyadflow.method.detection.training import train_detector
from dyadflow.method.limits import least_fps

MOST_VIEWS = 400  # that a dictionary is drawn from


def learn_dictionary(
    descriptors: list[Path],
    dictionary: Output,
    blocks: Sequence[Block],
    parameters: DictionaryParameters,
    seed: int,
) -> None:
    files = {path.stem: path for path in descriptors}
    views = [
        (files[key], view)
        for block, start, end in unbroken(blocks)
        for key in block.chunks
        for view in list_views(files[key], DESCRIPTORS)
        if start <= view.segment.start < end
        if within(block.recording.watched_spans, view.segment.start, view.segment.end)
    ]
    if not any(len(read_descriptors(path, view.name)) > 1 for path, view in views):
        raise DyadflowError("No motion was found in the watched time of the training recordings.")
    views = views[:: 1 + len(views) // MOST_VIEWS]
    clips = (read_descriptors(path, view.name) for path, view in views)
    write_dictionaries(dictionary.path, learn_dictionaries(clips, len(views), parameters, seed))


def encode_chunks(
    dictionary: Path,
    descriptors: list[Path],
    embeddings: list[Path],
    codes: Output,
    blocks: Sequence[Block],
    describing: DescriptorParameters,
    learning: DictionaryParameters,
    parameters: CodeParameters,
) -> None:
    """Only what lies near watched time is coded."""
    encoder = SliceEncoder(read_dictionaries(dictionary), describing, learning, parameters)
    near: dict[str, Spans] = {}
    for block in blocks:
        spans = [(start - NEAR, end + NEAR) for start, end in block.recording.watched_spans]
        near |= {key: union([*near.get(key, ()), *spans]) for key in block.chunks}
    chunks = (
        (path.stem, read_watch(path, DESCRIPTORS), slices_in(path, seen, encoder, near[path.stem]))
        for path, seen in zip_longest(descriptors, embeddings)
    )
    write_slices(codes, chunks, source=dictionary.stem)


def slices_in(
    descriptors: Path, embeddings: Path | None, encoder: SliceEncoder, wanted: Spans
) -> Iterator[Slices]:
    for name, segment, times in list_views(descriptors, DESCRIPTORS):
        if within(wanted, segment.start, segment.end):
            slices = encoder.slices(read_descriptors(descriptors, name), segment, times)
            yield slices._replace(
                embedding=read_embedding(embeddings, name) if embeddings else None
            )


def train_on_recordings(
    dictionary: Path,
    codes: Path,
    model: Output,
    blocks: Sequence[Block],
    parameters: VideoParameters,
) -> None:
    def steps(block: Block, start: float, end: float) -> Iterator[Step]:
        return steps_of(read_slices(codes, block.chunks, start, end), start, lambda: end)

    tapes, rates = [], []
    for block, start, end in unbroken(blocks):
        watch = joined_watch(read_watches(codes, block.chunks))
        end = min(end, watch.reached)
        if watched := intersection(block.recording.watched_spans, watch.spans(start, end)):
            own, group = (
                partial(steps, block, start, end),
                block.recording.group or block.recording.key,
            )
            coded = block.recording
            review = coded.partly, coded.checks, coded.picked
            tapes.append(Tape(own, coded.events, watched, group, block.is_clip, *review))
            rates += read_rates(codes, block.chunks, start, end)
    dictionaries = read_dictionaries(dictionary)
    detector = train_detector(tapes, SliceEncoder.of(dictionaries, parameters).size, parameters)
    slowest = least_fps(rates) if parameters.model.know_limits else 0
    save_recording_model(model.path, RecordingModel(parameters, dictionaries, detector, slowest))
