"""The methods paragraph of a run on recordings, filled from its config and metrics."""

from collections.abc import Mapping, Sequence
from math import inf
from pathlib import PurePath
from typing import Any

from dyadflow.core import __version__
from dyadflow.core.recordings import Recording
from dyadflow.evaluation.scores import RESAMPLES
from dyadflow.method.pairs.near import NEAREST
from dyadflow.viz.figures import counted, in_words, with_interval

REFERENCES = {
    "Choi et al., 2014": "Choi, W., Chao, Y.-W., Pantofaru, C., & Savarese, S. (2014). Discovering "
    "groups of people in images. European Conference on Computer Vision, 417-433.",
    "Cohen, 1960": "Cohen, J. (1960). A coefficient of agreement for nominal scales. Educational "
    "and Psychological Measurement, 20(1), 37-46. doi:10.1177/001316446002000104",
    "Jégou et al., 2010": "Jégou, H., Douze, M., Schmid, C., & Pérez, P. (2010). Aggregating local "
    "descriptors into a compact image representation. IEEE Conference on Computer Vision and "
    "Pattern Recognition, 3304-3311.",
    "Kroeger et al., 2016": "Kroeger, T., Timofte, R., Dai, D., & Van Gool, L. (2016). Fast "
    "optical flow using dense inverse search. European Conference on Computer Vision.",
    "Wang et al., 2013": "Wang, H., Kläser, A., Schmid, C., & Liu, C.-L. (2013). Dense "
    "trajectories and motion boundary descriptors for action recognition. International Journal "
    "of Computer Vision, 103, 60-79. doi:10.1007/s11263-012-0594-8",
    "Wang, Zhou and Xia, 2018": "Wang, J., Zhou, S., & Xia, L. (2018). Human interaction "
    "recognition based on sparse representation of feature covariance matrices. Journal of "
    "Central South University, 25, 304-314. doi:10.1007/s11771-018-3738-3",
}
# The words for each value of a setting. The first is that of the default preset.
DETECTORS = {
    "dense": "dense trajectories (Wang et al., 2013)",
    "interest-points": "space-time interest points",
}
FLOWS = {"dis": "DIS optical flow (Kroeger et al., 2016)", "farneback": "Farnebäck's optical flow"}
POOLINGS = {"residuals": "VLAD (Jégou et al., 2010)", "mean": "their mean code"}
CLASSIFIERS = {
    "kernel-forest": "kernel ridge regression, averaged with extremely randomised trees where "
    "that did better inside the training recordings",
    "kernel-ridge": "ridge regression under a Gaussian kernel",
    "ridge": "ridge regression",
    "svm": "a linear support vector machine",
}
CHANNELS = {
    "covariance": "log-covariance descriptors (Wang, Zhou and Xia, 2018)",
    "flow": "log-covariance descriptors (Wang, Zhou and Xia, 2018)",
    "mbh": "motion boundary histograms",
    "hog": "histograms of oriented gradients",
    "hof": "histograms of optical flow",
}

Settings = Mapping[str, Any]


def methods(config: Settings, coded: Sequence[Recording], metrics: Settings | None) -> str:
    parts = [_material(config, coded)]
    parts += [_of_tracks(config)] if config.get("people") else []
    parts += [] if config.get("pairs") else [_method(config)]
    if metrics:
        parts += [_evaluation(coded, metrics), _outcome(metrics)]
    return " ".join(parts)


def references(text: str) -> list[str]:
    """Return the works that the text cites."""
    return [work for citation, work in REFERENCES.items() if citation in text]


def _material(config: Settings, coded: Sequence[Recording]) -> str:
    events = [event for one in coded for event in one.events]
    labels = sorted({event.label for event in events})
    seconds = sum(end - start for one in coded for start, end in one.watched_spans)
    extent = f"{in_words(seconds)} of " if seconds < inf else ""
    return (
        f"Events were detected with dyadflow {__version__}, which was trained on {extent}"
        f"{counted(len(coded), 'coded recording')} with {counted(len(events), 'event')} of "
        f"{counted(len(labels), 'label')} ({_series(labels)})"
        f"{', and on labelled clips' if config.get('videos') else ''}."
    )


def _method(config: Settings) -> str:
    def words(section: str, key: str, choices: Mapping[str, str]) -> str:
        return choices[config.get(section, {}).get(key, next(iter(choices)))]

    tracking = config.get("trajectories", {})
    units = {"height": "lines", "fps": "frames a second"}
    scale = [f"{tracking[key]:g} {unit}" for key, unit in units.items() if tracking.get(key)]
    names = config.get("descriptors", {}).get("channels", ["covariance", "mbh"])
    channels = list(dict.fromkeys(CHANNELS.get(name, name) for name in names))
    views = "on each pair that came near" if config.get("people") else "that follow the motion"
    atoms = config.get("dictionary", {}).get("atoms")
    return (
        f"Motion was extracted as {words('trajectories', 'detector', DETECTORS)} with "
        f"{words('trajectories', 'flow', FLOWS)}, in views {views}"
        f"{f', at {_series(scale)}' if scale else ''}. It was described by {_series(channels)}. "
        f"The descriptors in sliding windows were encoded by {words('codes', 'pooling', POOLINGS)}"
        f"{f', with a dictionary of {atoms} atoms for each kind of descriptor' if atoms else ''}. "
        "One ridge regression for each label scored the windows. Each label's threshold and "
        "smoothing were chosen by cross-validation inside the training recordings."
    ) + _network(config.get("network", {}))


def _of_tracks(config: Settings) -> str:
    text = (
        f"Each tracked individual was paired with the {NEAREST} nearest others. About ten times a "
        "second, each pair was described by the pair interaction descriptor (Choi et al., 2014)"
    )
    if config["pair_features"]["context"]:
        text += ", by how the two moved and stood among their neighbours, and by any keypoints"
    if not config.get("pairs"):
        return (
            f"{text}. A classifier's scores for these were averaged with those from the video, by "
            "weights that were chosen inside the training recordings."
        )
    return (
        f"{text}. These were scored by {CLASSIFIERS[config['model']['classifier']]}. Each label's "
        "threshold and smoothing were chosen by cross-validation inside the training recordings."
    )


def _network(network: Settings) -> str:
    if not network.get("model"):
        return ""
    name = network["model"] if network.get("revision") else PurePath(network["model"]).name
    return (
        f" A second regression scored the windows' embeddings by the pretrained network {name}, "
        "which was not fine-tuned. Its weight, which could be zero, was chosen in the same way."
    )


def _evaluation(coded: Sequence[Recording], metrics: Settings) -> str:
    groups = len({one.group or one.path for one in coded})
    unit = "recordings" if groups == len(coded) else "groups of recordings"
    unit = "blocks of time" if groups == 1 or metrics["n_groups"] > groups else unit
    design = f"{metrics['protocol']} cross-validation in {counted(metrics['n_folds'], 'fold')}"
    design = "a fixed split" if metrics["protocol"] == "split" else design
    text = f"Agreement with the coding was measured on held-out {unit}, by {design}."
    if sweep := metrics.get("sweep"):
        text += f" One of {sweep['points']} settings was chosen inside each training fold."
    people = " and pair" * (metrics.get("pair_kappa") is not None)
    text += (
        f" A found event matched at most one coded event of its label{people}, if they shared at "
        f"least half of their union or, for events shorter than {metrics['tolerance']:g} s, if "
        "both ends lay within that time. Kappa (Cohen, 1960) was computed for each label over all "
        "watched time, and averaged."
    )
    if metrics["event_f1_interval"]:
        text += (
            f" Intervals come from {RESAMPLES:,} bootstrap resamples of {metrics['n_groups']} "
            f"{unit}, and were widened to Wilson's (F1) or Poisson's (false alarms) where those "
            "were wider."
        )
    return text


def _outcome(metrics: Settings) -> str:
    names = {
        "event_f1": "event F1 was {}",
        "frame_kappa": "kappa was {}",
        "false_alarms_per_hour": "false alarms an hour were {}",
    }
    known = (key for key in names if metrics[key] is not None)
    return (
        f"Over all labels, {_series([names[k].format(with_interval(metrics, k)) for k in known])}."
    )


def _series(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
