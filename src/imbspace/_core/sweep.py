"""The vector kernel: one query against every string of a block, strip by strip."""

from typing import Any, NamedTuple

import numpy as np

from .cells import band, bit_cell, weighted_cell, word_cell
from .jit import chosen_by_type, inline
from .packing import BITS, DEPTH, OCCUPIED_ROW, WORDS, Layout
from .simd import (
    REGISTER_BYTES,
    Vec,
    aligned_zeros,
    bits_as_lanes,
    cast_for,
    gate,
    keep_rolled,
    lanes_differ,
    lanes_for,
    load,
    load_64,
    load_like,
    minimum,
    popcount,
    store,
    zeros_for,
)

_COUNTER_BITS = 32
_odd = gate(lambda a, b, c: a ^ b ^ c)
_majority = gate(lambda a, b, c: (a & b) | (c & (a ^ b)))

Bounds = tuple[int, int]  # (exact up to this score, of interest up to this score)


class Scratch(NamedTuple):
    """One thread's working memory."""

    carry: np.ndarray  # by column, the differences that a strip hands to the next
    counter: np.ndarray  # a number in each bit lane: register i holds binary digit i


def make_scratch(layout: Layout, longest_query: int) -> Scratch:
    lanes = REGISTER_BYTES // layout.table.itemsize
    memory = aligned_zeros((_COUNTER_BITS + 2 * longest_query) * lanes, layout.table.dtype)
    return Scratch(memory[_COUNTER_BITS * lanes :], memory[: _COUNTER_BITS * lanes])


def make_scores(layout: Layout, n_rows: int, n_slots: int) -> np.ndarray:
    """Room for scores. A block writes to all its lanes, even the empty ones."""
    return np.empty((n_rows, n_slots + BITS), np.int32 if layout.table.itemsize == 8 else np.int64)


@chosen_by_type
def score_block(layout: Any, *_: Any) -> Any:
    """``score_block(layout, block, query, bounds, scratch, scores)``: may any be of interest?

    If so, ``scores`` holds one for each lane. A score is never below the distance, and equals it
    whenever the distance is within the first bound.
    """
    return _score_unit if layout[0].dtype.bitwidth == 64 else _score_weighted


@inline
def _score_unit(
    layout: Layout, block: Any, query: np.ndarray, bounds: Bounds, scratch: Scratch, scores: Any
) -> bool:
    ones = ~zeros_for(layout.table)
    for column in range(len(query)):
        keep_rolled()
        store(scratch.carry, 2 * WORDS * column, ones)
        store(scratch.carry, 2 * WORDS * column + WORDS, ~ones)
    if block.height == 1:
        return _score_bits(layout, block, query, bounds, scratch, scores)
    return _score_words(layout, block, query, bounds, scratch, scores)


@inline
def _band(layout: Layout, block: Any, query: np.ndarray, exact_up_to: int) -> tuple[int, int]:
    highest = min(exact_up_to, layout.dearest_edit * max(len(query), block.longest))
    gaps = highest if layout.gap == 1 else highest // layout.gap
    return band(len(query), block.shortest, block.longest, gaps)


@chosen_by_type
def _weaker(first: Any, _: Any) -> Any:
    if first.dtype.bitwidth == 64:
        return inline(lambda first, second: first & second)
    return inline(lambda first, second: minimum(first, second))


@inline
def _row(table: np.ndarray, start: int) -> tuple[Vec, Vec, Vec, Vec]:
    lanes = lanes_for(table)
    first, second = load(table, start), load(table, start + lanes)
    return first, second, load(table, start + 2 * lanes), load(table, start + 3 * lanes)


@inline
def _symbol_row(table: np.ndarray, strip: int, query: np.ndarray, column: int) -> tuple[Vec, ...]:
    digits = query[np.uint64(column)]
    a, b, c, d = _row(table, strip + digits[0])
    if len(digits) > 1:
        for digit in range(1, 3):
            e, f, g, h = _row(table, strip + digits[digit])
            a, b, c, d = _weaker(a, e), _weaker(b, f), _weaker(c, g), _weaker(d, h)
    return a, b, c, d


@inline
def _unit_cell(tall: bool, match: Vec, vp: Vec, vn: Vec, hp: Vec, hn: Vec) -> tuple[Vec, ...]:
    return word_cell(match, vp, vn, hp, hn) if tall else bit_cell(match, vp, vn, hp, hn)


@inline
def _sweep_strip(
    table: np.ndarray, strip: int, query: np.ndarray, columns: Any, carry: np.ndarray, tall: bool
) -> tuple[Vec, ...]:
    """Cross a strip, and return the rises and falls down its last column.

    A string's distance is the query's length, plus all its rises, less all its falls.
    """
    n0 = n1 = n2 = n3 = zeros_for(table)
    p0 = p1 = p2 = p3 = ~n0
    for column in range(max(columns[0], 0), min(columns[1], len(query))):
        keep_rolled()
        m0, m1, m2, m3 = _symbol_row(table, strip, query, column)
        hp, hn = load(carry, 2 * WORDS * column), load(carry, 2 * WORDS * column + WORDS)
        p0, n0, hp, hn = _unit_cell(tall, m0, p0, n0, hp, hn)
        p1, n1, hp, hn = _unit_cell(tall, m1, p1, n1, hp, hn)
        p2, n2, hp, hn = _unit_cell(tall, m2, p2, n2, hp, hn)
        p3, n3, hp, hn = _unit_cell(tall, m3, p3, n3, hp, hn)
        store(carry, 2 * WORDS * column, hp)
        store(carry, 2 * WORDS * column + WORDS, hn)
    m0, m1, m2, m3 = _row(table, strip + OCCUPIED_ROW * DEPTH * WORDS)
    return p0 & m0, p1 & m1, p2 & m2, p3 & m3, n0 & m0, n1 & m1, n2 & m2, n3 & m3


@inline
def _score_words(
    layout: Layout, block: Any, query: np.ndarray, bounds: Bounds, scratch: Scratch, scores: Any
) -> bool:
    left, right = _band(layout, block, query, bounds[0])
    total = zeros_for(layout.table) + len(query)
    strip = block.strip * layout.strip_size
    for top in range(0, block.longest, 64 * DEPTH):
        columns = top - left, top + 64 * DEPTH + right
        edge = _sweep_strip(layout.table, strip, query, columns, scratch.carry, np.bool_(True))
        for register in range(DEPTH):
            total = total + popcount(edge[register]) - popcount(edge[DEPTH + register])
        strip += layout.strip_size
    store(scores, 0, cast_for(total, scores))
    return True


@inline
def _add_bits(a: Vec, b: Vec, c: Vec) -> tuple[Vec, Vec]:
    """The sum and the carry, in each bit lane."""
    return _odd(a, b, c), _majority(a, b, c)


@inline
def _score_bits(
    layout: Layout, block: Any, query: np.ndarray, bounds: Bounds, scratch: Scratch, scores: Any
) -> bool:
    left, right = _band(layout, block, query, bounds[0])
    counter, n_digits = scratch.counter, 3
    n_positions = -(-block.longest // DEPTH) * DEPTH
    ones = twos = fours = zeros_for(layout.table)
    while 2 * n_positions >> n_digits:
        store(counter, n_digits * WORDS, ones)
        n_digits += 1
    strip = block.strip * layout.strip_size
    for top in range(0, n_positions, DEPTH):
        columns = top - left, top + DEPTH + right
        edge = _sweep_strip(layout.table, strip, query, columns, scratch.carry, np.bool_(False))
        # Count rises and missing falls, so that the counter only goes up.
        ones, two_a = _add_bits(ones, edge[0], ~edge[4])
        ones, two_b = _add_bits(ones, edge[1], ~edge[5])
        twos, four_a = _add_bits(twos, two_a, two_b)
        ones, two_a = _add_bits(ones, edge[2], ~edge[6])
        ones, two_b = _add_bits(ones, edge[3], ~edge[7])
        twos, four_b = _add_bits(twos, two_a, two_b)
        fours, carry = _add_bits(fours, four_a, four_b)
        for digit in range(3, n_digits):
            keep_rolled()
            before = load(counter, digit * WORDS)
            store(counter, digit * WORDS, before ^ carry)
            carry = before & carry
        strip += layout.strip_size
    store(counter, 0, ones)
    store(counter, WORDS, twos)
    store(counter, 2 * WORDS, fours)
    offset = len(query) - n_positions
    if not _any_at_most(counter, n_digits, bounds[1] - offset):
        return False
    _read_counter(counter, n_digits, offset, block.count, scores)
    return True


@inline
def _any_at_most(counter: np.ndarray, n_digits: int, limit: int) -> bool:
    within = ~zeros_for(counter)
    for digit in range(n_digits):
        keep_rolled()
        clear = ~load(counter, digit * WORDS)
        allowed = zeros_for(counter) - (limit >> digit & 1)
        within = _majority(within, clear, allowed)
    return limit >> n_digits > 0 or lanes_differ(within, 0) != 0


@inline
def _read_counter(
    counter: np.ndarray, n_digits: int, offset: int, n_lanes: int, scores: np.ndarray
) -> None:
    for word in range((n_lanes + 63) // 64):
        total = (load_64(scores, 0) & 0) + offset
        for lowest in range(0, n_digits, 8):  # bytes are a quarter of the work of scores
            byte = bits_as_lanes(np.uint64(0))
            for digit in range(min(lowest + 8, n_digits) - 1, lowest - 1, -1):
                keep_rolled()
                byte = byte + byte + bits_as_lanes(counter[np.uint64(digit * WORDS + word)])
            total = total + (cast_for(byte, scores) << lowest)
        store(scores, 64 * word, total)


@inline
def _score_weighted(
    layout: Layout, block: Any, query: np.ndarray, bounds: Bounds, scratch: Scratch, scores: Any
) -> bool:
    table, carry = layout.table, scratch.carry
    lanes, zero = lanes_for(table), zeros_for(table)
    left, right = _band(layout, block, query, bounds[0])
    for column in range(len(query)):
        keep_rolled()
        store(carry, lanes * column, zero)
    lengths = layout.lengths[block.first :]
    for lane in range(block.count):
        scores[lane] = layout.gap * (len(query) + lengths[lane])
    strip = block.strip * layout.strip_size
    for top in range(0, block.longest, DEPTH):
        v0 = v1 = v2 = v3 = zero
        for column in range(max(top - left, 0), min(top + DEPTH + right, len(query))):
            keep_rolled()
            g0, g1, g2, g3 = _symbol_row(table, strip, query, column)
            v0, h = weighted_cell(g0, v0, load(carry, lanes * column))
            v1, h = weighted_cell(g1, v1, h)
            v2, h = weighted_cell(g2, v2, h)
            v3, h = weighted_cell(g3, v3, h)
            store(carry, lanes * column, h)
        gained = cast_for(v0 + v1 + v2 + v3, scores)  # lanes were chosen to hold 8 * gap
        store(scores, 0, load_like(scores, 0, gained) - gained)
        strip += layout.strip_size
    return True
