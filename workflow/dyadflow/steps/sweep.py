"""Compare a sweep's points, and score the choosing of one inside each training fold."""

import json
from collections import Counter
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from dyadflow.evaluation.answers import joined
from dyadflow.evaluation.contender import Contender
from dyadflow.evaluation.folds import Protocol
from dyadflow.evaluation.metrics import HEADLINES, report
from dyadflow.parameters import Parameters
from dyadflow.pictures.sweep import plot_parameters, plot_points, plot_variants
from dyadflow.storage.metrics_file import read_metrics, write_metrics
from dyadflow.storage.model_file import read_model
from dyadflow.storage.scores import read_answers, write_answers
from dyadflow.storage.tables import write_csv
from dyadflow.sweep import as_text


def run(
    table: Path,
    points_plot: Path,
    parameters_plot: Path,
    metrics: Path,
    answers: Path,
    contenders: list[Contender],
    protocol: Protocol,
) -> None:
    rows = _rows(contenders)
    write_csv(table, list(rows[0]), [list(row.values()) for row in rows])

    # A seed repeats an experiment and is nothing to choose, so points compete within their seed.
    rivals: dict[int, list[Contender]] = {}
    for contender in contenders:
        rivals.setdefault(contender.variant.config.seed, []).append(contender)
    chosen = {seed: _choose_in_each_fold(points) for seed, points in rivals.items()}
    reports = {seed: report(said, protocol, seed) for seed, (said, _) in chosen.items()}
    honest = fmean(figures["accuracy"] for figures in reports.values())

    first = next(iter(rivals))
    accuracy = {row["point"]: row["accuracy"] for row in rows}
    names = [contender.variant.name for contender in rivals[first]]
    best = max(accuracy, key=accuracy.__getitem__)
    summary = {
        "points": len(rows),
        "best_point": best,
        "best_accuracy": accuracy[best],
        "chosen_in_fold_accuracy": honest,
        "chosen_in_fold_accuracy_by_seed": {seed: reports[seed]["accuracy"] for seed in reports},
        "times_chosen": Counter(name for _, picks in chosen.values() for name in picks),
        "model_point": max(names, key=accuracy.__getitem__),
    }
    write_answers(answers, chosen[first][0], Parameters(seed=first))
    write_metrics(metrics, reports[first] | {"sweep": summary})
    plot_points(points_plot, rows, honest)
    if contenders[0].variant.listed_as:  # they change parameters together, which confounds those
        plot_variants(parameters_plot, rows, [one.variant.listed_as for one in contenders])
    else:
        plot_parameters(parameters_plot, rows, list(contenders[0].variant.swept))


def _choose_in_each_fold(rivals: list[Contender]) -> tuple[pd.DataFrame, list[str]]:
    """Test each fold with the point that did best within its training clips; the first if tied."""
    inner = [
        [read_model(model)["classifier"]["inner_accuracy"] for model in rival.models]
        for rival in rivals
    ]
    winners, parts = np.argmax(inner, axis=0), []
    for index in np.unique(winners):
        answers, won = read_answers(rivals[index].answers), np.flatnonzero(winners == index)
        parts.append(answers[answers["fold"].isin([rivals[index].folds[fold] for fold in won])])
    in_order = pd.concat(parts).sort_index()
    return joined([in_order]), [rivals[index].variant.name for index in winners]


def _rows(contenders: list[Contender]) -> list[dict[str, Any]]:
    @cache  # points share most of their jobs
    def seconds(log: Path) -> float:
        try:
            return float(json.loads(log.read_bytes())["cpu_seconds"])
        except (OSError, ValueError):
            return np.nan

    rows = []
    for contender in contenders:
        figures = read_metrics(contender.metrics)
        swept, cost = contender.variant.swept, sum(map(seconds, contender.logs))
        row: dict[str, Any] = {"point": contender.variant.name}
        row |= {key: as_text(value) for key, value in swept.items()}
        for key in HEADLINES:
            low, high = figures[f"{key}_interval"]
            row |= {key: figures[key], f"{key}_low": low, f"{key}_high": high}
        row["n_samples"] = figures["n_samples"]
        for name, subset in figures["subsets"].items():
            row[f"accuracy:{name}"] = subset["accuracy"]
        for label, of_class in figures["per_class"].items():
            row[f"average_precision:{label}"] = of_class["average_precision"]
        rows.append(row | {"cpu_seconds": "" if np.isnan(cost) else round(cost, 1)})
    return rows
