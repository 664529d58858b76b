"""From a tracker's files to people.h5."""

from pathlib import Path
from tempfile import TemporaryDirectory

from dyadflow.config.parameters import GroundParameters
from dyadflow.datasets.people import find_detections
from dyadflow.errors import DyadflowError
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.people import PEOPLE, first_windows, write_sequence
from dyadflow.io.tracks.sorting import FrameSorter
from dyadflow.io.tracks.units import check_degrees, check_pixels
from dyadflow.method.pairs.ground import on_the_ground


def place_people(source: Path, people: Output, parameters: GroundParameters) -> None:
    """Write people.h5 from a tracker's table or a folder of annotations."""
    parts, image_width = find_detections(source)
    if image_width:
        parameters = parameters.model_copy(update={"image_width": image_width})
    with (
        hdf5.create(people, PEOPLE) as file,
        TemporaryDirectory(dir=Path(file.filename).parent) as folder,
    ):
        sorters: dict[str, FrameSorter] = {}
        for rows in parts:
            if rows.sequence not in sorters:
                sorters[rows.sequence] = FrameSorter(Path(folder, str(len(sorters))), rows)
            sorters[rows.sequence].add(rows)
        if not sorters:
            raise DyadflowError(f"{source} has no row with a position.")
        try:
            for sequence, sorter in sorted(sorters.items()):
                if parameters.image_width and not parameters.homography:
                    check_pixels(next(iter(sorter)), parameters.image_width)
                write_sequence(file, sequence, sorter.names, on_the_ground(sorter, parameters))
            check_degrees(first_windows(file))
        except DyadflowError as fault:
            raise DyadflowError(f"{source}: {fault}") from None
