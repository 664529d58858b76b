"""How well found events agree with true ones, with 95% intervals from resampling whole groups.

docs/agreement.md defines each figure.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import gammaincinv

from dyadflow.core.arrays import Floats
from dyadflow.core.matching import TOLERANCE
from dyadflow.core.recordings import Recording
from dyadflow.core.roles import names_pair
from dyadflow.errors import DyadflowError
from dyadflow.evaluation.scores import MOST_STEPS, RESAMPLES, wilson
from dyadflow.evaluation.tallies import Comparison, Tally, count_pairs, tally

COUNTS = ("true_events", "found_events", "matched_events")
SECONDS = ("true_seconds", "found_seconds")
MEANS_OVER_LABELS = ("frame_kappa", "pair_kappa", "frame_average_precision")
MATCHES = {
    "event_f1": "matched_events",
    "event_f1_at_30": "matched_at_30",
    "event_f1_at_70": "matched_at_70",
}
ENOUGH_GROUPS = 5

Figures = dict[str, Floats]  # each has a value for the data as they are, then one for each resample


def agreement(
    comparisons: Sequence[Comparison], tolerance: float = TOLERANCE, seed: int = 0
) -> dict[str, Any]:
    """Return the figures over all labels, and those of each under `per_class`.

    One that is not defined is None. Groups are those of the true recordings, and a recording that
    has none is its own.
    """
    notes: list[str] = []
    comparisons = _with_comparable_people([one for one in comparisons if one.scored], notes)
    if not comparisons:
        raise DyadflowError(
            "No time was watched in both sets of events, so there is none to score."
        )
    keys = [one.truth.group or f"{one.truth.path}\0{one.truth.name}" for one in comparisons]
    groups = np.unique(np.array(keys, object), return_inverse=True)[1]
    weights = _weights(groups.max() + 1, seed)[:, groups]
    seconds = np.array([sum(end - start for start, end in one.scored) for one in comparisons])
    tallies = [tally(one, tolerance) for one in comparisons]
    is_ranked = any(c.curves or any(e.score != 1 for e in c.found.events) for c in comparisons)

    sides = [one.found for one in comparisons], [one.truth for one in comparisons]
    has_pairs = all(any(names_pair(e) for one in side for e in one.events) for side in sides)

    watched = weights @ seconds
    pair_time = weights @ (seconds * count_pairs(comparisons) * has_pairs)
    sums: dict[str, Figures] = {}
    by_frame: dict[str, Figures] = {}
    for label in sorted({label for own in tallies for label in own}):
        members = {index: own[label] for index, own in enumerate(tallies) if label in own}
        sums[label] = _summed(members, weights)
        by_frame[label] = {
            "frame_kappa": _kappa(sums[label], watched),
            "pair_kappa": _pair_kappa(sums[label], pair_time),
            "frame_average_precision": _average_precision(members, weights, watched)
            if is_ranked
            else np.full(len(weights), np.nan),
        }
    pooled: Figures = defaultdict(lambda: np.zeros(len(weights)))
    for own in sums.values():
        for name, values in own.items():
            pooled[name] = pooled[name] + values
    means = {
        name: _mean([own[name] for own in by_frame.values()], len(weights))
        for name in MEANS_OVER_LABELS
    }
    per_class = {label: _report(sums[label], by_frame[label], watched) for label in sums}
    return _report(pooled, means, watched) | {
        "watched_seconds": round(float(seconds.sum()), 3),
        "n_recordings": len(comparisons),
        "n_groups": int(groups.max() + 1),
        "unknown_lengths": [str(one.truth.path) for one in comparisons if not one.length_is_known],
        "tolerance": tolerance,
        "labels": list(per_class),
        "per_class": per_class,
        "notes": [*notes, *_notes(comparisons, per_class, groups.max() + 1)],
    }


def _with_comparable_people(
    comparisons: Sequence[Comparison], notes: list[str]
) -> Sequence[Comparison]:
    """Set people aside if the two sides have no name in common, as with a tracker's numbers."""

    def people(recordings: Iterator[Recording]) -> set[str]:
        events = (event for recording in recordings for event in recording.events)
        return {name for event in events for name in (event.actor, event.recipient) if name}

    found, true = people(c.found for c in comparisons), people(c.truth for c in comparisons)
    if not (found and true) or found & true:
        return comparisons
    notes.append("The two sides call people by other names, so it is not compared who does what.")
    unnamed = (
        tuple(replace(e, actor="", recipient="") for e in c.found.events) for c in comparisons
    )
    return [
        replace(one, found=replace(one.found, events=events))
        for one, events in zip(comparisons, unnamed, strict=True)
    ]


def _weights(groups: int, seed: int) -> Floats:
    """Return (weightings, groups): first each group once, and then the resamples."""
    resamples = RESAMPLES if groups > 1 else 0
    draws = np.random.default_rng(seed).multinomial(groups, np.full(groups, 1 / groups), resamples)
    return np.vstack([np.ones(groups), draws])


def _summed(tallies: Mapping[int, Tally], weights: Floats) -> Figures:
    names = list(next(iter(tallies.values())).sums)
    table = np.array([[one.sums[name] for name in names] for one in tallies.values()])
    return dict(zip(names, (weights[:, list(tallies)] @ table).T, strict=True))


def _ratio(part: Floats, whole: Floats) -> Floats:
    return np.asarray(part / np.where(whole > 1e-9, whole, np.nan))


def _mean(figures: Sequence[Floats], weightings: int) -> Floats:
    """Average over the labels for which the figure is defined."""
    table = np.reshape(figures, (-1, weightings))
    return _ratio(np.nansum(table, axis=0), np.isfinite(table).sum(axis=0))


def _kappa(sums: Figures, watched: Floats, unit: str = "frames") -> Floats:
    found, true, shared = (
        _ratio(sums[f"{side}_{unit}"], watched) for side in ("found", "true", "shared")
    )
    return _ratio(2 * (shared - found * true), found + true - 2 * found * true)


def _pair_kappa(sums: Figures, pair_time: Floats) -> Floats:
    """It is not defined for a label that one side has, but never with a pair."""
    is_unnamed = any(
        sums[f"{side}_events"][0] and not sums[f"{side}_pair_frames"][0]
        for side in ("found", "true")
    )
    return np.full(len(pair_time), np.nan) if is_unnamed else _kappa(sums, pair_time, "pair_frames")


def _average_precision(tallies: Mapping[int, Tally], weights: Floats, watched: Floats) -> Floats:
    """The resamples take the precision at fewer steps, which bounds their cost."""
    rankings = [one.ranking for one in tallies.values()]
    pooled = np.hstack(rankings)
    steps = np.unique(pooled[0, pooled[2] > 0])
    few = steps[:: 1 + len(steps) // MOST_STEPS]
    exact = _area(steps, [pooled], np.ones((1, 1)), watched[:1])
    return np.concatenate([exact, _area(few, rankings, weights[1:, list(tallies)], watched[1:])])


def _area(steps: Floats, rankings: Sequence[Floats], weights: Floats, watched: Floats) -> Floats:
    """Return the area under precision against recall, with thresholds at `steps`."""
    bins = [np.searchsorted(steps, ranking[0], "right") for ranking in rankings]
    seen, hit = (
        weights
        @ [np.bincount(b, r[row], len(steps) + 1) for b, r in zip(bins, rankings, strict=True)]
        for row in (1, 2)
    )
    # In the recordings that have no ranking, the label has the lowest score and is never true.
    seen[:, np.searchsorted(steps, -np.inf, "right")] += watched - seen.sum(axis=1)
    seen, hit = seen[:, ::-1], hit[:, ::-1]
    precision = np.nan_to_num(_ratio(hit.cumsum(axis=1), seen.cumsum(axis=1)))
    return _ratio((hit * precision).sum(axis=1), hit.sum(axis=1))


def _report(sums: Figures, by_frame: Figures, watched: Floats) -> dict[str, Any]:
    true, found, matched = (sums[name] for name in COUNTS)
    figures = {
        **{name: _ratio(2 * sums[key], found + true) for name, key in MATCHES.items()},
        "event_precision": _ratio(matched, found),
        "event_recall": _ratio(matched, true),
        "direction_accuracy": _ratio(sums["same_directions"], sums["directed_matches"]),
        **by_frame,
        "false_alarms_per_hour": _ratio(found - matched, watched / 3600),
        "onset_error": _ratio(sums["onset_errors"], matched),
        "onset_bias": _ratio(sums["onset_delays"], matched),
    }
    least = _least_intervals(sums, watched)
    report: dict[str, Any] = {}
    for name, values in figures.items():
        value, resamples = values[0], values[1:][np.isfinite(values[1:])]
        report[name] = round(float(value), 12) if np.isfinite(value) else None
        report[f"{name}_interval"] = None
        if np.isfinite(value) and len(resamples):
            ends = [value, *np.quantile(resamples, [0.025, 0.975]), *least.get(name, ())]
            report[f"{name}_interval"] = [round(float(end(ends)), 12) for end in (min, max)]
    report |= {name: round(float(sums[name][0])) for name in COUNTS}
    return report | {name: round(float(sums[name][0]), 3) for name in SECONDS}


def _least_intervals(sums: Figures, watched: Floats) -> Figures:
    """Return the intervals that independent events would give: Wilson's, and Poisson's for a rate.

    Resampling alone is overconfident with a few groups, or with no mistake.
    """

    def of_share(part: Floats, whole: Floats) -> Floats:
        return np.concatenate(wilson(_ratio(part[:1], whole[:1]), whole[:1])).clip(0, 1)

    true, found, matched = (sums[name] for name in COUNTS)
    # F1 is no share of anything, but follows from the matches' share of all distinct events.
    shares = {name: of_share(sums[key], found + true - sums[key]) for name, key in MATCHES.items()}
    alarms = found[0] - matched[0]
    counts = np.nan_to_num(gammaincinv([alarms, alarms + 1], [0.025, 0.975]))
    return {
        **{name: 2 * share / (1 + share) for name, share in shares.items()},
        "event_precision": of_share(matched, found),
        "event_recall": of_share(matched, true),
        "direction_accuracy": of_share(sums["same_directions"], sums["directed_matches"]),
        "false_alarms_per_hour": _ratio(counts, watched[:1] / 3600),
    }


def _notes(
    comparisons: Sequence[Comparison],
    per_class: Mapping[str, Mapping[str, Any]],
    groups: int,
) -> Iterator[str]:
    if unknown := sum(not one.length_is_known for one in comparisons):
        yield (
            f"The length of {unknown} of the recordings is not known, so each is scored only up to "
            "its last event. That overstates false alarms an hour, and tends to understate kappa. "
            "Give the videos, or state the time that was watched."
        )
    if never := [label for label, own in per_class.items() if not own["true_events"]]:
        yield f"These labels have no true event: {', '.join(never)}."
    if groups == 1:
        yield "There are no intervals, since they take at least two recordings or groups."
    elif groups < ENOUGH_GROUPS:
        yield f"The intervals rest on only {groups} recordings or groups, and may be too narrow."
