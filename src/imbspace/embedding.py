"""From strings to vectors."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.multiclass import type_of_target

from ._checks import check_count, is_number, make_rng, require
from ._containers.labels import read_labels
from ._containers.strings import Column
from ._costs import EditCosts
from ._edit_kernel.kernel import EditKernel, Texts, choose_landmarks
from ._estimator import StringInput
from ._limits import require_memory
from ._parallel import interruptible

__all__ = ["StringEmbedding"]


class StringEmbedding(
    StringInput, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator
):
    """Turn strings into vectors, by their similarity to landmarks drawn from the training set.

    Dot products between the vectors approximate the edit kernel of :class:`OneVsAllSVM` (the
    Nyström method), so they need no scaling. If ``fit`` is given class labels, landmarks come
    evenly from the classes, which keeps a rare class in view.

    Parameters
    ----------
    n_landmarks : int, default=500
        The number of columns, or fewer if there are fewer different strings.
    gamma : "scale" or float, default="scale"
        In ``exp(-gamma * distance)``; "scale" is 2 over the median distance.
    random_state : int, Generator or RandomState, optional
    normalize, costs, separator, column, n_jobs, verbose
        See :ref:`string-parameters`.

    Attributes
    ----------
    landmark_indices_ : ndarray
        The positions of the landmarks in X.

    Examples
    --------
    >>> StringEmbedding().fit(["Rossi", "Russo", "Smith"]).transform(["Rosso"]).shape
    (1, 3)
    """

    def __init__(
        self,
        *,
        n_landmarks: int = 500,
        gamma: float | str = "scale",
        random_state: Any = None,
        normalize: bool = False,
        costs: EditCosts | None = None,
        separator: str | None = None,
        column: Column = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_landmarks = n_landmarks
        self.gamma = gamma
        self.random_state = random_state
        self._set_string_parameters(normalize, costs, separator, column, n_jobs, verbose)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose the landmarks."""
        count, gamma = check_count("n_landmarks", self.n_landmarks), self.gamma
        valid = 0 < float(gamma) < np.inf if is_number(gamma) else gamma == "scale"
        require(valid, "gamma", '"scale" or a positive number', gamma)
        _, strings = self._learn_strings(X)
        require_memory(32 * min(count, len(strings)) ** 2, f"n_landmarks={count:,}", "Lower it.")
        groups = np.zeros(len(strings), np.intp)
        if y is not None and type_of_target(np.asarray(y).tolist()) in ("binary", "multiclass"):
            groups = read_labels(y, len(strings), least_classes=1).codes
        rows = choose_landmarks(strings, groups, count, make_rng(self.random_state))
        kernel = interruptible(EditKernel, strings, self._space.metric)
        self.gamma_ = kernel.scale if gamma == "scale" else float(gamma)
        self._landmarks = Texts(kernel, strings[rows])
        self._whitening = interruptible(self._landmarks.whitening, self.gamma_)
        self.landmark_indices_, self._n_features_out = rows, len(rows)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """One row of float64 for each string."""
        strings = self._encode(X)
        what = f"{len(strings):,} vectors of {self._n_features_out:,} columns"
        require_memory(8 * len(strings) * self._n_features_out, what, "Lower n_landmarks.")
        queries = self._landmarks.like(strings)
        return self._landmarks.weigh(queries, self.gamma_, self._whitening, self._workers)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "landmark_indices_")
