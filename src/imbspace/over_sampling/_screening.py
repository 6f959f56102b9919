"""Keeps only the children that pass ``accept`` and ``allow_copies``, with bounded retries."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

Children = tuple[list[Any], np.ndarray]  # the strings, and their parents

_TRIES_WITH_ONE_SEED = 8
_TRIES_A_ROW = 100
_SPARE_TRIES = 2_000


class Screen:
    def __init__(
        self, items: list[Any], accept: Callable[[Any], bool] | None, allow_copies: bool
    ) -> None:
        self.accept = accept
        self.originals = set() if allow_copies else set(map(_hashable, items))

    def fill(
        self,
        count: int,
        draw_seeds: Callable[[int], np.ndarray],
        breed: Callable[[np.ndarray], Children],
        label: Any,
        rng: np.random.Generator,
    ) -> Children:
        """Exactly ``count`` children. A seed that keeps failing gives its turn to others."""
        seeds = draw_seeds(count)
        if self.accept is None and not self.originals:
            return breed(seeds)
        children: list[Any] = []
        parents, refused, rounds = [], Counter[str](), 0
        while (budget := _TRIES_A_ROW * count + _SPARE_TRIES - refused.total()) > 0:
            candidates, pairs = breed(seeds)
            passed = np.zeros(len(seeds), bool)
            for place in rng.permutation(len(seeds)).tolist():
                if reason := self._objection(candidates[place]):
                    refused[reason] += 1
                    continue
                passed[place] = True
                children.append(candidates[place])
                parents.append(pairs[place])
                if len(children) == count:
                    return children, np.array(parents)
            rounds += 1
            if rounds < _TRIES_WITH_ONE_SEED:
                seeds = pairs[~passed, 0]
            else:
                seeds = draw_seeds(min(2 * len(seeds), max(count, _SPARE_TRIES), budget))
        reasons = " and ".join(f"{n:,} {reason}" for reason, n in refused.items())
        raise ValueError(
            f"Only {len(children):,} of the {count:,} new rows for class {label!r} could be made: "
            f"of {refused.total() + len(children):,} children, {reasons}. Ask for fewer rows, "
            "allow more neighbours, or relax accept or allow_copies."
        )

    def _objection(self, child: Any) -> str | None:
        if self.originals and _hashable(child) in self.originals:
            return "were copies of input rows (allow_copies=False)"
        if self.accept is not None and not self.accept(child):
            return "were refused by accept"
        return None


def _hashable(item: Any) -> Hashable:
    if isinstance(item, str):
        return item
    return tuple(item.tolist() if isinstance(item, np.ndarray) else item)
