"""People and their pair labels to the features of each labelled pair in each frame."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from pathlib import Path

import h5py
import numpy as np

from dyadflow.arrays import Ints
from dyadflow.data.relations import Relation, read_relations
from dyadflow.errors import DyadflowError, listed
from dyadflow.method.pairs.features import PairFeatures, margin
from dyadflow.method.pairs.people import People
from dyadflow.method.pairs.proximity import BATCH
from dyadflow.parameters import PairParameters, Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.annotations import annotated_relations
from dyadflow.storage.pairs_file import append_pairs
from dyadflow.storage.people_file import read_around, windows


def run(output: Path, people: Path, labels: Path, parameters: Parameters) -> None:
    relations = annotated_relations(labels) if labels.is_dir() else read_relations(labels)
    faults: list[str] = []
    with (
        hdf5.opened(people, "people") as source,
        hdf5.create(output, "pairs", parameters, source=people.stem) as file,
    ):
        sequences = hdf5.named_groups(source)
        for sequence, members in groupby(relations, attrgetter("sequence")):
            own = list(members)
            if not (unknown := list(_unknown_people(own, sequences.get(sequence)))):
                group = hdf5.named_group(file, sequence)
                unknown += _describe(sequences[sequence], own, group, parameters.pair_features)
            faults += unknown
        if faults:
            raise DyadflowError(listed(f"{labels} does not match the people:", faults))


def _unknown_people(relations: list[Relation], people: h5py.Group | None) -> Iterator[str]:
    if people is None:
        yield f"{relations[0].source}: there is no sequence {relations[0].sequence!r}"
        return
    names = set(hdf5.text(people["names"]))
    for one in relations:
        for name in sorted({one.a, one.b} - names):
            yield f"{one.source}: there is no person {name!r} in sequence {one.sequence}"


def _describe(
    source: h5py.Group, relations: list[Relation], target: h5py.Group, given: PairParameters
) -> list[str]:
    """Write the features, and return a fault if no labelled pair is ever seen together."""
    names = hdf5.text(source["names"])
    number = {name: index for index, name in enumerate(names)}
    pairs = np.sort([(number[one.a], number[one.b]) for one in relations])
    spans = np.array([(one.start, one.end) for one in relations])
    labels, label = np.unique([one.label for one in relations], return_inverse=True)
    groups, group = np.unique([one.group for one in relations], return_inverse=True)
    hdf5.add_text(target, "names", names, "person")
    hdf5.add_text(target, "labels", labels.tolist(), "label")
    hdf5.add_text(target, "groups", groups.tolist(), "group")

    for window in windows(source):
        within = np.column_stack(
            [spans[:, 0].clip(window.start), spans[:, 1].clip(None, window[-1])]
        )
        if not len(current := np.flatnonzero(within[:, 0] <= within[:, 1])):
            continue
        people = read_around(source, window, margin(given))
        features = PairFeatures(people, given)
        rows = np.hstack([_rows(people, pairs[i], within[i], i) for i in current.tolist()])
        for first in range(0, rows.shape[1], BATCH):
            a, b, which = rows[:, first : first + BATCH]
            samples = {"frame": people.frame[a], "label": label[which], "group": group[which]}
            samples |= {"person_a": people.person[a], "person_b": people.person[b]}
            append_pairs(target, samples, *features(a, b))
    if "frame" in target:
        return []
    return [
        f"{relations[0].source}: no labelled pair of sequence {relations[0].sequence} is seen "
        "together in its labelled frames"
    ]


def _rows(people: People, pair: Ints, span: Ints, relation: int) -> Ints:
    """Return (3, frames): both people's rows in each frame that they share, and the relation."""
    (a, stop_a), (b, stop_b) = (
        np.searchsorted(people.person, [one, one + 1]) for one in pair.astype(people.person.dtype)
    )
    frames, in_a, in_b = np.intersect1d(
        people.frame[a:stop_a], people.frame[b:stop_b], assume_unique=True, return_indices=True
    )
    rows = np.array([a + in_a, b + in_b, np.full(len(frames), relation)])
    return rows[:, (span[0] <= frames) & (frames <= span[1])]
