"""How a one-vs-all machine uses the sampler: only its own class grows."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from .._checks import make_rng
from .._containers.labels import Labels
from .._strategy import read_ratio, rows_to_add, size_at_ratio


class Growth(NamedTuple):
    """One machine's sampler, and the size that its class should reach against the rest."""

    sampler: Any = None
    label: str = ""
    ratio: Fraction = Fraction(0)

    def rows_to_add(self, own: np.ndarray) -> int:
        size = int(own.sum())
        return max(size_at_ratio(self.ratio, len(own) - size) - size, 0)

    def machine_size(self, own: np.ndarray) -> int:
        return len(own) + self.rows_to_add(own)

    def resample(self, X: Any, own: np.ndarray) -> Any:
        """X and then the new rows, or None if none is due."""
        if not (added := self.rows_to_add(own)):
            return None
        target = int(own.sum()) + added
        sampler = clone(self.sampler)
        sampler.sampling_strategy = {self.label: target}  # its messages then name the user's class
        y = np.array([f"not {self.label}", self.label], dtype=object)[own.astype(np.intp)]
        return sampler.fit_resample(X, y)[0]


def check_sampler(sampler: Any) -> None:
    if sampler is not None and getattr(sampler, "_sampling_type", None) != "over-sampling":
        raise ValueError(
            f"sampler must be an over-sampler or None; got {type(sampler).__name__}. "
            "Put other steps before OneVsAllSVM in a pipeline."
        )


def plan_growth(
    sampler: Any, labels: Labels, y: Any, codes: list[int], random_state: Any
) -> list[Growth]:
    """One plan for each machine's class."""
    sizes, plans = labels.sizes.tolist(), []
    if sampler is None:
        return [Growth()] * len(codes)
    strategy, rng = sampler.sampling_strategy, make_rng(random_state)
    named = None
    if callable(strategy) or isinstance(strategy, Mapping):
        named = rows_to_add(strategy, labels, y)
        if strays := [labels.name(code) for code, n in named.items() if n and code not in codes]:
            raise ValueError(
                f"sampling_strategy grows {strays[0]!r}, but of two classes only the smaller grows."
            )
    for code in codes:
        size, rest = sizes[code], sum(sizes) - sizes[code]
        if named is not None:
            ratio = Fraction(size + named[code] if named.get(code) else 0, rest)
        elif isinstance(strategy, str):
            two_classes = labels._replace(sizes=np.array([rest, size]))
            ratio = Fraction(1 in rows_to_add(strategy, two_classes, y))
        else:
            ratio = read_ratio(strategy)
        seeded = clone(sampler)
        if getattr(seeded, "random_state", 0) is None:
            seeded.random_state = int(rng.integers(2**31 - 1))
        plans.append(Growth(seeded, str(labels.name(code)), ratio))
    return plans
