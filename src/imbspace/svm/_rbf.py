"""Machines on vectors, with the Gaussian kernel."""

from typing import Any

import numpy as np
from scipy import sparse

from .._containers.vectors import read_vectors
from ._libsvm import TOLERANCE, Solution, solve, solve_on_rows
from ._points import KernelRows, Points

_FIRST_WORKING_SET = 48  # rows on each side
_ROUNDS_WITH_PRUNING = 5
_LARGEST_WORKING_SET = 4_000  # past this libsvm gets all rows, and computes the kernel itself


class VectorData:
    """The training rows, as the sampler and the kernel each need them."""

    default_C = 1.0
    sets_cut = False

    def __init__(self, X: Any) -> None:
        self.X = X
        if sparse.issparse(X):
            centre, variance = None, X.multiply(X).mean(dtype=float) - X.mean(dtype=float) ** 2
        else:
            centre, variance = X.mean(axis=0, dtype=float), X.var(dtype=float)
        self.points = Points(X, centre).like(X)
        self.scale = 1 / (X.shape[1] * variance) if variance > 0 else 1.0

    def __sizeof__(self) -> int:
        return 2 * self.points.__sizeof__()

    def for_sampler(self, rows: np.ndarray) -> Any:
        return self.X[rows]

    def problem(
        self, rows: np.ndarray, own: np.ndarray, resampled: Any, size: int
    ) -> "VectorProblem":
        points = self.points[rows]
        if resampled is not None and resampled.shape[0] > len(rows):
            points = points.join([points.like(read_vectors(resampled[len(rows) :]))])
        return VectorProblem(points, np.append(own, np.ones(len(points) - len(rows), bool)))

    def weigh(
        self, problem: "VectorProblem", solution: Solution, gamma: float, rows: np.ndarray
    ) -> np.ndarray:
        """The kernel between these real rows and the support vectors, times their weights."""
        return problem.points[solution.support].weigh(self.points[rows], gamma, solution.weights)


class VectorProblem:
    """Most rows never become support vectors, so solve on a working set and add the violators.

    A solution that no other row violates is optimal for all rows, since the problem is convex.
    """

    def __init__(self, points: Points, own: np.ndarray) -> None:
        self.points, self.own, self.signs = points, own, np.where(own, 1.0, -1.0)
        self._kernel = KernelRows(points)
        self._start: np.ndarray | None = None

    def solve(self, C: float, gamma: float) -> Solution:
        points, rounds = self.points, 0
        working = self._likely_support(gamma) if self._start is None else self._start
        while len(working) <= _LARGEST_WORKING_SET:
            chosen = points[working]
            support, weights, intercept = solve(chosen.kernel(chosen, gamma), self.own[working], C)
            scores = self._kernel.weigh(working[support], gamma, weights)
            margins = self.signs * (scores + intercept)
            outside = margins.copy()
            outside[working] = np.inf
            violators = (outside < 1 - TOLERANCE / 2).nonzero()[0]
            if len(violators) == 0:
                self._start = np.union1d(working[support], (margins < 1.02).nonzero()[0])
                if (np.abs(weights) >= C).all():
                    intercept = self._middle_intercept(scores, working[support])
                return Solution(working[support], weights, intercept)
            # Rows close to the margin come too, as the next solution may well cross them.
            near = (outside < 1.05).nonzero()[0]
            worst = near[np.argsort(outside[near])[: max(len(support), 2 * _FIRST_WORKING_SET)]]
            rounds += 1
            if rounds <= _ROUNDS_WITH_PRUNING:  # after those the set only grows, so the loop ends
                working = np.union1d(working[support], working[margins[working] < 1.1])
            working = np.union1d(working, worst)
        self._start = working
        return solve_on_rows(points.rows[:, :-2], self.own, C, gamma)

    def _likely_support(self, gamma: float) -> np.ndarray:
        """Some of the class's rows, real ones first, and the other rows that are most like them."""
        own, others = self.own.nonzero()[0][:_FIRST_WORKING_SET], (~self.own).nonzero()[0]
        likeness = self.points[own].weigh(self.points[others], gamma, np.ones(len(own)))
        return np.union1d(own, others[np.argsort(-likeness)[:_FIRST_WORKING_SET]])

    def _middle_intercept(self, scores: np.ndarray, support: np.ndarray) -> float:
        """With no row on the margin, libsvm takes the middle of the range that all rows allow."""
        limits, is_upper = self.signs - scores, ~self.own
        is_upper[support] ^= True
        return (limits[is_upper].min() + limits[~is_upper].max()) / 2
