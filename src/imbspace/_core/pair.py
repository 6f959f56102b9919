"""The distance and an optimal edit script for one pair of strings, 64 rows at a time."""

import math
from typing import Any

import numpy as np
from numba import types

from .cells import band, word_cell
from .jit import allocating_kernel, chosen_by_type, inline
from .metric import Weights, measure
from .simd import lanes_equal, load_up_to_64, popcount

GAP = np.uint32(0xFFFFFFFF)
_ONE, _TOP_BIT = np.uint64(1), np.uint64(63)
_WORTH_A_BAND = 512  # symbols
_MOVES_KEPT = 1 << 18  # words of the matrix; a larger one is recomputed from checkpoints


def pair_seconds(lengths: np.ndarray, weights: Weights | None) -> Any:
    """A rough time to align strings of these two lengths, or arrays of them."""
    return lengths[0] * lengths[1] * (5e-11 if weights is None else 1e-9) + 2e-7


@chosen_by_type
def _cross(weights: Any, *_: Any) -> Any:
    """``_cross(weights, a, b, columns, carry, moves)``: cross up to 64 rows, return their gain.

    ``carry`` holds each column's horizontal difference of gain. For each column, ``moves`` (unless
    it is empty) gets two masks of rows: where an insertion is optimal, and where pairing is.
    """
    return _cross_unit if weights == types.none else _cross_weighted


@chosen_by_type
def _gap(weights: Any) -> Any:
    return inline((lambda _: 1) if weights == types.none else (lambda weights: weights.gap))


@inline
def _cross_unit(
    _: None, a: np.ndarray, b: np.ndarray, columns: Any, carry: np.ndarray, moves: np.ndarray
) -> int:
    symbols = load_up_to_64(a, 0, len(a))
    vp, vn = ~np.uint64(0), np.uint64(0)
    for column in range(max(columns[0], 0), min(columns[1], len(b))):
        match = lanes_equal(symbols, b[column])
        hp = np.uint64(carry[column] == 0) << _TOP_BIT
        hn = np.uint64(carry[column] == 2) << _TOP_BIT
        rose, fell = vp, vn
        vp, vn, hp, hn = word_cell(match, vp, vn, hp, hn)
        carry[column] = _ONE + (hn >> _TOP_BIT) - (hp >> _TOP_BIT)
        if len(moves):
            moves[column, 0], moves[column, 1] = (
                hp,
                match | (hp & ~(rose | fell)) | (rose & ~(hp | hn)),
            )
    rows = ~np.uint64(0) >> np.uint64(64 - len(a))
    return popcount(~vp & rows) + popcount(vn & rows)


@inline
def _cross_weighted(
    weights: Weights, a: np.ndarray, b: np.ndarray, columns: Any, carry: np.ndarray, moves: Any
) -> int:
    first, last = max(columns[0], 0), min(columns[1], len(b))
    highest, total = len(weights.ranks) - 1, 0
    for column in range(first, last if len(moves) else 0):
        moves[column, 0] = moves[column, 1] = 0
    for row in range(len(a)):
        gains, v = weights.gains[weights.ranks[min(a[row], highest)]], 0
        for column in range(first, last):
            gain = gains[np.uint64(weights.ranks[np.uint64(min(b[column], highest))])]
            gain = 2 * weights.gap if a[row] == b[column] else gain
            h = carry[column]
            best = max(gain, h, v)
            if len(moves):
                moves[column, 0] |= np.uint64(best == v) << np.uint64(row)
                moves[column, 1] |= np.uint64(best == gain) << np.uint64(row)
            v, carry[column] = best - h, best - v
        total += v
    return total


@allocating_kernel
def _score_in_band(a: np.ndarray, b: np.ndarray, weights: Weights | None, gaps: int) -> int:
    carry, no_moves = np.zeros(len(b), np.int32), np.empty((0, 2), np.uint64)
    left, right = band(len(b), len(a), len(a), gaps)
    score = _gap(weights) * (len(a) + len(b))
    for top in range(0, len(a), 64):
        score -= _cross(
            weights, a[top : top + 64], b, (top - left, top + 64 + right), carry, no_moves
        )
    return score


@allocating_kernel
def _bound(a: np.ndarray, b: np.ndarray, weights: Weights | None) -> tuple[int, bool]:
    """A score that is no less than the distance, from a narrow band; and whether it is exact."""
    gaps = abs(len(a) - len(b)) + len(a) // 32 if len(a) >= _WORTH_A_BAND else len(a) + len(b)
    score = _score_in_band(a, b, weights, gaps)
    return score, score <= gaps * _gap(weights)


@allocating_kernel
def pair_distance(first: bytes, second: bytes, weights: Weights | None, normalize: bool) -> float:
    """The distance between two strings given as UTF-32, each after its byte order mark.

    That is the quickest form for Python to make, and bytes cost less to pass than arrays.
    """
    a, b = np.frombuffer(first, np.uint32)[1:], np.frombuffer(second, np.uint32)[1:]
    all_gaps = _gap(weights) * (len(a) + len(b))
    shorter, start, end = min(len(a), len(b)), 0, 0
    while start < shorter and a[start] == b[start]:
        start += 1
    while start + end < shorter and a[-1 - end] == b[-1 - end]:
        end += 1
    a, b = a[start : len(a) - end], b[start : len(b) - end]
    score, exact = _bound(a, b, weights)
    if not exact:
        score = _score_in_band(a, b, weights, score // _gap(weights))
    return measure(score, all_gaps, normalize)


@allocating_kernel
def edit_script(a: np.ndarray, b: np.ndarray, weights: Weights | None) -> np.ndarray:
    """One optimal script from a to b, as rows of (old code, new code) with GAP for none."""
    gaps = _bound(a, b, weights)[0] // _gap(weights) if len(a) >= _WORTH_A_BAND else len(a) + len(b)
    left, right = band(len(b), len(a), len(a), gaps)
    n_words = (len(a) + 63) // 64
    # A stage is the words whose moves are held at once. This size needs the least memory.
    stage_words = max(min(n_words, _MOVES_KEPT // max(len(b), 1)), int(math.sqrt(n_words) / 2), 1)
    n_stages = (n_words + stage_words - 1) // stage_words
    moves = np.empty((stage_words, len(b), 2), np.uint64)
    checkpoints = np.zeros((n_stages, len(b)), np.int32)
    for stage in range(1, n_stages):
        for column in range(len(b)):
            checkpoints[stage, column] = checkpoints[stage - 1, column]
        for top in range(64 * stage_words * (stage - 1), 64 * stage_words * stage, 64):
            columns = top - left, top + 64 + right
            _cross(weights, a[top : top + 64], b, columns, checkpoints[stage], moves[0][:0])

    script = np.empty((len(a) + len(b), 2), np.uint32)
    i, j, step, stage, first = len(a), len(b), len(script), n_stages, len(a)
    while i or j:
        if i and j and i <= first:
            stage -= 1
            first = 64 * stage_words * stage
            left = min(left, band(j, i, i, gaps)[0])  # what is spent cannot be spent on straying
            for top in range(first, i, 64):
                columns, word = (top - left, min(top + 64 + right, j)), (top - first) >> 6
                _cross(weights, a[top : top + 64], b, columns, checkpoints[stage], moves[word])
        inserts, pairs = i == 0, False
        if i and j:
            masks, bit = moves[(i - 1 - first) >> 6, j - 1], _ONE << np.uint64((i - 1) & 63)
            inserts, pairs = masks[0] & bit != 0, masks[1] & bit != 0
        step -= 1
        script[step, 0] = GAP if inserts else a[i - 1]
        script[step, 1] = b[j - 1] if inserts | pairs else GAP
        gaps -= (script[step, 0] != script[step, 1]) & (inserts | (not pairs) | (weights is None))
        i -= not inserts
        j -= inserts | pairs
    return script[step:]
