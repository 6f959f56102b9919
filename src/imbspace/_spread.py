"""Shares new rows out among seeds or segments."""

import numpy as np


def spread(total: int, weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Counts that add up to ``total``, each within one of its share by whole-number weight."""
    order = rng.permutation(len(weights))
    edges = weights[order].cumsum(dtype=np.int64)
    whole = edges[-1]
    edges *= total
    edges += rng.integers(whole)
    edges //= whole
    edges[1:] -= edges[:-1].copy()
    counts = np.empty_like(edges)
    counts[order] = edges
    return counts
