"""From the models in memory to the schema of model.pkl, and back."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from dyadflow.config.parameters import PeopleParameters
from dyadflow.io.artifacts.dictionary import arrays_of, dictionary_of
from dyadflow.io.artifacts.model import (
    StoredClassifier,
    StoredFraming,
    StoredLimits,
    StoredPairModel,
    StoredProbe,
    StoredRecordingModel,
    StoredRule,
    StoredScaling,
    StoredVideoModel,
    StoredWindowProbe,
    read_model,
    write_model,
)
from dyadflow.method.classifiers.trained import Classifier
from dyadflow.method.limits import Limits
from dyadflow.method.network.probe import Probe
from dyadflow.method.network.scaling import Scaling

if TYPE_CHECKING:
    from dyadflow.inference.people import PairModel
    from dyadflow.inference.recordings import RecordingModel
    from dyadflow.inference.videos import VideoModel
    from dyadflow.method.recogniser import Recogniser


def save_video_model(path: Path, model: "Recogniser") -> None:
    stored = StoredVideoModel(
        parameters=model.parameters,
        dictionary={name: arrays_of(one) for name, one in model.dictionaries.items()},
        classifier=_stored(model.classifier),
        framing=StoredFraming(frames=model.framing.frames, height=model.framing.height),
        limits=StoredLimits(**model.limits._asdict()),
        probe=model.probe and _stored_probe(model.probe),
    )
    write_model(path, stored)


def save_recording_model(path: Path, model: "RecordingModel") -> None:
    rules = [StoredRule(**rule._asdict()) for rule in model.detector.rules]
    probe = None
    if own := model.detector.probe:
        scaling = StoredScaling(**own.windows.scaling._asdict())
        probe = StoredWindowProbe(scaling=scaling, **own.linear._asdict(), weight=own.weight)
    stored = StoredRecordingModel(
        parameters=model.parameters,
        dictionary={name: arrays_of(one) for name, one in model.dictionaries.items()},
        least_fps=model.least_fps,
        **vars(model.detector) | {"rules": rules, "probe": probe},
    )
    write_model(path, stored)


def save_pair_model(path: Path, parameters: PeopleParameters, classifier: Classifier) -> None:
    write_model(path, StoredPairModel(parameters=parameters, classifier=_stored(classifier)))


def load(path: Path) -> "VideoModel | RecordingModel | PairModel":
    if isinstance(stored := read_model(path), StoredRecordingModel):
        return _recording_model(stored)
    classifier = _restored(stored.classifier)
    # Each kind has slow imports that the other does not need.
    if isinstance(stored, StoredPairModel):
        from dyadflow.inference.people import PairModel

        return PairModel(stored.parameters, classifier)
    from dyadflow.inference.videos import VideoModel
    from dyadflow.method.recogniser import Framing

    dictionaries = {name: dictionary_of(arrays) for name, arrays in stored.dictionary.items()}
    framing = Framing(frames=stored.framing.frames, height=stored.framing.height)
    rest = framing, _limits(stored), _probe(stored)
    return VideoModel(stored.parameters, dictionaries, classifier, *rest)


def load_recording_model(path: Path) -> "RecordingModel":
    return _recording_model(cast(StoredRecordingModel, read_model(path)))


def _recording_model(stored: StoredRecordingModel) -> "RecordingModel":
    from dyadflow.inference.recordings import RecordingModel
    from dyadflow.method.detection.decoding import Rule
    from dyadflow.method.detection.detector import Detector, WindowProbe
    from dyadflow.method.detection.windows import EmbeddingWindows, Linear

    dictionaries = {name: dictionary_of(arrays) for name, arrays in stored.dictionary.items()}
    probe = None
    if own := stored.probe:
        windows = EmbeddingWindows(Scaling(**dict(own.scaling)))
        probe = WindowProbe(windows, Linear(own.weights, own.biases), own.weight)
    detector = Detector(
        stored.labels,
        stored.weights,
        stored.biases,
        [Rule(**rule.model_dump()) for rule in stored.rules],
        stored.inner_event_f1,
        stored.learning_curve,
        probe,
    )
    return RecordingModel(stored.parameters, dictionaries, detector, stored.least_fps)


def load_classifier(path: Path) -> Classifier:
    return _restored(cast(StoredVideoModel | StoredPairModel, read_model(path)).classifier)


def load_judge(path: Path) -> tuple[Classifier, Limits, Probe | None]:
    """Return all of a video model that is needed to label a clip's codes."""
    stored = cast(StoredVideoModel, read_model(path))
    return _restored(stored.classifier), _limits(stored), _probe(stored)


def _limits(stored: StoredVideoModel) -> Limits:
    return Limits(**stored.limits.model_dump())


def _probe(stored: StoredVideoModel) -> Probe | None:
    if not (own := stored.probe):
        return None
    return Probe(Scaling(**dict(own.scaling)), _restored(own.classifier), own.weight, own.reach)


def _stored_probe(probe: Probe) -> StoredProbe:
    return StoredProbe(
        scaling=StoredScaling(**probe.scaling._asdict()),
        classifier=_stored(probe.classifier),
        weight=probe.weight,
        reach=probe.reach,
    )


def _stored(classifier: Classifier) -> StoredClassifier:
    return StoredClassifier(
        kind=classifier.kind,
        labels=classifier.labels,
        settings=classifier.settings,
        learned=classifier.learned,
        blocks=classifier.blocks,
        used=classifier.used,
        unused=sum(size for name, size in classifier.blocks.items() if name not in classifier.used),
        sharpness=classifier.inverse_temperature,
        inner_accuracy=classifier.inner_accuracy,
        caution=classifier.caution,
    )


def _restored(stored: StoredClassifier) -> Classifier:
    return Classifier(
        kind=stored.kind,
        labels=stored.labels,
        settings=stored.settings,
        learned=stored.learned,
        blocks=stored.blocks,
        used=stored.used,
        inverse_temperature=stored.sharpness,
        inner_accuracy=stored.inner_accuracy,
        caution=stored.caution,
    )
