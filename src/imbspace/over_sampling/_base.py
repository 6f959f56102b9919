"""The steps that all over-samplers share."""

import warnings
from abc import abstractmethod
from collections import OrderedDict
from typing import Any, ClassVar, Self

import numpy as np
from imblearn.over_sampling.base import BaseOverSampler

from .._checks import make_rng
from .._containers.labels import Labels, read_labels
from .._containers.rows import repeat_rows
from .._limits import require_memory
from .._strategy import rows_to_add


class OverSampler(BaseOverSampler):
    """An imbalanced-learn over-sampler with its own way in and out, which retypes nothing."""

    _parameter_constraints: ClassVar[dict[str, Any]] = {}  # the inherited ones refuse ratios over 1

    def __init__(self, *, sampling_strategy: Any = "auto", random_state: Any = None) -> None:
        self.sampling_strategy = sampling_strategy
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Check the input and set ``sampling_strategy_``, without making rows."""
        self._plan(X, y)
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Return X and y in the containers that they came in: all their rows, then the new ones."""
        data, labels, counts = self._plan(X, y)
        total = sum(counts.values())
        require_memory(
            sum(n * (self._bytes_a_row(data, labels, code) + 40) for code, n in counts.items()),
            f"The {total:,} new rows that sampling_strategy asks for",
            "Ask for fewer.",
        )
        for code in counts:
            if labels.sizes[code] == 1:
                message = f"Class {labels.name(code)!r} has one row, so its new rows are copies."
                warnings.warn(message, stacklevel=2)
        parents = np.empty((total, 2), np.intp)
        edges = np.cumsum([0, *counts.values()]).tolist()
        places = dict(zip(counts, map(slice, edges, edges[1:]), strict=True))
        X_new = self._fit_resample(X, data, labels, places, parents, make_rng(self.random_state))
        self.parents_ = parents
        return X_new, repeat_rows(y, len(labels.codes), parents[:, 0])

    def _plan(self, X: Any, y: Any) -> tuple[Any, Labels, dict[int, int]]:
        data, n_rows = self._read(X)
        labels = read_labels(y, n_rows, one_hot=True)
        counts = rows_to_add(self.sampling_strategy, labels, y)
        self.sampling_strategy_ = OrderedDict((labels.name(code), n) for code, n in counts.items())
        return data, labels, {code: n for code, n in counts.items() if n}

    @abstractmethod
    def _read(self, X: Any) -> tuple[Any, int]:
        """Check the parameters and X. Return it in working form, and its number of rows."""

    @abstractmethod
    def _bytes_a_row(self, data: Any, labels: Labels, code: int) -> float:
        """The memory that a new row of this class takes."""

    @abstractmethod
    def _fit_resample(
        self,
        X: Any,
        data: Any,
        labels: Labels,
        places: dict[int, slice],
        parents: np.ndarray,
        rng: np.random.Generator,
    ) -> Any:
        """Return X with its new rows, and fill ``parents``. Each class has its place in both."""
