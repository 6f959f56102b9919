"""A linear SVM on a large float32 table, of which liblinear would make a copy four times as big."""

import numpy as np
from scipy.linalg import solve
from scipy.optimize import minimize_scalar

_MOST_STEPS = 30
_ROWS_AT_ONCE = 4096


def solve_linear(X: np.ndarray, own: np.ndarray, C: np.ndarray) -> tuple[np.ndarray, float]:
    """Minimise ``|w|^2 / 2 + sum(C * hinge^2)`` by Newton's method (Keerthi and DeCoste 2005)."""
    signs, scores = np.where(own, 1.0, -1.0), np.zeros(len(X))
    coefficients = np.zeros(X.shape[1] + 1)  # the last is the intercept, which is not penalised
    penalty = np.append(np.ones(X.shape[1]), 1e-6)
    hessian, counted = np.diag(penalty), np.zeros(len(X), bool)

    def loss(size: float, step: np.ndarray, shift: np.ndarray) -> float:
        hinge = np.maximum(1 - signs * (scores + size * shift), 0)
        return float(penalty @ (coefficients + size * step) ** 2 / 2 + C @ hinge**2)

    for _ in range(_MOST_STEPS):
        inside = signs * scores < 1
        hessian += _curvature(X, C, inside & ~counted) - _curvature(X, C, counted & ~inside)
        counted = inside
        pull = 2 * C * (signs - scores) * inside
        descent = np.append(pull.astype(X.dtype) @ X, pull.sum()) - penalty * coefficients
        step = solve(hessian, descent, assume_a="sym")
        shift = X @ step[:-1].astype(X.dtype) + step[-1]
        size = minimize_scalar(loss, bounds=(0, 2), args=(step, shift)).x
        coefficients += size * step
        scores += size * shift
        if np.abs(shift).max() < 1e-2:
            break
    return coefficients[:-1], coefficients[-1]


def _curvature(X: np.ndarray, C: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    total, rows = np.zeros((X.shape[1] + 1,) * 2), chosen.nonzero()[0]
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        part = rows[start : start + _ROWS_AT_ONCE]
        block = np.column_stack([X[part], np.ones(len(part), X.dtype)])
        block *= np.sqrt(2 * C[part, None])
        total += block.T @ block
    return total
