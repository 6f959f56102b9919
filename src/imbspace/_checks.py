"""Checks of parameters, with errors that name them."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def require(condition: Any, name: str, wanted: str, value: Any) -> None:
    if not condition:
        raise ValueError(f"{name} must be {wanted}; got {value!r}.")


def check_count(name: str, value: Any, least: int = 1) -> int:
    whole = type(value) is int or (is_number(value) and isinstance(value, Integral))
    require(whole and value >= least, name, f"an integer of at least {least}", value)
    return int(value)


def check_fraction(name: str, value: Any) -> float:
    require(is_number(value) and 0 <= value <= 1, name, "a number from 0 to 1", value)
    return float(value)


def check_flag(name: str, value: Any) -> bool:
    require(isinstance(value, bool | np.bool_), name, "True or False", value)
    return bool(value)


def check_choice(name: str, value: Any, choices: Collection[str]) -> str:
    wanted = " or ".join(map(repr, choices))
    require(isinstance(value, str) and value in choices, name, wanted, value)
    return value


def make_rng(random_state: Any) -> np.random.Generator:
    """As in scikit-learn, None draws from numpy's global state."""
    if isinstance(random_state, np.random.Generator):
        return random_state
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return np.random.default_rng((random_state or np.random).randint(2**31 - 1, size=4))
    return np.random.default_rng(check_count("random_state", random_state, least=0))
