"""The steps from the features of a fold's pairs, and any video of them, to its model."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from statistics import mode

import h5py

from dyadflow.config.parameters import ModelParameters, PeopleParameters, VideoParameters
from dyadflow.config.presets import PEOPLE_PRESETS
from dyadflow.core.chunks import Block, joined_watch
from dyadflow.core.events import Event
from dyadflow.core.spans import Spans, intersection, within
from dyadflow.errors import DyadflowError
from dyadflow.evaluation.blocks import unbroken
from dyadflow.inference.models import save_pair_model, save_tracked_model
from dyadflow.inference.people import PairModel
from dyadflow.inference.tracked import Motion, TrackedModel
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.dictionary import read_dictionaries
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.pairs import (
    PAIRS,
    read_blocks,
    read_contents,
    read_features,
    read_rows,
)
from dyadflow.io.artifacts.slices import read_rates, read_slices, read_watches
from dyadflow.method.detection.lanes import SliceEncoder, Step
from dyadflow.method.detection.targets import Tape
from dyadflow.method.limits import least_fps
from dyadflow.method.pairs.bouts import Bout, bouts_of
from dyadflow.method.pairs.detector import Seen
from dyadflow.method.pairs.features import Recipe
from dyadflow.method.pairs.motion import pair_steps, train_motion_scorer
from dyadflow.method.pairs.targets import PairTape, States
from dyadflow.method.pairs.training import states_of, train_pair_detector


def train_on_sequences(
    pairs: Path, model: Output, blocks: Sequence[Block], parameters: PeopleParameters
) -> None:
    with hdf5.opened(pairs, PAIRS) as file:
        nodes = hdf5.named_nodes(file)
        runs = [run for run in unbroken(blocks) if run[0].recording.name in nodes]
        tapes = [tape_of(nodes[x.recording.name], x, ((start, end),)) for x, start, end in runs]
        save_pair_model(model.path, _trained(file, tapes, _states(file, tapes), parameters))


def train_on_tracked_recordings(
    pairs: Path,
    dictionary: Path,
    codes: Path,
    model: Output,
    blocks: Sequence[Block],
    of_video: VideoParameters,
    of_people: PeopleParameters,
) -> None:
    def steps(block: Block, start: float, end: float) -> Iterable[Step]:
        return pair_steps(read_slices(codes, block.chunks, start, end))

    with hdf5.opened(pairs, PAIRS) as file:
        nodes, tapes, filmed, rates = hdf5.named_nodes(file), [], [], []
        for block, start, end in (
            run for run in unbroken(blocks) if run[0].recording.name in nodes
        ):
            spans = joined_watch(read_watches(codes, block.chunks)).spans(start, end)
            tapes.append(tape := tape_of(nodes[block.recording.name], block, spans))
            own = [event for event, _ in tape.bouts], tape.watched, tape.group, False
            review = tape.partly, tape.checks, block.recording.picked
            filmed.append(Tape(partial(steps, block, start, end), *own, *review))
            rates += read_rates(codes, block.chunks, start, end)
        states, dictionaries = _states(file, tapes), read_dictionaries(dictionary)
        size = SliceEncoder.of(dictionaries, of_video).size
        scorer, seen = train_motion_scorer(filmed, tapes, states.labels, size, of_video)
        usual = PEOPLE_PRESETS["default"]["model"] | {"background": of_video.model.background}
        of_people = of_people.model_copy(update={"model": ModelParameters(**usual)})
        of_tracks = _trained(file, tapes, states, of_people, seen)
    motion = Motion(dictionaries, scorer, least_fps(rates) if of_video.model.know_limits else 0)
    save_tracked_model(model.path, TrackedModel(of_video, of_tracks, motion))


def tape_of(node: h5py.Group, block: Block, spans: Spans) -> PairTape:
    """Return the block's pairs, as far as its watched time lies in the `spans`."""
    rows, coded, distance = read_rows(node), block.recording, node["distance"][()]
    watched = intersection(coded.watched_spans, spans)

    def usable(events: Iterable[Event]) -> list[Event]:
        """Someone may have no keypoint that is sure enough, and so be in no pair."""
        known = {*rows.names, ""}
        seen = (one for one in events if within(watched, one.start, one.end))
        return [one for one in seen if {one.actor, one.recipient} <= known]

    bouts = list(bouts_of(usable(coded.events), rows, distance))
    if not read_contents(node.file)[1]["directed"]:
        bouts = [Bout(event, False) for event, _ in bouts]
    withheld = [x for x, _ in bouts if x.start < block.start or block.end < x.end]
    bouts = [one for one in bouts if one.event not in withheld]
    features, group = partial(read_features, node), coded.group or coded.name
    about = bouts, watched, group, coded.partly, usable(coded.checks), withheld
    return PairTape(rows, distance, node["is_judged"][()], features, *about)


def _states(pairs: h5py.File, tapes: Sequence[PairTape]) -> States:
    if not tapes:
        raise DyadflowError("No two people are ever near each other in the training sequences.")
    return states_of(tapes, read_contents(pairs)[0])


def _trained(
    pairs: h5py.File,
    tapes: Sequence[PairTape],
    states: States,
    parameters: PeopleParameters,
    seen: Sequence[Seen] = (),
) -> PairModel:
    """The model expects new tracks to have the usual rate that these had."""
    labelling, recipe = read_contents(pairs)
    detector = train_pair_detector(tapes, states, read_blocks(pairs), labelling, parameters, seen)
    settled = {"fps": mode(tape.rows.clock.fps for tape in tapes)}
    features = parameters.pair_features.model_copy(update=settled)
    parameters = parameters.model_copy(update={"pair_features": features})
    return PairModel(parameters, Recipe(**recipe), detector, labelling)
