"""SMOTE and its relatives in the string space."""

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from .._checks import check_count, check_fraction
from .._containers.strings import Column
from .._costs import EditCosts
from ._strings import StringOverSampler

if TYPE_CHECKING:
    from ._rare_class import RareClass


class StringSMOTE(StringOverSampler):
    """SMOTE under edit distance (Castellanos et al. 2018, Algorithm 2).

    A new string lies on the segment between a seed and one of its nearest neighbours in the same
    class: it is the seed with a random part of the edits between them applied.

    Parameters
    ----------
    sampling_strategy, random_state
        See :ref:`sampler-parameters`.
    k_neighbors : int, default=5
        A partner is drawn from up to this many neighbours.
    threshold : float, default=0.5
        The chance that an edit is skipped: 1 gives the seed and 0 the partner.
    accept : callable, optional
        Takes a new string, and says whether it is valid. Others are drawn again.
    allow_copies : bool, default=True
        Whether a new string may equal an input row.
    normalize, costs, separator, column, n_jobs, verbose
        See :ref:`string-parameters`.

    Attributes
    ----------
    sampling_strategy_ : dict
        The number of new rows for each class.
    parents_ : ndarray of shape (n_new, 2)
        The positions in X of each new row's seed and partner.

    Examples
    --------
    >>> X, y = ["ACGT", "AGGT", "ATGT", "TTTTA", "TATAA"], [0, 0, 0, 1, 1]
    >>> X_new, y_new = StringSMOTE(random_state=0).fit_resample(X, y)
    >>> len(X_new), y_new
    (6, [0, 0, 0, 1, 1, 1])
    """

    def __init__(
        self,
        *,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        k_neighbors: int = 5,
        threshold: float = 0.5,
        accept: Callable[[Any], bool] | None = None,
        allow_copies: bool = True,
        normalize: bool = False,
        costs: EditCosts | None = None,
        separator: str | None = None,
        column: Column = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._set_sampler_parameters(
            sampling_strategy, random_state, threshold, accept, allow_copies
        )
        self._set_string_parameters(normalize, costs, separator, column, n_jobs, verbose)
        self.k_neighbors = k_neighbors

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_count("k_neighbors", self.k_neighbors)

    def _partners(self, rare: "RareClass", seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return rare.draw_partners(seeds, self.k_neighbors), np.full(
            len(seeds), float(self.threshold)
        )


class StringBorderline1(StringSMOTE):
    """Borderline-SMOTE 1 under edit distance (Castellanos et al. 2018, section 3.1).

    Like :class:`StringSMOTE`, but only rows in danger are seeds: those for which more than half of
    the nearest rows belong to other classes. If none is, the whole class seeds, with a warning.

    Parameters
    ----------
    m_neighbors : int, default=10
        The danger test looks at up to this many neighbours.
    sampling_strategy, random_state, k_neighbors, threshold, accept, allow_copies
        See :class:`StringSMOTE`.
    normalize, costs, separator, column, n_jobs, verbose
        See :ref:`string-parameters`.

    Attributes
    ----------
    danger_indices_ : ndarray
        The positions in X of the rows in danger, in the classes that grew.
    sampling_strategy_, parents_
        See :class:`StringSMOTE`.
    """

    def __init__(
        self,
        *,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        k_neighbors: int = 5,
        m_neighbors: int = 10,
        threshold: float = 0.5,
        accept: Callable[[Any], bool] | None = None,
        allow_copies: bool = True,
        normalize: bool = False,
        costs: EditCosts | None = None,
        separator: str | None = None,
        column: Column = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._set_sampler_parameters(
            sampling_strategy, random_state, threshold, accept, allow_copies
        )
        self._set_string_parameters(normalize, costs, separator, column, n_jobs, verbose)
        self.k_neighbors = k_neighbors
        self.m_neighbors = m_neighbors

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_count("m_neighbors", self.m_neighbors)

    def _fit_resample(self, *args: Any) -> Any:
        self.danger_indices_ = np.empty(0, np.intp)
        return super()._fit_resample(*args)

    def _seed_weights(self, rare: "RareClass") -> np.ndarray:
        in_danger = rare.foreign_share(self.m_neighbors) > 0.5
        self.danger_indices_ = np.union1d(self.danger_indices_, rare.rows[in_danger])
        return _or_whole_class(in_danger, rare, "is in danger")


class StringBorderline2(StringBorderline1):
    """Borderline-SMOTE 2 under edit distance (Castellanos et al. 2018, section 3.1).

    Like :class:`StringBorderline1`, but half of the partners are drawn from the seed's
    ``k_neighbors`` nearest strings outside its class.

    Parameters
    ----------
    majority_threshold : float, default=0.75
        The ``threshold`` for those pairs. Above 0.5, the new string stays nearer its seed.
    sampling_strategy, random_state, k_neighbors, m_neighbors, threshold, accept, allow_copies
        See :class:`StringBorderline1`.
    normalize, costs, separator, column, n_jobs, verbose
        See :ref:`string-parameters`.

    Attributes
    ----------
    sampling_strategy_, parents_, danger_indices_
        See :class:`StringBorderline1`.
    """

    def __init__(
        self,
        *,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        k_neighbors: int = 5,
        m_neighbors: int = 10,
        threshold: float = 0.5,
        majority_threshold: float = 0.75,
        accept: Callable[[Any], bool] | None = None,
        allow_copies: bool = True,
        normalize: bool = False,
        costs: EditCosts | None = None,
        separator: str | None = None,
        column: Column = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._set_sampler_parameters(
            sampling_strategy, random_state, threshold, accept, allow_copies
        )
        self._set_string_parameters(normalize, costs, separator, column, n_jobs, verbose)
        self.k_neighbors = k_neighbors
        self.m_neighbors = m_neighbors
        self.majority_threshold = majority_threshold

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_fraction("majority_threshold", self.majority_threshold)

    def _partners(self, rare: "RareClass", seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        partners, thresholds = super()._partners(rare, seeds)
        outward = slice(rare.rng.integers(2), None, 2)  # seeds are sorted, so half of each one's
        partners[outward] = rare.draw_partners(seeds[outward], self.k_neighbors, outside=True)
        thresholds[outward] = self.majority_threshold
        return partners, thresholds


class StringADASYN(StringOverSampler):
    """ADASYN (He et al. 2008) under edit distance.

    Like :class:`StringSMOTE`, but each row seeds in proportion to the share of its neighbours
    that belong to other classes. Counts are exact.

    Parameters
    ----------
    n_neighbors : int, default=5
        Up to this many neighbours give that share, and up to this many in the class are partners.
    sampling_strategy, random_state, threshold, accept, allow_copies
        See :class:`StringSMOTE`.
    normalize, costs, separator, column, n_jobs, verbose
        See :ref:`string-parameters`.

    Attributes
    ----------
    sampling_strategy_, parents_
        See :class:`StringSMOTE`.
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        threshold: float = 0.5,
        accept: Callable[[Any], bool] | None = None,
        allow_copies: bool = True,
        normalize: bool = False,
        costs: EditCosts | None = None,
        separator: str | None = None,
        column: Column = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._set_sampler_parameters(
            sampling_strategy, random_state, threshold, accept, allow_copies
        )
        self._set_string_parameters(normalize, costs, separator, column, n_jobs, verbose)
        self.n_neighbors = n_neighbors

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_count("n_neighbors", self.n_neighbors)

    def _seed_weights(self, rare: "RareClass") -> np.ndarray:
        weights = np.round(rare.foreign_share(self.n_neighbors) * 10_000).astype(np.int64)
        return _or_whole_class(weights, rare, "has a neighbour in another class")

    def _partners(self, rare: "RareClass", seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return rare.draw_partners(seeds, self.n_neighbors), np.full(
            len(seeds), float(self.threshold)
        )


def _or_whole_class(weights: np.ndarray, rare: "RareClass", condition: str) -> np.ndarray:
    if weights.any():
        return weights
    warnings.warn(f"No row of class {rare.label!r} {condition}, so all of them seed.", stacklevel=2)
    return np.ones_like(weights)
