"""From a tracker's files to people.h5."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import h5py

from dyadflow.config.parameters import GroundParameters
from dyadflow.core.people import Detections
from dyadflow.datasets.people import find_detections
from dyadflow.errors import DyadflowError
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.people import (
    PEOPLE,
    claims_metres,
    first_windows,
    write_assumptions,
    write_sequence,
)
from dyadflow.io.tracks.sorting import FrameSorter
from dyadflow.io.tracks.units import check_degrees, check_pixels
from dyadflow.method.pairs.anatomy import from_front_to_back, usual_names
from dyadflow.method.pairs.assumptions import assumptions
from dyadflow.method.pairs.ground import check_metres
from dyadflow.method.pairs.samples import confident, sample_of
from dyadflow.method.pairs.views import View, placed, view_of

HOLDS = {"headings": "positions on the ground", "poses": "pose scores"}


def place_people(source: Path, people: Output, parameters: GroundParameters) -> None:
    """Write people.h5 from a tracker's file or a folder of them."""
    notes: list[str] = []
    with (
        hdf5.create(people, PEOPLE) as file,
        TemporaryDirectory(dir=Path(file.filename).parent) as folder,
    ):
        sorters: dict[str, FrameSorter] = {}
        found: dict[str, str] = {}
        for rows in _alike(find_detections(source, notes), parameters, notes):
            found[rows.sequence] = rows.form
            if len(rows.frame):
                if rows.sequence not in sorters:
                    sorters[rows.sequence] = FrameSorter(Path(folder, str(len(sorters))), rows)
                sorters[rows.sequence].add(rows)
        if not sorters:
            raise _nobody(source, "keypoints" in found.values(), parameters)
        try:
            view, assumed = _write(file, dict(sorted(sorters.items())), parameters)
        except DyadflowError as fault:
            raise DyadflowError(f"{source}: {fault}") from None
        if not len(file):
            raise _nobody(source, True, parameters)
        if empty := sorted(set(found) - set(hdf5.named_nodes(file))):
            notes.append(f"Nobody is seen clearly in these sequences: {', '.join(empty)}.")
        in_metres = view == "ground" or parameters.homography is not None
        write_assumptions(file, view, in_metres, list(dict.fromkeys(notes + assumed)))


def check_units(file: h5py.File, fps: float) -> None:
    """Refuse a table or a homography whose metres are plainly a smaller unit."""
    if claims_metres(file):
        check_metres(first_windows(file), fps)


def _alike(
    parts: Iterable[Detections], parameters: GroundParameters, notes: list[str]
) -> Iterator[Detections]:
    """Give keypoints their usual names and order, and refuse files that do not go together."""
    first = None
    for rows in parts:
        if rows.form == "keypoints":
            rows = confident(_with_usual_parts(rows, parameters, notes), parameters.min_confidence)
        first = first or rows
        files = f"{first.stated.file} and {rows.stated.file}"
        if rows.form != first.form:
            kinds = " and ".join(HOLDS.get(one.form, one.form) for one in (first, rows))
            raise DyadflowError(f"{files} hold {kinds}. All tracks must be of one kind.")
        if odd := sorted(set(rows.parts) ^ set(first.parts)):
            raise DyadflowError(
                f"{files} have different skeletons: only one has {', '.join(odd)}. If these are "
                "other names for the same parts, say so in pair_features.keypoints."
            )
        yield rows


def _with_usual_parts(
    rows: Detections, parameters: GroundParameters, notes: list[str]
) -> Detections:
    try:
        names, numbering = usual_names(rows.parts, parameters.keypoints)
    except DyadflowError as fault:
        raise DyadflowError(f"{rows.stated.file}: {fault}") from None
    if numbering:
        notes.append(f"The keypoints' numbers are taken to be those of {numbering}.")
    parts = tuple(sorted(names, key=from_front_to_back))
    columns = [3 * names.index(name) + axis for name in parts for axis in range(3)]
    return replace(rows, parts=parts, values=rows.values[:, columns])


def _write(
    file: h5py.File, sorters: dict[str, FrameSorter], parameters: GroundParameters
) -> tuple[View, list[str]]:
    view, assumed = view_of(map(sample_of, sorters.values()), parameters), []
    for sequence, sorter in sorters.items():
        sample = sample_of(sorter)
        if not parameters.homography:
            check_pixels(sample, sample.stated.image_width or parameters.image_width)
        people, of_sequence = placed(sorter, sample, view, parameters)
        write_sequence(file, sequence, sorter.names, people, sample.stated)
        assumed.append(of_sequence)
    if sample.form != "keypoints":
        check_degrees(first_windows(file))
    return view, assumptions(assumed, sample.form, view, parameters)


def _nobody(source: Path, of_keypoints: bool, parameters: GroundParameters) -> DyadflowError:
    if not of_keypoints:
        return DyadflowError(f"{source} has no row with a position.")
    return DyadflowError(
        f"{source} has no keypoint of a head or trunk with a confidence of at least "
        f"{parameters.min_confidence:g}, which is pair_features.min_confidence."
    )
