"""The steps from the descriptors of a fold's clips to its model."""

from collections.abc import Sequence
from itertools import starmap, zip_longest
from pathlib import Path

import numpy as np

from dyadflow.config.parameters import (
    CodeParameters,
    DescriptorParameters,
    DictionaryParameters,
    VideoParameters,
)
from dyadflow.core.recordings import Clip
from dyadflow.errors import DyadflowError
from dyadflow.inference.models import save_video_model
from dyadflow.io.artifacts.clips import Codes, read_codes, read_descriptors, write_codes
from dyadflow.io.artifacts.dictionary import read_dictionaries, write_dictionaries
from dyadflow.io.artifacts.embeddings import read_embedding
from dyadflow.io.artifacts.formats import Output
from dyadflow.method.classifiers.decision import mean_instances
from dyadflow.method.classifiers.trained import columns_of
from dyadflow.method.classifiers.training import ESTIMATORS, Training, train_classifier
from dyadflow.method.coding.dictionary import learn_dictionaries
from dyadflow.method.coding.encoder import Encoder
from dyadflow.method.limits import Condition, Limits, condition_of
from dyadflow.method.network.training import train_probe
from dyadflow.method.recogniser import Recogniser, framing_of, usual_framing


def learn_dictionary(
    descriptors: list[Path], dictionary: Output, parameters: DictionaryParameters, seed: int
) -> None:
    clips = map(read_descriptors, descriptors)
    write_dictionaries(
        dictionary.path, learn_dictionaries(clips, len(descriptors), parameters, seed)
    )


def encode_clips(
    dictionary: Path,
    descriptors: list[Path],
    embeddings: list[Path],
    codes: Output,
    describing: DescriptorParameters,
    learning: DictionaryParameters,
    parameters: CodeParameters,
) -> None:
    encoder = Encoder(read_dictionaries(dictionary), describing, learning, parameters)

    def encoded(path: Path, seen: Path | None) -> tuple[str, Codes]:
        clip = read_descriptors(path)
        tracks, framing = np.bincount(encoder.instances(clip)), np.array(framing_of(clip), float)
        condition = np.array(condition_of(clip, encoder.dictionaries, learning))
        embedding = read_embedding(seen) if seen else None
        return path.stem, Codes(encoder.encode(clip), tracks, framing, condition, embedding)

    write_codes(
        codes, starmap(encoded, zip_longest(descriptors, embeddings)), source=dictionary.stem
    )


def train_on_clips(
    dictionary: Path, codes: Path, model: Output, clips: Sequence[Clip], parameters: VideoParameters
) -> None:
    # Copies count once, or the inner folds would test on what they train on.
    clips = list({(clip.original, clip.label): clip for clip in clips}.values())
    dictionaries = read_dictionaries(dictionary)
    encoder = Encoder.of(dictionaries, parameters)
    coded = list(read_codes(codes, (clip.key for clip in clips)))
    labels = [clip.label for clip in clips]
    embeddings, probe = [one.embedding for one in coded if one.embedding is not None], None
    if not embeddings and sum(one.tracks.sum() for one in coded) < 2:
        raise DyadflowError(
            "No motion was found in the training clips. They are still, only the camera moves, or "
            "they are no longer than one trajectory (trajectories.length frames)."
        )
    training = Training([one.bag for one in coded], labels, [clip.group for clip in clips])
    classifier, held_out = train_classifier(
        training,
        ESTIMATORS[parameters.model.classifier],
        parameters.model,
        parameters.seed,
        encoder.blocks,
        optional=encoder.handedness,
    )
    if embeddings:
        classifier, probe = train_probe(embeddings, training, (classifier, held_out), parameters)
    framing = usual_framing(np.array([one.framing for one in coded]), labels)
    limits = Limits()
    if parameters.model.know_limits:
        pooled = columns_of(encoder.blocks, dictionaries)
        means = mean_instances([one.bag[:, pooled] for one in coded])
        limits = Limits.of([Condition(*one.condition) for one in coded], means, labels)
    recogniser = Recogniser(parameters, dictionaries, classifier, framing, limits, probe)
    recogniser.background_labels()  # a misspelt one is better told now than by a scan
    save_video_model(model.path, recogniser)
