"""The step that scans each fold's test recordings with its model, and says how well that agrees."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from dyadflow.config.schema import EvaluationProtocol
from dyadflow.core.arrays import Floats
from dyadflow.core.chunks import Block, joined_watch
from dyadflow.core.curves import Curves
from dyadflow.core.events import Event
from dyadflow.core.excerpts import Gap
from dyadflow.core.matching import MatchCounts
from dyadflow.core.recordings import Recording
from dyadflow.core.reviews import NOT_SCORED, blind, is_picked
from dyadflow.core.spans import intersection, within
from dyadflow.evaluation.agreement import agreement
from dyadflow.evaluation.folds import Fold
from dyadflow.evaluation.tallies import Comparison, ScoreCurve, tally
from dyadflow.inference.models import load_recording_model
from dyadflow.inference.recordings import RecordingModel
from dyadflow.io.annotations.codings import first_few
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.metrics import write_metrics
from dyadflow.io.artifacts.scans import write_found
from dyadflow.io.artifacts.slices import read_slices, read_watches

THRESHOLDS = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.98)


class Tested(NamedTuple):
    """A block, as the model that held it out saw it."""

    comparisons: dict[float, Comparison]
    """By threshold."""
    gaps: list[Gap]


def score_recordings(
    codes: list[Path],
    models: list[Path],
    metrics: Output,
    found: Output,
    folds: list[Fold[Block]],
    protocol: EvaluationProtocol,
    seed: int,
) -> None:
    """`found` gets what was found in each block."""
    figures, recordings = evaluate(folds, codes, models, protocol, seed)
    write_metrics(metrics.path, figures)
    write_found(found.path, recordings)


def evaluate(
    folds: Sequence[Fold[Block]],
    codes: Sequence[Path],
    models: Sequence[Path],
    protocol: EvaluationProtocol,
    seed: int,
) -> tuple[dict[str, Any], list[Recording]]:
    tested, known, curves = list[Tested](), [], []
    for fold, own, path in zip(folds, codes, models, strict=True):
        model = load_recording_model(path)
        tested += [_tested(block, own, model, path) for block in fold.test]
        known.append(model.labels)
        curves.append(model.detector.learning_curve)
    found = [one.comparisons[0.5].found for one in tested]
    return figures_of(tested, folds, known, curves, protocol, seed), found


def figures_of(
    tested: Sequence[Tested],
    folds: Sequence[Fold[Block]],
    known: Sequence[list[str]],
    curves: Sequence[list[tuple[float, float]]],
    protocol: EvaluationProtocol,
    seed: int,
) -> dict[str, Any]:
    """Take the labels that each fold's model has `known`, and its learning curve."""
    figures = agreement([one.comparisons[0.5] for one in tested], seed=seed)
    figures["notes"] += _notes(tested, folds, known)
    # Folds with fewer groups have shorter curves, whose points would not be comparable.
    alike = [curve for curve in curves if len(curve) == max(map(len, curves))]
    return (
        {"protocol": protocol, "sample": "recording", "n_folds": len(folds)}
        | figures
        | {
            "n_recordings": len({block.recording.key for fold in folds for block in fold.test}),
            "tradeoff": _tradeoff(tested, figures),
            "learning_curve": [
                {
                    "seconds": round(fmean(seconds), 1),
                    "frame_average_precision": round(fmean(own), 6),
                }
                for seconds, own in (
                    zip(*points, strict=True) for points in zip(*alike, strict=True)
                )
            ],
        }
    )


def _tested(block: Block, codes: Path, model: RecordingModel, path: Path) -> Tested:
    watch = joined_watch(read_watches(codes, block.chunks))
    start, end, detector = block.start, min(block.end, watch.reached), model.detector
    lanes = model.score(read_slices(codes, block.chunks, start, end), start, lambda: end)
    coded = blind(block.recording)
    watched = intersection(coded.watched_spans, watch.spans(start, end))
    truth = replace(coded, group=block.group, watched=watched, checks=())
    found = {threshold: detector.events(lanes, threshold) for threshold in THRESHOLDS}
    comparisons = compared(
        found, truth, model.labels, detector.curves(lanes) if lanes else None, path
    )
    return Tested(comparisons, [gap for gap in watch.gaps if start <= gap.start < block.end])


def compared(
    found: Mapping[float, Iterable[Event]],
    truth: Recording,
    labels: Sequence[str],
    curves: tuple[Floats, Floats] | None,
    model: Path,
) -> dict[float, Comparison]:
    """Take the events by threshold, and the edges and log odds of the labels' curves."""
    comparisons = {}
    for threshold, events in found.items():
        seen = tuple(one for one in events if within(truth.watched_spans, one.start, one.end))
        comparisons[threshold] = Comparison(replace(truth, events=seen), truth)
    if curves:
        edges, log_odds = curves
        scores = {label: ScoreCurve(edges, log_odds[:, n]) for n, label in enumerate(labels)}
        kept = Curves.sampled(labels, edges, log_odds)._replace(model=model.as_posix())
        comparisons[0.5] = Comparison(
            replace(comparisons[0.5].found, curves=(kept,)), truth, scores
        )
    return comparisons


def _tradeoff(tested: Sequence[Tested], figures: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
    points: dict[str, list[dict[str, Any]]] = {label: [] for label in figures["labels"]}
    for threshold in THRESHOLDS if len(tested[0].comparisons) > 1 else ():
        counts = dict.fromkeys(points, MatchCounts())
        for one in (one.comparisons[threshold] for one in tested):
            for label, (sums, _) in tally(one, figures["tolerance"]).items() if one.scored else ():
                own = (round(sums[f"{side}_events"]) for side in ("matched", "found", "true"))
                counts[label] = counts.get(label, MatchCounts()) + MatchCounts(*own)
        for label, curve in points.items():
            own_counts, hours = counts[label], figures["watched_seconds"] / 3600
            curve.append(
                {
                    "threshold": threshold,
                    "event_recall": own_counts.recall if own_counts.true else None,
                    "event_precision": own_counts.precision if own_counts.found else None,
                    "false_alarms_per_hour": (own_counts.found - own_counts.matched) / hours,
                }
            )
    return points


def _notes(
    tested: Sequence[Tested], folds: Sequence[Fold[Block]], known: Sequence[list[str]]
) -> Iterator[str]:
    if any(is_picked(block.recording) for fold in folds for block in fold.train + fold.test):
        yield NOT_SCORED
    untaught = {
        event.label
        for fold, labels in zip(folds, known, strict=True)
        for block in fold.test
        for event in blind(block.recording).events
        if event.label not in labels
    }
    if untaught:
        yield (
            "These labels were coded in only one fold, so its model could not learn them and they "
            f"count as missed: {', '.join(sorted(untaught))}."
        )
    if gaps := [
        f"{one.comparisons[0.5].truth.path.name} {gap}" for one in tested for gap in one.gaps
    ]:
        yield f"Some time was neither learned from nor scored: {first_few(gaps)}."
