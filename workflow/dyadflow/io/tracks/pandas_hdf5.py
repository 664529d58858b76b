"""A data frame with several header rows, as pandas stores it in HDF5.

pandas' own reader unpickles the file's attributes, which lets a file run any code.
"""

import io
import pickle
from collections.abc import Iterator
from typing import Any, NoReturn

import h5py
import numpy as np

from dyadflow.core.arrays import Floats, Ints
from dyadflow.io.tables.parts import rows_a_part


class StoredFrame:
    """Of either format: "table", which DeepLabCut writes, or "fixed"."""

    def __init__(self, node: h5py.Group) -> None:
        self._node = node
        self.columns: list[tuple[str, ...]] = []
        if "table" in node:
            self._blocks = _plain(node.attrs["values_cols"])
            for block in self._blocks:
                columns = _plain(node["table"].attrs[f"{block}_kind"])
                self.columns += [one if isinstance(one, tuple) else (one,) for one in columns]
            return
        self._blocks = [f"block{index}" for index in range(node.attrs["nblocks"])]
        for block in self._blocks:
            levels = [
                node[f"{block}_items_level{level}"][()][node[f"{block}_items_label{level}"][()]]
                for level in range(node.attrs.get(f"{block}_items_nlevels", 0))
            ]
            self.columns += zip(*(np.char.decode(one).tolist() for one in levels), strict=True)

    def __iter__(self) -> Iterator[tuple[Ints, Floats]]:
        """Yield the index and the values of some rows at a time."""
        step, node = rows_a_part(len(self.columns)), self._node
        for start in range(0, len(node["table" if "table" in node else "axis1"]), step):
            rows = slice(start, start + step)
            if "table" in node:
                table = node["table"][rows]
                index, blocks = table["index"], [table[block] for block in self._blocks]
            else:
                index = node["axis1"][rows]
                blocks = [node[f"{block}_values"][rows] for block in self._blocks]
            yield index.astype(np.int64), np.column_stack(blocks).astype(float)


def stored_frame(file: h5py.File) -> StoredFrame | None:
    for node in file.values():
        if node.attrs.get("pandas_type") in (b"frame", b"frame_table"):
            return StoredFrame(node)
    return None


class _PlainValues(pickle.Unpickler):
    """Builds lists, tuples and text, and can reach no class or function."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"its header holds a {module}.{name} in place of plain names")


def _plain(attribute: bytes) -> Any:
    return _PlainValues(io.BytesIO(attribute)).load()
