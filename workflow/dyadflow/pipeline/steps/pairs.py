"""The steps from a tracker's files to the features of its pairs."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import h5py
import numpy as np

from dyadflow.config.parameters import GroundParameters, PairFeatureParameters
from dyadflow.core.arrays import Ints
from dyadflow.core.events import BY_PAIR
from dyadflow.core.people import People
from dyadflow.core.recordings import Recording
from dyadflow.core.sequences import Clock, Labelling
from dyadflow.errors import DyadflowError
from dyadflow.inference.placing import check_units, place_people
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.pairs import PAIRS, append_pairs, new_sequence, set_contents
from dyadflow.io.artifacts.people import PEOPLE, frame_windows, read_people
from dyadflow.method.pairs.anatomy import part_groups
from dyadflow.method.pairs.features import Recipe, features_around
from dyadflow.method.pairs.near import BATCH, nearest_pairs

NO_LABEL = -1


def put_on_the_ground(source: Path, people: Output, parameters: GroundParameters) -> None:
    place_people(source, people, parameters)


def describe_pairs(
    people: Path,
    pairs: Output,
    labelling: Labelling,
    is_directed: bool,
    clocks: Mapping[str, Clock],
    labelled: Sequence[Recording],
    parameters: PairFeatureParameters,
) -> None:
    """Write the features of the `labelled` pairs, and of those in which events are sought."""
    reach = None if labelling == "frames" else parameters.max_distance
    with hdf5.opened(people, PEOPLE) as source, hdf5.create(pairs, PAIRS, people.stem) as file:
        check_units(source, max(clock.fps for clock in clocks.values()))
        sequences = hdf5.named_nodes(source)
        recipe = _recipe(next(iter(sequences.values())), is_directed, parameters)
        set_contents(file, labelling, recipe._asdict())
        for name in filter(sequences.__contains__, clocks):
            node = new_sequence(file, name, hdf5.text(sequences[name]["names"]), clocks[name])
            labels = _Labels([one for one in labelled if one.name == name], node, clocks[name])
            _describe(sequences[name], node, labels, recipe, clocks[name].fps, reach)
            if "frame" not in node:
                del file[node.name]
        if not len(file):
            raise DyadflowError(
                f"No two people are ever seen together within {parameters.max_distance:g} m, in "
                "the time and sequences that have labels."
            )


def _recipe(node: h5py.Group, is_directed: bool, parameters: PairFeatureParameters) -> Recipe:
    names = hdf5.text(node["parts"]) if "parts" in node and parameters.context else []
    parts = {part: [names[index] for index in own] for part, own in part_groups(names).items()}
    return Recipe(parameters.context, parameters.infer_facing, is_directed, parts)


class _Labels:
    """One sequence's pair labels, whose names it writes to the node."""

    def __init__(self, labelled: Sequence[Recording], node: h5py.Group, clock: Clock) -> None:
        number = {name: index for index, name in enumerate(hdf5.text(node["names"]))}
        events = [(event, one.group) for one in labelled for event in one.events]
        events = [(e, group) for e, group in events if {e.actor, e.recipient} <= number.keys()]
        events.sort(key=lambda one: BY_PAIR(one[0]))
        self._pairs = [sorted([number[e.actor], number[e.recipient]]) for e, _ in events]
        spans = (clock.frames(event.start, event.end) for event, _ in events)
        self._spans = np.array([(one.start, one.stop) for one in spans]).reshape(-1, 2)
        self.columns: dict[str, Ints] = {}
        texts = {"label": [e.label for e, _ in events], "group": [group for _, group in events]}
        for column, values in texts.items() if events else ():
            names, codes = np.unique(values, return_inverse=True)
            hdf5.add_text(node, f"{column}s", names.tolist(), column)
            self.columns[column] = np.append(codes, NO_LABEL)

    def rows(self, people: People, window: range) -> Ints:
        """Return (3, samples): both people's rows in each labelled frame, and the event."""
        spans = self._spans.clip(window.start, window.stop)
        current = np.flatnonzero(spans[:, 0] < spans[:, 1]).tolist()
        each = (_rows(people, self._pairs[index], spans[index], index) for index in current)
        return np.hstack([np.empty((3, 0), int), *each])


def _describe(
    source: h5py.Group,
    target: h5py.Group,
    labels: _Labels,
    recipe: Recipe,
    fps: float,
    reach: float | None,
) -> None:
    for window in frame_windows(source):
        people, features = features_around(partial(read_people, source), window, recipe, fps)
        rows = labels.rows(people, window)
        is_judged = np.full(rows.shape[1], reach is None)
        if reach is not None:
            near = np.hstack([np.empty((2, 0), int), *nearest_pairs(people, reach, window, fps)])
            rows = np.hstack([rows, np.vstack([near, np.full(near.shape[1], NO_LABEL)])])
            keys = rows[0] * len(people) + rows[1]
            distinct, firsts = np.unique(keys, return_index=True)
            rows, is_judged = rows[:, firsts], np.isin(distinct, keys[len(is_judged) :])
        for first in range(0, rows.shape[1], BATCH):
            a, b, event = rows[:, first : first + BATCH]
            columns = {"frame": people.frame[a], "person_a": people.person[a]}
            columns |= {"person_b": people.person[b], "is_judged": is_judged[first:][:BATCH]}
            columns |= {"distance": abs(people.place[a] - people.place[b])}
            columns |= {name: codes[event] for name, codes in labels.columns.items()}
            append_pairs(target, columns, *features(a, b))


def _rows(people: People, pair: list[int], span: Ints, event: int) -> Ints:
    (a, stop_a), (b, stop_b) = (
        np.searchsorted(people.person, np.array([one, one + 1], people.person.dtype))
        for one in pair
    )
    frames, in_a, in_b = np.intersect1d(
        people.frame[a:stop_a], people.frame[b:stop_b], assume_unique=True, return_indices=True
    )
    rows = np.array([a + in_a, b + in_b, np.full(len(frames), event)])
    return rows[:, (span[0] <= frames) & (frames < span[1])]
