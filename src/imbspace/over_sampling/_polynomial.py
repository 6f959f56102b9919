"""Over-sampling of vectors by polynomial fitting (Gazzah and Ben Amara 2008)."""

from abc import abstractmethod
from typing import Any

import numpy as np
from scipy import sparse

from .. import polyfit
from .._checks import check_choice, check_count
from .._containers.labels import Labels
from .._containers.rows import begin_fit
from .._containers.vectors import like, read_vectors
from ._base import OverSampler


class VectorOverSampler(OverSampler):
    """A sampler names its topology."""

    _mixes_all_rows = False  # so that a new row has a value wherever any row of its class has

    @abstractmethod
    def _topology(self, X: Any, n_new: int, rng: np.random.Generator, out: Any) -> polyfit.NewRows:
        """New rows for one class."""

    def _read(self, X: Any) -> tuple[Any, int]:
        values = read_vectors(X)
        begin_fit(self, X, values.shape[1])
        self._cell_bytes = 32 if isinstance(X, list | tuple) else values.dtype.itemsize
        return values, values.shape[0]

    def _bytes_a_row(self, data: Any, labels: Labels, code: int) -> float:
        if not sparse.issparse(data):
            return data.shape[1] * self._cell_bytes
        rows = data[labels.rows_of(code)]
        cells = (
            len(np.unique(rows.indices)) if self._mixes_all_rows else 2 * rows.nnz / rows.shape[0]
        )
        return 3 * cells * (self._cell_bytes + 4)  # sparse arithmetic holds three copies

    def _fit_resample(
        self,
        X: Any,
        data: Any,
        labels: Labels,
        places: dict[int, slice],
        parents: np.ndarray,
        rng: np.random.Generator,
    ) -> Any:
        n_rows, dense, blocks = data.shape[0], not sparse.issparse(data), [data]
        if dense:
            result = np.empty((n_rows + len(parents), data.shape[1]), data.dtype)
            result[:n_rows] = data
        for code, place in places.items():
            rows, out = labels.rows_of(code), result[n_rows:][place] if dense else None
            new = self._topology(data[rows], place.stop - place.start, rng, out)
            rows.take(new.parents, out=parents[place], mode="clip")
            blocks.append(new.rows)
        return like(X, result if dense else sparse.vstack(blocks, format="csr"))


class PolynomialStar(VectorOverSampler):
    """New rows between each row and the mean of its class.

    Parameters
    ----------
    sampling_strategy, random_state
        See :ref:`sampler-parameters`.

    Attributes
    ----------
    sampling_strategy_ : dict
        The number of new rows for each class.
    parents_ : ndarray of shape (n_new, 2)
        The position in X of each new row's seed, twice.

    Examples
    --------
    >>> X, y = [[0], [4], [10], [11], [12], [13]], [1, 1, 0, 0, 0, 0]
    >>> PolynomialStar().fit_resample(X, y)[0][6:]
    [[1.0], [3.0]]
    """

    _mixes_all_rows = True

    def _topology(self, X: Any, n_new: int, rng: np.random.Generator, out: Any) -> polyfit.NewRows:
        return polyfit.star(X, n_new, random_state=rng, out=out)


class PolynomialBus(VectorOverSampler):
    """New rows between each row and the next of its class, in the order given.

    Parameters and attributes are those of :class:`PolynomialStar`; ``parents_`` holds both rows.
    """

    def _topology(self, X: Any, n_new: int, rng: np.random.Generator, out: Any) -> polyfit.NewRows:
        return polyfit.bus(X, n_new, random_state=rng, out=out)


class PolynomialMesh(VectorOverSampler):
    """New rows between every pair of rows in a class, or between random pairs if they are many.

    Parameters and attributes are those of :class:`PolynomialStar`; ``parents_`` holds both rows.
    """

    def _topology(self, X: Any, n_new: int, rng: np.random.Generator, out: Any) -> polyfit.NewRows:
        return polyfit.mesh(X, n_new, random_state=rng, out=out)


class PolynomialCurve(VectorOverSampler):
    """New rows along a polynomial curve that is fitted through a class.

    Parameters
    ----------
    sampling_strategy, random_state
        See :ref:`sampler-parameters`. The curve involves no chance.
    degree : int, default=3
        Lowered to what a small class supports.
    order : {"principal", "given"}, default="principal"
        The curve passes the rows along the first principal axis of the standardised class, or in
        the order given.

    Attributes
    ----------
    sampling_strategy_ : dict
        The number of new rows for each class.
    parents_ : ndarray of shape (n_new, 2)
        The positions in X of the rows before and after each new row on the curve.
    """

    _mixes_all_rows = True

    def __init__(
        self,
        *,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        degree: int = 3,
        order: str = "principal",
    ) -> None:
        super().__init__(sampling_strategy=sampling_strategy, random_state=random_state)
        self.degree = degree
        self.order = order

    def _read(self, X: Any) -> tuple[Any, int]:
        check_count("degree", self.degree)
        check_choice("order", self.order, ("principal", "given"))
        return super()._read(X)

    def _topology(self, X: Any, n_new: int, rng: np.random.Generator, out: Any) -> polyfit.NewRows:
        return polyfit.curve(X, n_new, degree=self.degree, order=self.order, out=out)
