"""The step that compares a sweep's points, and scores the choosing of one inside each fold."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from dyadflow.config.schema import EvaluationProtocol
from dyadflow.config.sweep import as_text
from dyadflow.evaluation.metrics import HEADLINES, compute_metrics
from dyadflow.evaluation.predictions import join_folds
from dyadflow.inference.models import load_classifier, load_recording_model
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.metrics import read_metrics, write_metrics
from dyadflow.io.artifacts.predictions import read_predictions, write_predictions
from dyadflow.io.artifacts.scans import write_found
from dyadflow.io.tables.rows import write_csv
from dyadflow.pipeline.experiment import ScoredPoint
from dyadflow.pipeline.steps import pair_scoring
from dyadflow.pipeline.steps.agreement import evaluate
from dyadflow.viz.sweep import plot_parameters, plot_points, plot_variants


class Choice(NamedTuple):
    """The outcome of choosing a point inside each training fold."""

    figures: dict[str, Any]
    picks: list[str]
    write: Callable[..., None]
    """Saves what the chosen models said, given the outputs by name."""


Chooser = Callable[[list[ScoredPoint], EvaluationProtocol, int], Choice]


def compare_points(**arguments: Any) -> None:
    _compare(_choose_classifiers, _figures_of_samples, "accuracy", **arguments)


def compare_detectors(**arguments: Any) -> None:
    _compare(_choose_detectors, _figures_of_events, "event_f1", **arguments)


def compare_pair_models(**arguments: Any) -> None:
    if "predictions" in arguments:
        _compare(_choose_pair_models, _figures_of_samples, "accuracy", **arguments)
    else:
        _compare(_choose_pair_models, _figures_of_events, "event_f1", **arguments)


def _compare(
    choose: Chooser,
    columns: Callable[[dict[str, Any]], dict[str, Any]],
    headline: str,
    table: Output,
    points_plot: Output,
    parameters_plot: Output,
    metrics: Output,
    points: list[ScoredPoint],
    protocol: EvaluationProtocol,
    **held_out: Output,
) -> None:
    rows = _rows(points, columns)
    write_csv(table.path, list(rows[0]), [[row.get(key) for key in rows[0]] for row in rows])

    # A seed repeats an experiment and is nothing to choose, so points compete within their seed.
    rivals: dict[int, list[ScoredPoint]] = {}
    for point in points:
        rivals.setdefault(point.variant.config.seed, []).append(point)
    chosen = {seed: choose(own, protocol, seed) for seed, own in rivals.items()}
    by_seed = {seed: choice.figures[headline] for seed, choice in chosen.items()}
    honest = fmean(by_seed.values())

    first = next(iter(rivals))
    scores = {row["point"]: row[headline] for row in rows}
    best = max(scores, key=scores.__getitem__)
    summary = {
        "points": len(rows),
        "best_point": best,
        f"best_{headline}": scores[best],
        f"chosen_in_fold_{headline}": honest,
        f"chosen_in_fold_{headline}_by_seed": by_seed,
        "times_chosen": Counter(name for choice in chosen.values() for name in choice.picks),
        "model_point": max((one.variant.name for one in rivals[first]), key=scores.__getitem__),
    }
    chosen[first].write(
        **{x: own._replace(parameters={"seed": first}) for x, own in held_out.items()}
    )
    write_metrics(metrics.path, chosen[first].figures | {"sweep": summary})
    plot_points(points_plot.path, rows, honest, headline)
    if points[0].variant.listed_as:  # they change parameters together, which confounds those
        variants = [one.variant.listed_as for one in points]
        plot_variants(parameters_plot.path, rows, variants, headline)
    else:
        plot_parameters(parameters_plot.path, rows, list(points[0].variant.swept), headline)


def _choose_detectors(rivals: list[ScoredPoint], protocol: EvaluationProtocol, seed: int) -> Choice:
    inner = [
        [load_recording_model(model).detector.inner_event_f1 for model in rival.files["model"]]
        for rival in rivals
    ]
    winners = [rivals[index] for index in np.argmax(inner, axis=0)]
    codes, models = ([one.files[x][n] for n, one in enumerate(winners)] for x in ("codes", "model"))
    figures, recordings = evaluate(cast(Any, rivals[0].tests), codes, models, protocol, seed)
    picks = [one.variant.name for one in winners]
    return Choice(figures, picks, lambda found: write_found(found.path, recordings))


def _choose_pair_models(
    rivals: list[ScoredPoint], protocol: EvaluationProtocol, seed: int
) -> Choice:
    def trial(point: ScoredPoint, n: int) -> pair_scoring.Trial:
        files, fold = point.files, cast(Any, point.tests[n])
        own = fold, files["people"][0], files["pair_features"][0], files["model"][n]
        if "codes" in files:
            return pair_scoring.on_video(*own, files["codes"][n])
        return pair_scoring.on_tracks(*own)

    def merit(point: ScoredPoint, n: int) -> float:
        own = trial(point, n).model
        is_of_events = own.labelling == "events"
        return own.detector.inner_event_f1 if is_of_events else own.classifier.inner_accuracy

    folds = range(len(rivals[0].tests))
    winners = [max(rivals, key=partial(merit, n=n)) for n in folds]
    trials = map(trial, winners, folds)
    outcome = pair_scoring.evaluate(trials, protocol, seed)
    return Choice(outcome.figures, [one.variant.name for one in winners], outcome.write)


def _choose_classifiers(
    rivals: list[ScoredPoint], protocol: EvaluationProtocol, seed: int
) -> Choice:
    """Test each fold with the point that did best within its training clips; the first if tied."""
    inner = [
        [load_classifier(model).inner_accuracy for model in rival.files["model"]]
        for rival in rivals
    ]
    winners, parts = np.argmax(inner, axis=0), []
    for index in np.unique(winners):
        predictions, won = (
            read_predictions(rivals[index].held_out["predictions"]),
            np.flatnonzero(winners == index),
        )
        parts.append(
            predictions[predictions["fold"].isin([rivals[index].tests[fold].name for fold in won])]
        )
    said = join_folds([pd.concat(parts).sort_index()])
    return Choice(
        compute_metrics(said, read_metrics(rivals[0].metrics)["sample"], protocol, seed),
        [rivals[index].variant.name for index in winners],
        lambda predictions: write_predictions(predictions, said),
    )


def _with_intervals(figures: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for key in keys:
        low, high = figures[f"{key}_interval"] or (None, None)
        row |= {key: figures[key], f"{key}_low": low, f"{key}_high": high}
    return row


def _figures_of_samples(figures: dict[str, Any]) -> dict[str, Any]:
    row = _with_intervals(figures, HEADLINES) | {"n_samples": figures["n_samples"]}
    for name, subset in figures["subsets"].items():
        row[f"accuracy:{name}"] = subset["accuracy"]
    for label, of_class in figures["per_class"].items():
        row[f"average_precision:{label}"] = of_class["average_precision"]
    return row


def _figures_of_events(figures: dict[str, Any]) -> dict[str, Any]:
    by_label = {f"event_f1:{label}": own["event_f1"] for label, own in figures["per_class"].items()}
    return _with_intervals(figures, ("event_f1", "frame_kappa", "false_alarms_per_hour")) | by_label


def _rows(
    points: list[ScoredPoint], columns: Callable[[dict[str, Any]], dict[str, Any]]
) -> list[dict[str, Any]]:
    @cache  # points share most of their jobs
    def seconds(log: Path) -> float:
        try:
            return float(json.loads(log.read_bytes())["cpu_seconds"])
        except (OSError, ValueError):
            return np.nan

    rows = []
    for point in points:
        swept, cost = point.variant.swept, sum(map(seconds, point.logs))
        row: dict[str, Any] = {"point": point.variant.name}
        row |= {key: as_text(value) for key, value in swept.items()}
        row |= columns(read_metrics(point.metrics))
        rows.append(row | {"cpu_seconds": "" if np.isnan(cost) else round(cost, 1)})
    return rows
