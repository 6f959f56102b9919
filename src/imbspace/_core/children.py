"""New strings on the segment between two others."""

import numpy as np

from .._parallel import SERIAL, Workers
from .jit import allocating_kernel, inline
from .metric import Weights
from .pair import GAP, edit_script, pair_seconds
from .random import uniform
from .strings import Strings


def make_children(
    strings: Strings,
    parents: np.ndarray,
    thresholds: np.ndarray,
    rng: np.random.Generator,
    weights: Weights | None,
    workers: Workers = SERIAL,
) -> Strings:
    """One child for each (seed, partner). Equal pairs that stand together are aligned once."""
    keys = rng.integers(2**64, size=len(parents), dtype=np.uint64)
    lengths = strings.lengths[parents]

    def make(part: slice) -> Strings:
        codes = np.empty(lengths[part].sum() + 1, np.uint32)
        sizes = np.empty(len(keys[part]), np.int64)
        recipe = parents[part], thresholds[part], keys[part]
        _fill(strings.codes, strings.offsets, recipe, weights, codes, sizes)
        return Strings(codes[: sizes.sum()], sizes)

    seconds = pair_seconds(lengths.T, weights)
    tasks = [(part,) for part in workers.split(seconds)]
    parts = workers.run(make, tasks, "New strings", seconds=seconds.sum(), shared_memory=True)
    return Strings.join(list(parts))


@inline
def create_new_string(script: np.ndarray, threshold: float, key: np.uint64, out: np.ndarray) -> int:
    """Algorithm 1 of Castellanos et al. (2018): skip each edit with probability ``threshold``."""
    length = 0
    for step in range(len(script)):
        skip = uniform(key, step) < threshold
        symbol = script[step, 0 if skip else 1]  # either is right for a match
        out[np.uint64(length)] = symbol
        length += symbol != GAP
    return length


@allocating_kernel
def _fill(
    codes: np.ndarray,
    offsets: np.ndarray,
    recipe: tuple[np.ndarray, np.ndarray, np.ndarray],
    weights: Weights | None,
    out: np.ndarray,
    sizes: np.ndarray,
) -> None:
    parents, thresholds, keys = recipe
    child = filled = 0
    while child < len(parents):
        v, w = parents[child, 0], parents[child, 1]
        seed, partner = codes[offsets[v] : offsets[v + 1]], codes[offsets[w] : offsets[w + 1]]
        script = edit_script(seed, partner, weights)
        while child < len(parents) and parents[child, 0] == v and parents[child, 1] == w:
            sizes[child] = create_new_string(script, thresholds[child], keys[child], out[filled:])
            filled += sizes[child]
            child += 1
