"""SLEAP's own .slp files, and the HDF5 files that it exports for analysis."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from dyadflow.core.arrays import Floats
from dyadflow.core.people import Detections
from dyadflow.core.sequences import Stated
from dyadflow.errors import DyadflowError
from dyadflow.io.tables.names import identifier
from dyadflow.io.tables.parts import rows_a_part
from dyadflow.io.tracks.keypoints import keypoint_rows
from dyadflow.io.tracks.layout import no_identities
from dyadflow.io.tracks.naming import VIDEO_SUFFIX, sequence_of, video_name

AXES = ("frame", "track", "node", "xy")
USUAL_AXES = ("track", "xy", "node", "frame")
UNTRANSPOSED_AXES = ("frame", "node", "xy", "track")
NO_TRACKS = "none of its instances has a track"
BODIES_A_PART = 10_000


def is_analysis(file: h5py.File) -> bool:
    return isinstance(file.get("tracks"), h5py.Dataset) and "node_names" in file


def read_analysis(path: Path, file: h5py.File) -> Iterator[Detections]:
    """sleap-io would load all of the file, and fails on an older one that has no scores."""
    names = [identifier(name.decode()) for name in file.get("track_names", [])]
    parts = [name.decode() for name in file["node_names"]]
    if not names:
        raise no_identities(path, NO_TRACKS)
    video = file["video_path"][()] if "video_path" in file else b""
    facts = json.loads(file.attrs.get("video_backend_metadata", "{}"))
    sequence, stated = _of_video(path, video.decode() if isinstance(video, bytes) else "", facts)
    axes = USUAL_AXES if file.attrs.get("transpose", True) else UNTRANSPOSED_AXES
    axes = tuple(json.loads(file["tracks"].attrs.get("dims", "[]"))) or axes
    step = rows_a_part(3 * len(names) * len(parts))
    for start in range(0, file["tracks"].shape[axes.index("frame")], step):
        frames = slice(start, start + step)
        xy = _by_frame(file["tracks"], axes, frames)
        scores = np.full(xy.shape[:-1], np.nan)
        if "point_scores" in file:
            scores = _by_frame(file["point_scores"], [one for one in axes if one != "xy"], frames)
        frame, person = np.indices(xy.shape[:2]).reshape(2, -1)
        points = np.concatenate([xy, scores[..., None]], axis=-1).reshape(-1, len(parts), 3)
        yield keypoint_rows(sequence, names, person, frame + start, points, parts, stated)


def read_slp(path: Path, notes: list[str]) -> Iterator[Detections]:
    import sleap_io  # slow to import, and only this format needs it

    labels = sleap_io.load_slp(str(path.absolute()), open_videos=False, lazy=True)
    if not labels.tracks:
        raise no_identities(path, NO_TRACKS)
    names = list(dict.fromkeys(identifier(track.name) for track in labels.tracks))
    person = {id(track): names.index(identifier(track.name)) for track in labels.tracks}
    videos = {
        id(video): one
        for video, one in zip(labels.videos, _videos(path, labels.videos), strict=True)
    }
    kept = untracked = 0
    bodies = ((frame, one) for frame in labels.labeled_frames for one in _instances(frame))
    for _, alike in groupby(bodies, lambda one: (id(one[0].video), id(one[1].skeleton))):
        while batch := list(islice(alike, BODIES_A_PART)):
            tracked = [(frame, one) for frame, one in batch if one.track is not None]
            kept, untracked = kept + len(tracked), untracked + len(batch) - len(tracked)
            if tracked:
                sequence, stated = videos[id(batch[0][0].video)]
                who = np.array([(person[id(one.track)], int(at.frame_idx)) for at, one in tracked])
                points = np.array([_points(one.points) for _, one in tracked])
                parts = batch[0][1].skeleton.node_names
                yield keypoint_rows(sequence, names, who[:, 0], who[:, 1], points, parts, stated)
    if untracked and not kept:
        raise no_identities(path, NO_TRACKS)
    if untracked:
        notes.append(f"{untracked:,} instances of {path} have no track, and are not used.")


def _instances(frame: Any) -> list[Any]:
    """An instance that a user has placed goes before the prediction for its track."""
    own = frame.user_instances
    corrected = {id(one.track) for one in own if one.track is not None}
    return [*own, *(one for one in frame.predicted_instances if id(one.track) not in corrected)]


def _points(stored: Any) -> Floats:
    points = np.full((len(stored), 3), np.nan)
    points[:, :2] = np.where(stored["visible"][:, None], stored["xy"], np.nan)
    if "score" in stored.dtype.names:
        points[:, 2] = stored["score"]
    return points


def _videos(path: Path, videos: list[Any]) -> list[tuple[str, Stated]]:
    found: list[tuple[str, Stated]] = []
    for index, video in enumerate(videos):
        video = video.source_video or video  # a package holds the frames itself
        sequence, stated = _of_video(path, str(video.filename), video.backend_metadata or {})
        sequence += f"-{index}" if len(videos) > 1 and not stated.video else ""
        if any(sequence == other for other, _ in found):
            raise DyadflowError(f"{path} has two videos named {sequence}. Export each by itself.")
        found.append((sequence, stated))
    return found


def _of_video(path: Path, stored_path: str, facts: Mapping[str, Any]) -> tuple[str, Stated]:
    video, shape = video_name(stored_path), facts.get("shape")
    stated = Stated(path, facts.get("fps") or None, 0, shape[2] if shape else None, video)
    return VIDEO_SUFFIX.sub("", video) or sequence_of(path), stated


def _by_frame(array: h5py.Dataset, axes: Sequence[str], frames: slice) -> Floats:
    block = array[tuple(frames if axis == "frame" else slice(None) for axis in axes)]
    return np.asarray(block.transpose([axes.index(axis) for axis in AXES if axis in axes]), float)
