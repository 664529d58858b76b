"""The steps from tracked people and their labels to a fold's model."""

from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import groupby, repeat
from operator import attrgetter
from pathlib import Path

import h5py
import numpy as np

from dyadflow.config.parameters import GroundParameters, PairFeatureParameters, PeopleParameters
from dyadflow.core.arrays import Ints
from dyadflow.core.events import BY_PAIR, Event
from dyadflow.core.people import People
from dyadflow.core.recordings import Recording
from dyadflow.datasets.people import find_pair_labels
from dyadflow.errors import DyadflowError, listed
from dyadflow.inference.models import save_pair_model
from dyadflow.inference.placing import check_units, place_people
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.pairs import (
    PAIRS,
    append_pairs,
    read_blocks,
    read_features,
    read_samples,
)
from dyadflow.io.artifacts.people import PEOPLE, frame_windows, read_around
from dyadflow.method.pairs.features import BATCH, PairFeatures, margin
from dyadflow.method.pairs.interaction import train_on_pairs, training_rows


def put_on_the_ground(source: Path, people: Output, parameters: GroundParameters) -> None:
    place_people(source, people, parameters)


def describe_pairs(
    people: Path, labels: Path, pairs: Output, parameters: PairFeatureParameters
) -> None:
    """Write the features of each labelled pair in each frame in which both are seen."""
    recordings, faults = find_pair_labels(labels, parameters.fps), list[str]()
    with hdf5.opened(people, PEOPLE) as source, hdf5.create(pairs, PAIRS, people.stem) as file:
        check_units(source, parameters.fps)
        sequences = hdf5.named_nodes(source)
        for sequence, of_sequence in groupby(recordings, attrgetter("name")):
            by_group = (zip(one.events, repeat(one.group)) for one in of_sequence)
            if not (coded := list(merge(*by_group, key=lambda one: BY_PAIR(one[0])))):
                continue
            events, groups = zip(*coded, strict=True)
            if unknown := list(_unknown_people(sequence, events, sequences.get(sequence))):
                faults += unknown
                continue
            node = hdf5.named_node(file, sequence)
            _describe(sequences[sequence], events, groups, node, parameters)
            if "frame" not in node:
                faults.append(
                    f"{events[0].origin}: no labelled pair of sequence {sequence} is seen "
                    "together in its labelled frames"
                )
        if faults:
            raise DyadflowError(listed(f"{labels} does not match the people:", faults))


def train_on_sequences(
    pairs: Path, model: Output, recordings: Sequence[Recording], parameters: PeopleParameters
) -> None:
    with hdf5.opened(pairs, PAIRS) as file:
        samples = read_samples(file, recordings)
        if samples["label"].nunique() < 2:
            groups = ", ".join(sorted({recording.group for recording in recordings}))
            raise DyadflowError(f"The pairs seen in {groups} have fewer than two labels to learn.")
        labels = samples["label"].factorize(sort=True)[0]
        samples = samples.iloc[training_rows(labels, parameters.model.max_samples, parameters.seed)]
        features, blocks = np.concatenate(list(read_features(file, samples))), read_blocks(file)
    # One pair's frames are nearly alike, so inner folds keep at least those together.
    units = ["group"] if samples["group"].nunique() > 1 else ["sequence", "person_a", "person_b"]
    classifier = train_on_pairs(
        features,
        samples["label"].tolist(),
        samples.groupby(units, observed=True).ngroup().astype(str).tolist(),
        parameters.model,
        parameters.seed,
        blocks,
    )
    save_pair_model(model.path, parameters, classifier)


def _unknown_people(
    sequence: str, events: Sequence[Event], people: h5py.Group | None
) -> Iterator[str]:
    if people is None:
        yield f"{events[0].origin}: there is no sequence {sequence!r}"
        return
    names = set(hdf5.text(people["names"]))
    for event in events:
        for name in sorted({event.actor, event.recipient} - names):
            yield f"{event.origin}: there is no person {name!r} in sequence {sequence}"


def _describe(
    source: h5py.Group,
    events: Sequence[Event],
    event_groups: Sequence[str],
    target: h5py.Group,
    parameters: PairFeatureParameters,
) -> None:
    names = hdf5.text(source["names"])
    number = {name: index for index, name in enumerate(names)}
    pairs = np.sort([(number[one.actor], number[one.recipient]) for one in events])
    spans = np.array(
        [(frames[0], frames[-1]) for frames in (e.frames(parameters.fps) for e in events)]
    )
    labels, label = np.unique([one.label for one in events], return_inverse=True)
    groups, group = np.unique(event_groups, return_inverse=True)
    hdf5.add_text(target, "names", names, "person")
    hdf5.add_text(target, "labels", labels.tolist(), "label")
    hdf5.add_text(target, "groups", groups.tolist(), "group")

    for window in frame_windows(source):
        within = np.column_stack(
            [spans[:, 0].clip(window.start), spans[:, 1].clip(None, window[-1])]
        )
        if not len(current := np.flatnonzero(within[:, 0] <= within[:, 1])):
            continue
        people = read_around(source, window, margin(parameters))
        features = PairFeatures(people, parameters)
        rows = np.hstack([_rows(people, pairs[i], within[i], i) for i in current.tolist()])
        for first in range(0, rows.shape[1], BATCH):
            a, b, which = rows[:, first : first + BATCH]
            samples = {"frame": people.frame[a], "label": label[which], "group": group[which]}
            samples |= {"person_a": people.person[a], "person_b": people.person[b]}
            append_pairs(target, samples, *features(a, b))


def _rows(people: People, pair: Ints, span: Ints, event: int) -> Ints:
    """Return (3, frames): both people's rows in each frame that they share, and the event."""
    (a, stop_a), (b, stop_b) = (
        np.searchsorted(people.person, [one, one + 1]) for one in pair.astype(people.person.dtype)
    )
    frames, in_a, in_b = np.intersect1d(
        people.frame[a:stop_a], people.frame[b:stop_b], assume_unique=True, return_indices=True
    )
    rows = np.array([a + in_a, b + in_b, np.full(len(frames), event)])
    return rows[:, (span[0] <= frames) & (frames <= span[1])]
