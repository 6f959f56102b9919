"""What a sampler made of a data set, in the sampler's own space: for reports and plots."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestNeighbors

from ._containers.labels import Labels, read_labels
from ._containers.rows import take
from ._containers.strings import is_table, read_items
from ._containers.vectors import read_vectors
from ._estimator import StringInput


class Resampled:
    """The real rows and then the new ones, after a run of a copy of the sampler."""

    def __init__(self, sampler: Any, X: Any, y: Any) -> None:
        self.sampler = clone(sampler)
        X_new, y_new = self.sampler.fit_resample(X, y)
        self.n_real = len(y) if isinstance(y, list | tuple) else np.shape(y)[0]
        self.before = read_labels(y, self.n_real, one_hot=True)
        kind = getattr(sampler, "_sampling_type", None)
        if kind != "over-sampling":
            if not hasattr(self.sampler, "sample_indices_"):
                raise ValueError(
                    f"{type(sampler).__name__} is not an over-sampler and has no sample_indices_, "
                    "so its rows cannot be traced. Pass one step at a time."
                )
            X_new, y_new = X, y
        self.labels: Labels = read_labels(y_new, _count_rows(X_new), one_hot=True)
        self.kept = self.labels.codes
        if kind != "over-sampling":
            self.kept = take(self.kept, self.sampler.sample_indices_)
        self.space = (
            _Strings(self.sampler, X_new) if _holds_strings(sampler, X) else _Vectors(X_new)
        )

    def nearest_real(self) -> tuple[np.ndarray, np.ndarray]:
        """For each new row: whether it is a copy, and its own class's share of the nearest rows."""
        codes = self.labels.codes
        if len(codes) == self.n_real:
            return np.empty(0, bool), np.empty(0)
        return self.space.nearest_real(self.n_real, codes)


def _count_rows(X: Any) -> int:
    return X.shape[0] if sparse.issparse(X) else len(X)


def _holds_strings(sampler: Any, X: Any) -> bool:
    if isinstance(sampler, StringInput):
        return True
    return is_table(X) and X.shape[1] == 1 and isinstance(read_items(X)[0], str | bytes)


class _Strings:
    def __init__(self, sampler: Any, X: Any) -> None:
        from ._space import Space  # this brings in numba

        items = read_items(X, getattr(sampler, "column", None))
        space = (
            sampler._space
            if isinstance(sampler, StringInput)
            else Space(items[0], None, None, False)
        )
        self.strings, self.metric = space.encode(items), space.metric

    def nearest_real(self, n_real: int, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        from ._core.index import Index

        index = Index(self.strings[:n_real], self.metric, codes[:n_real])
        votes = index.nearest(self.strings[n_real:], 1).votes(index.groups)
        copies = self.strings.first_equal()[n_real:] < n_real
        return copies, votes[np.arange(len(votes)), codes[n_real:]]

    def distances(self, rows: np.ndarray) -> np.ndarray:
        from ._core.matrix import distance_matrix

        return distance_matrix(self.strings[rows], None, self.metric)


class _Vectors:
    def __init__(self, X: Any) -> None:
        self.rows = read_vectors(X)

    def nearest_real(self, n_real: int, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        real, new = self.rows[:n_real], self.rows[n_real:]
        nearest = NearestNeighbors(n_neighbors=1).fit(real).kneighbors(new)[1][:, 0]
        copies = np.ravel((real[nearest] != new).sum(axis=1)) == 0
        return copies, (codes[nearest] == codes[n_real:]).astype(float)

    def distances(self, rows: np.ndarray) -> np.ndarray:
        return pairwise_distances(self.rows[rows])
