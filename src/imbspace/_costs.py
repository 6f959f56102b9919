"""Edit costs other than one."""

import math
from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from scipy.sparse.csgraph import csgraph_from_dense, shortest_path

from ._checks import is_number, require

Pair = tuple[Hashable, Hashable]
_MOST_UNITS = 2**28  # in a gap: eight gaps must fit a 32-bit lane


class EditCosts:
    """Symmetric costs for the edit operations. Instances are immutable.

    Parameters
    ----------
    substitutions : mapping, optional
        The cost of replacing one symbol by another, as ``{("a", "b"): 0.5}``. It holds both ways.
    gap : float, default=1
        The cost of an insertion or a deletion.
    default : float, default=1
        The cost of any substitution that is not listed.

    Notes
    -----
    Costs must obey the triangle inequality, or children would not lie between their parents.
    Simple fractions are exact; other costs are rounded up by less than ``gap / 2**28``.

    Examples
    --------
    >>> from imbspace import EditCosts, edit
    >>> edit.distance("grey", "gray", costs=EditCosts({("a", "e"): 0.5}))
    0.5
    """

    substitutions: Mapping[Pair, float]
    gap: float
    default: float

    def __init__(
        self,
        substitutions: Mapping[Pair, float] | None = None,
        *,
        gap: float = 1.0,
        default: float = 1.0,
    ) -> None:
        for name, cost in (("gap", gap), ("default", default)):
            require(is_number(cost) and 0 < cost < math.inf, name, "a positive number", cost)
        listed = MappingProxyType(_one_cost_a_pair({} if substitutions is None else substitutions))
        vars(self).update(substitutions=listed, gap=float(gap), default=float(default))
        self._check_triangles()

    @classmethod
    def chain_code(cls, directions: Iterable[Hashable] = "01234567", *, gap: float = 1.0) -> Self:
        """Costs by angle: reversing a step costs two gaps, and a smaller turn its share of that.

        ``directions`` are the symbols in order round the circle.
        """
        steps = list(enumerate(directions))
        turns = {
            (a, b): 4 * gap * min(j - i, len(steps) - (j - i)) / len(steps)
            for (i, a), (j, b) in combinations(steps, 2)
        }
        return cls(turns, gap=gap, default=2 * gap)

    @classmethod
    def from_similarity(
        cls, similarity: Any, symbols: Iterable[Hashable] | None = None, *, gap: float = 1.0
    ) -> Self:
        """Costs from a matrix of scores in which alike symbols score high, such as BLOSUM62.

        A substitution costs ``(s(a, a) + s(b, b)) / 2 - s(a, b)``, scaled so that the median is
        1. It is then lowered to the cheapest chain of edits with the same effect, which repairs
        the triangle inequality.

        Parameters
        ----------
        similarity : mapping, data frame or square array
            A mapping is keyed by pairs of symbols, or nested.
        symbols : iterable, optional
            An array's symbols, in order. Data frames and Biopython's matrices carry their own.
        gap : float, default=1
        """
        require(is_number(gap) and 0 < gap < math.inf, "gap", "a positive number", gap)
        names, scores = _read_similarity(similarity, symbols)
        own = np.diag(scores)
        costs = np.maximum((own[:, None] + own - scores - scores.T) / 2, 0)
        if not costs.any():
            raise ValueError("similarity must score a symbol higher with itself than with others.")
        costs = np.minimum(costs / np.median(costs[costs > 0]), 2 * gap)
        costs = shortest_path(csgraph_from_dense(costs, null_value=np.inf), directed=False)
        pairs = {(names[i], names[j]): costs[i, j] for i, j in combinations(range(len(names)), 2)}
        return cls(pairs, gap=gap, default=costs.max() or 2 * gap)

    @cached_property
    def symbols(self) -> tuple[Hashable, ...]:
        """The symbols that ``substitutions`` names."""
        return tuple(dict.fromkeys(symbol for pair in self.substitutions for symbol in pair))

    @cached_property
    def _matrix(self) -> np.ndarray:
        """Costs between different symbols; the last row stands for any unnamed one."""
        rank = {symbol: position for position, symbol in enumerate(self.symbols)}
        matrix = np.full((len(rank) + 1, len(rank) + 1), self.default)
        for (a, b), cost in self.substitutions.items():
            matrix[rank[a], rank[b]] = matrix[rank[b], rank[a]] = cost
        matrix[range(len(rank)), range(len(rank))] = 0
        return matrix

    @cached_property
    def _in_units(self) -> tuple[int, float, np.ndarray]:
        """The gap and the matrix as whole numbers, and how many of those make a cost of 1."""
        costs = {self.gap, *np.unique(self._matrix).tolist()}
        fractions = {cost: Fraction(cost).limit_denominator(10**6) for cost in costs}
        units: float = math.lcm(*(fraction.denominator for fraction in fractions.values()))
        exact = all(math.isclose(cost, near, rel_tol=1e-13) for cost, near in fractions.items())
        if not exact or units * fractions[self.gap] > _MOST_UNITS:
            units = _MOST_UNITS / self.gap
        # Rounding up keeps the triangle inequality.
        return (
            round(self.gap * units),
            float(units),
            np.ceil(self._matrix * units - 1e-4).astype(np.int64),
        )

    def _check_triangles(self) -> None:
        names, matrix = [*map(repr, self.symbols), "an unlisted symbol"], self._matrix

        def check(detours: Any, way: str) -> None:
            if (broken := matrix > detours * (1 + 1e-12)).any():
                a, b = np.argwhere(broken)[0]
                raise ValueError(
                    f"These costs break the triangle inequality: replacing {names[a]} by "
                    f"{names[b]} costs {matrix[a, b]:g}, but {way} costs "
                    f"{np.broadcast_to(detours, matrix.shape)[a, b]:g}. Lower the first "
                    "(in substitutions or default), or use EditCosts.from_similarity."
                )

        check(2 * self.gap, "deleting one and inserting the other (twice gap)")
        for via, name in enumerate(names):
            check(matrix[:, via, None] + matrix[via], f"going through {name}")

    def _key(self) -> tuple[Any, ...]:
        pairs = frozenset((frozenset(pair), cost) for pair, cost in self.substitutions.items())
        return pairs, self.gap, self.default

    def __eq__(self, other: object) -> bool:
        return isinstance(other, EditCosts) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __setattr__(self, name: str, value: Any = None) -> None:
        raise AttributeError("EditCosts is immutable. Make a new one.")

    __delattr__ = __setattr__

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {"substitutions": dict(self.substitutions), "gap": self.gap, "default": self.default}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, substitutions=MappingProxyType(state["substitutions"]))

    def __repr__(self) -> str:
        count = len(self.substitutions)
        pairs = f"<{count} pairs>" if count > 4 else dict(self.substitutions)
        return f"EditCosts({pairs}, gap={self.gap:g}, default={self.default:g})"


def _one_cost_a_pair(substitutions: Mapping[Pair, float]) -> dict[Pair, float]:
    require(isinstance(substitutions, Mapping), "substitutions", "a mapping", substitutions)
    costs: dict[Pair, float] = {}
    for pair, cost in substitutions.items():
        require(
            isinstance(pair, tuple) and len(pair) == 2, "A key of substitutions", "a pair", pair
        )
        name, (a, b) = f"substitutions[{pair!r}]", pair
        require(is_number(cost) and 0 <= cost < math.inf, name, "a number of at least 0", cost)
        require(a != b or cost == 0, name, "0, as the symbols are equal", cost)
        require(costs.get((b, a), cost) == cost, name, f"symmetric with {(b, a)!r}", cost)
        if a != b and (b, a) not in costs:
            costs[pair] = float(cost)
    return costs


def _read_similarity(similarity: Any, symbols: Any) -> tuple[list[Hashable], np.ndarray]:
    if hasattr(similarity, "loc"):  # a data frame, whose rows may be in another order
        similarity = similarity.to_dict()
    if isinstance(similarity, Mapping):
        if all(isinstance(row, Mapping) for row in similarity.values()):
            similarity = {(a, b): s for a, row in similarity.items() for b, s in row.items()}
        symbols = list(symbols or dict.fromkeys(symbol for pair in similarity for symbol in pair))
        get = similarity.get
        similarity = [[get((a, b), get((b, a), np.nan)) for b in symbols] for a in symbols]
    names = list(getattr(similarity, "alphabet", ()) if symbols is None else symbols)
    scores = np.array(similarity, dtype=float)
    if scores.shape != (len(names), len(names)) or len(set(names)) != len(names):
        raise ValueError(
            f"similarity must be square, with one of symbols for each row; got shape "
            f"{scores.shape} and {len(set(names))} different symbols."
        )
    if not np.isfinite(scores).all():
        a, b = np.argwhere(~np.isfinite(scores))[0]
        raise ValueError(f"similarity has no score for {names[a]!r} and {names[b]!r}.")
    return names, scores
