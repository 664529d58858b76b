import os
import pickle

import h5py
import numpy as np
import pytest

from dyadflow import load_model
from dyadflow.errors import DyadflowError
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.atomic import atomic
from dyadflow.storage.dictionary_file import read_dictionary
from dyadflow.storage.model_file import read_model, write_model


class Call:
    def __init__(self, function, *arguments):
        self.recipe = function, arguments

    def __reduce__(self):
        return self.recipe


def test_a_model_file_is_an_ordinary_pickle_of_plain_data(tmp_path):
    contents = {"a": np.arange(6.0).reshape(2, 3).T, "b": [np.empty((0, 4), "f4"), "é", None, 1.5]}
    write_model(tmp_path / "model.pkl", contents)
    for model in (
        read_model(tmp_path / "model.pkl"),
        pickle.loads((tmp_path / "model.pkl").read_bytes()),
    ):
        assert model["format_version"] == 1
        np.testing.assert_equal({key: model[key] for key in contents}, contents)


def test_objects_cannot_be_written_to_a_model(tmp_path):
    with pytest.raises(TypeError):
        write_model(tmp_path / "model.pkl", {"parameters": Parameters()})
    assert not list(tmp_path.iterdir())


def test_loading_a_model_runs_no_code(tmp_path):
    (tmp_path / "model.pkl").write_bytes(pickle.dumps(Call(os.mkdir, str(tmp_path / "ran"))))
    with pytest.raises(DyadflowError, match="not a dyadflow model: it asks to run"):
        load_model(tmp_path / "model.pkl")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a dyadflow model"),
        (b"hello", "not a dyadflow model"),
        (pickle.dumps([1, 2]), "not a dyadflow model"),
        (pickle.dumps(Call(np.ndarray, (1,), "O", b"12345678")), "array of type O"),
        (pickle.dumps({"format": "dyadflow model", "format_version": 2}), "format version 2"),
        (pickle.dumps({"format": "dyadflow model", "format_version": 1}), "damaged"),
    ],
    ids=["empty", "text", "foreign", "pointers", "newer", "hollow"],
)
def test_other_files_are_refused_by_name(tmp_path, content, message):
    (tmp_path / "model.pkl").write_bytes(content)
    with pytest.raises(DyadflowError, match=rf"model\.pkl.*{message}"):
        load_model(tmp_path / "model.pkl")


def test_foreign_newer_and_broken_artifacts_are_refused(tmp_path):
    path = tmp_path / "a.h5"
    with hdf5.create(path, "clusters", Parameters(), "clip"):
        pass
    with pytest.raises(DyadflowError, match="not a dyadflow codes file"):
        hdf5.read(path, "codes")
    with pytest.raises(DyadflowError, match="not a dyadflow dictionary"):
        read_dictionary(path)
    with h5py.File(path, "a") as file:
        file.attrs["format_version"] = 2
    with pytest.raises(DyadflowError, match="format version 2"):
        hdf5.read(path, "clusters")
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(DyadflowError, match=r"a\.h5 cannot be read"):
        hdf5.read(path, "clusters")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def write_half(path):
        with atomic(path) as scratch:
            scratch.write_text("ne")
            raise OSError("disk full")

    (tmp_path / "a").write_text("old")
    with pytest.raises(DyadflowError, match="a cannot be written: disk full"):
        write_half(tmp_path / "a")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
