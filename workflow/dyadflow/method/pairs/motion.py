"""Judge a pair by the motion in its own views: what happens, and which of the two does it.

The sum of the two people's codes tells the first, just as in a recording without tracks. Their
difference tells the second, since it changes its sign if they swap.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from dyadflow.config.parameters import VideoParameters
from dyadflow.core.arrays import Floats
from dyadflow.core.chunks import Slices
from dyadflow.core.reviews import span_of
from dyadflow.core.spans import intersection
from dyadflow.method.detection.detector import WindowProbe, scored_lanes, scores_of
from dyadflow.method.detection.lanes import LEAST_TRACKS, RATE, Lane, Step
from dyadflow.method.detection.regression import regress
from dyadflow.method.detection.rows import Rows
from dyadflow.method.detection.targets import Tape, steps_in
from dyadflow.method.detection.training import fit_windows, kinds_of, with_hard_rows
from dyadflow.method.detection.windows import CodeWindows, Linear, Near
from dyadflow.method.pairs.bouts import widened
from dyadflow.method.pairs.lanes import PairLane
from dyadflow.method.pairs.targets import PairTape
from dyadflow.method.sampling import balanced_subsample

SUM, DIFFERENCE = 0, 1
FAINT = 0.1  # where no label scores more, it is not asked who does it


class PairWindows(NamedTuple):
    """Of the `SUM` of the two people's codes, or of their `DIFFERENCE`."""

    windows: CodeWindows
    which: int

    @property
    def sizes(self) -> tuple[int, int]:
        return self.windows.sizes

    def __call__(self, near: Near) -> Floats:
        return self.windows({at: combined(step, self.which) for at, step in near.items()})


def combined(step: Step, which: int = SUM) -> Step:
    """Return a pair's step as an ordinary one."""
    return step if step.sums is None else step._replace(sums=step.sums[which])


def pair_steps(views: Iterable[Slices]) -> Iterator[Step]:
    """Yield the steps of each pair's lanes. A lane lasts for as long as the two stay near."""
    numbers = count()
    latest: dict[tuple[str, str], Step] = {}

    def ended(before: float) -> Iterator[Step]:
        for who in [who for who, step in latest.items() if step.end + 0.5 / RATE < before]:
            last = latest.pop(who)
            yield Step(last.lane, last.end, last.end + 0.5 / RATE, 0, None, who=who, is_last=True)

    for view in views:
        start, end, box, pair = view.segment
        assert pair is not None
        yield from ended(start)
        number = latest[pair.who].lane if pair.who in latest else next(numbers)
        for index, tracks in enumerate(view.tracks.tolist()):
            edges = start + index / RATE, min(start + (index + 1) / RATE, end)
            latest[pair.who] = step = Step(number, *edges, 0, box, who=pair.who)
            if tracks >= LEAST_TRACKS:
                first, second = np.split(view.sums[index], 2)
                sums = np.stack([first + second, first - second])
                step = step._replace(tracks=tracks, sums=sums, embedding=view.embedding_of(index))
            yield step
    yield from ended(np.inf)


class VideoScores:
    """The video's scores (steps, labels, 2) for any lane of a pair. Without a view they are 0."""

    def __init__(self, lanes: Iterable[tuple[Lane, Floats]], labels: int) -> None:
        """Take each lane with (steps, 2 * labels): that it happens, and then who does it."""
        self._labels, self._lanes = labels, defaultdict(list)
        for lane, scores in lanes:
            what, who = np.split(scores, 2, axis=1)
            self._lanes[lane.who].append((lane, np.stack([what + who, what - who], axis=2) / 2))

    def __call__(self, pair: PairLane) -> Floats:
        times = pair.lane.middles
        scores = np.zeros((len(times), self._labels, 2))
        for lane, own in self._lanes[pair.who]:
            steps = slice(*np.searchsorted(times, lane.edges[[0, -1]]))
            place = np.interp(times[steps], lane.middles, range(len(lane)))
            before, share = place.astype(int), (place % 1)[:, None, None]
            scores[steps] = (1 - share) * own[before] + share * own[np.ceil(place).astype(int)]
        return scores


@dataclass(frozen=True)
class MotionScorer:
    what: Linear
    who: Linear
    probe: WindowProbe | None

    def __call__(self, steps: Iterable[Step], codes: int, power: float) -> VideoScores:
        both, apart = (PairWindows(CodeWindows(codes, power), x) for x in (SUM, DIFFERENCE))

        def scores(near: Near) -> Floats:
            what = scores_of(near, both, self.what, self.probe)
            return np.append(what, self.who.scores(apart(near)) if what.max() > FAINT else 0 * what)

        return VideoScores(scored_lanes(steps, scores), len(self.what.biases))


def train_motion_scorer(
    tapes: Sequence[Tape],
    of_tracks: Sequence[PairTape],
    labels: Sequence[str],
    codes: int,
    parameters: VideoParameters,
) -> tuple[MotionScorer, list[VideoScores]]:
    """Take each tape with that of its tracks. Return also each one's held-out scores."""
    windows, filmed = CodeWindows(codes, parameters.codes.power), [t for t in tapes if t.lanes]
    nothing = Linear(np.zeros((len(labels), windows.sizes[1]), "f4"), np.zeros(len(labels), "f4"))
    told = [
        x for tape, own in zip(tapes, of_tracks, strict=True) for x in _targets(tape, own, labels)
    ]
    if not (told and (targets := np.concatenate(told))[..., 0].any()):
        return MotionScorer(nothing, nothing, None), [VideoScores([], len(labels))] * len(tapes)
    rows = Rows(filmed, parameters.model.inner_folds)
    shares, ways, known = targets[..., 0].clip(max=1), targets[..., 1], targets[..., 2] > 0
    kinds = kinds_of(shares, rows.is_still, np.asarray(known.any(axis=1)))
    fit = fit_windows(rows, shares, known, kinds, PairWindows(windows, SUM), parameters)
    if np.count_nonzero(kinds >= 0) > 3 * (most := parameters.model.max_samples):
        kinds = with_hard_rows(kinds, (fit.held_out - shares) * known, most)
        fit = fit_windows(rows, shares, known, kinds, PairWindows(windows, SUM), parameters)

    who, leads = nothing, np.zeros_like(fit.held_out)
    if len(directed := np.flatnonzero(ways.any(axis=1) & (kinds >= 0))):
        chosen = directed[balanced_subsample(abs(ways[directed]).argmax(axis=1), most)]
        taught = (
            ways[chosen],
            known[chosen],
            PairWindows(windows, DIFFERENCE),
            parameters.model.penalty[0],
        )
        _, who, leads = regress(
            rows, chosen, *taught, np.flatnonzero(fit.held_out.max(axis=1) > FAINT)
        )
    scores = dict(zip(filmed, rows.by_lane(np.hstack([fit.held_out, leads])), strict=True))
    held_out = [
        VideoScores(zip(t.lanes, scores.get(t, ()), strict=True), len(labels)) for t in tapes
    ]
    return MotionScorer(fit.linear, who, fit.probe), held_out


def _targets(tape: Tape, of_tracks: PairTape, labels: Sequence[str]) -> Iterator[Floats]:
    """Yield for each lane (steps, labels, 3).

    These are how much of the step the label covers, the same with a minus if the second person
    does it, and whether anyone has looked for the label there.
    """
    of_pair = defaultdict(list)
    for event, is_directed in (one for one in of_tracks.bouts if one.event.label in labels):
        of_pair[frozenset([event.actor, event.recipient])].append((widened(event), is_directed))
    for lane in tape.lanes:
        targets = np.zeros((len(lane), len(labels), 3), np.float32)
        targets[steps_in(lane, tape.watched) & ~steps_in(lane, tape.partly), :, 2] = 1
        for event, is_directed in of_pair[frozenset(lane.who)]:
            if event.start < lane.edges[-1] and lane.edges[0] < event.end:
                steps, shares = lane.covered(event.start, event.end)
                way = is_directed * (1 if event.actor == lane.who[0] else -1)
                targets[steps, labels.index(event.label), :2] += np.outer(shares, [1, way])
        for check in (one for one in tape.checks if one.label in labels):
            if {check.actor, check.recipient} <= {*lane.who, ""}:
                is_checked = steps_in(lane, intersection([span_of(check)], tape.watched))
                targets[is_checked, labels.index(check.label), 2] = 1
        for event in (x for x in of_tracks.withheld if {x.actor, x.recipient} == {*lane.who}):
            targets[steps_in(lane, ((event.start, event.end),)), :, 2] = 0
        yield targets
