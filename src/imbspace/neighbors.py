"""Exact nearest neighbours under edit distance."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from ._checks import check_choice, check_count
from ._containers.labels import read_labels
from ._containers.strings import Column
from ._core.index import Index, Neighbors
from ._core.strings import Strings
from ._costs import EditCosts
from ._estimator import StringInput

__all__ = ["StringKNeighborsClassifier", "StringNearestNeighbors"]

_VOTES_AT_ONCE = 1 << 22


class _Searcher(StringInput, BaseEstimator):
    n_neighbors: int

    def kneighbors(
        self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        """The nearest fitted rows, ordered by distance and then by position.

        Parameters
        ----------
        X : strings, optional
            By default the fitted rows, each kept out of its own neighbours.
        n_neighbors : int, optional
        return_distance : bool, default=True

        Returns
        -------
        distances : ndarray of shape (n_queries, n_neighbors)
            Only if ``return_distance``.
        rows : ndarray of shape (n_queries, n_neighbors)
        """
        self._require_fitted()
        found = self._search(None if X is None else self._encode(X), n_neighbors)
        return (found.distances, found.rows) if return_distance else found.rows

    def _store(self, strings: Strings, groups: np.ndarray | None = None) -> Self:
        self._index = Index(strings, self._space.metric, groups)
        self._index.prepare()
        self.n_samples_fit_ = len(strings)
        return self

    def _search(self, queries: Strings | None, n_neighbors: int | None = None) -> Neighbors:
        k = check_count("n_neighbors", self.n_neighbors if n_neighbors is None else n_neighbors)
        if k > (available := self.n_samples_fit_ - (queries is None)):
            raise ValueError(
                f"n_neighbors={k}, but there are only {available} rows to choose from. Lower it."
            )
        if queries is None:
            return self._index.nearest_others(np.arange(self.n_samples_fit_), k, self._workers)
        return self._index.nearest(queries, k, self._workers)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_samples_fit_")


class StringNearestNeighbors(_Searcher):
    """Exact search for the nearest strings under edit distance.

    Parameters
    ----------
    n_neighbors : int, default=5
    normalize, costs, separator, column, n_jobs, verbose
        See :ref:`string-parameters`.

    Examples
    --------
    >>> search = StringNearestNeighbors(2).fit(["Rossi", "Russo", "Smith"])
    >>> search.kneighbors(["Rosso"])
    (array([[1, 1]], dtype=int32), array([[0, 1]]))
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        normalize: bool = False,
        costs: EditCosts | None = None,
        separator: str | None = None,
        column: Column = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_neighbors = n_neighbors
        self._set_string_parameters(normalize, costs, separator, column, n_jobs, verbose)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Store the strings of X."""
        check_count("n_neighbors", self.n_neighbors)
        return self._store(self._learn_strings(X)[1])


class StringKNeighborsClassifier(ClassifierMixin, _Searcher):
    """Classify strings by a vote of their nearest neighbours under edit distance.

    No answer depends on the order of the rows. Rows nearer than the k-th distance get a vote
    each, and all rows at that distance share the votes that are left. An even vote goes to the
    first of ``classes_``.

    Parameters
    ----------
    n_neighbors : int, default=1
    weights : {"uniform", "distance"}, default="uniform"
        With "distance" a vote counts for 1 / distance, and exact matches outvote all others.
    normalize, costs, separator, column, n_jobs, verbose
        See :ref:`string-parameters`.

    Attributes
    ----------
    classes_ : ndarray

    Examples
    --------
    >>> model = StringKNeighborsClassifier().fit(["Rossi", "Smith"], ["it", "en"])
    >>> model.predict(["Russo"]).tolist()
    ['it']
    """

    def __init__(
        self,
        n_neighbors: int = 1,
        *,
        weights: str = "uniform",
        normalize: bool = False,
        costs: EditCosts | None = None,
        separator: str | None = None,
        column: Column = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self._set_string_parameters(normalize, costs, separator, column, n_jobs, verbose)

    def fit(self, X: Any, y: Any) -> Self:
        """Store the strings of X with their labels."""
        check_count("n_neighbors", self.n_neighbors)
        check_choice("weights", self.weights, ("uniform", "distance"))
        _, strings = self._learn_strings(X)
        labels = read_labels(y, len(strings), least_classes=1)
        self.classes_ = labels.classes
        return self._store(strings, labels.codes)

    def predict(self, X: Any) -> np.ndarray:
        """The class with most votes, for each string."""
        queries = self._encode(X)
        step = _VOTES_AT_ONCE // len(self.classes_) + 1
        if len(queries) <= step:
            return self.classes_[self._votes(queries).argmax(axis=1)]
        parts = (queries[start : start + step] for start in range(0, len(queries), step))
        return self.classes_[np.concatenate([self._votes(part).argmax(axis=1) for part in parts])]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's share of the votes, in the order of ``classes_``."""
        votes = self._votes(self._encode(X))
        return votes / votes.sum(axis=1, keepdims=True)

    def _votes(self, queries: Strings) -> np.ndarray:
        found, weights = self._search(queries), None
        if self.weights == "distance":
            exact = found.distances == 0
            weights = np.where(exact[:, :1], exact, 1 / np.where(exact, 1, found.distances))
        return found.votes(self._index.groups, weights)
