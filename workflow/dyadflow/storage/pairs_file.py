"""pairs.h5: the features of each sequence's labelled pairs, a row for each pair and frame."""

from collections.abc import Iterator, Sequence

import h5py
import numpy as np
import pandas as pd

from dyadflow.arrays import Floats, Ints
from dyadflow.data.clip import Clip
from dyadflow.storage import hdf5

ROWS_A_READ = 16_384
# Each column of indices, and the list that they point into.
CODED = {"person_a": "names", "person_b": "names", "label": "labels", "group": "groups"}


def append_pairs(
    group: h5py.Group, samples: dict[str, Ints], descriptors: Floats, context: dict[str, Floats]
) -> None:
    for column, values in samples.items():
        units = f"index into {CODED[column]}" if column in CODED else "frame number"
        hdf5.append(group, column, values.astype(np.int32), "sample", units)
    dims = "sample, distance bin x configuration"
    hdf5.append(group, "descriptor", descriptors, dims, "co-occurrence", compression="lzf")
    if context:
        if "context" not in group:
            hdf5.add_text(group, "context_names", list(context), "feature")
        features = np.array(list(context.values()), np.float32).T
        hdf5.append(group, "context", features, "sample, feature", "see context_names")


def read_samples(file: h5py.File, recordings: Sequence[Clip]) -> pd.DataFrame:
    """Return who, when and what each sample of these recordings is, with its `row` in the file."""
    groups, tables = hdf5.named_groups(file), []
    for sequence in sorted({recording.name for recording in recordings}):
        if (group := groups.get(sequence)) is None:
            continue
        table = pd.DataFrame({"sequence": sequence, "frame": group["frame"][()]})
        for column, names in CODED.items():
            table[column] = pd.Categorical.from_codes(group[column][()], hdf5.text(group[names]))
        wanted = [recording.group for recording in recordings if recording.name == sequence]
        tables.append(table[table["group"].isin(wanted)].reset_index(names="row"))
    columns = ["row", "sequence", "frame", *CODED]
    samples = pd.concat(tables or [pd.DataFrame(columns=columns)], ignore_index=True)
    return samples.astype(dict.fromkeys(["sequence", *CODED], "category"))


def read_features(file: h5py.File, samples: pd.DataFrame) -> Iterator[Floats]:
    """Yield, in parts, the features of some of the rows that `read_samples` gave."""
    groups = hdf5.named_groups(file)
    for sequence, members in samples.groupby("sequence", observed=True, sort=False):
        group, rows = groups[sequence], members["row"].to_numpy()
        for part in np.split(rows, np.flatnonzero(np.diff(rows // ROWS_A_READ)) + 1):
            arrays = (group[name] for name in ("descriptor", "context") if name in group)
            yield np.hstack([array[part[0] : part[-1] + 1][part - part[0]] for array in arrays])
