"""Dense trajectories (Wang, Kläser, Schmid and Liu 2013): sample, follow the flow, prune."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from dyadflow.arrays import Floats, Image, Ints
from dyadflow.method.compiled import kernel
from dyadflow.method.pyramid import pyramid
from dyadflow.method.thinning import thinned
from dyadflow.method.tracks import Tracks
from dyadflow.parameters import TrajectoryParameters

STATIC_SPREAD = 3**0.5
ERRATIC_SPREAD = 50.0
JUMP_PIXELS = 20.0
JUMP_SHARE = 0.7
VARIATION_WINDOW = 12  # pixels


def dense_trajectories(
    frames: Iterable[Image], flows: Iterable[Floats], parameters: TrajectoryParameters
) -> Tracks:
    """Track a stream of grey frames, given the flow from each to the next."""
    none = _tracks(np.empty((0, parameters.length + 1, 3), np.float32), start=0, scale=0)
    batches = [vars(batch) for batch in (none, *_finished_tracks(frames, flows, parameters))]
    tracks = Tracks(**{name: np.concatenate([b[name] for b in batches]) for name in vars(none)})
    if parameters.max_tracks is None:
        return tracks
    # The finest scale has half of all tracks, but the wide tunnels of the coarse ones say more.
    return tracks[thinned(tracks.scale, parameters.max_tracks)]


def flow_variation(flow: Floats, frame_width: int) -> Floats:
    """Return the standard deviation of the flow vectors around each cell of its grid."""
    cells = 2 * max(round(VARIATION_WINDOW / 2 * flow.shape[1] / frame_width - 0.25), 1) + 1
    mean = cv2.blur(flow, (cells, cells))
    variance = cv2.blur(flow * flow, (cells, cells)) - mean * mean
    return np.asarray(np.sqrt(np.maximum(variance[..., 0] + variance[..., 1], 0)), np.float32)


def _finished_tracks(
    frames: Iterable[Image], flows: Iterable[Floats], parameters: TrajectoryParameters
) -> Iterator[Tracks]:
    trackers: list[_Tracker] = []
    for time, (frame, flow) in enumerate(zip(frames, flows, strict=False)):
        images = pyramid(frame, parameters.scales)
        trackers = trackers or [_Tracker(frame, image, parameters) for image in images]
        field = np.dstack([flow, flow_variation(flow, frame.shape[1])])
        for scale, (tracker, image) in enumerate(zip(trackers, images, strict=True)):
            tracker.seed(image)
            if len(paths := tracker.advance(field)):
                yield _tracks(paths, start=time + 1 - parameters.length, scale=scale)


def _tracks(paths: Floats, start: int, scale: int) -> Tracks:
    return Tracks(
        points=paths[:, :, :2],
        start=np.full(len(paths), start, np.int32),
        scale=np.full(len(paths), scale, np.int8),
        flow_variation=paths[:, :-1, 2],
    )


class _Tracker:
    """The live tracks of one scale. A path's rows are x, y and the flow variation there."""

    def __init__(self, frame: Image, image: Image, parameters: TrajectoryParameters) -> None:
        self.parameters = parameters
        self.height, self.width = frame.shape
        # Every cell may seed a track in every frame. Pages that stay unused cost no memory.
        capacity = (image.size // parameters.spacing**2) * parameters.length
        self.paths = np.empty((capacity, parameters.length + 1, 3), np.float32)
        self.ages = np.empty(capacity, np.int32)
        self.live = 0

    def seed(self, image: Image) -> None:
        """Start a track in each textured grid cell that holds none."""
        texture = np.asarray(cv2.cornerMinEigenVal(image, 3, ksize=3), np.float32)
        threshold = self.parameters.quality * float(texture.max())
        self.live = _seed(
            self.paths,
            self.ages,
            self.live,
            texture,
            threshold,
            self.parameters.spacing,
            self.width,
            self.height,
        )

    def advance(self, field: Floats) -> Floats:
        """Move every track one step; return the paths that are complete and pass the pruning."""
        finished = np.empty_like(self.paths[: self.live])
        self.live, count = _advance(
            self.paths, self.ages, self.live, field, self.width, self.height, finished
        )
        return finished[:count].copy()


@kernel
def _seed(
    paths: Floats,
    ages: Ints,
    live: int,
    texture: Floats,
    threshold: float,
    spacing: int,
    width: int,
    height: int,
) -> int:
    zoom_x, zoom_y = texture.shape[1] / width, texture.shape[0] / height
    rows, columns = texture.shape[0] // spacing, texture.shape[1] // spacing
    taken = np.zeros((rows + 1, columns + 1), np.bool_)
    for track in range(live):
        x, y = paths[track, ages[track], 0], paths[track, ages[track], 1]
        row, column = int((y + 0.5) * zoom_y / spacing), int((x + 0.5) * zoom_x / spacing)
        taken[min(row, rows), min(column, columns)] = True
    for row in range(rows):
        for column in range(columns):
            x, y = column * spacing + spacing // 2, row * spacing + spacing // 2
            if not taken[row, column] and texture[y, x] > threshold:
                paths[live, 0, 0] = (x + 0.5) / zoom_x - 0.5
                paths[live, 0, 1] = (y + 0.5) / zoom_y - 0.5
                ages[live] = 0
                live += 1
    return live


@kernel
def _advance(
    paths: Floats, ages: Ints, live: int, field: Floats, width: int, height: int, finished: Floats
) -> tuple[int, int]:
    zoom_x, zoom_y = field.shape[1] / width, field.shape[0] / height
    steps, count = paths.shape[1] - 1, 0
    for track in range(live - 1, -1, -1):  # backwards, so that the last can fill a gap
        age = ages[track]
        x, y = paths[track, age, 0], paths[track, age, 1]
        column, row = (x + 0.5) * zoom_x - 0.5, (y + 0.5) * zoom_y - 0.5
        x += _interpolate(field, column, row, 0)
        y += _interpolate(field, column, row, 1)
        paths[track, age, 2] = _interpolate(field, column, row, 2)
        paths[track, age + 1, 0], paths[track, age + 1, 1] = x, y
        ages[track] = age + 1
        inside = -0.5 < x < width - 0.5 and -0.5 < y < height - 0.5
        if inside and age + 1 < steps:
            continue
        if inside and passes_pruning(paths[track]):
            _copy(paths, track, finished, count)
            count += 1
        live -= 1
        _copy(paths, live, paths, track)
        ages[track] = ages[live]
    return live, count


@kernel
def _copy(source: Floats, source_row: int, target: Floats, target_row: int) -> None:
    # Slice assignment would take numba seconds to compile.
    for step in range(source.shape[1]):
        for channel in range(3):
            target[target_row, step, channel] = source[source_row, step, channel]


@kernel
def _interpolate(field: Floats, x: float, y: float, channel: int) -> float:
    last_row, last_column = field.shape[0] - 1, field.shape[1] - 1
    x, y = min(max(x, 0.0), last_column), min(max(y, 0.0), last_row)
    left, top = int(x), int(y)
    right, bottom = min(left + 1, last_column), min(top + 1, last_row)
    across, down = x - left, y - top
    upper = field[top, left, channel] * (1 - across) + field[top, right, channel] * across
    lower = field[bottom, left, channel] * (1 - across) + field[bottom, right, channel] * across
    return float(upper * (1 - down) + lower * down)


@kernel
def passes_pruning(points: Floats) -> bool:
    """Tell whether a path, with x and y in its first columns, is not static, erratic or a jump."""
    spread = max(points[:, 0].std(), points[:, 1].std())
    if spread < STATIC_SPREAD or spread > ERRATIC_SPREAD:
        return False
    path, longest = 0.0, 0.0
    for t in range(1, len(points)):
        step = np.hypot(points[t, 0] - points[t - 1, 0], points[t, 1] - points[t - 1, 1])
        path, longest = path + step, max(longest, step)
    return not (longest > JUMP_PIXELS and longest > JUMP_SHARE * path)
