"""Counts of short runs of symbols (n-grams), hashed into a fixed number of columns."""

import numpy as np
from scipy import sparse

from .jit import kernel
from .random import mix
from .strings import Strings

_COLUMN_BITS = 30


def count_grams(strings: Strings, longest: int, *, anchored: bool) -> sparse.csr_array:
    """Runs of 1 to ``longest`` symbols. Anchored ones are told apart by distance from each end."""
    each = longest * (2 if anchored else 1)
    columns = np.empty(len(strings.codes) * each, np.int32)
    starts = np.zeros(len(strings) + 1, np.int64)
    _hash_grams(strings.codes, strings.offsets, longest, anchored, columns, starts)
    ones = np.ones(starts[-1], np.float32)
    starts = starts.astype(sparse.get_index_dtype(maxval=len(ones)))
    counts = sparse.csr_array(
        (ones, columns[: len(ones)], starts), (len(strings), 1 << _COLUMN_BITS)
    )
    counts.sum_duplicates()
    return counts


def look_up(known: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's place among the sorted known ones, and whether it really is there."""
    places, found = np.zeros(len(columns), np.int32), np.zeros(len(columns), np.bool_)
    if len(known):
        # Hashes are evenly spread, so their top bits lead almost straight to the place.
        shift = _COLUMN_BITS - min(len(known), len(columns)).bit_length()
        edges = np.arange(0, 1 << _COLUMN_BITS, 1 << shift, dtype=known.dtype)
        starts = known[:-1].searchsorted(edges)
        _scan(known.astype(np.int32), columns.astype(np.int32), starts, shift, places, found)
    return places, found


@kernel
def _scan(
    known: np.ndarray,
    columns: np.ndarray,
    starts: np.ndarray,
    shift: int,
    places: np.ndarray,
    found: np.ndarray,
) -> None:
    for item in range(len(columns)):
        place = starts[columns[item] >> shift]
        while place + 1 < len(known) and known[place] < columns[item]:
            place += 1
        places[item], found[item] = place, known[place] == columns[item]


@kernel
def _hash_grams(
    codes: np.ndarray,
    offsets: np.ndarray,
    longest: int,
    anchored: bool,
    columns: np.ndarray,
    starts: np.ndarray,
) -> None:
    shift, filled = np.uint64(64 - _COLUMN_BITS), 0
    for row in range(len(offsets) - 1):
        string = codes[offsets[row] : offsets[row + 1]]
        for first in range(len(string)):
            digest = np.uint64(0)
            for last in range(first, min(first + longest, len(string))):
                digest = mix(digest, np.int64(string[last]))
                if anchored:
                    columns[filled] = mix(digest, first) >> shift
                    columns[filled + 1] = mix(digest, last - len(string)) >> shift
                else:
                    columns[filled] = digest >> shift
                filled += 2 if anchored else 1
        starts[row + 1] = filled
