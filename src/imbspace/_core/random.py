"""Random numbers as a function of a key, so that no result depends on the order of the work."""

import numpy as np

from .jit import inline

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@inline
def mix(key: np.uint64, counter: int) -> np.uint64:
    """The SplitMix64 stream that starts at ``key``, at position ``counter``."""
    bits = key + np.uint64(counter + 1) * _STEP
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return bits ^ (bits >> np.uint64(31))


@inline
def uniform(key: np.uint64, counter: int) -> float:
    """A number in [0, 1)."""
    return float(np.int64(mix(key, counter) >> np.uint64(11))) * 2.0**-53
