"""Medians and means of tracks that have gaps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.people import People


def median(values: Floats, axis: int = -1) -> Floats:
    """Return the median of what is not NaN, and NaN without a warning if nothing is."""
    if not values.shape[axis]:
        return np.asarray(values.sum(axis) + np.nan)
    ordered, count = np.sort(values, axis), np.isfinite(values).sum(axis, keepdims=True)
    low, high = (np.take_along_axis(ordered, at, axis) for at in ((count - 1) // 2, count // 2))
    return np.asarray((low + high).squeeze(axis) / 2)


def mean(values: NDArray[Any], weights: Floats | float = 1) -> NDArray[Any]:
    """Return each row's weighted mean of what is not NaN."""
    weights = np.where(np.isfinite(values), weights, 0)
    total = weights.sum(axis=-1)
    return np.asarray(
        (np.nan_to_num(values) * weights).sum(-1) / np.where(total > 0, total, 1)
        + np.where(total > 0, 0, np.nan)
    )


def by_person(values: Floats, person: Ints, count: int) -> Floats:
    """Return the median of each of `count` people's rows."""
    medians = np.full((count, *values.shape[1:]), np.nan)
    for rows in _each(person):
        medians[person[rows[0]]] = median(values[rows], axis=0)
    return medians


def filled(values: Floats, people: People, default: Floats | float) -> Floats:
    """Bridge each person's gaps in time. Someone with no value at all gets the default."""
    values = values.copy()
    for rows in _each(people.person):
        if len(known := rows[np.isfinite(values[rows])]):
            values[rows] = np.interp(people.frame[rows], people.frame[known], values[known])
    return np.where(np.isnan(values), default, values)


def steadied(values: Floats, people: People, reach: int) -> Floats:
    """Take the median and then the mean over `reach` frames on each side: 2 reaches in all."""
    first, last = people.window(reach)
    near = np.arange(len(values))[:, None] + np.arange(-reach, reach + 1)
    is_near = (near >= first[:, None]) & (near <= last[:, None])
    near = near.clip(0, len(values) - 1)
    return mean(median(np.where(is_near, values[near], np.nan))[near], is_near * 1.0)


def _each(person: Ints) -> list[Ints]:
    order = np.argsort(person, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(person[order])) + 1) if len(order) else []
