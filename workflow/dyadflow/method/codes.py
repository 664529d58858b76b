"""From a clip's descriptors to its bag: one pooled sparse code for each motion group."""

import numpy as np

from dyadflow.arrays import Floats, Ints
from dyadflow.method.dictionary import Dictionary, signals, unit_rows
from dyadflow.method.omp import omp
from dyadflow.parameters import CodeParameters


def encode_clip(
    descriptors: Floats, groups: Ints, dictionary: Dictionary, parameters: CodeParameters
) -> Floats:
    """Return (groups, atoms): row k is the mean code of group k, scaled to unit length."""
    whitened = signals(descriptors, dictionary.mean, dictionary.whitening)
    codes = omp(whitened, dictionary.atoms, parameters.sparsity)
    membership = np.arange(groups.max(initial=-1) + 1)[:, None] == groups
    return unit_rows(membership.astype(np.float32) @ codes)
