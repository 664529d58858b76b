"""Bodies whose true places and headings are known, and their files as trackers write them."""

import pickle

import h5py
import numpy as np
import pandas as pd

from dyadflow.config.parameters import GroundParameters
from dyadflow.inference.placing import place_people
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.people import read_notes, read_people, read_stated, read_view

# Forwards and leftwards, in body lengths.
MOUSE = {
    **{"Snout": 0.5, "EarL": 0.27 + 0.12j, "EarR": 0.27 - 0.12j, "Center": -0.04},
    **{"hip left": -0.3 + 0.15j, "hip right": -0.3 - 0.15j, "tailbase": -0.5},
    "Tail_end": -1.3 + 0.4j,
}
# Forwards, leftwards and up, in metres, in COCO's order. It is not quite the build that is assumed.
SIDED = {
    **{"eye": (0.08, 0.03, 1.6), "ear": (0.01, 0.08, 1.58), "shoulder": (0, 0.19, 1.4)},
    **{"elbow": (0, 0.22, 1.1), "wrist": (0.1, 0.2, 0.87), "hip": (0, 0.1, 0.9)},
    **{"knee": (0.02, 0.1, 0.46), "ankle": (0, 0.1, 0.07)},
}
HUMAN = {"nose": (0.11, 0, 1.56)} | {
    f"{side}_{kind}": (forwards, sign * leftwards, up)
    for kind, (forwards, leftwards, up) in SIDED.items()
    for side, sign in (("left", 1), ("right", -1))
}
NAMES, SCORER = ["1", "2"], "DLC_resnet50_trialJan1shuffle1_1000"
WIDTH, CAMERA_HEIGHT = 1280, 1.5


def walks(frames=120):
    """Return the places and headings of two who circle, as complex (frames, 2)."""
    turn = np.exp(2j * np.pi * np.arange(frames)[:, None] / frames * [1, -1])
    return turn + np.array([-1, 1.5 + 0.5j]), 1j * turn * [1, -1]


def with_confidence(image):
    return np.stack([image.real, image.imag, np.full(image.shape, 0.9)], axis=-1).round(3)


def mice(length=80, turn=1, shift=400 + 400j, frames=120):
    """Return (frames, 2, parts, 3) from above."""
    place, gaze = walks(frames)
    ground = place[..., None] + gaze[..., None] * np.array(list(MOUSE.values()))
    return with_confidence((ground * turn).conj() * length + shift)


def humans(place, gaze, statures=(1, 1), overhead=False):
    """Return (frames, 2, parts, 3) for a camera at the origin that looks along +y, or down."""
    forwards, leftwards, up = np.transpose(list(HUMAN.values()))[:, None] * np.c_[list(statures)]
    ground = place[..., None] + gaze[..., None] * (forwards + 1j * leftwards)
    if overhead:
        return with_confidence(ground.conj() * 100 + 500 + 500j)
    rays = (ground.real + 1j * (CAMERA_HEIGHT - up)) / ground.imag
    return with_confidence(rays * WIDTH + WIDTH / 2 + 360j)


def long_table(points, parts):
    frame, person, part = np.indices(points.shape[:3]).reshape(3, -1)
    who = {"frame": frame, "person": np.array(NAMES)[person], "keypoint": np.array([*parts])[part]}
    return pd.DataFrame(who).join(pd.DataFrame(points.reshape(-1, 3), columns=["x", "y", "conf"]))


def write_long(folder, points, parts):
    long_table(points, parts).to_csv(path := folder / "trial.csv", index=False)
    return path


def write_wide(folder, points, parts):
    columns = [f"{part}_{axis}" for part in parts for axis in ("x", "y", "conf")]
    index = pd.MultiIndex.from_product([range(len(points)), NAMES], names=["Frame", "Track ID"])
    pd.DataFrame(points.reshape(len(index), -1), index, columns).to_csv(folder / "trial.csv")
    return folder / "trial.csv"


def deeplabcut_table(points, parts):
    levels = {"scorer": [SCORER], "individuals": NAMES, "bodyparts": list(parts)}
    levels["coords"] = ["x", "y", "likelihood"]
    columns = pd.MultiIndex.from_product(levels.values(), names=levels)
    table = pd.DataFrame(np.nan_to_num(points).reshape(len(points), -1), columns=columns)
    for axis in levels["coords"]:
        table[SCORER, "single", "feeder", axis] = 1.0
    return table


def write_deeplabcut_csv(folder, points, parts):
    deeplabcut_table(points, parts).to_csv(path := folder / f"trial{SCORER}_el.csv")
    return path


def write_deeplabcut_table(folder, points, parts):
    """As pandas stores a frame with format="table"."""
    table = deeplabcut_table(points, parts)
    rows = np.empty(len(table), [("index", int), ("values_block_0", float, table.shape[1:])])
    rows["index"], rows["values_block_0"] = table.index, table
    with h5py.File(path := folder / f"trial{SCORER}_el.h5", "w") as file:
        node = file.create_group("df_with_missing")
        node.attrs["pandas_type"] = np.bytes_("frame_table")
        node.attrs["values_cols"] = np.bytes_(pickle.dumps(["values_block_0"], 0))
        node["table"] = rows
        node["table"].attrs["values_block_0_kind"] = np.bytes_(pickle.dumps(list(table), 0))
    return path


def write_deeplabcut_fixed(folder, points, parts):
    """As pandas stores a frame by default."""
    table = deeplabcut_table(points, parts)
    with h5py.File(path := folder / f"trial{SCORER}.h5", "w") as file:
        node = file.create_group("tracks")
        node.attrs.update(pandas_type=np.bytes_("frame"), nblocks=1, block0_items_nlevels=4)
        node["axis1"], node["block0_values"] = table.index, table.to_numpy()
        for at, level in enumerate(table.columns.levels):
            node[f"block0_items_level{at}"] = np.array(list(level), "S")
            node[f"block0_items_label{at}"] = table.columns.codes[at]
    return path


def sleap_labels(points, parts, video="trial.mp4"):
    import sleap_io

    facts = {"shape": (len(points), 720, WIDTH, 3), "fps": 25.0}
    return sleap_io.Labels.from_numpy(
        points,
        videos=[sleap_io.Video(f"D:/videos/{video}", open_backend=False, backend_metadata=facts)],
        skeletons=[sleap_io.Skeleton(list(parts))],
        tracks=[sleap_io.Track(name) for name in NAMES],
        return_confidence=True,
    )


def sleap_writer(name, save, **options):
    def write(folder, points, parts):
        import sleap_io

        getattr(sleap_io, save)(sleap_labels(points, parts), str(folder / name), **options)
        return folder / name

    return write


WRITERS = {
    "long": write_long,
    "wide": write_wide,
    "DeepLabCut CSV": write_deeplabcut_csv,
    "DeepLabCut table": write_deeplabcut_table,
    "DeepLabCut fixed": write_deeplabcut_fixed,
    "slp": sleap_writer("labels.v001.slp", "save_slp"),
    "SLEAP HDF5": sleap_writer("labels.v001.000_trial.analysis.h5", "save_analysis_h5"),
    "SLEAP HDF5 by frame": sleap_writer("any.h5", "save_analysis_h5", preset="standard"),
    "SLEAP CSV": sleap_writer("labels.v001.000_trial.analysis.csv", "save_csv"),
}


class Placed:
    """The contents of a source's people.h5."""

    def __init__(self, source, scratch, **settings):
        place_people(source, Output(scratch / "people.h5", {}), GroundParameters(**settings))
        with h5py.File(scratch / "people.h5") as file:
            nodes = hdf5.named_nodes(file)
            self.sequences = {name: read_people(one, range(10**6)) for name, one in nodes.items()}
            self.stated = {name: read_stated(one) for name, one in nodes.items()}
            self.names = {name: hdf5.text(one["names"]) for name, one in nodes.items()}
            self.notes, self.view = " ".join(read_notes(file)), read_view(file)
        self.people = next(iter(self.sequences.values()))
