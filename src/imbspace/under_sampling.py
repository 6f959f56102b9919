"""Cleaners, which remove strings that lie among those of another class."""

from abc import abstractmethod
from collections import OrderedDict
from typing import Any, Self

import numpy as np
from imblearn.under_sampling.base import BaseCleaningSampler

from ._checks import check_choice, check_count
from ._containers.labels import read_labels
from ._containers.rows import take
from ._containers.strings import Column
from ._core.index import Index
from ._costs import EditCosts
from ._estimator import StringInput
from ._strategy import classes_to_clean

__all__ = ["StringEditedNearestNeighbours", "StringTomekLinks"]


class _Cleaner(StringInput, BaseCleaningSampler):
    def fit(self, X: Any, y: Any) -> Self:
        """Find the rows to keep."""
        _, strings = self._learn_strings(X)
        labels = read_labels(y, len(strings), one_hot=True)
        chosen = classes_to_clean(self.sampling_strategy, labels, y)
        rows = chosen[labels.codes].nonzero()[0]
        keep = np.ones(len(strings), bool)
        keep[rows] = ~self._fit_resample(Index(strings, self._space.metric, labels.codes), rows)
        self.sample_indices_ = keep.nonzero()[0]
        kept = np.bincount(labels.codes[keep], minlength=len(chosen)).tolist()
        self.sampling_strategy_ = OrderedDict(
            (labels.name(c), kept[c]) for c in chosen.nonzero()[0]
        )
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Return the rows of X and y that are kept, in order and in the same containers."""
        rows = self.fit(X, y).sample_indices_
        return take(X, rows), take(y, rows)

    @abstractmethod
    def _fit_resample(self, index: Index, rows: np.ndarray) -> np.ndarray:
        """Which of these rows to remove."""

    def _own_and_other_votes(
        self, index: Index, rows: np.ndarray, k: int
    ) -> tuple[np.ndarray, ...]:
        """For each row: its class's votes, the most that another has, and its k-th distance."""
        found = index.nearest_others(rows, min(k, len(index.strings) - 1), self._workers)
        votes, cells = found.votes(index.groups), (np.arange(len(rows)), index.groups[rows])
        own = votes[cells]
        votes[cells] = 0
        return own, votes.max(axis=1), found.distances[:, -1]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.sampler_tags.sample_indices = True
        return tags


class StringTomekLinks(_Cleaner):
    """Remove Tomek links: pairs of different classes where no string is nearer to either.

    Parameters
    ----------
    sampling_strategy : str, list or callable, default="auto"
        The classes that may lose rows: a list of labels, "all", "majority", "not majority" or
        "not minority" (the same as "auto"). When all classes are of one size, as after an
        over-sampler, each string means all of them.
    normalize, costs, separator, column, n_jobs, verbose
        See :ref:`string-parameters`.

    Attributes
    ----------
    sample_indices_ : ndarray
        The positions in X of the rows kept.

    Examples
    --------
    >>> StringTomekLinks().fit_resample(["aaaa", "aaab", "cccc"], [0, 1, 0])
    (['aaab', 'cccc'], [1, 0])
    """

    def __init__(
        self,
        *,
        sampling_strategy: Any = "auto",
        normalize: bool = False,
        costs: EditCosts | None = None,
        separator: str | None = None,
        column: Column = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self._set_string_parameters(normalize, costs, separator, column, n_jobs, verbose)

    def _fit_resample(self, index: Index, rows: np.ndarray) -> np.ndarray:
        linked = np.zeros(len(index.strings), bool)
        _, other, reach = self._own_and_other_votes(index, np.arange(len(linked)), 1)
        # Both ends of a link have the same nearest distance, so look among those that share one.
        for distance in np.unique(reach[other > 0]):
            ends = ((other > 0) & (reach == distance)).nonzero()[0]
            if len(ends) > 1:
                among = Index(index.strings[ends], index.metric, index.groups[ends])
                _, foreign, nearest = self._own_and_other_votes(among, np.arange(len(ends)), 1)
                linked[ends] = (foreign > 0) & (nearest == distance)
        return linked[rows]


class StringEditedNearestNeighbours(_Cleaner):
    """Remove strings whose neighbours disagree with their class (Wilson 1972).

    Parameters
    ----------
    n_neighbors : int, default=3
    sampling_strategy : str, list or callable, default="auto"
        See :class:`StringTomekLinks`.
    kind_sel : {"all", "mode"}, default="all"
        A row is kept if its class gets all the votes, or if no other class gets more. Rows tied at
        the k-th distance share votes.
    normalize, costs, separator, column, n_jobs, verbose
        See :ref:`string-parameters`.

    Attributes
    ----------
    sample_indices_ : ndarray
        The positions in X of the rows kept.
    """

    def __init__(
        self,
        n_neighbors: int = 3,
        *,
        sampling_strategy: Any = "auto",
        kind_sel: str = "all",
        normalize: bool = False,
        costs: EditCosts | None = None,
        separator: str | None = None,
        column: Column = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.sampling_strategy = sampling_strategy
        self.kind_sel = kind_sel
        self._set_string_parameters(normalize, costs, separator, column, n_jobs, verbose)

    def _fit_resample(self, index: Index, rows: np.ndarray) -> np.ndarray:
        k = check_count("n_neighbors", self.n_neighbors)
        unanimous = check_choice("kind_sel", self.kind_sel, ("all", "mode")) == "all"
        own, other, _ = self._own_and_other_votes(index, rows, k)
        return other > (0 if unanimous else own)
