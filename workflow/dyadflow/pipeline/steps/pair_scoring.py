"""The step that tests each fold's model of pairs, by its events and by any labelled frames."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import numpy as np
import pandas as pd

from dyadflow.config.parameters import VideoParameters
from dyadflow.config.schema import EvaluationProtocol
from dyadflow.core.chunks import Block, joined_watch
from dyadflow.core.events import Event
from dyadflow.core.recordings import Recording
from dyadflow.core.reviews import blind
from dyadflow.core.spans import intersection, union
from dyadflow.evaluation.folds import Fold
from dyadflow.evaluation.metrics import compute_metrics
from dyadflow.evaluation.predictions import join_folds, with_scores
from dyadflow.inference.models import load_pair_model, load_tracked_model
from dyadflow.inference.people import PairModel, rows_table
from dyadflow.inference.sequences import with_boxes
from dyadflow.inference.tracked import TrackedModel
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.metrics import write_metrics
from dyadflow.io.artifacts.pairs import PAIRS, read_clock, read_features, read_rows
from dyadflow.io.artifacts.people import PEOPLE
from dyadflow.io.artifacts.predictions import write_predictions
from dyadflow.io.artifacts.scans import write_found
from dyadflow.io.artifacts.slices import read_slices, read_watches
from dyadflow.method.detection.detector import highest
from dyadflow.method.pairs.lanes import PairLane
from dyadflow.pipeline.steps.agreement import THRESHOLDS, Tested, compared, figures_of


class Trial(NamedTuple):
    """A fold, and the files that it is tested with."""

    fold: Fold[Block]
    model: Path
    people: Path
    pairs: Path
    codes: Path | None


class Outcome(NamedTuple):
    figures: dict[str, Any]
    found: list[Recording]
    predictions: pd.DataFrame | None

    def write(self, found: Output, predictions: Output | None = None) -> None:
        write_found(found.path, self.found)
        if predictions and self.predictions is not None:
            write_predictions(predictions, self.predictions)


def score_pairs(
    people: Path,
    pairs: Path,
    models: list[Path],
    metrics: Output,
    folds: list[Fold[Block]],
    protocol: EvaluationProtocol,
    seed: int,
    codes: Sequence[Path] = (),
    **held_out: Output,
) -> None:
    each = zip_longest(folds, models, codes)
    outcome = evaluate(
        [Trial(x, model, people, pairs, own) for x, model, own in each], protocol, seed
    )
    write_metrics(metrics.path, outcome.figures)
    outcome.write(**held_out)


def model_of(path: Path, has_video: bool) -> TrackedModel:
    return (
        load_tracked_model(path)
        if has_video
        else TrackedModel(VideoParameters(), load_pair_model(path))
    )


def evaluate(trials: Sequence[Trial], protocol: EvaluationProtocol, seed: int) -> Outcome:
    tested, tables, known = [], list[pd.DataFrame](), []
    for trial in trials:
        model = model_of(trial.model, bool(trial.codes))
        known.append(model.labels + model.background_labels())
        with hdf5.opened(trial.people, PEOPLE) as people, hdf5.opened(trial.pairs, PAIRS) as pairs:
            nodes = hdf5.named_nodes(people), hdf5.named_nodes(pairs)
            for block in trial.fold.test:
                placed, described = (own.get(block.recording.name) for own in nodes)
                lanes = _lanes(model.pairs, described, block, trial.fold.name, tables)
                tested.append(_tested(model, lanes, block, trial, placed, described))
    figures = figures_of(tested, [one.fold for one in trials], known, [], protocol, seed)
    if not model.pairs.recipe.directed:
        for own in figures, *figures["per_class"].values():
            own |= dict.fromkeys(("direction_accuracy", "direction_accuracy_interval"))
    found = [one.comparisons[0.5].found for one in tested]
    if model.pairs.labelling == "events":
        return Outcome(figures, found, None)
    table = join_folds(tables)
    table["unit"] = table.groupby(["sequence", "person_a", "person_b"], observed=True).ngroup()
    table = table.sort_values(["unit", "frame"], ignore_index=True)
    by_frame = compute_metrics(table, "pair-frame", protocol, seed)
    per_class = {
        x: own | figures["per_class"].get(x, {}) for x, own in by_frame["per_class"].items()
    }
    notes = by_frame["notes"] + figures["notes"]
    return Outcome(figures | by_frame | {"per_class": per_class, "notes": notes}, found, table)


def _lanes(
    model: PairModel, node: h5py.Group | None, block: Block, fold: str, tables: list[pd.DataFrame]
) -> list[PairLane]:
    """Score the block's rows. Those that a table of pair labels names are added to `tables`."""
    if node is None:
        return []
    rows, builder = read_rows(node), model.detector.builder(read_clock(node))
    labels, is_judged = np.full(len(rows), "", object), node["is_judged"][()]
    for event in block.recording.events if model.labelling != "events" else ():
        if {event.actor, event.recipient} <= rows.number.keys():
            labels[rows.of(event)] = event.label
    is_labelled = labels != ""
    is_judged = (
        is_labelled
        if model.labelling != "events" and model.detector.episodes.complete
        else is_judged
    )
    left = np.flatnonzero((is_judged | is_labelled) & rows.lie_in(((block.start, block.end),)))
    for features in read_features(node, left):
        own, left = left[: len(features)], left[len(features) :]
        scores, shown = model.detector.scorer(features), is_labelled[own]
        builder.add(rows[own[is_judged[own]]], scores[is_judged[own]])
        if shown.any():
            about = {"label": labels[own[shown]], "group": block.group, "subset": "", "fold": fold}
            table = rows_table(block.recording.name, rows[own[shown]]).assign(**about)
            tables.append(with_scores(table, model.labels, model.confidences(scores[shown])))
    return list(builder)


def _tested(
    model: TrackedModel,
    lanes: list[PairLane],
    block: Block,
    trial: Trial,
    placed: h5py.Group | None,
    described: h5py.Group | None,
) -> Tested:
    coded, detector, background = (
        blind(block.recording),
        model.pairs.detector,
        model.background_labels(),
    )
    watched, gaps, seen = coded.watched_spans, [], None
    if trial.codes:
        watch = joined_watch(read_watches(trial.codes, block.chunks))
        watched = intersection(watched, watch.spans(block.start, min(block.end, watch.reached)))
        gaps = [gap for gap in watch.gaps if block.start <= gap.start < block.end]
        seen = model.seen(read_slices(trial.codes, block.chunks, block.start, block.end))
    if model.pairs.labelling == "frames":
        watched = intersection(watched, union((one.start, one.end) for one in coded.events))
    events = tuple(one for one in coded.events if one.label not in background)
    truth = replace(
        coded, events=events, ethogram=frozenset(), group=block.group, watched=watched, checks=()
    )
    judged = detector.judged(lanes, seen)

    def found_at(threshold: float) -> list[Event]:
        found = [one for one in detector.events(judged, threshold) if one.label not in background]
        if threshold == 0.5 and placed and described:
            found = with_boxes(found, placed, read_clock(described))
        return found

    sought = [n for n, label in enumerate(model.labels) if label not in background]
    curves = highest([(one.lane, odds[:, sought]) for one, odds in judged]) if judged else None
    thresholds = THRESHOLDS if model.pairs.labelling == "events" else (0.5,)
    found = {threshold: found_at(threshold) for threshold in thresholds}
    return Tested(
        compared(found, truth, [model.labels[n] for n in sought], curves, trial.model), gaps
    )
