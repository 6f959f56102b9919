"""A set of strings as one flat array of symbol codes."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from .jit import inline, kernel
from .random import mix


class Strings:
    """String ``i`` is ``codes[offsets[i]:offsets[i + 1]]``."""

    __slots__ = ("codes", "lengths", "offsets")

    def __init__(self, codes: np.ndarray, lengths: np.ndarray | list[int]) -> None:
        self.codes = np.asarray(codes, np.uint32)
        self.codes.setflags(write=False)  # always, or numba compiles each kernel twice
        self.lengths = np.array(lengths, np.int64)
        self.offsets = np.zeros(len(lengths) + 1, np.int64)
        np.add.accumulate(self.lengths, out=self.offsets[1:])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        codes = np.concatenate([part.codes for part in parts])
        return cls(codes, np.concatenate([part.lengths for part in parts]))

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, rows: np.ndarray | slice) -> "Strings":
        lengths = self.lengths[rows]
        starts = self.offsets[:-1][rows]
        if isinstance(rows, slice):
            start = starts[0] if len(starts) else 0
            return Strings(self.codes[start : start + lengths.sum()], lengths)
        codes = np.empty(lengths.sum(), np.uint32)
        _gather(self.codes, starts, lengths, codes)
        return Strings(codes, lengths)

    def __reduce__(self) -> tuple[Any, ...]:
        narrowest = np.min_scalar_type(self.codes.max(initial=0))
        return Strings, (self.codes.astype(narrowest), self.lengths)

    def __sizeof__(self) -> int:
        return self.codes.nbytes + self.lengths.nbytes + self.offsets.nbytes

    def first_equal(self) -> np.ndarray:
        """For each row, the first row that holds the same string."""
        buckets = np.full(2 << len(self).bit_length(), -1, np.int64)
        first = np.empty(len(self), np.int64)
        _find_first_equal(self.codes, self.offsets, buckets, first)
        return first

    def symbols(self) -> np.ndarray:
        """The codes in use, sorted."""
        seen = np.zeros(int(self.codes.max(initial=0)) + 1, np.bool_)
        _mark(self.codes, seen)
        return seen.nonzero()[0]


def longest_first(lengths: np.ndarray) -> np.ndarray:
    """A stable order. numpy sorts narrow integers by radix, which is several times as fast."""
    longest = lengths.max(initial=0)
    return (longest - lengths).astype(np.min_scalar_type(longest)).argsort(kind="stable")


@kernel
def _gather(codes: np.ndarray, starts: np.ndarray, lengths: np.ndarray, out: np.ndarray) -> None:
    filled = 0
    for row in range(len(starts)):
        source, target = codes[starts[row] :], out[filled:]
        for position in range(lengths[row]):
            target[position] = source[position]
        filled += lengths[row]


@kernel
def _mark(codes: np.ndarray, seen: np.ndarray) -> None:
    for position in range(len(codes)):
        seen[codes[position]] = True


@inline
def _equal(a: np.ndarray, b: np.ndarray) -> bool:
    same = len(a) == len(b)
    for position in range(len(a) if same else 0):
        same &= a[position] == b[position]
    return same


@kernel
def _find_first_equal(
    codes: np.ndarray, offsets: np.ndarray, buckets: np.ndarray, first: np.ndarray
) -> None:
    for row in range(len(first)):
        string = codes[offsets[row] : offsets[row + 1]]
        digest = np.uint64(0)
        for position in range(len(string)):
            digest += mix(np.uint64(string[position]), position)
        bucket = np.int64(digest) & (len(buckets) - 1)
        other = buckets[bucket]
        while other >= 0 and not _equal(string, codes[offsets[other] : offsets[other + 1]]):
            bucket = (bucket + 1) & (len(buckets) - 1)
            other = buckets[bucket]
        first[row] = buckets[bucket] = other if other >= 0 else row
