"""Power normalisation of long rows, several times as fast as the general `**`."""

from functools import cache

import numpy as np

from dyadflow.core.arrays import Floats
from dyadflow.method.compiled import kernel

DEGREE = 6  # of a polynomial that gives any root from 1 to 2 to within a millionth
FRACTION_BITS, EXPONENTS, BIAS = 23, 256, 127  # of a float32


def normalise_roots(rows: Floats, power: float, length: float) -> None:
    """Raise each number's size to the `power`, and scale each row to the `length`, in place.

    The rows are of float32. Signs stay, and so do rows of zeros.
    """
    _normalise(rows, rows.view(np.int32), *_tables(power), length)


@cache
def _tables(power: float) -> tuple[Floats, tuple[np.float32, ...]]:
    """A number is 2^e times 1 + f, so its root is that of the first times that of the second."""
    of_exponents = np.exp2(power * (np.arange(EXPONENTS - 1) - BIAS))
    of_exponents[0] = 0
    series = np.polynomial.Chebyshev.interpolate(lambda f: (1 + f) ** power, DEGREE, [0, 1])
    terms = series.convert(kind=np.polynomial.Polynomial).coef
    signed = np.concatenate([of_exponents, [np.inf], -of_exponents, [-np.inf]])
    return signed.astype(np.float32), tuple(
        map(np.float32, np.pad(terms, (0, DEGREE + 1 - len(terms))))
    )


@kernel
def _normalise(
    rows: Floats, bits: Floats, of_exponents: Floats, terms: tuple[np.float32, ...], length: float
) -> None:
    roots = np.empty(rows.shape[1], np.float32)
    for row in range(len(rows)):
        own, total = bits[row], np.float32(0)
        for index in range(len(own)):
            fraction = np.float32(own[index] & (2**FRACTION_BITS - 1)) * np.float32(
                0.5**FRACTION_BITS
            )
            root = terms[DEGREE]
            for term in range(DEGREE - 1, -1, -1):
                root = root * fraction + terms[term]
            roots[index] = root
        for index in range(len(own)):
            roots[index] *= of_exponents[np.uint32(own[index]) >> np.uint32(FRACTION_BITS)]
        for index in range(len(own)):
            total += roots[index] * roots[index]
        scale, out = np.float32(length / np.sqrt(total) if total > 0 else 0), rows[row]
        for index in range(len(own)):
            out[index] = roots[index] * scale
