"""Trajectory tunnel descriptors, in one or more channels."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from dyadflow.arrays import Floats, Image, Ints
from dyadflow.method import covariances, histograms
from dyadflow.method.described import Described
from dyadflow.method.flow_field import Flow
from dyadflow.method.rounding import rounded
from dyadflow.method.tracks import WEEDED, Tracks
from dyadflow.method.tunnels import sections
from dyadflow.parameters import DescriptorParameters


def describe_tracks(
    frames: Iterable[Image],
    flows: Iterable[Flow],
    tracks: Tracks,
    groups: Ints,
    parameters: DescriptorParameters,
) -> Described:
    """Describe the tracks that belong to a motion group.

    With `mirror`, one that moves left by itself is described as its mirror image. A clip and its
    own mirror image then give the same, and a dictionary has only half as much to cover.
    """
    kept = np.flatnonzero(groups != WEEDED).astype(np.int32)
    tracks, first = tracks[kept], next(frames := iter(frames))
    kinds = {
        name: covariances.Covariances if name in covariances.CHANNELS else histograms.Histograms
        for name in parameters.channels
    }
    sums = {kind: kind(len(tracks), parameters) for kind in set(kinds.values())}
    side, cells = parameters.tunnel, parameters.time_cells
    drift = np.zeros(len(tracks), np.float32)
    for section in sections(chain([first], frames), flows, tracks, side, cells):
        drift[section.tracks] += section.at_centres("u", side)
        for of_kind in sums.values():
            of_kind.add(section)

    leftward = (drift < 0) & parameters.mirror
    channels: dict[str, Floats] = {}
    for name, kind in kinds.items():
        descriptors = sums[kind].descriptors(name)
        descriptors[leftward] = mirrored(descriptors[leftward], name, parameters)
        channels[name] = rounded(descriptors, axis=0)
    sides = np.where(leftward, -1, 1).astype(np.int8)
    return Described(channels, kept, groups[kept], tracks.centres, sides, len(first))


def mirrored(descriptors: Floats, channel: str, parameters: DescriptorParameters) -> Floats:
    """Return the descriptors that the same tracks have in the clip's mirror image."""
    mirror = covariances.mirrored if channel in covariances.CHANNELS else histograms.mirrored
    return mirror(descriptors, channel, parameters)
