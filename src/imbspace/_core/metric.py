"""Which edit distance: whole-number costs, and the step from a raw score to a distance."""

from typing import NamedTuple

import numpy as np

from .jit import inline


class Weights(NamedTuple):
    """Edit costs in whole units, so that sums and ties are exact.

    Kernels work with *gains*: what pairing two symbols saves over deleting one and inserting
    the other. Equal symbols gain ``2 * gap``.
    """

    gap: int
    units: float  # to one unit of the user's costs
    ranks: np.ndarray  # by code, the row of `gains`; the last entry serves all higher codes
    gains: np.ndarray  # between different symbols; the last row is any symbol without its own


class Metric(NamedTuple):
    weights: Weights | None = None
    normalize: bool = False

    @property
    def gap(self) -> int:
        return 1 if self.weights is None else self.weights.gap

    @property
    def units(self) -> float:
        """What :func:`measure` is divided by to give the user's distance."""
        return 1.0 if self.weights is None or self.normalize else self.weights.units

    @property
    def dtype(self) -> type:
        return np.int32 if self.weights is None and not self.normalize else np.float64


@inline
def measure(score: int, all_gaps: int, normalize: bool) -> float:
    """The score, or its normalised form; ``all_gaps`` is the cost of deleting both strings."""
    return 2 * score / max(all_gaps + score, 1) if normalize else float(score)


@inline
def highest_score(distance: float, all_gaps: int, normalize: bool) -> int:
    """No score above this has a :func:`measure` within ``distance``."""
    if normalize and distance <= 1:
        distance = distance * all_gaps / (2 - distance) * (1 + 1e-12)
    elif normalize:
        return all_gaps
    return int(min(distance, all_gaps))
