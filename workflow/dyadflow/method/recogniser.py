"""All that was learned from the training clips, applied to another clip's descriptors."""

from dataclasses import dataclass

import numpy as np

from dyadflow.arrays import Floats
from dyadflow.method import decision
from dyadflow.method.classifier import Classifier
from dyadflow.method.codes import encode_clip, shares_of_groups
from dyadflow.method.described import Described
from dyadflow.method.dictionary import Dictionary
from dyadflow.method.framing import Framing
from dyadflow.parameters import Parameters


@dataclass(frozen=True)
class Recogniser:
    parameters: Parameters
    dictionaries: dict[str, Dictionary]
    classifier: Classifier
    framing: Framing

    def probabilities(self, clip: Described) -> dict[str, float]:
        bag = encode_clip(clip, self.dictionaries, self.parameters)
        return self.classifier.probabilities(bag, len(clip))

    def credits(self, clip: Described, label: str) -> Floats:
        """Return what each motion group adds to the log odds of `label` against the mean label."""
        if not len(clip):
            return np.empty(0)
        bag, classifier = encode_clip(clip, self.dictionaries, self.parameters), self.classifier
        if self.parameters.codes.instances == "groups":
            added = decision.contributions(
                classifier.kind, classifier.used(bag), classifier.learned
            )
        else:
            # Each feature is a sum over tracks, rescaled. A group owns its share of that sum.
            terms = classifier.used(
                bag * shares_of_groups(clip, self.dictionaries, self.parameters)
            )
            added = decision.contributions_of_terms(classifier.kind, terms, classifier.learned)
        lead = added[:, classifier.labels.index(label)] - added.mean(axis=1)
        return np.asarray(classifier.sharpness * lead)
