"""The samples of a run on recordings, and their folds. A lone one is cut in blocks of time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from math import inf

from dyadflow.config.schema import EvaluationProtocol
from dyadflow.core.chunks import SEGMENT, Block
from dyadflow.core.events import Event
from dyadflow.core.recordings import Recording
from dyadflow.core.reviews import blind, with_implied_checks
from dyadflow.core.spans import intersection, union, within
from dyadflow.core.times import format_time
from dyadflow.errors import DyadflowError
from dyadflow.evaluation.folds import Fold, fold_of, test_sets

SHORTEST_BLOCK = 3 * SEGMENT
MOST_GROUPS = 10  # to leave out one at a time


def in_blocks(recording: Recording, count: int) -> list[tuple[float, float]]:
    """Divide it into up to `count` equal amounts of watched time, where possible between events."""
    end = recording.duration or recording.last_moment
    grid = [SEGMENT * step for step in range(int(end / SEGMENT) + 1)]
    seen = [time for time in grid if within(recording.watched_spans, time, time + SEGMENT)]
    count = min(count, int(len(seen) * SEGMENT / SHORTEST_BLOCK))
    busy = union((event.start, event.end) for event in recording.events)
    cuts = []
    for number in range(1, count):
        middle, reach = number * len(seen) // count, len(seen) // count // 4
        near = sorted(range(middle - reach, middle + reach + 1), key=lambda at: abs(at - middle))
        free = (seen[at] for at in near if not within(busy, seen[at], seen[at]))
        cuts.append(next(free, seen[middle]))
    return list(pairwise([0.0, *cuts, inf]))


def by_pair_if_lasting(labelled: Recording, count: int) -> list[Recording]:
    """Divide a lone sequence by its pairs, if blocks of time would cut most of its labels."""
    cuts = [start for start, _ in in_blocks(labelled, count)[1:]]
    seconds = [
        (one.end - one.start, any(one.start < x < one.end for x in cuts)) for one in labelled.events
    ]
    if sum(own for own, is_cut in seconds if is_cut) <= sum(own for own, _ in seconds) / 2:
        return [labelled]
    of_pair: dict[str, list[Event]] = {}
    for event in labelled.events:
        of_pair.setdefault(" and ".join(sorted([event.actor, event.recipient])), []).append(event)
    if len(of_pair) < 2:
        return [labelled]
    return [replace(labelled, events=tuple(own), group=pair) for pair, own in of_pair.items()]


def block_name(number: int, start: float) -> str:
    return f"block {number}, from {format_time(start)}"


def can_be_tested(block: Block) -> bool:
    """A clip cannot, and nor can a recording of which only the model's picks were watched."""
    return not block.is_clip and bool(blind(block.recording).watched_spans)


def default_protocol(blocks: Iterable[Block]) -> EvaluationProtocol:
    groups = {block.group for block in blocks if can_be_tested(block)}
    return "leave-one-group-out" if len(groups) <= MOST_GROUPS else "k-fold"


def block_folds(
    blocks: Sequence[Block], protocol: EvaluationProtocol, parts: int, seed: int
) -> tuple[Fold[Block], list[Fold[Block]]]:
    """Return the fold that trains on everything, and the others. Some blocks are only trained on.

    A fold may lack a rare label. Its events there are then missed, as they would be in use.
    """
    blocks = sorted(blocks, key=lambda one: (one.is_clip, one.recording.key, one.start, one.key))
    tested = list(filter(can_be_tested, blocks))
    if protocol != "none" and not tested:
        raise DyadflowError(
            "Single events and time that a model picked are never scored, so there is nothing to "
            "test on. Add recordings that were coded in full. protocol=none only trains."
        )
    if protocol != "none" and len({block.group for block in tested}) < 2:
        raise DyadflowError(
            "To be tested, the recordings need two groups, or a lone one needs "
            f"{2 * SHORTEST_BLOCK:.0f} watched seconds. protocol=none only trains."
        )
    folds = []
    for name, test in test_sets(tested, protocol, parts, seed).items():
        groups = {block.group for block in test}
        allowed = (block for block in blocks if block.group not in groups)
        folds.append(fold_of(name, allowed, test))
    return fold_of("all", blocks, []), folds


def unbroken(blocks: Sequence[Block]) -> Iterator[tuple[Block, float, float]]:
    """Join a fold's training blocks that follow each other, and give the time that each may see.

    Next to a block that is tested, that leaves out a segment, whose frames would reach into it.
    """
    taught = iter(with_implied_checks([one.recording for one in blocks if not one.is_clip]))
    blocks = [one if one.is_clip else replace(one, recording=next(taught)) for one in blocks]
    for _, own in groupby(
        blocks, lambda block: block.key if block.is_clip else block.recording.key
    ):
        runs: list[Block] = []
        for block in own:
            if runs and runs[-1].end == block.start:
                last = runs.pop()
                recording = _joined(last.recording, block.recording)
                block = replace(
                    last, recording=recording, end=block.end, chunks=last.chunks | block.chunks
                )
            runs.append(block)
        for run in runs:
            if run.is_clip:
                yield run, run.start, run.end
            else:
                yield run, run.start + SEGMENT * (run.start > 0), run.end - SEGMENT


def part_of(recording: Recording, start: float, end: float) -> Recording:
    """Return it with only what bears on the watched time from `start` to `end`."""
    watched = intersection(recording.watched_spans, [(start, end)])

    def inside(events: Iterable[Event]) -> tuple[Event, ...]:
        return tuple(event for event in events if within(watched, event.start, event.end))

    return replace(
        recording,
        watched=watched,
        events=inside(recording.events),
        checks=inside(recording.checks),
        overruled=inside(recording.overruled),
        picked=intersection(recording.picked, watched),
        partly=intersection(recording.partly, watched),
    )


def _joined(first: Recording, second: Recording) -> Recording:
    return replace(
        first,
        watched=union([*first.watched_spans, *second.watched_spans]),
        events=tuple(dict.fromkeys([*first.events, *second.events])),
        checks=tuple(dict.fromkeys([*first.checks, *second.checks])),
        picked=union([*first.picked, *second.picked]),
        partly=union([*first.partly, *second.partly]),
    )
