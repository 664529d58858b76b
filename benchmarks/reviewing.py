"""Event F1 on held-out recordings against the minutes that a simulated reviewer has watched.

    dyadflow run --config recordings=EVENTS.csv protocol=none name=all
    python -m benchmarks.reviewing results/all [--plot reviewing.png]

In each split, a fifth of the recordings is held out, one counts as coded, and the rest are scanned.
The reviewer goes down the review's own queue, answers from the true events, and retrains now and
then. Footage counts once, however often it is played, as it does for coding in full. To save time,
a split has one dictionary, which is learned from all the footage that is not held out.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from benchmarks.reviewer import Footage, Reviewer
from dyadflow.core.matching import MatchCounts, count_matches
from dyadflow.core.recordings import Recording
from dyadflow.core.spans import intersection
from dyadflow.review.experiments import Experiment
from dyadflow.viz.style import colour, save

SPLITS = 5
SHARES = (0.125, 0.25, 0.375, 0.5, 0.75)  # of the scanned time, after which the model is retrained
WAYS = {"lesson": "Review: teaches most", "score": "Review: by score", "coding": "Code in full"}


class Point(NamedTuple):
    seconds: float
    """Of the footage that was seen."""
    played: float
    """The same, if each item is played through once, whatever was seen before."""
    counts: MatchCounts
    """Of the held-out events."""


def seconds_of(recordings: Sequence[Recording]) -> float:
    return sum(end - start for one in recordings for start, end in one.watched_spans)


def tested(footage: Footage, taught: Sequence[Recording], test: Sequence[Recording]) -> MatchCounts:
    model = footage.trained(taught)
    counts = (count_matches(footage.scanned(model, one).events, one.events) for one in test)
    return sum(counts, MatchCounts())


def coding(
    footage: Footage, first: Recording, pool: Sequence[Recording], test: Sequence[Recording]
) -> Iterator[Point]:
    """Code one recording after the other, with no model's help."""
    for share in (0, 0.25, 0.5, 0.75, 1):
        left, coded = share * seconds_of(pool), [first]
        for one in pool:
            if watched := intersection(one.watched_spans, [(0, max(left, 0))]):
                coded.append(replace(one, watched=watched))
            left -= seconds_of([one])
        yield Point(seconds := share * seconds_of(pool), seconds, tested(footage, coded, test))


def reviewing(
    order: str,
    footage: Footage,
    first: Recording,
    pool: Sequence[Recording],
    test: Sequence[Recording],
) -> Iterator[Point]:
    with TemporaryDirectory() as folder:
        reviewer = Reviewer(first, pool, Path(folder))
        yield Point(0, 0, tested(footage, taught := [first], test))
        for share in SHARES:
            reviewer.refresh(map(partial(footage.scanned, footage.trained(taught)), pool))
            reviewer.review(order, until=share * seconds_of(pool))
            taught = reviewer.taught()
            yield Point(reviewer.seconds, reviewer.played, tested(footage, taught, test))


def plot(path: Path, curves: dict[str, list[tuple[float, float]]]) -> None:
    figure = Figure((6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for index, (way, points) in enumerate(curves.items()):
        axes.plot(*zip(*points, strict=True), "o-", color=colour(index), label=WAYS[way])
    if "coding" in curves:
        axes.axhline(curves["coding"][-1][1], color="grey", linewidth=0.8, linestyle="--")
    axes.set(xlabel="Minutes watched after the first recording", ylabel="Held-out event F1")
    axes.legend(frameon=False, loc="lower right")
    save(figure, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="of a run on all the coded recordings")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    parser.add_argument("--seed", type=int, default=0, help="of the splits")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    experiment = Experiment(options.results)
    order = np.random.default_rng(options.seed).permutation(len(experiment.coded))
    runs: dict[str, list[list[Point]]] = {way: [] for way in options.ways}
    for held_out in np.array_split(order, SPLITS):
        test = [experiment.coded[index] for index in held_out]
        turned = np.roll(order, -list(order).index(held_out[0]))[len(held_out) :]
        first, *pool = (experiment.coded[index] for index in turned)
        footage = Footage(experiment, [first, *pool])
        for way, own in runs.items():
            simulate = coding if way == "coding" else partial(reviewing, way)
            own.append(list(simulate(footage, first, pool, test)))
    curves: dict[str, list[tuple[float, float]]] = {way: [] for way in runs}
    for way, own in runs.items():
        print(WAYS[way])
        for step in zip(*own, strict=True):
            seen, played = np.mean([point[:2] for point in step], axis=0) / 60
            f1 = sum((point.counts for point in step), MatchCounts()).f1
            print(f"  event F1 {f1:.3f} after {seen:.1f} min of footage ({played:.1f} min played)")
            curves[way].append((seen, f1))
    if options.plot:
        plot(options.plot, curves)


if __name__ == "__main__":
    main()
