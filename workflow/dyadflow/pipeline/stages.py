"""The table of stages. Cache keys, paths, publishing, cleaning and submissions follow from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, NamedTuple, cast

from dyadflow.config.parameters import (
    CHANNELS,
    ClusterParameters,
    CodeParameters,
    DescriptorParameters,
    DictionaryParameters,
    EmbeddingParameters,
    FlowParameters,
    FrameParameters,
    FramingParameters,
    GroundParameters,
    PairFeatureParameters,
    Parameters,
    PeopleParameters,
    TrackingParameters,
    VideoParameters,
)
from dyadflow.config.schema import Branch, Config


class Scope(Enum):
    """What one job of a stage covers, and so what names its file in the cache."""

    CLIP = "one clip: its video's content and its excerpt"
    PEOPLE = "the content of the tracks"
    PAIRS = "the tracks, and which of their pairs are described"
    TRAINING = "one fold: the content of its training samples"
    TRAINING_LABELS = "one fold: its training samples, with their labels and groups"
    FOLD = "one fold: the content of its training and test samples"
    ALL_FOLDS = "every fold, and all that is known of their samples"
    OTHER = "whatever its rule asks for"


class Submission(NamedTuple):
    """What one job asks of a cluster. Both amounts double with each retry."""

    job_group: str
    minutes: int
    megabytes: int = 1000


# How many clips, folds or points of a sweep go into one submission of each job group.
JOB_GROUP_SIZES = {"checks": 50, "clips": 10, "folds": 3, "scores": 8, "scans": 10, "tracks": 1}
MOST_MINUTES = 120  # of one submission, however many points of a sweep its clips or folds have


@dataclass(frozen=True)
class Stage:
    name: str
    """Also that of its rule, and of its folder in the cache."""
    scope: Scope
    step: str
    """The function in `dyadflow.pipeline.steps` that does a job."""
    needs: tuple[str, ...] = ()
    """The stages whose files it reads. The input functions give its rule no others."""
    parameters: tuple[type[Parameters], ...] = ()
    """The kinds of parameters that it takes. `Job.parameters` gives its rule no others."""
    seeded: bool = False
    libraries: tuple[str, ...] = ()
    """Those whose algorithms decide its numbers, so that another version may give others."""
    plugins: Callable[[Config], list[str]] = lambda config: []
    """Code that the config chooses by name, and that the step therefore does not import."""
    is_used: Callable[[Config], bool] = lambda config: True
    """If not, it has no jobs, and the stages that need it are given no files of it."""
    suffix: str = ".h5"
    published: str = ""
    """Its file's name in results/<name>/, if it is shown there."""
    submission: Submission | None = None
    """Without one, it runs where Snakemake does."""


def _channels(config: Config) -> list[str]:
    return [f"dyadflow.method.channels.{CHANNELS[name]}" for name in config.descriptors.channels]


VIDEO_STAGES = (
    Stage(
        "download",
        Scope.OTHER,
        step="data.download",
    ),
    Stage(
        "demo_clip",
        Scope.OTHER,
        step="data.render_demo_clip",
        libraries=("av", "cv2", "numpy", "scipy"),
        suffix=".mp4",
        submission=Submission("clips", minutes=1),
    ),
    Stage(
        "check",
        Scope.CLIP,
        step="data.check_clip",
        libraries=("av",),
        suffix=".txt",
        submission=Submission("checks", minutes=1),
    ),
    Stage(
        "survey",
        Scope.OTHER,
        step="data.list_damaged",
        needs=("check",),
        suffix=".json",
    ),
    Stage(
        "flow",
        Scope.CLIP,
        step="extraction.compute_flow",
        parameters=(FlowParameters,),
        libraries=("av", "cv2", "scipy"),
        submission=Submission("clips", minutes=2),
    ),
    Stage(
        "copies",
        Scope.OTHER,
        step="data.list_copies",
        needs=("flow",),
        libraries=("scipy",),
        suffix=".json",
    ),
    Stage(
        "trajectories",
        Scope.CLIP,
        step="extraction.track",
        needs=("flow",),
        parameters=(FrameParameters, TrackingParameters),
        libraries=("av", "cv2"),
        published="trajectories.h5",
        submission=Submission("clips", minutes=2),
    ),
    Stage(
        "clusters",
        Scope.CLIP,
        step="extraction.group_by_motion",
        needs=("trajectories",),
        parameters=(ClusterParameters,),
        seeded=True,
        libraries=("numpy", "scipy"),
        published="clusters.h5",
        submission=Submission("clips", minutes=1),
    ),
    Stage(
        "descriptors",
        Scope.CLIP,
        step="extraction.describe",
        needs=("flow", "trajectories", "clusters"),
        parameters=(FrameParameters, DescriptorParameters),
        libraries=("av", "cv2"),
        plugins=_channels,
        published="descriptors.h5",
        submission=Submission("clips", minutes=2),
    ),
    Stage(
        "network",
        Scope.CLIP,
        step="network.embed_clip",
        needs=("flow",),
        parameters=(FrameParameters, EmbeddingParameters),
        libraries=("av", "cv2", "torch", "transformers"),
        is_used=lambda config: bool(config.network.model),
        published="network.h5",
        submission=Submission("clips", minutes=2, megabytes=2000),
    ),
    Stage(
        "dictionary",
        Scope.TRAINING,
        step="learning.learn_dictionary",
        needs=("descriptors",),
        parameters=(DictionaryParameters,),
        seeded=True,
        libraries=("numpy", "scipy", "sklearn"),
        suffix=".npy",
        published="dictionary.npy",
        submission=Submission("folds", minutes=3),
    ),
    Stage(
        "codes",
        Scope.FOLD,
        step="learning.encode_clips",
        needs=("dictionary", "descriptors", "network"),
        parameters=(DescriptorParameters, DictionaryParameters, CodeParameters),
        libraries=("scipy",),
        published="codes.h5",
        submission=Submission("folds", minutes=5),
    ),
    Stage(
        "model",
        Scope.TRAINING_LABELS,
        step="learning.train_on_clips",
        needs=("dictionary", "codes"),
        parameters=(VideoParameters,),
        libraries=("highspy", "numpy", "scipy", "sklearn"),
        suffix=".pkl",
        published="model.pkl",
        submission=Submission("folds", minutes=3, megabytes=2000),
    ),
    Stage(
        "metrics",
        Scope.ALL_FOLDS,
        step="scoring.score_clips",
        needs=("codes", "model"),
        seeded=True,
        libraries=("numpy", "pandas", "scipy"),
        suffix=".json",
        submission=Submission("scores", minutes=3, megabytes=2000),
    ),
    Stage(
        "scan",
        Scope.OTHER,
        step="scanning.scan_video",
        needs=("model",),
        libraries=("av", "cv2", "numpy", "scipy"),
        suffix=".json",
        submission=Submission("scans", minutes=60, megabytes=2000),
    ),
)


def _for_recordings(name: str, minutes: int, megabytes: int = 1000, **changes: Any) -> Stage:
    stage = next(one for one in VIDEO_STAGES if one.name == name)
    submission = Submission(cast(Submission, stage.submission).job_group, minutes, megabytes)
    return replace(stage, submission=submission, **changes)


# The same stages, with chunks for clips.
RECORDING_STAGES = (
    _for_recordings("flow", 5, step="extraction.compute_flow_of_chunk"),
    _for_recordings("trajectories", 2),
    _for_recordings("clusters", 1),
    _for_recordings("descriptors", 3),
    _for_recordings("network", 10, 2000, step="network.embed_chunk"),
    _for_recordings("dictionary", 5, step="detection.learn_dictionary"),
    _for_recordings("codes", 15, step="detection.encode_chunks"),
    _for_recordings("model", 15, 2000, step="detection.train_on_recordings"),
    _for_recordings("metrics", 15, 2000, step="agreement.score_recordings"),
    _for_recordings(
        "scan", 10, step="scanning.scan_chunks", needs=("model", "descriptors", "network")
    ),
)

PEOPLE_STAGES = (
    Stage(
        "people",
        Scope.PEOPLE,
        step="pairs.put_on_the_ground",
        parameters=(GroundParameters,),
        libraries=("openpyxl", "pandas", "scipy", "sleap_io"),
        published="people.h5",
        submission=Submission("tracks", minutes=5),
    ),
    Stage(
        "pair_features",
        Scope.PAIRS,
        step="pairs.describe_pairs",
        needs=("people",),
        parameters=(PairFeatureParameters,),
        libraries=("openpyxl", "scipy"),
        published="pairs.h5",
        submission=Submission("tracks", minutes=5),
    ),
    Stage(
        "model",
        Scope.TRAINING_LABELS,
        step="pair_training.train_on_sequences",
        needs=("pair_features",),
        parameters=(PeopleParameters,),
        libraries=("av", "highspy", "numpy", "pandas", "scipy", "sklearn"),
        suffix=".pkl",
        published="model.pkl",
        submission=Submission("folds", minutes=3, megabytes=2000),
    ),
    Stage(
        "metrics",
        Scope.ALL_FOLDS,
        step="pair_scoring.score_pairs",
        needs=("people", "pair_features", "model"),
        seeded=True,
        libraries=("numpy", "pandas", "scipy"),
        suffix=".json",
        submission=Submission("scores", minutes=3, megabytes=2000),
    ),
    Stage(
        "scan",
        Scope.OTHER,
        step="pair_scanning.scan_tracks",
        needs=("model",),
        parameters=(PairFeatureParameters,),
        libraries=("numpy", "pandas", "scipy"),
        suffix=".json",
        submission=Submission("scans", minutes=10, megabytes=2000),
    ),
)

# These read the files of many points, so those files and not `needs` are in their keys.
CLOSING_STAGES = (
    Stage(
        "sweep",
        Scope.OTHER,
        step="sweep.compare_points",
        libraries=("numpy", "pandas", "scipy"),
        suffix=".json",
    ),
    Stage(
        "results",
        Scope.OTHER,
        step="results.publish",
        suffix=".json",
    ),
)

# The same stages, with views on pairs, and a model that also has their features.
_WITH_TRACKS: dict[str, dict[str, Any]] = {
    "flow": {
        "step": "pair_views.compute_flow_of_pairs",
        "needs": ("people",),
        "parameters": (FlowParameters, FramingParameters),
    },
    "model": {
        "step": "pair_training.train_on_tracked_recordings",
        "needs": ("pair_features", "dictionary", "codes"),
        "parameters": (VideoParameters, PeopleParameters),
    },
    "metrics": {
        "step": "pair_scoring.score_tracked_recordings",
        "needs": ("people", "pair_features", "codes", "model"),
    },
    "scan": {
        "step": "pair_scanning.scan_tracked_chunks",
        "needs": ("model", "people", "descriptors", "network"),
    },
}
TRACKED_STAGES = (
    *PEOPLE_STAGES[:2],
    *(replace(stage, **_WITH_TRACKS.get(stage.name, {})) for stage in RECORDING_STAGES),
)


def _closed(stages: Sequence[Stage], sweep: str, results: str) -> dict[str, Stage]:
    closing = (
        replace(x, step=step) for x, step in zip(CLOSING_STAGES, (sweep, results), strict=True)
    )
    return {stage.name: stage for stage in (*stages, *closing)}


# Each branch's stages by name, with every stage after those that it needs.
STAGES: dict[Branch, dict[str, Stage]] = {
    "videos": {stage.name: stage for stage in (*VIDEO_STAGES, *CLOSING_STAGES)},
    "recordings": _closed(RECORDING_STAGES, "sweep.compare_detectors", "results.publish_events"),
    "people": _closed(PEOPLE_STAGES, "sweep.compare_pair_models", "results.publish_events"),
    "tracked recordings": _closed(
        TRACKED_STAGES, "sweep.compare_pair_models", "results.publish_events"
    ),
}
