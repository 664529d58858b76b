"""The steps that test each fold's model of pairs, by its events and by any labelled frames."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import numpy as np
import pandas as pd

from dyadflow.config.schema import EvaluationProtocol
from dyadflow.core.chunks import Block, Watch, joined_watch
from dyadflow.core.pairs import with_rows
from dyadflow.core.recordings import Recording
from dyadflow.core.reviews import blind
from dyadflow.core.spans import intersection, union
from dyadflow.evaluation.folds import Fold
from dyadflow.evaluation.metrics import compute_metrics
from dyadflow.evaluation.predictions import join_folds, with_scores
from dyadflow.inference.models import load_pair_model, load_tracked_model
from dyadflow.inference.people import PairModel, rows_table
from dyadflow.inference.sequences import with_boxes
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.metrics import write_metrics
from dyadflow.io.artifacts.pairs import PAIRS, read_clock, read_features, read_rows
from dyadflow.io.artifacts.people import PEOPLE
from dyadflow.io.artifacts.predictions import write_predictions
from dyadflow.io.artifacts.scans import write_found
from dyadflow.io.artifacts.slices import read_slices, read_watches
from dyadflow.method.detection.detector import highest
from dyadflow.method.pairs.detector import Seen
from dyadflow.method.pairs.lanes import PairLane, note_on_absence, seconds_with_pairs
from dyadflow.pipeline.steps.agreement import THRESHOLDS, Tested, compared, figures_of

AMONG_LABELLED = (
    "The accuracy in the report is only of which label fits a labelled frame. Event F1 and kappa "
    "also count what is missed, and false alarms."
)

Filmed = Callable[[Block], tuple[Seen | None, Watch]]  # what a block's video says, and of when


class Trial(NamedTuple):
    """A fold, with its model and the files that it is tested on."""

    fold: Fold[Block]
    people: Path
    pairs: Path
    path: Path
    model: PairModel
    filmed: Filmed | None = None


class Outcome(NamedTuple):
    figures: dict[str, Any]
    found: list[Recording]
    predictions: pd.DataFrame | None

    def write(self, found: Output, predictions: Output | None = None) -> None:
        write_found(found.path, self.found)
        if predictions and self.predictions is not None:
            write_predictions(predictions, self.predictions)


def score_pairs(
    people: Path, pairs: Path, models: list[Path], folds: list[Fold[Block]], **others: Any
) -> None:
    _score(
        (on_tracks(x, people, pairs, own) for x, own in zip(folds, models, strict=True)), **others
    )


def score_tracked_recordings(
    people: Path,
    pairs: Path,
    codes: list[Path],
    models: list[Path],
    folds: list[Fold[Block]],
    **others: Any,
) -> None:
    each = zip(folds, models, codes, strict=True)
    _score((on_video(fold, people, pairs, model, own) for fold, model, own in each), **others)


def _score(
    trials: Iterable[Trial],
    metrics: Output,
    protocol: EvaluationProtocol,
    seed: int,
    **held_out: Output,
) -> None:
    outcome = evaluate(trials, protocol, seed)
    write_metrics(metrics.path, outcome.figures)
    outcome.write(**held_out)


def on_tracks(fold: Fold[Block], people: Path, pairs: Path, model: Path) -> Trial:
    return Trial(fold, people, pairs, model, load_pair_model(model))


def on_video(fold: Fold[Block], people: Path, pairs: Path, model: Path, codes: Path) -> Trial:
    trained = load_tracked_model(model)

    def filmed(block: Block) -> tuple[Seen | None, Watch]:
        views = read_slices(codes, block.chunks, block.start, block.end)
        return trained.seen(views), joined_watch(read_watches(codes, block.chunks))

    return Trial(fold, people, pairs, model, trained.pairs, filmed)


def evaluate(trials: Iterable[Trial], protocol: EvaluationProtocol, seed: int) -> Outcome:
    tested, tables, folds, known = [], list[pd.DataFrame](), [], []
    with_pairs = 0.0
    for trial in trials:
        folds.append(trial.fold)
        known.append((model := trial.model).labels)
        with hdf5.opened(trial.people, PEOPLE) as people, hdf5.opened(trial.pairs, PAIRS) as pairs:
            placed, described = hdf5.named_nodes(people), hdf5.named_nodes(pairs)
            for block in trial.fold.test:
                node = described.get(block.recording.name)
                lanes = _lanes(trial, block, node, tables) if node else []
                tested.append(_tested(trial, block, lanes, placed.get(block.recording.name), node))
                with_pairs += seconds_with_pairs(lanes, tested[-1].comparisons[0.5].scored)
    figures = figures_of(tested, folds, known, [], protocol, seed)
    figures["labelling"] = model.labelling
    figures["notes"] += filter(None, [note_on_absence(with_pairs, figures["watched_seconds"])])
    figures["notes"] += [AMONG_LABELLED] * (model.labelling == "bouts")
    if not model.recipe.directed:
        for own in figures, *figures["per_class"].values():
            own |= dict.fromkeys(("direction_accuracy", "direction_accuracy_interval"))
    found = [one.comparisons[0.5].found for one in tested]
    if model.labelling == "events":
        return Outcome(figures, found, None)
    table = join_folds(tables)
    table["unit"] = table.groupby(["sequence", "person_a", "person_b"], observed=True).ngroup()
    table = table.sort_values(["unit", "frame"], ignore_index=True)
    return Outcome(
        _joined(compute_metrics(table, "pair-frame", protocol, seed), figures), found, table
    )


def _joined(of_frames: dict[str, Any], of_events: dict[str, Any]) -> dict[str, Any]:
    by_label = of_events["per_class"]
    per_class = {x: own | by_label.get(x, {}) for x, own in of_frames["per_class"].items()}
    notes = of_frames["notes"] + of_events["notes"]
    return of_events | of_frames | {"per_class": per_class, "notes": notes}


def _lanes(
    trial: Trial, block: Block, node: h5py.Group, tables: list[pd.DataFrame]
) -> list[PairLane]:
    """Score the block's rows. Those that a table of pair labels names are added to `tables`."""
    model, rows = trial.model, read_rows(node)
    labels, is_judged = np.full(len(rows), "", object), node["is_judged"][()]
    if model.labelling != "events":
        for event in block.recording.events:
            if {event.actor, event.recipient} <= rows.number.keys():
                labels[rows.of(event)] = event.label
        is_judged = labels != "" if model.detector.episodes.complete else is_judged
    is_labelled, builder = labels != "", model.detector.builder(rows.clock)
    wanted = np.flatnonzero((is_judged | is_labelled) & rows.lie_in(((block.start, block.end),)))
    for own, features in with_rows(wanted, read_features(node, wanted)):
        scores, judged, shown = model.detector.scorer(features), is_judged[own], is_labelled[own]
        builder.add(rows[own[judged]], scores[judged])
        if shown.any():
            about = {"group": block.group, "subset": "", "fold": trial.fold.name}
            table = rows_table(block.recording.name, rows[own[shown]])
            table = table.assign(label=labels[own[shown]], **about)
            tables.append(with_scores(table, model.labels, model.confidences(scores[shown])))
    return list(builder)


def _tested(
    trial: Trial,
    block: Block,
    lanes: Sequence[PairLane],
    placed: h5py.Group | None,
    described: h5py.Group | None,
) -> Tested:
    model, coded = trial.model, blind(block.recording)
    watched, gaps, seen = coded.watched_spans, [], None
    if trial.filmed:
        seen, watch = trial.filmed(block)
        watched = intersection(watched, watch.spans(block.start, min(block.end, watch.reached)))
        gaps = [gap for gap in watch.gaps if block.start <= gap.start < block.end]
    if model.labelling == "frames":
        watched = intersection(watched, union((one.start, one.end) for one in coded.events))
    detector, background = model.detector, model.detector.episodes.background
    events = tuple(one for one in coded.events if one.label not in background)
    bare = replace(coded, ethogram=frozenset(), checks=())
    truth = replace(bare, events=events, group=block.group, watched=watched)

    judged = detector.judged(lanes, seen)
    found = {
        threshold: [x for x in detector.events(judged, threshold) if x.label not in background]
        for threshold in (THRESHOLDS if model.labelling == "events" else (0.5,))
    }
    if placed and described:
        found[0.5] = with_boxes(found[0.5], placed, read_clock(described))
    sought = {label: n for n, label in enumerate(model.labels) if label not in background}
    odds = [(one.lane, log_odds[:, list(sought.values())]) for one, log_odds in judged]
    return Tested(
        compared(found, truth, list(sought), highest(odds) if odds else None, trial.path), gaps
    )
