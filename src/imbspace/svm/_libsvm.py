"""The calls to scikit-learn's libsvm."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

# Our only private import from scikit-learn: SVC's checks take longer than a small fit.
from sklearn.svm import SVC, _libsvm

TOLERANCE = 1e-3
_STEPS_A_ROW = 10_000  # an indefinite kernel can make libsvm crawl


class Solution(NamedTuple):
    """The decision value of x is ``kernel(x, rows[support]) @ weights + intercept``."""

    support: np.ndarray
    weights: np.ndarray
    intercept: float


def solve(kernel: np.ndarray, own: np.ndarray, C: Any) -> Solution:
    """Fit on a kernel matrix. C is a number, or one for each row."""
    _libsvm.set_verbosity_wrap(0)
    support, _, _, weights, intercept, *_ = _libsvm.fit(
        kernel,
        own.astype(np.float64),
        kernel="precomputed",
        tol=TOLERANCE,
        class_weight=np.ones(2),
        sample_weight=np.full(len(own), C, np.float64),
        max_iter=max(_STEPS_A_ROW * len(own), 10**7),
    )
    return Solution(support, -weights[0], -intercept[0])  # libsvm favours the first label


def solve_on_rows(X: Any, own: np.ndarray, C: float, gamma: float) -> Solution:
    """Fit with the Gaussian kernel, of which libsvm holds only a part at a time."""
    machine = SVC(C=C, gamma=gamma, tol=TOLERANCE, random_state=0).fit(X, own)
    weights = machine.dual_coef_.toarray() if sparse.issparse(X) else machine.dual_coef_
    return Solution(machine.support_, weights[0], machine.intercept_[0])
