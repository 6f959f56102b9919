"""Lays stored strings out across vector lanes.

Distinct strings are sorted by length into *slots*, and slots are cut into *blocks* of one string
a lane. A block is a stack of *strips*, each four registers deep. A strip has one *row* of four
registers for each symbol that a query may hold, which says how that symbol fares against every
stored symbol in the strip: a match bit, or a gain when costs are weighted.

Unit-cost blocks come in two heights. With height 1 a lane is a bit, and a register is one
position of 512 strings. With height 64 a lane is a word, and a register is 64 positions of 8
strings: that takes more work a cell, but wastes less on a few long strings.
"""

from typing import Any, NamedTuple

import numpy as np

from .._limits import require_memory
from .._parallel import interruptible
from .jit import allocating_kernel, inline, kernel
from .metric import Weights
from .simd import REGISTER_BYTES, aligned_zeros, load, store, zeros_for
from .strings import Strings, longest_first

DEPTH = 4  # registers in a row of a strip
WORDS = REGISTER_BYTES // 8  # in a register
BITS = REGISTER_BYTES * 8
OCCUPIED_ROW = 1  # marks the positions that hold a symbol; row 0 matches nothing
_FIRST_SYMBOL_ROW = 2
_MOST_ROWS = 160
_WORD_STRIP_COST = 2  # measured, in strips of height 1

_BLOCK = np.dtype(
    [(name, np.int64) for name in ("first", "count", "shortest", "longest", "height", "strip")]
)


class Layout(NamedTuple):
    """What kernels read."""

    table: np.ndarray
    blocks: np.ndarray  # longest strings first
    lengths: np.ndarray  # by slot
    strip_size: int
    gap: int
    dearest_edit: int


class Packed:
    """Strings ready to be compared with queries. The layout depends on the processor."""

    def __init__(self, strings: Strings, weights: Weights | None) -> None:
        first = strings.first_equal()
        distinct = (first == np.arange(len(first))).nonzero()[0]
        distinct = distinct[longest_first(strings.lengths[distinct])]
        slots = np.empty(len(first), np.int64)
        slots[distinct] = np.arange(len(distinct))
        self.slots = slots[first]  # by row
        lengths, starts = strings.lengths[distinct], strings.offsets[distinct]

        dtype = np.dtype(np.uint64 if weights is None else np.min_scalar_type(8 * weights.gap))
        lanes = REGISTER_BYTES // dtype.itemsize
        rows, n_rows = _assign_rows(strings.symbols(), weights)
        blocks, n_strips = _plan_blocks(
            lengths, BITS if weights is None else lanes, weights is None
        )
        strip_size = n_rows * DEPTH * lanes
        require_memory(
            n_strips * strip_size * dtype.itemsize,
            f"An index of {len(strings.codes):,} symbols",
            "Use fewer strings, or name fewer symbols in costs.",
        )
        table = aligned_zeros(n_strips * strip_size, dtype)
        gap = 1 if weights is None else weights.gap
        dearest_edit = 1 if weights is None else max(gap, 2 * gap - int(weights.gains.min()))
        self.layout = Layout(table, blocks, lengths, strip_size, gap, dearest_edit)
        self._row_starts = (rows * (DEPTH * lanes)).astype(np.uint32)
        if weights is None:
            _fill_matches(self.layout, strings.codes, starts, self._row_starts)
        else:
            profiles, which = _profiles(rows, n_rows, weights)
            _fill_gains(self.layout, strings.codes, starts, profiles.astype(dtype), which)
        # About 1.5 ns a strip and query symbol; then each slot's score is read.
        self._strips = n_strips + (_WORD_STRIP_COST - 1) * np.sum(
            blocks["longest"][blocks["height"] > 1] // (64 * DEPTH) + 1
        )

    def spell(self, queries: Strings) -> np.ndarray:
        """For each query symbol, where its rows start within a strip."""
        text = np.empty((len(queries.codes), self._row_starts.shape[1]), np.uint32)
        _look_up(queries.codes, self._row_starts, text)
        return text

    def seconds(self, queries: Strings) -> np.ndarray:
        """A rough time to compare each query with every string."""
        return queries.lengths * (1.5e-9 * self._strips) + (2e-10 * len(self.slots) + 1e-7)


def pack(strings: Strings, weights: Weights | None) -> Packed:
    seconds = len(strings.codes) * (5e-9 if weights is None else 3e-8)
    return interruptible(Packed, strings, weights, seconds=seconds)


def _assign_rows(symbols: np.ndarray, weights: Weights | None) -> tuple[np.ndarray, int]:
    """By code, the rows that describe a symbol; the last entry serves all higher codes.

    A large alphabet is written in three digits, with a row for each value of each digit. Two
    symbols match where all three do, so a table grows with the cube root of the vocabulary.
    """
    named = symbols[:0] if weights is None else (weights.ranks < weights.ranks[-1]).nonzero()[0]
    others = symbols if weights is None else np.setdiff1d(symbols, named, assume_unique=True)
    n_digits = 1 if len(others) <= _MOST_ROWS else 3
    rows = np.zeros((max(symbols.max(initial=0), named.max(initial=0)) + 2, n_digits), np.int64)
    rows[named] = _FIRST_SYMBOL_ROW + np.arange(len(named))[:, None]
    base = len(others) if n_digits == 1 else int(np.cbrt(len(others))) + 1
    for digit in range(n_digits):
        values = np.arange(len(others)) // base**digit % max(base, 1)
        rows[others, digit] = _FIRST_SYMBOL_ROW + len(named) + digit * base + values
    return rows, _FIRST_SYMBOL_ROW + len(named) + n_digits * base


def _profiles(rows: np.ndarray, n_rows: int, weights: Weights) -> tuple[np.ndarray, np.ndarray]:
    """Each stored symbol's gain in every row, and by code which profile is its own."""
    codes = rows[:, 0].nonzero()[0]
    ranks = weights.ranks.take(codes, mode="clip")
    rank_of_row = np.full(n_rows, weights.ranks[-1])
    rank_of_row[rows[codes, 0]] = ranks
    profiles = weights.gains[:, rank_of_row].astype(np.uint32)[ranks]
    np.put_along_axis(profiles, rows[codes], 2 * weights.gap, axis=1)
    return profiles, np.cumsum(rows[:, 0] > 0) - 1


@inline
def _count_strips(block: Any) -> int:
    return -(-block.longest // (DEPTH * block.height))


@allocating_kernel
def _plan_blocks(lengths: np.ndarray, lanes: int, words_allowed: bool) -> tuple[np.ndarray, int]:
    """Cut slots into the blocks that cost a query least, and count their strips."""
    n_steps = (len(lengths) + WORDS - 1) // WORDS
    cost = np.empty(n_steps + 1, np.int64)  # of all slots from this step on
    tall = np.empty(n_steps, np.bool_)
    cost[n_steps] = 0
    for step in range(n_steps - 1, -1, -1):
        length = lengths[step * WORDS]
        as_bits = length // DEPTH + 1 + cost[min(step + lanes // WORDS, n_steps)]
        as_words = (length // (64 * DEPTH) + 1) * _WORD_STRIP_COST + cost[step + 1]
        tall[step] = words_allowed and as_words < as_bits
        cost[step] = as_words if tall[step] else as_bits

    blocks = np.empty(n_steps, _BLOCK)
    n_blocks = n_strips = slot = 0
    while slot < len(lengths):
        block = blocks[n_blocks]
        block.first, block.strip = slot, n_strips
        block.height = 64 if tall[slot // WORDS] else 1
        block.count = min(lanes // block.height, len(lengths) - slot)
        block.longest, block.shortest = lengths[slot], lengths[slot + block.count - 1]
        n_strips += _count_strips(block)
        slot += block.count
        n_blocks += 1
    return blocks[:n_blocks], n_strips


@kernel
def _look_up(codes: np.ndarray, rows: np.ndarray, text: np.ndarray) -> None:
    for digit in range(rows.shape[1]):
        for position in range(len(codes)):
            text[position, digit] = rows[min(codes[position], len(rows) - 1), digit]


@kernel
def _fill_matches(layout: Layout, codes: np.ndarray, starts: np.ndarray, rows: np.ndarray) -> None:
    table, row_size = layout.table, DEPTH * WORDS
    for block in layout.blocks:
        shift, within = (6, 63) if block.height > 1 else (0, 0)
        first, size = block.strip * layout.strip_size, layout.strip_size
        for digit in range(rows.shape[1]):
            for lane in range(block.count):
                string = codes[starts[block.first + lane] :]
                for position in range(layout.lengths[block.first + lane]):
                    register, bit = position >> shift, (lane << shift) + (position & within)
                    word = first + register // DEPTH * size + register % DEPTH * WORDS + (bit >> 6)
                    word += rows[string[position], digit]
                    table[np.uint64(word)] |= np.uint64(1) << np.uint64(bit & 63)
        for strip in range(first, first + _count_strips(block) * size, size):
            for start in range(strip, strip + row_size, WORDS):
                occupied = zeros_for(table)
                for row in range(start, strip + size, row_size):
                    occupied = occupied | load(table, row)
                store(table, start + OCCUPIED_ROW * row_size, occupied)


@kernel
def _fill_gains(
    layout: Layout, codes: np.ndarray, starts: np.ndarray, profiles: np.ndarray, which: np.ndarray
) -> None:
    lanes = REGISTER_BYTES // layout.table.itemsize
    for block in layout.blocks:
        for position in range(block.longest):
            strip = (block.strip + position // DEPTH) * layout.strip_size
            for lane in range(block.count):
                if position >= layout.lengths[block.first + lane]:
                    break
                profile = profiles[which[codes[starts[block.first + lane] + position]]]
                column = layout.table[strip + position % DEPTH * lanes + lane :]
                for row in range(len(profile)):
                    column[row * DEPTH * lanes] = profile[row]
