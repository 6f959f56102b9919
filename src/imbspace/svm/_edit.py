"""Machines on strings, with the edit kernel."""

from typing import Any

import numpy as np
from sklearn.base import clone

from .._containers.strings import read_items
from .._core.strings import Strings
from .._edit_kernel.kernel import EditKernel, Texts, choose_landmarks
from .._parallel import Workers
from .._space import Space
from ._libsvm import Solution, solve
from ._linear import solve_linear

EXACT_ROWS = 8_000  # in one machine, new rows included
LANDMARKS = 2_000
_CELLS_SHARED = EXACT_ROWS**2
# New strings are far less reliable than real ones: at full weight they cost 2 to 3 points of F1.
NEW_ROW_WEIGHT = 0.01


class StringData:
    """The training strings, as the sampler and the kernel each need them."""

    default_C = 3.0
    sets_cut = True

    def __init__(self, items: list[Any], strings: Strings, space: Space) -> None:
        self.items, self.space = np.fromiter(items, object, len(items)), space
        self.points = Texts(EditKernel(strings, space.metric), strings)
        self.scale = self.points.edit_kernel.scale
        self._kernels: dict[float, np.ndarray] = {}  # between all real rows, by gamma
        if len(strings) <= EXACT_ROWS:
            self.points.keep_grams()

    def __sizeof__(self) -> int:
        return 2 * self.points.__sizeof__() + sum(table.nbytes for table in self._kernels.values())

    def share_kernels(self, gammas: list[float], sizes: list[int], workers: Workers) -> None:
        """Every machine and fold uses the same real rows, so compare them once."""
        if min(sizes) <= EXACT_ROWS:
            for gamma in gammas[: _CELLS_SHARED // len(self.points) ** 2]:
                self._kernels[gamma] = self.points.weigh(self.points, gamma, None, workers)

    def for_sampler(self, rows: np.ndarray) -> np.ndarray:
        return self.items[rows, None]

    def problem(
        self, rows: np.ndarray, own: np.ndarray, resampled: Any, size: int
    ) -> "StringProblem":
        """``size`` is that of the final machine, so that its folds are solved in the same way."""
        new = [] if resampled is None else read_items(resampled[len(rows) :])
        points = self.points[rows].join([self.points.like(self.space.encode(new))])
        return StringProblem(points, rows, own, self._kernels, exact=size <= EXACT_ROWS)

    def weigh(
        self, problem: "StringProblem", solution: Solution, gamma: float, rows: np.ndarray
    ) -> np.ndarray:
        """The kernel between these real rows and the support vectors, times their weights."""
        support, weights, _ = solution
        scores = np.zeros(len(rows))
        if gamma in self._kernels:
            real = support < len(problem.rows)
            by_row = np.bincount(problem.rows[support[real]], weights[real], len(self.points))
            scores += (self._kernels[gamma] @ by_row)[rows]
            support, weights = support[~real], weights[~real]
        if len(support):
            scores += problem.points[support].weigh(self.points[rows], gamma, weights)
        return scores


class StringProblem:
    """Half the rows become support vectors, so hold the whole kernel matrix or use landmarks."""

    def __init__(
        self,
        points: Texts,
        rows: np.ndarray,
        real_own: np.ndarray,
        kernels: dict[float, np.ndarray],
        exact: bool,
    ) -> None:
        """``points`` are the real ``rows``, and then the new strings."""
        n_real, self.points, self.rows = len(rows), points, rows
        self._kernels, self._gamma = kernels, None
        self.own = np.append(real_own, np.ones(len(points) - n_real, bool))
        self.row_weights = np.where(np.arange(len(points)) < n_real, 1, NEW_ROW_WEIGHT)
        self.landmarks = None
        if not exact:
            rng = np.random.default_rng(0)
            self.landmarks = choose_landmarks(points.strings[:n_real], real_own, LANDMARKS, rng)

    def solve(self, C: float, gamma: float) -> Solution:
        if gamma != self._gamma:
            self._prepare(gamma)
        if self.landmarks is None:
            return solve(self._table, self.own, C * self.row_weights)
        weights, intercept = solve_linear(self._table, self.own, C * self.row_weights)
        return Solution(self.landmarks, self._whitening @ weights, intercept)

    def _prepare(self, gamma: Any) -> None:
        self._gamma, self._table = gamma, np.empty(0)  # free the last one first
        if self.landmarks is not None:
            landmarks = self.points[self.landmarks]
            self._whitening = landmarks.whitening(gamma)
            self._table = landmarks.weigh(self.points, gamma, self._whitening.astype(np.float32))
        elif gamma in self._kernels:
            self._table = self._kernel_from(self._kernels[gamma], gamma)
        else:
            self._table = self.points.kernel(self.points, gamma)

    def _kernel_from(self, shared: np.ndarray, gamma: float) -> np.ndarray:
        n_real, size = len(self.rows), len(self.points)
        if size == n_real and np.array_equal(self.rows, np.arange(len(shared))):
            return shared
        table = np.empty((size, size))
        for place, row in enumerate(self.rows):  # np.ix_ would make a second copy
            table[place, :n_real] = shared[row][self.rows]
        if size > n_real:
            self.points[n_real:].weigh(self.points, gamma, None, out=table[:, n_real:])
            table[n_real:, :n_real] = table[:n_real, n_real:].T
        return table


def sampler_for_strings(sampler: Any, separator: Any, column: Any) -> Any:
    """A copy of the sampler that reads the strings, once selected, just as the SVM does."""
    if sampler is None:
        return None
    if not sampler.__sklearn_tags__().input_tags.string:
        raise ValueError(
            f"{type(sampler).__name__} works on vectors, but kernel='edit' has strings. "
            "Use StringSMOTE, or put StringEmbedding first and use kernel='rbf'."
        )
    if not hasattr(sampler, "separator"):
        return sampler
    for name, ours in (("separator", separator), ("column", column)):
        if (theirs := getattr(sampler, name)) is not None and theirs != ours:
            raise ValueError(
                f"The sampler has {name}={theirs!r}, but OneVsAllSVM has {name}={ours!r}. "
                "Set it on OneVsAllSVM, which passes it on."
            )
    return clone(sampler).set_params(separator=separator, column=None)
