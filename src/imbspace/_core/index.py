"""Exact nearest neighbours among stored strings."""

from typing import Any, NamedTuple

import numpy as np

from .._lazy import lazy
from .._limits import require_memory
from .._parallel import SERIAL, Workers
from .matrix import distance_matrix, fill_matrix
from .metric import Metric
from .nearest import Members, Nearest, count_votes
from .packing import Packed, pack
from .search import search
from .strings import Strings, longest_first
from .sweep import make_scores, make_scratch

_NO_KEYS = np.empty(0, np.uint64)
_BRIEF_SEARCH = 10**10  # cells
_FEW_STORED, _MANY_QUERIES = 16, 500  # then it is the queries that should fill the lanes


class Neighbors(NamedTuple):
    """Each query's k nearest rows, nearest first."""

    distances: np.ndarray
    rows: np.ndarray
    left_out: np.ndarray  # by group, the further rows that tie with the k-th

    def votes(self, groups: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """By group: a vote for each row nearer than the k-th; those tied with it share the rest."""
        votes = np.zeros(self.left_out.shape)
        count_votes(self.distances, self.rows, self.left_out, groups, weights, votes)
        return votes


class Index:
    """Stored strings, each in a group, packed on first use."""

    def __init__(self, strings: Strings, metric: Metric, groups: np.ndarray | None = None) -> None:
        self.strings, self.metric = strings, metric
        self.groups = (
            np.zeros(len(strings), np.int64) if groups is None else groups.astype(np.int64)
        )
        self.n_groups = int(self.groups.max()) + 1

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave out the packed form, which suits one processor only."""
        return Index, (self.strings, self.metric, self.groups)

    def __sizeof__(self) -> int:
        """Tell joblib that this is worth sending to each Dask worker just once."""
        return self.strings.__sizeof__() + self.groups.nbytes

    @lazy
    def packed(self) -> Packed:
        return pack(self.strings, self.metric.weights)

    @lazy
    def _members(self) -> Members:
        slots = self.packed.slots
        edges = np.arange(len(self.packed.layout.lengths) + 1)
        rows = np.argsort(slots, kind="stable")
        pairs, counts = np.unique(slots * self.n_groups + self.groups, return_counts=True)
        tally_slots, tally_groups = np.divmod(pairs, self.n_groups)
        tallies = np.stack([tally_groups, counts], axis=1)
        starts, tally_starts = slots[rows].searchsorted(edges), tally_slots.searchsorted(edges)
        return Members(starts, rows, self.groups, tally_starts, tallies)

    def prepare(self) -> Members:
        """Pack now, so that neither the first query nor each thread has to."""
        return self._members

    def distances(self, queries: Strings, workers: Workers = SERIAL) -> np.ndarray:
        """From each query to every stored string."""
        out: np.ndarray = np.empty((len(queries), len(self.strings)), self.metric.dtype)
        return fill_matrix(out, queries, self.packed, self.metric, workers) if out.size else out

    def nearest(
        self,
        queries: Strings,
        k: int,
        workers: Workers = SERIAL,
        rng: np.random.Generator | None = None,
    ) -> Neighbors:
        """Rows that tie are taken by position or, given ``rng``, in a fresh draw for each query."""
        keys = _NO_KEYS if rng is None else rng.integers(2**64, size=len(queries), dtype=np.uint64)
        if len(queries) == 1 and len(queries.codes) * len(self.strings.codes) < _BRIEF_SEARCH:
            return self._search(queries, k, keys)
        require_memory(
            len(queries) * (16 * k + 4 * self.n_groups),
            f"{k:,} neighbours for each of {len(queries):,} strings",
            "Ask for fewer neighbours, or for fewer strings at a time.",
        )
        if rng is None and len(self.strings) <= _FEW_STORED and len(queries) > _MANY_QUERIES:
            return self._from_matrix(
                distance_matrix(queries, self.strings, self.metric, workers), k
            )
        seconds = self.packed.seconds(queries)
        self.prepare()
        order = longest_first(queries.lengths)  # the slowest tasks start first
        parts = [order[part][::-1] for part in workers.split(seconds[order])]
        tasks = [(self, queries[rows], k, keys[rows] if len(keys) else keys) for rows in parts]
        found = Neighbors(
            np.empty((len(queries), k), self.metric.dtype),
            np.empty((len(queries), k), np.int64),
            np.empty((len(queries), self.n_groups), np.int32),
        )
        results = workers.run(Index._search, tasks, "Neighbours", seconds=seconds.sum())
        for result, rows in zip(results, parts, strict=True):
            for whole, part in zip(found, result, strict=True):
                whole[rows] = part
        return found

    def nearest_others(
        self,
        rows: np.ndarray,
        k: int,
        workers: Workers = SERIAL,
        rng: np.random.Generator | None = None,
    ) -> Neighbors:
        """Like :meth:`nearest` for stored rows, each kept out of its own neighbours."""
        distances, found, left_out = self.nearest(self.strings[rows], k + 1, workers, rng)
        drop = found == rows[:, None]
        # A row with many copies can be left out itself. It then swaps with the last one found.
        crowded = (~drop.any(axis=1)).nonzero()[0]
        drop[crowded, -1] = True
        left_out[crowded, self.groups[rows[crowded]]] -= 1
        left_out[crowded, self.groups[found[crowded, -1]]] += 1
        return Neighbors(distances[~drop].reshape(-1, k), found[~drop].reshape(-1, k), left_out)

    def _from_matrix(self, table: np.ndarray, k: int) -> Neighbors:
        rows = table.argsort(axis=1, kind="stable")[:, :k].copy()
        distances = np.take_along_axis(table, rows, axis=1)
        beyond = (table == distances[:, -1:]) & (np.arange(table.shape[1]) > rows[:, -1:])
        left_out = np.zeros((len(table), self.n_groups), np.int32)
        for row, group in enumerate(self.groups):
            left_out[:, group] += beyond[:, row]
        return Neighbors(distances, rows, left_out)

    def _search(self, queries: Strings, k: int, keys: np.ndarray) -> Neighbors:
        layout, shape = self.packed.layout, (len(queries), k)
        left_out = np.empty((len(queries), self.n_groups), np.int32)
        nearest = Nearest(
            np.empty(shape), np.empty(shape), np.empty(shape, np.int64), left_out, keys
        )
        scratch = make_scratch(layout, queries.lengths[-1] if len(queries) else 0)
        text, scores = self.packed.spell(queries), make_scores(layout, 1, 0)[0]
        normalize = self.metric.normalize
        search(layout, self._members, text, queries.offsets, normalize, scratch, scores, nearest)
        distances = (nearest.distances / self.metric.units).astype(self.metric.dtype, copy=False)
        return Neighbors(distances, nearest.rows, left_out)
