"""Tiny networks with random weights, of the kinds that transformers has for video and pictures."""

import pytest

torch = pytest.importorskip("torch", reason='install the extra: pip install ".[pretrained]"')
transformers = pytest.importorskip("transformers")

SIZES = {"hidden_size": 24, "num_hidden_layers": 1, "num_attention_heads": 2, "patch_size": 16}
SEEING = SIZES | {"image_size": 32, "intermediate_size": 48}
KINDS = {
    "VideoMAEForVideoClassification": SEEING | {"num_frames": 4},
    "TimesformerForVideoClassification": SEEING | {"num_frames": 3},
    "VivitForVideoClassification": SEEING | {"num_frames": 6, "tubelet_size": [2, 16, 16]},
    "VJEPA2Model": SIZES | {"crop_size": 32, "frames_per_clip": 2, "pred_num_hidden_layers": 1},
    "Dinov2Model": SIZES | {"image_size": 32},
}


def write_network(folder, kind="VideoMAEForVideoClassification", seed=0):
    torch.manual_seed(seed)
    network = getattr(transformers, kind)
    network(network.config_class(**KINDS[kind])).save_pretrained(folder)
    return folder
