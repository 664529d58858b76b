"""Trained models, applied to new inputs by the same functions that the workflow's rules call."""

from pathlib import Path
from typing import TYPE_CHECKING

from dyadflow.errors import DyadflowError
from dyadflow.method.classifier import Classifier
from dyadflow.parameters import Parameters
from dyadflow.storage.model_file import read_model

if TYPE_CHECKING:
    from dyadflow.models.people import PairModel
    from dyadflow.models.videos import VideoModel


def load(path: Path) -> "VideoModel | PairModel":
    model = read_model(path)
    try:
        parameters = Parameters.model_validate(model["parameters"])
        classifier = Classifier(**model["classifier"])
        # Each kind has slow imports that the other does not need.
        if model["input"] == "people":
            from dyadflow.models.people import PairModel

            return PairModel(parameters, classifier)
        from dyadflow.method.dictionary import as_dictionaries
        from dyadflow.method.framing import Framing
        from dyadflow.models.videos import VideoModel

        dictionaries, framing = as_dictionaries(model["dictionary"]), Framing(**model["framing"])
        return VideoModel(parameters, dictionaries, classifier, framing)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise DyadflowError(f"{path} is a damaged dyadflow model: {error}") from None
