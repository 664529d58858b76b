"""A tracker's table, or a folder of annotations, to people on the ground."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from dyadflow.data import collective_activity
from dyadflow.errors import DyadflowError
from dyadflow.method.pairs import ground
from dyadflow.method.pairs.people import People
from dyadflow.parameters import PairParameters, Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.annotations import annotated_people
from dyadflow.storage.people_file import write_sequence
from dyadflow.storage.people_table import read_people
from dyadflow.storage.sightings import Spool


def run(output: Path, source: Path, parameters: Parameters) -> None:
    given = parameters.pair_features
    if source.is_dir():
        given = given.model_copy(update={"image_width": collective_activity.IMAGE_WIDTH})
    with (
        hdf5.create(output, "people", parameters, source=output.stem) as file,
        TemporaryDirectory(dir=Path(file.filename).parent) as folder,
    ):
        spools: dict[str, Spool] = {}
        for rows in annotated_people(source) if source.is_dir() else read_people(source):
            if rows.sequence not in spools:
                spools[rows.sequence] = Spool(Path(folder, str(len(spools))), rows)
            spools[rows.sequence].add(rows)
        if not spools:
            raise DyadflowError(f"{source} has no row with a position.")
        try:
            for sequence, spool in sorted(spools.items()):
                write_sequence(file, sequence, spool.names, _on_the_ground(spool, given))
        except DyadflowError as fault:
            raise DyadflowError(f"{source}: {fault}") from None


def _on_the_ground(spool: Spool, given: PairParameters) -> Iterator[People]:
    slope = None
    if spool.form == "boxes" and given.homography is None and given.level_feet:
        slope = ground.foot_slope((rows.values[:, :4], rows.frame) for rows in spool)
    for rows in spool:
        position, facing = rows.values[:, :2], rows.values[:, -1]
        if spool.form == "poses":
            facing = rows.values[:, 2:]
        elif spool.form == "boxes" and given.homography is not None:
            matrix = np.array(given.homography)
            position, facing = ground.by_homography(rows.values[:, :4], facing, matrix)
        elif spool.form == "boxes":
            if (width := given.image_width) is None:
                raise DyadflowError(
                    "Boxes need pair_features.image_width, to be placed by their height, or "
                    "pair_features.homography."
                )
            boxes = rows.values[:, :4]
            boxes = ground.levelled(boxes, rows.frame, slope) if slope else boxes
            focal_length = given.focal_length or width
            position = ground.by_height(boxes, given.person_height, focal_length, width)
        if len(lost := np.flatnonzero(~np.isfinite(position).all(axis=1))):
            raise DyadflowError(
                f"Person {rows.names[rows.person[lost[0]]]} in frame {rows.frame[lost[0]]} of "
                f"sequence {spool.sequence} stands on the horizon, so has no place on the ground."
            )
        yield People(rows.person, rows.frame, position, facing)
