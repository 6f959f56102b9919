"""From ``sampling_strategy`` to the classes that change, and by how much."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from ._checks import check_choice, check_count, is_number, require
from ._containers.labels import Labels

_GROWING = ("auto", "not majority", "minority", "not minority", "all")


def rows_to_add(strategy: Any, labels: Labels, y: Any) -> dict[int, int]:
    """By class code, the number of new rows."""
    sizes = labels.sizes.tolist()
    largest = sizes.index(max(sizes))
    if callable(strategy):
        strategy = strategy(y)
        require(isinstance(strategy, Mapping), "What sampling_strategy returns", "a dict", strategy)
    if isinstance(strategy, Mapping):
        wanted = {labels.code_of(label, "sampling_strategy"): n for label, n in strategy.items()}
        return {
            code: check_count(f"sampling_strategy[{labels.name(code)!r}]", n, sizes[code])
            - sizes[code]
            for code, n in sorted(wanted.items())
        }
    if isinstance(strategy, str):
        check_choice("sampling_strategy", strategy, _GROWING)
        chosen = np.ones(len(sizes), bool)
        if "minority" in strategy:
            chosen = (np.arange(len(sizes)) == labels.sizes.argmin()) == (strategy == "minority")
        elif strategy != "all":
            chosen[largest] = False
        return {code: sizes[largest] - sizes[code] for code in chosen.nonzero()[0].tolist()}
    target = size_at_ratio(read_ratio(strategy), sizes[largest])
    return {code: max(target - size, 0) for code, size in enumerate(sizes) if code != largest}


def read_ratio(ratio: Any) -> Fraction:
    """The decimal that was written: 0.29 of 100 is 29, though the float falls short."""
    wanted = "a positive ratio, a string, a dict or a callable"
    require(is_number(ratio) and 0 < ratio < math.inf, "sampling_strategy", wanted, ratio)
    return Fraction(str(ratio))


def size_at_ratio(ratio: Fraction, size: int) -> int:
    """To the nearest row."""
    return math.floor(ratio * size + Fraction(1, 2))


def classes_to_clean(strategy: Any, labels: Labels, y: Any) -> np.ndarray:
    """By class code, whether rows may be removed."""
    if callable(strategy):
        strategy = strategy(y)
    if isinstance(strategy, list | tuple):
        codes = [labels.code_of(label, "sampling_strategy") for label in strategy]
        return np.isin(np.arange(len(labels.sizes)), codes)
    check_choice(
        "sampling_strategy", strategy, ("auto", "not minority", "not majority", "majority", "all")
    )
    # After an over-sampler all classes are level, and none of them is the minority to spare.
    smallest, largest = labels.sizes == labels.sizes.min(), labels.sizes == labels.sizes.max()
    if strategy == "all" or smallest.all():
        return np.ones(len(labels.sizes), bool)
    return {"majority": largest, "not majority": ~largest}.get(strategy, ~smallest)
