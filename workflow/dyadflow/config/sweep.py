"""A sweep's points: the config, with some parameters changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from dyadflow.config.schema import SWEEPABLE, Config, load_config
from dyadflow.errors import DyadflowError, listed

MOST_POINTS = 1000
FACTS = ("pair_features.fps",)  # of the input, which decide what its labels mean


@dataclass(frozen=True)
class Variant:
    """The config of one point."""

    name: str
    config: Config
    swept: dict[str, Any]
    """Its value of each parameter that any point of the sweep sets, by dotted name."""
    listed_as: str = ""
    """The name that it has in a list of variants, without its seed; none in a grid."""


def sweep_variants(settings: Mapping[str, Any]) -> list[Variant]:
    """Return every point, validated, or the config alone if it has no sweep."""
    base = {key: value for key, value in settings.items() if key != "sweep"}
    config = load_config(settings)
    if config.sweep is None:
        return [Variant("", config, {})]
    if config.protocol == "none":
        raise DyadflowError("sweep: protocol=none gives no score to compare the points by.")
    points = _grid(config.sweep) if isinstance(config.sweep, dict) else _named(config.sweep)
    _check_size(len(points))
    swept = list(dict.fromkeys(key for _, changes in points for key in changes))
    if fixed := [key for key in swept if key.split(".")[0] not in SWEEPABLE or key in FACTS]:
        raise DyadflowError(
            f"sweep: {', '.join(fixed)} cannot be swept. Sweep the preset, the seed, or a stage's "
            "parameter such as dictionary.atoms."
        )

    variants, faults = [], set()
    for listed_as, changes in points:
        try:
            point = load_config(_changed(base, changes))
        except DyadflowError as error:
            where = f"{listed_as}: " if listed_as else ""
            faults |= {where + line.strip() for line in str(error).splitlines()[1:]}
        else:
            values = _flat(point.model_dump(mode="json"))
            changed = (f"{key}={as_text(values[key])}" for key in changes)
            name = listed_as or ", ".join(changed)
            name += f", seed={point.seed}" if listed_as and "seed" in changes else ""
            own = {key: values.get(key) for key in swept}
            variants.append(Variant(name, point, own, listed_as))
    if faults:
        raise DyadflowError(listed("The sweep has faults:", sorted(faults)))
    names = [variant.name for variant in variants]
    if twice := [name for name in names if names.count(name) > 1]:
        raise DyadflowError(f"sweep: the point {twice[0]} comes twice.")
    return variants


def as_text(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(as_text, value))
    return "null" if value is None else str(value)


def _grid(axes: Mapping[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    axes = _flat(axes)
    for key, values in axes.items():
        if not isinstance(values, list) or not values:
            raise DyadflowError(f"sweep: {key} needs a list of values, such as [64, 128].")
    _check_size(prod(map(len, axes.values())) if axes else 0)
    return [("", dict(zip(axes, values, strict=True))) for values in product(*axes.values())]


def _named(variants: list[dict[str, Any]]) -> list[tuple[str, dict[str, Any]]]:
    points = []
    for number, variant in enumerate(variants, start=1):
        changes = _flat(variant)
        if not isinstance(name := changes.pop("name", None), str) or not name:
            raise DyadflowError(f"sweep: variant {number} needs a name, as text.")
        if isinstance(changes.get("seed"), list):
            for _, seed in _grid({"seed": changes["seed"]}):
                points.append((name, changes | seed))
        else:
            points.append((name, changes))
    return points


def _check_size(points: int) -> None:
    if not 0 < points <= MOST_POINTS:
        raise DyadflowError(f"sweep: it has {points} points, and needs from 1 to {MOST_POINTS}.")


def _flat(values: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in values.items():
        is_stage = isinstance(value, Mapping)
        flat |= {f"{key}.{name}": value[name] for name in value} if is_stage else {key: value}
    return flat


def _changed(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    values = dict(base)
    for key, value in changes.items():
        stage, _, name = key.partition(".")
        others = values.get(stage)
        values[stage] = (
            {**(others if isinstance(others, Mapping) else {}), name: value} if name else value
        )
    return values
