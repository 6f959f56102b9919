"""Vectors under the Gaussian kernel."""

from typing import Any

import numpy as np
from scipy import sparse

from .._parallel import Workers

_CELLS_AT_ONCE = 1 << 17
_CELLS_KEPT = 1 << 24


class Points:
    """Rows extended so that one matrix product gives the exponent of the kernel."""

    def __init__(self, rows: Any, centre: np.ndarray | None) -> None:
        self.rows, self.centre = rows, centre

    def __len__(self) -> int:
        return self.rows.shape[0]

    def __getitem__(self, rows: Any) -> "Points":
        return Points(self.rows[rows], self.centre)

    def __sizeof__(self) -> int:
        return 12 * self.rows.size

    def like(self, X: Any) -> "Points":
        """Other rows, in the same form as these: [x, |x|^2, 1], centred for precision if dense."""
        if self.centre is None:
            X = sparse.csr_array(X, dtype=np.float64)
            extra = np.stack([X.multiply(X).sum(axis=1), np.ones(X.shape[0])], axis=1)
            return Points(sparse.hstack([X, sparse.csr_array(extra)], format="csr"), None)
        rows = np.ones((X.shape[0], X.shape[1] + 2))
        np.subtract(X.toarray() if sparse.issparse(X) else X, self.centre, out=rows[:, :-2])
        rows[:, -2] = np.einsum("ij,ij->i", rows[:, :-2], rows[:, :-2])
        return Points(rows, self.centre)

    def join(self, others: list["Points"]) -> "Points":
        parts = [points.rows for points in (self, *others)]
        rows = sparse.vstack(parts, format="csr") if self.centre is None else np.concatenate(parts)
        return Points(rows, self.centre)

    def kernel(self, queries: "Points", gamma: float) -> np.ndarray:
        return _exp_of_product(queries.rows, self._factor(gamma))

    def weigh(
        self, queries: "Points", gamma: float, weights: np.ndarray, workers: Workers | None = None
    ) -> np.ndarray:
        """``kernel(queries) @ weights``, a few rows at a time."""
        factor, step = self._factor(gamma), max(_CELLS_AT_ONCE // len(self), 64)

        def weigh_part(start: int) -> np.ndarray:
            return _exp_of_product(queries.rows[start : start + step], factor) @ weights

        starts = range(0, len(queries), step)
        if workers is None:
            return np.concatenate(list(map(weigh_part, starts)))
        tasks, seconds = [(start,) for start in starts], 3e-9 * len(self) * len(queries)
        with workers.sharing_blas():
            parts = workers.run(weigh_part, tasks, "Kernel", seconds=seconds, shared_memory=True)
            return np.concatenate(list(parts))

    def _factor(self, gamma: float) -> Any:
        """Columns of gamma * [2x, -1, -|x|^2]."""
        if self.centre is None:
            return gamma * sparse.hstack([2 * self.rows[:, :-2], -self.rows[:, [-1, -2]]]).T.tocsr()
        factor = self.rows * (2 * gamma)
        factor[:, -2], factor[:, -1] = -gamma, -gamma * self.rows[:, -2]
        return factor.T


def _exp_of_product(rows: Any, factor: Any, out: np.ndarray | None = None) -> np.ndarray:
    if sparse.issparse(rows):
        exponents = (rows @ factor).tocsr().toarray(out=out)
    else:
        exponents = np.matmul(rows, factor, out=out)
    # The floor avoids subnormal results, which are very slow. The ceiling undoes rounding.
    return np.exp(exponents.clip(-200, 0, out=exponents), out=exponents)


class KernelRows:
    """Remembers rows of the kernel matrix, since one solution's support is much like the last."""

    def __init__(self, points: Points) -> None:
        self.points, self.gamma, self.filled = points, 0.0, 0
        self.rows = np.empty((min(len(points), _CELLS_KEPT // len(points)), len(points)))
        self.places = np.full(len(points), -1)

    def weigh(self, support: np.ndarray, gamma: float, weights: np.ndarray) -> np.ndarray:
        """``weights @ kernel[support]``."""
        if len(support) > len(self.rows):
            return self.points[support].weigh(self.points, gamma, weights)
        if gamma != self.gamma or self.filled + (self.places[support] < 0).sum() > len(self.rows):
            self.gamma, self.filled, self.places[:] = gamma, 0, -1
        new = support[self.places[support] < 0]
        start, self.filled = self.filled, self.filled + len(new)
        self.places[new] = np.arange(start, self.filled)
        left = self.points[new]._factor(gamma).T
        _exp_of_product(left, self.points.rows.T, out=self.rows[start : self.filled])
        return np.bincount(self.places[support], weights, self.filled) @ self.rows[: self.filled]
