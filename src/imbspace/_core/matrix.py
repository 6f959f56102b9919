"""Distance matrices."""

import numpy as np

from .._limits import require_memory
from .._parallel import SERIAL, Workers
from .jit import kernel
from .metric import Metric, measure
from .packing import BITS, Layout, Packed, pack
from .strings import Strings
from .sweep import Scratch, make_scores, make_scratch, score_block

_TILE_ROWS = 32  # queries that share a block while it is in the cache
_TILE_SCORES = 1 << 20
_MIRROR_TILE = 64
_WORTH_MIRRORING = 3e-9  # seconds a pair


def distance_matrix(
    a: Strings, b: Strings | None, metric: Metric, workers: Workers = SERIAL
) -> np.ndarray:
    """Distances from each of ``a`` to each of ``b``, or to each of ``a``."""
    other = a if b is None else b
    require_memory(
        len(a) * len(other) * np.dtype(metric.dtype).itemsize,
        f"A matrix of {len(a):,} x {len(other):,} distances",
        "Work on a few rows at a time, or search with StringNearestNeighbors.",
    )
    out: np.ndarray = np.empty((len(a), len(other)), metric.dtype)
    if out.size == 0:
        return out
    if len(other) < 4 * BITS and len(a) > 4 * len(other):  # too few to fill the lanes
        for start in range(0, len(a), step := 32 * BITS):
            rows = slice(start, start + step)
            out[rows] = distance_matrix(other, a[rows], metric, workers).T
        return out
    return fill_matrix(out, a, pack(other, metric.weights), metric, workers, b is None)


def fill_matrix(
    out: np.ndarray,
    queries: Strings,
    packed: Packed,
    metric: Metric,
    workers: Workers = SERIAL,
    symmetric: bool = False,
) -> np.ndarray:
    seconds = packed.seconds(queries)
    total = seconds.sum()
    mirror = symmetric and total > _WORTH_MIRRORING * out.size
    # With a mirror to come, a query skips the blocks of longer strings than its own.
    first_slots = packed.slots if mirror else np.zeros(len(queries), np.int64)
    slots = packed.slots.astype(np.uint32)

    def fill(rows: slice) -> None:
        part, layout = queries[rows], packed.layout
        n_slots = len(layout.lengths)
        scores = make_scores(
            layout, min(_TILE_ROWS, len(part), _TILE_SCORES // n_slots + 1), n_slots
        )
        scratch = make_scratch(layout, part.lengths.max())
        text = packed.spell(part), part.offsets, first_slots[rows]
        _fill(layout, text, slots, metric.normalize, metric.units, scratch, scores, out[rows])

    tasks = [(rows,) for rows in workers.split(seconds)]
    list(workers.run(fill, tasks, "Distances", seconds=total, shared_memory=True))
    if mirror:
        quiet = Workers(workers.n_jobs)
        bands = [(out, r.start, r.stop) for r in quiet.split(np.arange(len(out)) * 1e-9)]
        list(quiet.run(_mirror, bands, "", seconds=0, shared_memory=True))
    return out


@kernel
def _fill(
    layout: Layout,
    queries: tuple[np.ndarray, np.ndarray, np.ndarray],
    slots: np.ndarray,
    normalize: bool,
    units: float,
    scratch: Scratch,
    scores: np.ndarray,
    out: np.ndarray,
) -> None:
    text, offsets, first_slots = queries
    for start in range(0, len(out), len(scores)):
        stop = min(start + len(scores), len(out))
        for block in layout.blocks:
            for row in range(start, stop):
                query = text[offsets[row] : offsets[row + 1]]
                lanes = scores[row - start][block.first :]
                if block.first + block.count > first_slots[row]:
                    limit = layout.gap * (len(query) + block.longest)
                    score_block(layout, block, query, (limit, limit), scratch, lanes)
                else:
                    for lane in range(block.count):
                        lanes[lane] = 0
        for row in range(start, stop):
            by_slot, by_column = scores[row - start], out[row]
            if normalize or units != 1:
                for column in range(len(slots)):
                    both = offsets[row + 1] - offsets[row] + layout.lengths[slots[column]]
                    value = measure(by_slot[slots[column]], layout.gap * both, normalize)
                    by_column[column] = value if normalize else value / units
            else:
                for column in range(len(slots)):
                    by_column[column] = by_slot[slots[column]]


@kernel
def _mirror(out: np.ndarray, start: int, stop: int) -> None:
    """Of each pair of cells across the diagonal, one is the distance and the other may be 0."""
    for top in range(start, stop, _MIRROR_TILE):
        bottom = min(top + _MIRROR_TILE, stop)
        for left in range(0, bottom, _MIRROR_TILE):
            for row in range(top, bottom):
                for column in range(left, min(left + _MIRROR_TILE, row)):
                    i, j = np.uint64(row), np.uint64(column)
                    out[i, j] = out[j, i] = max(out[i, j], out[j, i])
