"""The search kernel: which blocks a query visits, in what order, and how wide its band is."""

from typing import Any

import numpy as np

from .jit import inline, kernel
from .metric import highest_score, measure
from .nearest import Members, Nearest, clear, offer, sort
from .packing import Layout
from .simd import lanes_at_most, load_64, popcount
from .sweep import Scratch, score_block

_TILE = 128  # queries that share a block while it is in the cache
_WORTH_A_TRIAL = 48  # query length


@kernel
def search(
    layout: Layout,
    members: Members,
    text: np.ndarray,
    offsets: np.ndarray,
    normalize: bool,
    scratch: Scratch,
    scores: np.ndarray,
    nearest: Nearest,
) -> None:
    """Fill ``nearest`` for queries that are sorted by length."""
    blocks, start = layout.blocks, 0
    while start < len(nearest.rows):
        # A tile's queries share the block that is nearest in length, and work outwards from it.
        home = len(blocks) - 1
        while home > 0 and blocks[home].longest < offsets[start + 1] - offsets[start]:
            home -= 1
        stop = start
        while stop < min(start + _TILE, len(nearest.rows)) and (
            home == 0 or offsets[stop + 1] - offsets[stop] <= blocks[home].longest
        ):
            clear(nearest, stop, np.inf)
            stop += 1
        for step in range(-1, 2 * max(home + 1, len(blocks) - home)):
            place = home + max(step + 1, 0) // 2 * (1 if step & 1 else -1)
            if not 0 <= place < len(blocks):
                continue
            block = blocks[place]
            for row in range(start, stop):
                query = text[offsets[row] : offsets[row + 1]]
                all_gaps = layout.gap * (len(query) + block.longest)
                limit = highest_score(nearest.distances[row, 0], all_gaps, normalize)
                trial = step < 0
                if (
                    layout.gap * max(block.shortest - len(query), len(query) - block.longest)
                    > limit
                ):
                    continue
                if trial and min(len(query), block.longest) < max(_WORTH_A_TRIAL, 8 * block.height):
                    continue
                # A trial in a narrow band bounds the k-th distance, which narrows all later bands.
                width = layout.gap * (len(query) // 32 + 4) if trial else limit
                if score_block(layout, block, query, (width, limit), scratch, scores):
                    _collect(layout, members, block, len(query), normalize, scores, nearest, row)
                if trial:
                    clear(nearest, row, nearest.distances[row, 0])
        for row in range(start, stop):
            sort(nearest, row)
        start = stop


@inline
def _collect(
    layout: Layout,
    members: Members,
    block: Any,
    length: int,
    normalize: bool,
    scores: np.ndarray,
    nearest: Nearest,
    row: int,
) -> None:
    """Offer the lanes of a block that are as near as the k-th so far."""
    all_gaps = layout.gap * (length + block.longest)
    for first in range(0, block.count, 64):
        limit = highest_score(nearest.distances[row, 0], all_gaps, normalize)
        hits = lanes_at_most(load_64(scores, first), limit)
        hits &= ~np.uint64(0) >> np.uint64(max(first + 64 - block.count, 0))
        while hits:
            rest = hits - np.uint64(1)
            lane = first + popcount(rest & ~hits)
            hits &= rest
            both = length + layout.lengths[block.first + lane]
            distance = measure(scores[lane], layout.gap * both, normalize)
            if distance <= nearest.distances[row, 0]:
                offer(nearest, row, members, block.first + lane, distance)
