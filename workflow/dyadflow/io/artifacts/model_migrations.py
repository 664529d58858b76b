"""What brings each earlier version of model.pkl up to the next, so that it keeps its scores."""

import numpy as np

from dyadflow.core.labels import background_among
from dyadflow.io.artifacts.formats import Contents


def _name_the_blocks(model: Contents) -> Contents:
    """Version 1 counted only the last features that it left out, and had both kinds' parameters."""
    parameters, classifier = dict(model["parameters"]), model["classifier"]
    optional = {}
    if model["input"] == "people":
        parameters = {key: parameters[key] for key in ("seed", "pair_features", "model")}
        learned, blocks = classifier["learned"], {"descriptor": 144}
        if context := learned.get("prototypes", learned["weights"]).shape[1] - 144:
            blocks["context"] = context
    else:
        del parameters["pair_features"]
        blocks, has_residuals = {}, parameters["codes"]["pooling"] == "residuals"
        for channel, arrays in model["dictionary"].items():
            blocks[channel] = arrays["atoms"].size if has_residuals else len(arrays["atoms"])
            if parameters["descriptors"]["mirror"]:
                optional[f"{channel} handedness"] = arrays["whitening"].shape[1]
    used = list(blocks if classifier["unused"] else blocks | optional)
    classifier = classifier | {"blocks": blocks | optional, "used": used}
    return model | {"parameters": parameters, "classifier": classifier}


def _leave_footage_as_it_is(model: Contents) -> Contents:
    """Version 2 had none of what is added here, and worked as it does with these values."""
    added = {
        "trajectories": dict.fromkeys(("even_rate", "even_light", "freeze_text"), False)
        | {"ignore": [], "zoom": False, "widen_short": False, "noise_gate": None},
        "dictionary": {"local_place": False},
        "model": {"rebalance": False, "know_limits": False, "background": []},
        "clusters": {"successors": 0, "reach": None},
    }
    parameters = {
        name: own | added[name] if name in added else own
        for name, own in model["parameters"].items()
    }
    model = model | {"parameters": parameters, "classifier": model["classifier"] | {"caution": 0}}
    limits: Contents = {"fps": 0, "usual_fps": 0, "height": 0, "strangeness": np.inf}
    limits |= {"likeness": -np.inf, "typical": np.zeros((1, 0), np.float32)}
    return model | {"limits": limits} if model["input"] == "videos" else model


def _use_no_network(model: Contents) -> Contents:
    """Version 3 had none."""
    if model["input"] == "people":
        return model
    network: Contents = dict.fromkeys(("model", "revision", "digest"))
    network |= {"frames": 6, "precision": "int8", "weight": [0.25, 0.5, 1], "penalty": 1}
    return model | {"parameters": model["parameters"] | {"network": network}, "probe": None}


def _label_each_frame(model: Contents) -> Contents:
    """Version 4 knew no keypoints or directions, and had no rules. It gets those that suit most."""
    if model["input"] != "people":
        return model
    labels, features = model["classifier"]["labels"], model["parameters"]["pair_features"]
    features = features | {"view": "auto", "min_confidence": 0.3, "keypoints": {}}
    features |= {"infer_facing": False, "view_distance": 0.9}
    rule = {"smoothing": (12, 6, 0), "threshold": 5, "log_steps": 2.5, "spread": 1.5}
    detector = {
        "labels": labels,
        "members": np.repeat(np.eye(len(labels))[..., None] / 2, 2, axis=2),
        "rules": [rule | {"abutting": 0, "seconds": 4}] * len(labels),
        "directed": [False] * len(labels),
        "background": background_among(labels),
        "video_shares": np.zeros((len(labels), 2)),
    }
    detector |= {"is_ordered": False, "exclusive": True, "complete": True}
    recipe = {"context": features["context"], "infer_facing": False, "directed": False, "parts": {}}
    return model | {
        "parameters": model["parameters"] | {"pair_features": features},
        "recipe": recipe,
        "detector": detector | {"step": 1 / 3, "inner_event_f1": 0},
        "labelling": "frames",
    }


MIGRATIONS = {
    1: _name_the_blocks,
    2: _leave_footage_as_it_is,
    3: _use_no_network,
    4: _label_each_frame,
}
