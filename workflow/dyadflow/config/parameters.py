"""The parameters of each stage. Their defaults keep closest to the paper.

config/README.md gives the meaning and units of each. They enter a cache key by their values alone,
so their classes hold no logic.
"""

from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

# Each channel, and the class in `dyadflow.method.channels` that computes it.
CHANNELS = {
    "covariance": "covariances.Covariances",
    "flow": "covariances.Covariances",
    "hog": "histograms.Histograms",
    "hof": "histograms.Histograms",
    "mbh": "histograms.Histograms",
}


def _known_channel(name: str) -> str:
    if name not in CHANNELS:
        raise ValueError(f"Input should be one of {', '.join(CHANNELS)}")
    return name


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("Input should be a number")
    return value


def _null_from_text(value: Any) -> Any:
    # Snakemake's --config hands over every nested value as text.
    return None if value in ("null", "None") else value


def _invertible(matrix: Any) -> Any:
    (a, b, c), (d, e, f), (g, h, i) = matrix
    if a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) == 0:
        raise ValueError("Input should be a matrix that can be inverted")
    return matrix


def _as_boxes(value: Any) -> Any:
    """One box may stand for a list of it alone."""
    if not isinstance(value, list | tuple):
        return () if _null_from_text(value) is None else value
    return [value] if value and not isinstance(value[0], list | tuple) else value


Item = TypeVar("Item")
Part = TypeVar("Part", bound="Parameters")
Whole = Annotated[int, BeforeValidator(_not_boolean)]
Number = Annotated[float, BeforeValidator(_not_boolean)]
Seed = Annotated[Whole, Field(ge=0, lt=2**32)]
Limit = Annotated[Whole | None, BeforeValidator(_null_from_text)]
MaybeNumber = Annotated[Number | None, BeforeValidator(_null_from_text)]
OneOrMore = Annotated[
    tuple[Item, ...],
    BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
    Field(min_length=1),
    AfterValidator(lambda values: tuple(sorted(set(values)))),
]
Candidates = OneOrMore[Annotated[Number, Field(gt=0)]]
Channels = OneOrMore[Annotated[str, AfterValidator(_known_channel)]]
Name = Annotated[Annotated[str, Field(min_length=1)] | None, BeforeValidator(_null_from_text)]
Labels = Annotated[
    tuple[str, ...] | None,
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
    BeforeValidator(_null_from_text),
]
Offset = Annotated[Number, Field(ge=0)]
Size = Annotated[Number, Field(gt=0)]
Boxes = Annotated[tuple[tuple[Offset, Offset, Size, Size], ...], BeforeValidator(_as_boxes)]
Row = tuple[Number, Number, Number]
Homography = Annotated[
    Annotated[tuple[Row, Row, Row], AfterValidator(_invertible)] | None,
    BeforeValidator(_null_from_text),
]


class Parameters(BaseModel):
    """Some parameters. A step is given only the kinds that its stage declares."""

    section: ClassVar[str] = ""
    """The key of the config that they stand under, if any."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, validate_default=True
    )

    def part(self, kind: type[Part]) -> Part:
        """Return just the parameters of that kind, out of a whole config."""
        source = getattr(self, kind.section) if kind.section else self
        return kind.model_validate({name: getattr(source, name) for name in kind.model_fields})

    def as_config(self) -> dict[str, Any]:
        """Return them as they would stand in a config file."""
        values = self.model_dump(mode="json")
        return {self.section: values} if self.section else values


class FrameParameters(Parameters):
    section = "trajectories"

    height: Limit = Field(default=None, ge=32, le=4320)
    fps: MaybeNumber = Field(default=None, gt=0)
    even_rate: bool = False
    even_light: bool = False
    freeze_text: bool = False
    ignore: Boxes = ()
    zoom: bool = False
    widen_short: bool = False


def keeps_frames(parameters: FrameParameters) -> bool:
    """Tell whether the flow's file holds the frames: they are small, or the video lacks some."""
    return bool(parameters.height or (parameters.even_rate and parameters.fps))


class FlowParameters(FrameParameters):
    flow: Literal["dis", "farneback"] = "dis"
    dis_stride: Number = Field(default=3, ge=1, le=16)
    dis_iterations: Whole = Field(default=16, ge=1, le=100)
    dis_refinements: Whole = Field(default=5, ge=0, le=100)
    flow_stride: MaybeNumber = Field(default=None, ge=1, le=16)
    cancel_camera: bool = False
    noise_gate: MaybeNumber = Field(default=None, ge=1)


class TrackingParameters(Parameters):
    section = "trajectories"

    detector: Literal["dense", "interest-points"] = "dense"
    scales: Whole = Field(default=8, ge=1, le=16)
    spacing: Whole = Field(default=5, ge=1, le=32)
    seed_every: Limit = Field(default=None, ge=1, le=100)
    quality: Number = Field(default=0.001, gt=0, lt=1)
    length: Whole = Field(default=15, ge=2, le=100)
    min_spread: Number = Field(default=1.732, ge=0)
    max_spread: Number = Field(default=50, gt=0)
    max_jump: Number = Field(default=20, gt=0)
    max_tracks: Limit = Field(default=2000, ge=10)


class TrajectoryParameters(TrackingParameters, FlowParameters):
    """Two stages share this section of the config."""


class ClusterParameters(Parameters):
    section = "clusters"

    groups: Whole = Field(default=5, ge=1, le=100)
    neighbours: Whole = Field(default=12, ge=1, le=100)
    partners: Whole = Field(default=24, ge=0, le=200)
    successors: Whole = Field(default=8, ge=0, le=100)
    reach: MaybeNumber = Field(default=0.5, gt=0)
    variation_floor: Number = Field(default=0.8, gt=0)
    eigenvectors: Whole = Field(default=10, ge=1, le=100)
    smoothness: Number = Field(default=0.5, ge=0)
    min_share: Number = Field(default=0.02, ge=0, lt=1)


class DescriptorParameters(Parameters):
    section = "descriptors"

    channels: Channels = ("covariance",)
    tunnel: Whole = Field(default=16, ge=2, le=32)
    time_cells: Whole = Field(default=3, ge=1, le=10)
    row_step: Whole = Field(default=1, ge=1, le=4)
    keep_mean: bool = False
    layout: bool = False
    mirror: bool = False
    gradient_scale: Number = Field(default=0.05, gt=0)
    orientation_scale: Number = Field(default=0.4, gt=0)
    flow_scale: Number = Field(default=2.0, gt=0)
    flow_gradient_scale: Number = Field(default=30.0, gt=0)
    eigenvalue_floor: Number = Field(default=0.03, gt=0)


class DictionaryParameters(Parameters):
    section = "dictionary"

    method: Literal["k-svd", "k-means"] = "k-svd"
    atoms: Whole = Field(default=512, ge=2, le=8192)
    sparsity: Whole = Field(default=6, ge=1, le=64)
    iterations: Whole = Field(default=5, ge=1, le=1000)
    samples: Whole = Field(default=12000, ge=100)
    whitening: Number = Field(default=0.75, ge=0, le=1)
    dimensions: Limit = Field(default=None, ge=1)
    unit_length: bool = True
    place: Number = Field(default=0, ge=0)
    local_place: bool = False


class CodeParameters(Parameters):
    section = "codes"

    sparsity: Whole = Field(default=6, ge=1, le=64)
    instances: Literal["groups", "clip"] = "groups"
    pooling: Literal["mean", "residuals"] = "mean"
    power: Number = Field(default=1, gt=0, le=1)


class EmbeddingParameters(Parameters):
    section = "network"

    digest: Name = None
    frames: Whole = Field(default=6, ge=1, le=64)
    precision: Literal["int8", "float32"] = "int8"


class NetworkParameters(EmbeddingParameters):
    """The embeddings depend on the weights' digest, and not on where those are found."""

    model: Name = None
    revision: Name = None
    weight: Candidates = (0.25, 0.5, 1.0)
    penalty: Number = Field(default=1, gt=0)


class ModelParameters(Parameters):
    section = "model"

    classifier: Literal["miles", "svm", "ridge", "kernel-ridge", "kernel-forest"] = "miles"
    width: Candidates = (1.0,)
    penalty: Candidates = (0.02,)
    positive_weight: Number = Field(default=0.5, gt=0, lt=1)
    max_prototypes: Whole = Field(default=1000, ge=10)
    max_samples: Whole = Field(default=20000, ge=100)
    inner_folds: Whole = Field(default=3, ge=2)
    rebalance: bool = False
    know_limits: bool = False
    background: Labels = None


class GroundParameters(Parameters):
    section = "pair_features"

    homography: Homography = None
    image_width: MaybeNumber = Field(default=None, gt=0)
    focal_length: MaybeNumber = Field(default=None, gt=0)
    person_height: Number = Field(default=1.7, gt=0)
    level_feet: bool = False
    view: Literal["auto", "eye-level", "overhead"] = "auto"
    min_confidence: Number = Field(default=0.3, ge=0)
    keypoints: dict[str, str] = {}


class PairFeatureParameters(Parameters):
    section = "pair_features"

    fps: MaybeNumber = Field(default=None, gt=0, le=1000)
    context: bool = False
    infer_facing: bool = False
    max_distance: Number = Field(default=20, gt=0)


class FramingParameters(Parameters):
    section = "pair_features"

    view_distance: Number = Field(default=0.9, gt=0)


class PairParameters(GroundParameters, PairFeatureParameters, FramingParameters):
    """Three stages share this section of the config."""


class VideoParameters(Parameters):
    """All that decides how a video is processed, which a model of videos therefore keeps."""

    seed: Seed = 0
    trajectories: TrajectoryParameters = TrajectoryParameters()
    clusters: ClusterParameters = ClusterParameters()
    descriptors: DescriptorParameters = DescriptorParameters()
    dictionary: DictionaryParameters = DictionaryParameters()
    codes: CodeParameters = CodeParameters()
    network: NetworkParameters = NetworkParameters()
    model: ModelParameters = ModelParameters()


class PeopleParameters(Parameters):
    """All that decides how tracked people are processed, which a model of pairs keeps."""

    seed: Seed = 0
    pair_features: PairParameters = PairParameters()
    model: ModelParameters = ModelParameters()
