"""The edit distance recurrence, on differences between neighbouring cells of its matrix.

Rows are the symbols of one string and columns those of the other. A function here takes the
vertical difference on a cell's left (``v``) and the horizontal one above it (``h``), and returns
those on its right and below it. With unit costs a difference is +1, 0 or -1, held as two bits:
``vp`` and ``hp`` for positive, ``vn`` and ``hn`` for negative.
"""

import numpy as np

from .jit import inline
from .simd import Vec, gate, maximum

_TOP_BIT = np.uint64(63)

_any_of = gate(lambda a, b, c: a | b | c)
_or_neither = gate(lambda a, b, c: a | ~(b | c))
_and_either = gate(lambda a, b, c: a & (b | c))
_or_differ = gate(lambda a, b, c: a | (b ^ c))


@inline
def bit_cell(match: Vec, vp: Vec, vn: Vec, hp: Vec, hn: Vec) -> tuple[Vec, Vec, Vec, Vec]:
    """One cell of a different matrix in every bit."""
    free = _any_of(match, vn, hn)  # the cell equals its diagonal neighbour
    return _or_neither(hn, free, hp), hp & free, _or_neither(vn, free, vp), vp & free


@inline
def word_cell(match: Vec, vp: Vec, vn: Vec, hp: Vec, hn: Vec) -> tuple[Vec, Vec, Vec, Vec]:
    """64 cells of one column in every word (Myers 1999). The top bit of ``h`` passes down."""
    hp_in, hn_in = hp >> _TOP_BIT, hn >> _TOP_BIT
    free = _or_differ(_any_of(match, vn, hn_in), _and_either(vp, match, hn_in) + vp, vp)
    hp, hn = _or_neither(vn, free, vp), vp & free
    above_p, above_n = (hp + hp) | hp_in, (hn + hn) | hn_in
    return _or_neither(above_n, free, above_p), above_p & free, hp, hn


@inline
def weighted_cell(gain: Vec, v: Vec, h: Vec) -> tuple[Vec, Vec]:
    """One cell in every lane. Differences of gain stay in [0, 2 * gap] at any length."""
    best = maximum(maximum(gain, v), h)
    return best - h, best - v


@inline
def band(n_columns: int, shortest: int, longest: int, gaps: int) -> tuple[int, int]:
    """How far left and right of the diagonal a script of up to ``gaps`` gaps can stray.

    Cells outside this band (Ukkonen 1985) are taken to be reached by gaps alone. The result is
    then the cost of a real script, and is the distance if that is at most the cost of the gaps.
    """
    left = (gaps + min(longest - n_columns, gaps)) >> 1
    right = (gaps + min(n_columns - shortest, gaps)) >> 1
    return max(left, 0), max(right, 0)
