"""Run a network that transformers has loaded on the pictures of one glimpse."""

import numpy as np
import torch

from dyadflow.core.arrays import Floats, Image
from dyadflow.core.features import NetworkInput
from dyadflow.method.network.int8 import use_int8


class Embedder:
    def __init__(self, network: torch.nn.Module, takes: NetworkInput, precision: str) -> None:
        self._device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        self._network = network.eval().requires_grad_(False).to(self._device)
        self._takes = takes
        if precision == "int8":
            use_int8(self._network)

    def __call__(self, pictures: Image) -> Floats:
        """Take (frames, side, side, RGB). Return a row for each frame, or else one for them all."""
        takes = self._takes
        levels = pictures * np.array(takes.gain, "f4") + np.array(takes.offset, "f4")
        frames = torch.from_numpy(levels).permute(0, 3, 1, 2).to(self._device)
        with torch.inference_mode():
            outputs = self._network(frames if takes.is_by_frame else frames[None])
            if (pooled := outputs.get("pooler_output")) is None:
                # Some networks gather all in their first token, and others in none.
                tokens = outputs["last_hidden_state"]
                pooled = torch.hstack([tokens[:, 0], tokens.mean(dim=1)])
            return np.asarray(pooled.flatten(start_dim=1).cpu())
