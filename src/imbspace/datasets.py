"""Real strings to try things on, with no download."""

import numpy as np
from sklearn.datasets import load_digits

from .contours import FreemanChainCode

__all__ = ["load_digit_contours"]


def load_digit_contours(*, upscale: int = 4) -> tuple[np.ndarray, np.ndarray]:
    """The outlines of scikit-learn's 1,797 handwritten digits, as Freeman chain codes.

    The images are from the UCI optical digits set, made by E. Alpaydin and C. Kaynak.

    Parameters
    ----------
    upscale : int, default=4
        The images are 8 by 8, and are enlarged by this factor before tracing.

    Returns
    -------
    X : ndarray of str objects
    y : ndarray of int

    Examples
    --------
    >>> X, y = load_digit_contours()
    >>> X.shape, sorted(set(X[0]))
    ((1797,), ['0', '1', '2', '3', '4', '5', '6', '7'])
    """
    digits = load_digits()
    return FreemanChainCode(threshold=6.5, upscale=upscale).transform(digits.images), digits.target
