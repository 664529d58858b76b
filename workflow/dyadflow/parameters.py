"""The parameters of each stage. Their defaults are the `paper` preset."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field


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


Item = TypeVar("Item")
Whole = Annotated[int, BeforeValidator(_not_boolean)]
Number = Annotated[float, BeforeValidator(_not_boolean)]
Limit = Annotated[Whole | None, BeforeValidator(_null_from_text)]
MaybeNumber = Annotated[Number | None, BeforeValidator(_null_from_text)]
OneOrMore = Annotated[
    tuple[Item, ...],
    BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
    Field(min_length=1),
    AfterValidator(lambda values: tuple(sorted(set(values)))),
]
Candidates = OneOrMore[Annotated[Number, Field(gt=0)]]
Channels = OneOrMore[Literal["covariance", "flow", "hog", "hof", "mbh"]]
Row = tuple[Number, Number, Number]
Homography = Annotated[
    Annotated[tuple[Row, Row, Row], AfterValidator(_invertible)] | None,
    BeforeValidator(_null_from_text),
]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, validate_default=True
    )


class TrajectoryParameters(Section):
    height: Limit = Field(default=None, ge=32, le=4320)
    fps: MaybeNumber = Field(default=None, gt=0)
    flow: Literal["dis", "farneback"] = "dis"
    dis_stride: Number = Field(default=3, ge=1, le=16)
    dis_iterations: Whole = Field(default=16, ge=1, le=100)
    dis_refinements: Whole = Field(default=5, ge=0, le=100)
    flow_stride: MaybeNumber = Field(default=None, ge=1, le=16)
    cancel_camera: bool = False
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


class ClusterParameters(Section):
    groups: Whole = Field(default=5, ge=1, le=100)
    neighbours: Whole = Field(default=12, ge=1, le=100)
    partners: Whole = Field(default=24, ge=0, le=200)
    variation_floor: Number = Field(default=0.8, gt=0)
    eigenvectors: Whole = Field(default=10, ge=1, le=100)
    smoothness: Number = Field(default=0.5, ge=0)
    min_share: Number = Field(default=0.02, ge=0, lt=1)


class DescriptorParameters(Section):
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


class DictionaryParameters(Section):
    method: Literal["k-svd", "k-means"] = "k-svd"
    atoms: Whole = Field(default=512, ge=2, le=8192)
    sparsity: Whole = Field(default=6, ge=1, le=64)
    iterations: Whole = Field(default=5, ge=1, le=1000)
    samples: Whole = Field(default=12000, ge=100)
    whitening: Number = Field(default=0.75, ge=0, le=1)
    dimensions: Limit = Field(default=None, ge=1)
    unit_length: bool = True
    place: Number = Field(default=0, ge=0)


class CodeParameters(Section):
    sparsity: Whole = Field(default=6, ge=1, le=64)
    instances: Literal["groups", "clip"] = "groups"
    pooling: Literal["mean", "residuals"] = "mean"
    power: Number = Field(default=1, gt=0, le=1)


class ModelParameters(Section):
    classifier: Literal["miles", "svm", "ridge", "kernel-ridge"] = "miles"
    width: Candidates = (1.0,)
    penalty: Candidates = (0.02,)
    positive_weight: Number = Field(default=0.5, gt=0, lt=1)
    max_prototypes: Whole = Field(default=1000, ge=10)
    max_samples: Whole = Field(default=20000, ge=100)
    inner_folds: Whole = Field(default=3, ge=2)


class PairParameters(Section):
    fps: Number = Field(default=30, gt=0, le=1000)
    context: bool = False
    max_distance: Number = Field(default=20, gt=0)
    homography: Homography = None
    image_width: MaybeNumber = Field(default=None, gt=0)
    focal_length: MaybeNumber = Field(default=None, gt=0)
    person_height: Number = Field(default=1.7, gt=0)
    level_feet: bool = False


class Parameters(Section):
    """Everything that decides how a video, or a table of people, is processed."""

    seed: Whole = Field(default=0, ge=0, lt=2**32)
    trajectories: TrajectoryParameters = TrajectoryParameters()
    clusters: ClusterParameters = ClusterParameters()
    descriptors: DescriptorParameters = DescriptorParameters()
    dictionary: DictionaryParameters = DictionaryParameters()
    codes: CodeParameters = CodeParameters()
    model: ModelParameters = ModelParameters()
    pair_features: PairParameters = PairParameters()
