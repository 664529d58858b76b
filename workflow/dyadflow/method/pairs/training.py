"""Train a detector on tapes of pairs. All that is chosen is chosen on parts that were held out."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dyadflow.config.parameters import PeopleParameters
from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.labels import background_among
from dyadflow.core.pairs import with_rows
from dyadflow.core.sequences import Labelling
from dyadflow.errors import DyadflowError
from dyadflow.method.detection.lanes import RATE
from dyadflow.method.pairs.detector import PairDetector, PairScorer, Seen
from dyadflow.method.pairs.episodes import Episodes
from dyadflow.method.pairs.features import ROLES, swapped
from dyadflow.method.pairs.interaction import train_on_pairs, training_rows
from dyadflow.method.pairs.lanes import LaneBuilder, PairLane
from dyadflow.method.pairs.near import JUDGED_A_SECOND, stride_at
from dyadflow.method.pairs.targets import PairTape, States
from dyadflow.method.pairs.tuning import Trials, packed

STEPS_AN_EVENT = 6  # at least, for the label whose events are shortest
UNIT_SECONDS = 20  # in a lone group, so much of one pair's time stays in one inner fold
LEAST_SHARE = 0.25  # of the events, by each of two, from which their order is not tried
ORDER_GAIN = 0.02  # in mean average precision, for which the order of two names is used


class Fit(NamedTuple):
    scorer: PairScorer
    trials: Trials


def states_of(tapes: Sequence[PairTape], labelling: Labelling) -> States:
    """Return what there is to learn, or refuse tapes with too little."""
    states = States(tapes, nothing_counts=labelling != "frames")
    known = np.unique(np.concatenate(states.of_rows))
    if not states.labels or len(known[known >= 0]) < 2:
        groups = ", ".join(sorted({tape.group for tape in tapes}))
        what = "fewer than two labels" if states.labels else "no event"
        raise DyadflowError(
            f"The pairs seen in {groups} have {what} to learn, in the time that a fold trains on. "
            "Code more, in other sequences or at other times. protocol=none trains on everything."
        )
    return states


def train_pair_detector(
    tapes: Sequence[PairTape],
    states: States,
    blocks: Mapping[str, int],
    labelling: Labelling,
    parameters: PeopleParameters,
    seen: Sequence[Seen] = (),
) -> PairDetector:
    """`blocks` are those of the features. `seen` has each tape's held-out scores from the video."""
    density = 1 if labelling == "events" else stride_at(tapes[0].rows.clock.fps)
    lesson = _Lesson(tapes, states, blocks, parameters, _step(tapes, states.labels), density)
    scorer, trials = lesson.fit(is_ordered=False)
    if labelling == "events" and ROLES in blocks and _may_have_roles(tapes):
        rival = lesson.fit(is_ordered=True)
        if rival.trials.precision() > trials.precision() + ORDER_GAIN:
            scorer, trials = rival

    shares = trials.take_in(seen) if seen else np.zeros((len(states.labels), 2))
    labels, counts = states.labels, scorer.members.sum(axis=(1, 2))
    given = parameters.model.background
    background = background_among(labels) if given is None else list(given)
    episodes = Episodes(
        labels,
        rules=trials.rules(lesson.step),
        step=lesson.step,
        directed=trials.directed() if ROLES in blocks or seen else [False] * len(labels),
        exclusive=bool(counts.max() <= 1),
        complete=bool(counts.min() >= 1),
        background=[label for label in labels if label in background],
    )
    return PairDetector(scorer, episodes, shares, trials.event_f1(episodes))


def _step(tapes: Sequence[PairTape], labels: Sequence[str]) -> float:
    events = [event for tape in tapes for event, _ in tape.bouts]
    usual = (np.median([e.end - e.start for e in events if e.label == x]) for x in labels)
    return float(np.clip(min(usual) / STEPS_AN_EVENT, 1 / JUDGED_A_SECOND, 1 / RATE))


def _may_have_roles(tapes: Sequence[PairTape]) -> bool:
    """Tell whether they are always the same two, such as a resident and an intruder, of whom only
    one may have been coded."""
    names = {tuple(tape.rows.names) for tape in tapes}
    actors = Counter(x.event.actor for tape in tapes for x in tape.bouts if x.is_directed)
    both_act = len(actors) > 1 and min(actors.values()) >= LEAST_SHARE * actors.total()
    return len(names) == 1 and len(names.pop()) == 2 and not both_act


@dataclass(frozen=True)
class _Lesson:
    tapes: Sequence[PairTape]
    states: States
    blocks: Mapping[str, int]
    parameters: PeopleParameters
    step: float
    density: int

    def fit(self, is_ordered: bool) -> Fit:
        both_ways, units = ROLES in self.blocks and not is_ordered, self._units()
        features, states, unit = self._samples(units, both_ways)
        if both_ways:
            features = np.vstack([features, swapped(features, self.blocks)])
            states, unit = np.append(states, self.states.reversed(states)), np.tile(unit, 2)
        classifier, held_out = train_on_pairs(
            features,
            [f"{state:06}" for state in states.tolist()],
            unit.astype(str).tolist(),
            self.parameters.model,
            self.parameters.seed,
            self.blocks,
            self.density,
        )
        members = self.states.members()
        part_of, inner = np.zeros(max(own.max(initial=0) for own in units) + 1, int), []
        for part, (left_out, classes, learned) in enumerate(held_out.fits):
            part_of[unit[left_out]] = part
            own = replace(classifier, labels=classes, learned=learned)
            inner.append(PairScorer(own, members[list(map(int, classes))], is_ordered))
        scorer = PairScorer(classifier, members[list(map(int, classifier.labels))], is_ordered)
        lanes = [
            list(self._held_out(tape, own, part_of[of_rows], inner or [scorer], members))
            for tape, own, of_rows in zip(self.tapes, self.states.of_rows, units, strict=True)
        ]
        return Fit(scorer, Trials(self.states.labels, self.tapes, lanes))

    def _units(self) -> list[Ints]:
        """Number what inner folds keep whole: groups, or else stretches of one pair's time."""
        groups = sorted({tape.group for tape in self.tapes})
        if len(groups) > 1:
            return [np.full(len(tape.rows), groups.index(tape.group)) for tape in self.tapes]
        units, count = [], 0
        for rows in (tape.rows for tape in self.tapes):
            times = rows.clock.seconds(rows.frame.astype(float))
            length = min(UNIT_SECONDS, float(np.ptp(times) + 1) / 3) if len(rows) else 1
            stretch = (times // length).astype(np.int64)
            distinct, own = np.unique(rows.pair * 2**32 + stretch, return_inverse=True)
            units.append(own + count)
            count += len(distinct)
        return units

    def _samples(self, units: Sequence[Ints], both_ways: bool) -> tuple[Floats, Ints, Ints]:
        """Return the features, states and units of about as many rows of each state."""
        states = np.concatenate(self.states.of_rows)
        known = np.flatnonzero(states >= 0)
        kinds = states[known]
        kinds = np.minimum(kinds, self.states.reversed(kinds)) if both_ways else kinds
        most = self.parameters.model.max_samples // (1 + both_ways)
        chosen = known[training_rows(kinds, most, self.parameters.seed)]
        firsts = np.cumsum([0, *map(len, self.states.of_rows)])
        of_tapes = zip(self.tapes, np.split(chosen, np.searchsorted(chosen, firsts[1:-1])), firsts)  # noqa: B905
        features = [part for tape, rows, first in of_tapes for part in tape.features(rows - first)]
        return np.concatenate(features), states[chosen], np.concatenate(units)[chosen]

    def _held_out(
        self,
        tape: PairTape,
        states: Ints,
        parts: Ints,
        scorers: Sequence[PairScorer],
        members: Floats,
    ) -> Iterator[PairLane]:
        """Yield the lanes of a tape, with the values that `Trials` takes."""
        rows, builder = tape.rows, LaneBuilder(tape.rows.clock, self.step, every_frame=False)
        is_wanted = tape.is_judged & (rows.frame % stride_at(rows.clock.fps) == 0)
        is_wanted &= rows.lie_in(tape.fully_watched) if self.states.nothing_counts else states >= 0
        for part in np.unique(parts[is_wanted]).tolist():
            wanted = np.flatnonzero(is_wanted & (parts == part))
            for own, features in with_rows(wanted, tape.features(wanted)):
                truth = members[states[own].clip(0)]
                builder.add(
                    rows[own], packed(scorers[part](features), truth, states[own] >= 0, part)
                )
        return iter(builder)
