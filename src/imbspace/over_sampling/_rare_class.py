"""The neighbour questions that string samplers ask about the class that they are growing."""

import numpy as np

from .._containers.labels import Labels
from .._core.index import Index
from .._parallel import Workers


class RareClass:
    """All row numbers are positions in X. Counts of neighbours mean "up to"."""

    def __init__(
        self, whole: Index, labels: Labels, code: int, workers: Workers, rng: np.random.Generator
    ) -> None:
        self.whole, self.code, self.workers, self.rng = whole, code, workers, rng
        self.label, self.rows = labels.name(code), labels.rows_of(code)
        self._partners: dict[bool, tuple[Index, np.ndarray, np.ndarray]] = {}

    def foreign_share(self, m: int) -> np.ndarray:
        """For each row, the share of its m nearest in the whole set that are of other classes."""
        m = min(m, len(self.whole.strings) - 1)
        votes = self.whole.nearest_others(self.rows, m, self.workers).votes(self.whole.groups)
        return 1 - votes[:, self.code] / m

    def draw_partners(self, seeds: np.ndarray, k: int, *, outside: bool = False) -> np.ndarray:
        """For each seed, a random one of its k nearest in the class, or outside it."""
        if len(self.rows) == 1:
            return seeds.copy()
        if outside not in self._partners:
            rows = (self.whole.groups != self.code).nonzero()[0] if outside else self.rows
            table = np.full((len(self.rows), min(k, len(rows) - (not outside))), -1)
            self._partners[outside] = (
                Index(self.whole.strings[rows], self.whole.metric),
                rows,
                table,
            )
        index, rows, table = self._partners[outside]
        places = self.rows.searchsorted(seeds)
        asked = np.bincount(places, minlength=len(table)) > 0
        new, k = (asked & (table[:, 0] < 0)).nonzero()[0], table.shape[1]
        if len(new) and outside:
            queries = self.whole.strings[self.rows[new]]
            table[new] = index.nearest(queries, k, self.workers, self.rng).rows
        elif len(new):
            table[new] = index.nearest_others(new, k, self.workers, self.rng).rows
        return rows[table[places, self.rng.integers(k, size=len(seeds))]]
