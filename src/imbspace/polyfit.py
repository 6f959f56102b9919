"""The four topologies of Gazzah and Ben Amara (2008), on the rows of one class.

Each function takes a float array or a CSR array, and returns ``n_new`` new rows with the two
rows that each comes from. A segment's new points are evenly spaced and leave out its ends, which
would be copies. Segments get equal numbers of points, give or take one. A dense result is written
to ``out`` if that is given.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import legendre
from scipy import linalg, sparse

from ._checks import check_choice, check_count, make_rng
from ._spread import spread

__all__ = ["NewRows", "bus", "curve", "mesh", "star"]

_CELLS_AT_ONCE = 1 << 15  # stays in the cache


class NewRows(NamedTuple):
    """New rows, and for each the positions of its two parents."""

    rows: Any
    parents: np.ndarray


def star(X: Any, n_new: int, *, random_state: Any = None, out: Any = None) -> NewRows:
    """Points between each row and the mean. A row is given as both parents.

    Examples
    --------
    >>> star([[0.0], [4.0]], 2).rows
    array([[1.],
           [3.]])
    """
    X = _points(X, n_new)
    ends = np.arange(X.shape[0])[:, None].repeat(2, axis=1)
    return _along_segments(X, ends, n_new, make_rng(random_state), out, hub=_mean(X))


def bus(X: Any, n_new: int, *, random_state: Any = None, out: Any = None) -> NewRows:
    """Points between each row and the next."""
    X = _points(X, n_new)
    last = X.shape[0] - 1
    ends = np.minimum(np.arange(max(last, 1))[:, None] + (0, 1), last)
    return _along_segments(X, ends, n_new, make_rng(random_state), out)


def mesh(X: Any, n_new: int, *, random_state: Any = None, out: Any = None) -> NewRows:
    """Points between every pair of rows, or between ``n_new`` random pairs if there are more."""
    X, rng = _points(X, n_new), make_rng(random_state)
    n = X.shape[0]
    n_pairs = max(min(n * (n - 1) // 2, n_new), 1)
    # Seat the rows round a table. Each step size gives n pairs, and no pair comes twice.
    seats = rng.permutation(n)
    steps = np.append(rng.permutation((n - 1) // 2) + 1, n // 2)[: -(-n_pairs // n)]
    ends = np.empty((len(steps), n, 2), np.intp)
    ends[:, :, 0] = seats
    ends[:, :, 1] = np.lib.stride_tricks.sliding_window_view(np.tile(seats, 2), n)[steps]
    return _along_segments(X, ends.reshape(-1, 2)[:n_pairs], n_new, rng, out)


def curve(
    X: Any, n_new: int, *, degree: int = 3, order: str = "principal", out: Any = None
) -> NewRows:
    """Points along one least-squares polynomial for each feature.

    The rows are placed evenly on [-1, 1], along the first principal axis or in the ``"given"``
    order. The parents of a new row are the rows on either side of its x.
    """
    X, degree = _points(X, n_new), check_count("degree", degree)
    check_choice("order", order, ("principal", "given"))
    if sparse.issparse(X):  # columns of zeros stay so, and need never be made dense
        used = np.union1d(X.indices, [0])
        rows, parents = curve(X[:, used].toarray(), n_new, degree=degree, order=order)
        rows = sparse.csr_array(rows)
        shape = (n_new, X.shape[1])
        return NewRows(
            sparse.csr_array((rows.data, used[rows.indices], rows.indptr), shape), parents
        )

    n, mean = len(X), _mean(X)
    centred, degree = (X - mean).astype(np.float64, copy=False), min(degree, n - 1)
    ranked = _principal_order(centred) if order == "principal" else np.arange(n)
    places = np.empty(n)
    places[ranked] = np.linspace(-1, 1, n)
    q, r = linalg.qr(legendre.legvander(places, degree), overwrite_a=True, mode="economic")
    coefficients = np.linalg.lstsq(r, q.T @ centred)[0]
    del centred, places, q  # they are as large as the class
    coefficients[0] += mean

    out = np.empty((n_new, X.shape[1]), X.dtype) if out is None else out
    parents = np.empty((n_new, 2), np.intp)
    for part in _parts(out):
        along = np.arange(part.start + 1, part.stop + 1) / (n_new + 1)
        np.matmul(legendre.legvander(2 * along - 1, degree), coefficients, out=out[part])
        before = (along * (n - 1)).astype(np.intp)
        parents[part, 0], parents[part, 1] = ranked[before], ranked.take(before + 1, mode="clip")
    return NewRows(out, parents)


def _points(X: Any, n_new: int) -> Any:
    check_count("n_new", n_new, least=0)
    X = sparse.csr_array(X) if sparse.issparse(X) else np.asarray(X)
    if X.ndim != 2 or X.shape[0] == 0:
        raise ValueError(f"X must be a table of at least one row; got shape {X.shape}.")
    return X if X.dtype in (np.float32, np.float64) else X.astype(np.float64)


def _mean(X: Any) -> np.ndarray:
    """The mean row, with no rounding error in constant columns."""
    if sparse.issparse(X):
        low, high = (bound.toarray().ravel() for bound in (X.min(axis=0), X.max(axis=0)))
        return np.clip(X.astype(np.float64).mean(axis=0), low, high).astype(X.dtype)
    mean = (np.einsum("ij->j", X, dtype=np.float64) / len(X)).astype(X.dtype)
    for column in (X[0] == X[-1]).nonzero()[0]:
        if (X[:, column] == X[0, column]).all():
            mean[column] = X[0, column]
    return mean


def _principal_order(centred: np.ndarray) -> np.ndarray:
    norms = np.sqrt(np.einsum("ij,ij->j", centred, centred))
    norms[norms == 0] = 1
    if len(centred) < len(norms):
        standard = centred / norms
        axis = np.linalg.eigh(standard @ standard.T)[1][:, -1] @ standard
    else:
        axis = np.linalg.eigh(centred.T @ centred / np.outer(norms, norms))[1][:, -1]
    leading = (np.abs(axis) >= 0.6 * np.abs(axis).max()).argmax()  # the sign is arbitrary: fix it
    positions = centred @ (axis / norms * np.sign(axis[leading]))
    return np.argsort(positions.round(12), kind="stable")


def _along_segments(
    X: Any, ends: np.ndarray, n_new: int, rng: np.random.Generator, out: Any, hub: Any = None
) -> NewRows:
    """Spread points over the segments between these pairs of rows, or from the first to a hub."""
    if len(ends) == n_new:
        parents, fractions = ends, np.broadcast_to(X.dtype.type(0.5), n_new)
    else:
        counts = spread(n_new, np.ones(len(ends), bool), rng)
        fractions = np.arange(1, n_new + 1, dtype=np.float64)
        fractions -= (counts.cumsum() - counts).repeat(counts)
        fractions /= (counts + 1).repeat(counts)
        parents, fractions = ends.repeat(counts, axis=0), fractions.astype(X.dtype, copy=False)
    if sparse.issparse(X):
        start = X[parents[:, 0]]
        stop = (
            X[parents[:, 1]] if hub is None else sparse.csr_array(hub[None])[np.zeros(n_new, int)]
        )
        return NewRows(start + sparse.diags_array(fractions) @ (stop - start), parents)

    out = np.empty((n_new, X.shape[1]), X.dtype) if out is None else out
    for part in _parts(out):
        start = X.take(parents[part, 0], axis=0)
        step = X.take(parents[part, 1], axis=0) if hub is None else np.tile(hub, (len(start), 1))
        step -= start
        step *= fractions[part, None]
        np.add(start, step, out=out[part])
    return NewRows(out, parents)


def _parts(out: np.ndarray) -> list[slice]:
    step = max(_CELLS_AT_ONCE // max(out.shape[1], 1), 1)
    return [slice(start, min(start + step, len(out))) for start in range(0, len(out), step)]
