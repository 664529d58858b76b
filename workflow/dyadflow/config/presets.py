"""The presets, as changes to the parameters' own defaults. The docs give the reasons."""

from typing import Any

Presets = dict[str, dict[str, dict[str, Any]]]

VIDEO_PRESETS: Presets = {
    "paper": {
        "descriptors": {"gradient_scale": 0.005, "orientation_scale": 0.04, "mirror": True},
        "dictionary": {"dimensions": 48, "place": 0.25},
    },
    "default": {
        "trajectories": {
            "height": 108,
            "fps": 15,
            "even_rate": True,
            "even_light": True,
            "freeze_text": True,
            "zoom": True,
            "widen_short": True,
            "dis_stride": 1.5,
            "dis_iterations": 8,
            "dis_refinements": 2,
            "flow_stride": 3,
            "cancel_camera": True,
            "noise_gate": 4,
            "scales": 4,
            "spacing": 4,
            "seed_every": 3,
            "length": 8,
            "min_spread": 0.35,
            "max_spread": 24,
            "max_jump": 10,
        },
        "clusters": {
            "neighbours": 8,
            "partners": 12,
            "successors": 0,
            "reach": None,
            "eigenvectors": 5,
        },
        "descriptors": {
            "channels": ["covariance", "flow", "mbh"],
            "tunnel": 10,
            "row_step": 2,
            "keep_mean": True,
            "layout": True,
            "mirror": True,
            "orientation_scale": 1,
            "flow_scale": 1,
            "flow_gradient_scale": 5,
            "eigenvalue_floor": 0.01,
        },
        "dictionary": {
            "method": "k-means",
            "atoms": 192,
            "samples": 20000,
            "iterations": 3,
            "whitening": 1,
            "dimensions": 48,
            "unit_length": False,
            "place": 0.25,
        },
        "codes": {"instances": "clip", "pooling": "residuals", "power": 0.35},
        "model": {"classifier": "ridge", "penalty": 0.1, "rebalance": True, "know_limits": True},
    },
}

NETWORK = {"model": "microsoft/xclip-base-patch32"}
VIDEO_PRESETS["pretrained"] = VIDEO_PRESETS["default"] | {"network": NETWORK}

_CLIPS = VIDEO_PRESETS["default"]
RECORDING_PRESETS: Presets = {
    "default": _CLIPS
    | {
        "dictionary": _CLIPS["dictionary"] | {"dimensions": 40, "local_place": True},
        "model": _CLIPS["model"] | {"penalty": 0.2, "max_samples": 1500, "inner_folds": 9},
    },
}
RECORDING_PRESETS["pretrained"] = RECORDING_PRESETS["default"] | {
    "network": NETWORK | {"frames": 4, "penalty": 0.3, "weight": [0.125, 0.25, 0.5, 1, 4]}
}

PEOPLE_PRESETS: Presets = {
    "paper": {"model": {"classifier": "svm", "penalty": 10}},
    "default": {
        "pair_features": {"context": True, "infer_facing": True, "level_feet": True},
        "model": {"classifier": "kernel-forest", "width": 2, "penalty": 2, "max_prototypes": 400},
    },
}

# With both, `model` is the regression on the video. The tracks have the default model of people.
TRACKED_PRESETS: Presets = {
    name: own | {"pair_features": PEOPLE_PRESETS["default"]["pair_features"]}
    for name, own in RECORDING_PRESETS.items()
}
