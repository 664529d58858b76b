"""An evaluation's answers on disk: in the cache, and as predictions.csv."""

from pathlib import Path

import pandas as pd

from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.atomic import atomic_csv
from dyadflow.storage.long_tables import write_parts


def write_answers(path: Path, answers: pd.DataFrame, parameters: Parameters) -> None:
    with hdf5.create(path, "answers", parameters, source=path.stem) as file:
        hdf5.add_text(file, "columns", list(answers), "column")
        for index, (_, cells) in enumerate(answers.items()):
            if is_text := isinstance(cells.dtype, pd.CategoricalDtype):
                hdf5.add_text(file, f"{index} texts", list(cells.cat.categories), "text")
            values = (cells.cat.codes if is_text else cells).to_numpy()
            hdf5.add(
                file, str(index), values, "sample", "index into texts" if is_text else "number"
            )


def read_answers(path: Path) -> pd.DataFrame:
    with hdf5.opened(path, "answers") as file:
        columns = {}
        for index, name in enumerate(hdf5.text(file["columns"])):
            columns[name] = file[str(index)][()]
            if (texts := file.get(f"{index} texts")) is not None:
                columns[name] = pd.Categorical.from_codes(columns[name], hdf5.text(texts))
        return pd.DataFrame(columns)


def write_predictions(path: Path, answers: pd.DataFrame) -> None:
    with atomic_csv(path) as file:
        write_parts(file, [answers.drop(columns="unit")])
