"""A pretrained network as training and a loaded model both use it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from dyadflow.config.parameters import EmbeddingParameters, NetworkParameters
from dyadflow.core.arrays import Floats, Image
from dyadflow.core.features import NetworkInput
from dyadflow.errors import DyadflowError
from dyadflow.io.networks import find_network, load_network, read_settings

# For a network that does not say: what nearly all were trained with.
USUAL_MEAN, USUAL_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


@dataclass(frozen=True)
class Network:
    """It is loaded when it is first used, and then once in each process."""

    folder: Path
    parameters: EmbeddingParameters

    @classmethod
    def of(cls, parameters: NetworkParameters) -> Self:
        """Find a model's network, and refuse other weights."""
        return cls(find_network(parameters)[0], parameters)

    @cached_property
    def takes(self) -> NetworkInput:
        config, preparing = read_settings(self.folder)
        sizes = preparing.get("crop_size"), config.get("image_size"), config.get("crop_size")
        if not (side := next(filter(None, (*sizes, preparing.get("size"))), None)):
            raise DyadflowError(f"The network in {self.folder} takes no pictures.")
        own_frames = config.get("num_frames") or config.get("frames_per_clip")
        is_by_frame = not own_frames or str(config.get("model_type")).startswith("xclip")
        mean, std = preparing.get("image_mean", USUAL_MEAN), preparing.get("image_std", USUAL_STD)
        if not preparing.get("do_normalize", True):
            mean, std = (0, 0, 0), (1, 1, 1)
        return NetworkInput(
            frames=self.parameters.frames if is_by_frame else int(own_frames or 0),
            side=_smallest(side),
            is_by_frame=is_by_frame,
            gain=tuple(preparing.get("rescale_factor", 1 / 255) / np.array(std)),
            offset=tuple(-(np.array(mean) + bool(preparing.get("offset"))) / std),
        )

    def embed(self, glimpses: Iterable[Image]) -> Floats:
        """Take each glimpse's pictures. Return (rows, entries), evenly over all their time."""
        return np.vstack(list(map(_loaded(self), glimpses)))


def _smallest(size: Any) -> int:
    sides = size.values() if isinstance(size, dict) else np.ravel(size)
    return int(min(filter(None, sides)))


@lru_cache(1)
def _loaded(network: Network) -> Callable[[Image], Floats]:
    from dyadflow.method.network.embedder import Embedder  # takes seconds to import

    takes, precision = network.takes, network.parameters.precision
    return Embedder(load_network(network.folder, takes.frames), takes, precision)
