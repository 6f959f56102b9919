"""Data, timing and tables for the benchmarks. docs/performance.md says where the data is from."""

import argparse
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import gmean


def arguments(description: str | None, **options: Any) -> argparse.Namespace:
    """``--data``, and one option for each keyword, with that default."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="holds images, strings, vectors")
    for name, default in options.items():
        many = isinstance(default, list)
        kind = type(default[0] if many else default)
        parser.add_argument(f"--{name}", type=kind, default=default, nargs="+" if many else None)
    return parser.parse_args()


@cache
def load_strings(data: Path, name: str) -> tuple[np.ndarray, np.ndarray]:
    """A string set, or the contours of an image set."""
    if (path := data / "images" / f"{name}.npz").exists():
        from imbspace import FreemanChainCode

        images = np.load(path)
        return FreemanChainCode().transform(images["images"]), images["labels"].astype(object)
    path = data / "strings" / f"{name}.tsv.gz"
    table = pd.read_csv(path, sep="\t", quoting=3, dtype=str, keep_default_na=False)
    return table.iloc[:, 1].to_numpy(object), table.iloc[:, 0].to_numpy(object)


def load_distinct_strings(data: Path, name: str) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each string, so that none can fall on both sides of a split."""
    X, labels = load_strings(data, name)
    first = ~pd.Series(X).duplicated().to_numpy()
    return X[first], labels[first]


def load_vectors(data: Path, name: str) -> tuple[np.ndarray, np.ndarray]:
    arrays = np.load(data / "vectors" / f"{name}.npz")
    return arrays["X"], arrays["y"]


def load_60_plants(data: Path) -> tuple[np.ndarray, np.ndarray]:
    X, y = load_vectors(data, "multi_plants100_texture")
    keep = np.isin(y, np.unique(y)[:60])
    return X[keep], y[keep]


def timed(call: Callable[[], Any], budget: float = 0.5, warm_up: bool = True) -> tuple[float, Any]:
    """The best time of as many runs as fit the budget (at most 200), and the result."""
    times: list[float] = []
    if warm_up:  # the first call may compile
        call()
    while not times or (sum(times) < budget and len(times) < 200):
        result = None  # free the last one outside the clock
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return min(times), result


def markdown(table: pd.DataFrame, digits: int = 1) -> str:
    def cell(value: Any) -> str:
        return f"{value:,.{digits}f}" if isinstance(value, float) else str(value)

    rows = [[table.index.name or "", *table.columns], ["---"] + ["---:"] * table.shape[1]]
    rows += table.itertuples(name=None)
    return "\n".join("| " + " | ".join(map(cell, row)) + " |" for row in rows) + "\n"


def with_summary(ratios: pd.DataFrame) -> pd.DataFrame:
    summary = {"**geometric mean**": ratios.apply(gmean), "**worst**": ratios.min()}
    return pd.concat([ratios, pd.DataFrame(summary).T])


def mutants(strings: list[str], count: int, rng: np.random.Generator, rate: float) -> list[str]:
    """Copies of random ASCII strings, with symbols replaced by others of the set at this rate."""
    made = []
    for start in range(0, count, 50_000):
        rows = rng.integers(len(strings), size=min(50_000, count - start))
        text = np.frombuffer(bytearray("\n".join(strings[row] for row in rows), "ascii"), np.uint8)
        symbols = np.flatnonzero(text != ord("\n"))
        changed = symbols[rng.random(len(symbols)) < rate]
        text[changed] = text[rng.choice(symbols, len(changed))]
        made += text.tobytes().decode().split("\n")
    return made
