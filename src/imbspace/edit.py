"""Edit distance, alignment and interpolation.

A string is a ``str``, ``bytes``, or a list, tuple or array of hashable tokens. With
``separator``, a ``str`` is split into tokens. ``costs`` is an :class:`~imbspace.EditCosts`.
``normalize`` gives ``2d / (gap * (len(a) + len(b)) + d)``, which lies in [0, 1] and is still a
metric (Li and Liu 2007).
"""

from typing import Any

import numpy as np

from ._checks import check_fraction, make_rng
from ._containers.strings import read_items, refuse_wrapped_strings
from ._core.children import make_children
from ._core.matrix import distance_matrix
from ._core.pair import GAP, edit_script, pair_distance, pair_seconds
from ._core.strings import Strings
from ._costs import EditCosts
from ._parallel import Workers, interruptible
from ._space import Space

__all__ = ["EditCosts", "align", "distance", "interpolate", "pairwise_distances"]

_SHORT = 10_000  # symbols in a pair that is over before Ctrl-C matters


def distance(
    a: Any,
    b: Any,
    *,
    normalize: bool = False,
    costs: EditCosts | None = None,
    separator: str | None = None,
) -> int | float:
    """The least cost of turning ``a`` into ``b``: an int for plain edits, otherwise a float.

    Examples
    --------
    >>> distance("223697", "246985")
    4
    >>> distance("win a prize", "win cash now", separator=" ", normalize=True)
    0.5
    """
    if type(a) is type(b) is bytes and costs is separator is None:
        a, b = a.decode("latin-1"), b.decode("latin-1")
    if type(a) is type(b) is str and costs is separator is None and len(a) + len(b) < _SHORT:
        first, second = a.encode("utf-32", "surrogatepass"), b.encode("utf-32", "surrogatepass")
        if normalize is False:
            return int(pair_distance(first, second, None, False))
        if normalize is True:
            return pair_distance(first, second, None, True)
    space, pair = _read_pair(a, b, separator, costs, normalize)
    first, second = (bytes(4) + codes.tobytes() for codes in _halves(pair))
    metric = space.metric
    seconds = pair_seconds(pair.lengths, metric.weights)
    found = interruptible(pair_distance, first, second, *metric, seconds=seconds)
    return int(found) if metric.dtype is np.int32 else found / metric.units


def pairwise_distances(
    X: Any,
    Y: Any = None,
    *,
    normalize: bool = False,
    costs: EditCosts | None = None,
    separator: str | None = None,
    n_jobs: int | None = None,
) -> np.ndarray:
    """The distance from each string of ``X`` to each of ``Y``, or of ``X`` itself.

    Returns
    -------
    ndarray of shape (len(X), len(Y))
        int32 for plain edits, otherwise float64.

    Examples
    --------
    >>> pairwise_distances(["kitten", "sitting"], ["mitten", ""])
    array([[1, 6],
           [3, 7]], dtype=int32)
    """
    rows = read_items(X)
    columns = [] if Y is None or Y is X else read_items(Y, name="Y")
    refuse_wrapped_strings(X, rows + columns)
    space = Space((rows or columns or [""])[0], separator, costs, normalize, "X" if rows else "Y")
    a = space.encode(rows, learn=True)
    b = None if Y is None or Y is X else space.encode(columns, "Y", learn=True)
    return distance_matrix(a, b, space.metric, Workers(n_jobs))


def align(
    a: Any, b: Any, *, costs: EditCosts | None = None, separator: str | None = None
) -> list[tuple[Any, Any]]:
    """One optimal edit script, as pairs of a symbol of ``a`` and one of ``b``; None is a gap.

    Examples
    --------
    >>> align("cart", "cats")
    [('c', 'c'), ('a', 'a'), ('r', None), ('t', 't'), (None, 's')]
    """
    space, pair = _read_pair(a, b, separator, costs)
    weights = space.metric.weights
    seconds = pair_seconds(pair.lengths, weights)
    script = interruptible(edit_script, *_halves(pair), weights, seconds=seconds)
    symbols, present = space.symbols(pair.codes), script.T != GAP
    cells = np.full(present.shape, None)
    cells[present] = np.fromiter(symbols, object, len(symbols))
    return list(zip(*cells.tolist(), strict=True))


def interpolate(
    a: Any,
    b: Any,
    threshold: float = 0.5,
    random_state: Any = None,
    *,
    costs: EditCosts | None = None,
    separator: str | None = None,
) -> Any:
    """A random string ``s`` with ``distance(a, s) + distance(s, b) == distance(a, b)``.

    This is Algorithm 1 of Castellanos et al. (2018). Each edit from ``a`` to ``b`` is skipped
    with probability ``threshold``, so 1 gives ``a`` and 0 gives ``b``.

    Examples
    --------
    >>> child = interpolate("223697", "246985", random_state=0)
    >>> distance("223697", child) + distance(child, "246985")
    4
    """
    thresholds = np.array([check_fraction("threshold", threshold)])
    space, pair = _read_pair(a, b, separator, costs)
    rng, parents = make_rng(random_state), np.array([[0, 1]])
    return space.decode(make_children(pair, parents, thresholds, rng, space.metric.weights), [a])[0]


def _read_pair(
    a: Any, b: Any, separator: Any, costs: Any, normalize: bool = False
) -> tuple[Space, Strings]:
    space = Space(a, separator, costs, normalize, "(a, b)")
    return space, space.encode([a, b], "(a, b)", learn=True)


def _halves(pair: Strings) -> tuple[np.ndarray, np.ndarray]:
    return pair.codes[: pair.lengths[0]], pair.codes[pair.lengths[0] :]
