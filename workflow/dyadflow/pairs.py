"""The pair interaction feature on arrays. docs/pairs.md has the conventions and an example."""

from dyadflow.method.pairs.descriptor import compression_matrix, pair_descriptor
from dyadflow.method.pairs.interaction import InteractionFeature, PairDescriptor

__all__ = ["InteractionFeature", "PairDescriptor", "compression_matrix", "pair_descriptor"]
