"""From the models in memory to the schema of model.pkl, and back."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from dyadflow.io.artifacts.dictionary import arrays_of, dictionary_of
from dyadflow.io.artifacts.model import (
    StoredClassifier,
    StoredFraming,
    StoredLimits,
    StoredLinear,
    StoredPairDetector,
    StoredPairModel,
    StoredProbe,
    StoredRecipe,
    StoredRecordingModel,
    StoredRule,
    StoredScaling,
    StoredTrackedModel,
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
    from dyadflow.inference.tracked import TrackedModel
    from dyadflow.inference.videos import VideoModel
    from dyadflow.method.detection.detector import WindowProbe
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
    probe = _stored_window_probe(model.detector.probe)
    stored = StoredRecordingModel(
        parameters=model.parameters,
        dictionary={name: arrays_of(one) for name, one in model.dictionaries.items()},
        least_fps=model.least_fps,
        **vars(model.detector) | {"rules": rules, "probe": probe},
    )
    write_model(path, stored)


def save_pair_model(path: Path, model: "PairModel") -> None:
    write_model(path, _stored_pairs(model))


def save_tracked_model(path: Path, model: "TrackedModel") -> None:
    assert model.motion is not None
    dictionaries, scorer, least_fps = model.motion
    stored = StoredTrackedModel(
        parameters=model.parameters,
        dictionary={name: arrays_of(one) for name, one in dictionaries.items()},
        pairs=_stored_pairs(model.pairs),
        what=StoredLinear(**scorer.what._asdict()),
        who=StoredLinear(**scorer.who._asdict()),
        least_fps=least_fps,
        probe=_stored_window_probe(scorer.probe),
    )
    write_model(path, stored)


def load(path: Path) -> "VideoModel | RecordingModel | PairModel | TrackedModel":
    # Each kind has slow imports that the others do not need.
    if isinstance(stored := read_model(path), StoredRecordingModel):
        return _recording_model(stored)
    if isinstance(stored, StoredPairModel):
        return _pair_model(stored)
    if isinstance(stored, StoredTrackedModel):
        return _tracked_model(stored)
    from dyadflow.inference.videos import VideoModel
    from dyadflow.method.recogniser import Framing

    dictionaries = {name: dictionary_of(arrays) for name, arrays in stored.dictionary.items()}
    framing = Framing(frames=stored.framing.frames, height=stored.framing.height)
    rest = framing, _limits(stored), _probe(stored)
    return VideoModel(stored.parameters, dictionaries, _restored(stored.classifier), *rest)


def load_recording_model(path: Path) -> "RecordingModel":
    return _recording_model(cast(StoredRecordingModel, read_model(path)))


def _recording_model(stored: StoredRecordingModel) -> "RecordingModel":
    from dyadflow.inference.recordings import RecordingModel
    from dyadflow.method.detection.decoding import Rule
    from dyadflow.method.detection.detector import Detector

    dictionaries = {name: dictionary_of(arrays) for name, arrays in stored.dictionary.items()}
    detector = Detector(
        stored.labels,
        stored.weights,
        stored.biases,
        [Rule(**rule.model_dump()) for rule in stored.rules],
        stored.inner_event_f1,
        stored.learning_curve,
        _window_probe(stored.probe),
    )
    return RecordingModel(stored.parameters, dictionaries, detector, stored.least_fps)


def load_pair_model(path: Path) -> "PairModel":
    return _pair_model(cast(StoredPairModel, read_model(path)))


def load_tracked_model(path: Path) -> "TrackedModel":
    return _tracked_model(cast(StoredTrackedModel, read_model(path)))


def _stored_pairs(model: "PairModel") -> StoredPairModel:
    own, scorer, episodes = model.detector, model.detector.scorer, model.detector.episodes
    detector = StoredPairDetector(
        **vars(episodes) | {"rules": [StoredRule(**rule._asdict()) for rule in episodes.rules]},
        members=scorer.members,
        is_ordered=scorer.is_ordered,
        video_shares=own.video_shares,
        inner_event_f1=own.inner_event_f1,
    )
    return StoredPairModel(
        parameters=model.parameters,
        classifier=_stored(scorer.classifier),
        recipe=StoredRecipe(**model.recipe._asdict()),
        detector=detector,
        labelling=model.labelling,
    )


def _pair_model(stored: StoredPairModel) -> "PairModel":
    from dyadflow.inference.people import PairModel
    from dyadflow.method.detection.decoding import Rule
    from dyadflow.method.pairs.detector import PairDetector, PairScorer
    from dyadflow.method.pairs.episodes import Episodes
    from dyadflow.method.pairs.features import Recipe

    own = stored.detector
    rules = [Rule(**rule.model_dump()) for rule in own.rules]
    detector = PairDetector(
        PairScorer(_restored(stored.classifier), own.members, own.is_ordered),
        Episodes(
            own.labels, rules, own.step, own.directed, own.exclusive, own.complete, own.background
        ),
        own.video_shares,
        own.inner_event_f1,
    )
    return PairModel(stored.parameters, Recipe(**dict(stored.recipe)), detector, stored.labelling)


def _tracked_model(stored: StoredTrackedModel) -> "TrackedModel":
    from dyadflow.inference.tracked import Motion, TrackedModel
    from dyadflow.method.detection.windows import Linear
    from dyadflow.method.pairs.motion import MotionScorer

    dictionaries = {name: dictionary_of(arrays) for name, arrays in stored.dictionary.items()}
    what, who = (Linear(one.weights, one.biases) for one in (stored.what, stored.who))
    motion = Motion(
        dictionaries, MotionScorer(what, who, _window_probe(stored.probe)), stored.least_fps
    )
    return TrackedModel(stored.parameters, _pair_model(stored.pairs), motion)


def _stored_window_probe(probe: "WindowProbe | None") -> StoredWindowProbe | None:
    if not probe:
        return None
    scaling = StoredScaling(**probe.windows.scaling._asdict())
    return StoredWindowProbe(scaling=scaling, **probe.linear._asdict(), weight=probe.weight)


def _window_probe(stored: StoredWindowProbe | None) -> "WindowProbe | None":
    from dyadflow.method.detection.detector import WindowProbe
    from dyadflow.method.detection.windows import EmbeddingWindows, Linear

    if not stored:
        return None
    windows = EmbeddingWindows(Scaling(**dict(stored.scaling)))
    return WindowProbe(windows, Linear(stored.weights, stored.biases), stored.weight)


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
