"""Every public call on awkward inputs, against the RapidFuzz way where there is one."""

import gc
import warnings
from functools import partial

import Levenshtein
import numpy as np
import pandas as pd
import peers
import polars as pl
import pyarrow as pa
from common import arguments, load_strings, markdown, mutants, timed
from rapidfuzz import process
from string_speed import search
from threadpoolctl import threadpool_limits

import imbspace
from imbspace import edit

rng = np.random.default_rng(1)


def zipf(count, length, vocabulary):
    shares = 1 / np.arange(1, vocabulary + 1)
    symbols = rng.choice(vocabulary, (count, 2 * length), p=shares / shares.sum()).tolist()
    return [row[: rng.integers(length // 2, 3 * length // 2)] for row in symbols]


def dna(length):
    return "".join(rng.choice(list("ACGT"), length))


def shapes(real):
    """Queries and stored strings."""
    chinese = ["".join(chr(0x4E00 + n) for n in row) for row in zipf(6000, 30, 5000)]
    words = [[f"w{n}" for n in row] for row in zipf(11_000, 20, 100_000)]
    long, near = [dna(20_000) for _ in range(5)], mutants([dna(2000)], 600, rng, rate=0.002)
    return {
        "10 rows": (real[:10], real[10:20]),
        "1 query, 20,000 stored": (real[-1:], real[:20_000]),
        "20,000 queries, 1 stored": (real[:20_000], real[-1:]),
        "20,000 queries, 10 stored": (real[:20_000], real[-10:]),
        "5 of 20,000 symbols among short ones": (real[:300] + long[:2], real[300:3300] + long[2:]),
        "all equal": (real[:1] * 2000, real[:1] * 5000),
        "near-duplicates of 2,000 symbols": (near[:100], near[100:]),
        "5,000 Chinese characters": (chinese[:1000], chinese[1000:]),
        "100,000-word vocabulary": (words[:1000], words[1000:]),
    }


def cell(ours, *rivals):
    seconds = timed(ours, 0.2)[0]
    text = f"{1e3 * seconds:,.3g} ms" if seconds < 0.9995 else f"{seconds:.2f} s"
    if not rivals:
        return text
    theirs = min(timed(rival, 0.2, warm_up=False)[0] for rival in rivals)
    return f"{text}, {theirs / seconds:.1f}x" + (" †" if theirs < 1e-3 else "")


def by_shape(queries, stored):
    row = {
        "matrix": cell(
            *(partial(f, queries, stored) for f in (edit.pairwise_distances, peers.cdist))
        )
    }
    rivals = [partial(f, queries, stored, 1) for f in peers.SEARCHES]
    row["search, k = 1"] = cell(partial(search, queries, stored, 1, 1), *rivals)
    X = queries + stored
    y = (np.arange(len(X)) % 10 == 0).astype(int)
    for variant in ("SMOTE", "Borderline1") if isinstance(X[0], str) else ():
        ours = partial(getattr(imbspace, f"String{variant}")().fit_resample, X, y)
        row[variant] = cell(
            ours, *(partial(peers.oversample, X, y, variant, 1, f) for f in peers.SEARCHES)
        )
    return row


def one_at_a_time(queries, stored):
    """100 calls, each with one query."""
    model = imbspace.StringKNeighborsClassifier().fit(stored, np.arange(len(stored)) % 2)
    options = {"choices": stored, "scorer": peers.Scorer.distance}

    def each(call):
        return lambda: [call(query) for query in queries]

    nearest = each(partial(process.extractOne, **options))
    five = each(partial(process.extract, limit=5, **options))
    return {
        "kneighbors, k = 1": cell(each(lambda q: model.kneighbors([q])), nearest),
        "kneighbors, k = 5": cell(each(lambda q: model.kneighbors([q], 5)), five),
        "predict": cell(each(lambda q: model.predict([q])), nearest),
    }


def by_pair(a, b, repeats=1):
    def repeated(function):
        return lambda: [function(a, b) for _ in range(repeats)]

    def interpolate(a, b):
        return Levenshtein.apply_edit(Levenshtein.editops(a, b)[::2], a, b)

    def align(a, b):
        return [
            (None if kind == "insert" else a[i + n], None if kind == "delete" else b[j + n])
            for kind, i, stop, j, end in Levenshtein.opcodes(a, b)
            for n in range(max(stop - i, end - j))
        ]

    return {
        "distance": cell(repeated(edit.distance), repeated(peers.Scorer.distance)),
        "align": cell(repeated(edit.align), repeated(align)),
        "interpolate": cell(repeated(edit.interpolate), repeated(interpolate)),
    }


def estimator_call(name, X, y):
    if name == "OneVsAllSVM":
        return lambda: imbspace.OneVsAllSVM(kernel="edit").fit(X, y).predict(X)
    model = getattr(imbspace, name)()
    if hasattr(model, "fit_resample"):
        return partial(model.fit_resample, X, y)
    method = next(m for m in ("predict", "transform", "kneighbors") if hasattr(model, m))
    return lambda: getattr(model.fit(X, y), method)(X)


def by_container(name, real):
    wraps = {
        "list": list,
        "numpy": np.array,
        "pandas": pd.Series,
        "polars": pl.Series,
        "Arrow": pa.array,
    }
    if name.startswith("Poly"):
        real = rng.random((100_000, 10))
        wraps = {"list": np.ndarray.tolist, "numpy": np.array, "pandas": pd.DataFrame}
        wraps |= {"polars": pl.DataFrame, "Arrow": lambda X: pl.DataFrame(X).to_arrow()}
    X = real[: 2000 if name in ("OneVsAllSVM", "StringEmbedding") else 10_000]
    y = (np.arange(len(X)) % 10 < 2).astype(int)
    row = {"10 rows": cell(estimator_call(name, X[:10], y[:10]))}
    row |= {kind: cell(estimator_call(name, wrap(X), y)) for kind, wrap in wraps.items()}
    classes = np.minimum(np.arange(len(X)) % 201, 199)
    return row | {"200 classes": cell(estimator_call(name, X, classes))}


def tables(real):
    yield {name: by_shape(*shape) for name, shape in shapes(real).items()}
    yield {f"{n:,} stored": one_at_a_time(real[-100:], real[:n]) for n in (500, 5000, 40_000)}
    long = dna(100_000)
    yield {
        "short strings, 1,000 calls": by_pair("kitten", "sitting", 1000),
        "10,000 symbols": by_pair(dna(10_000), dna(10_000)),
        "100,000 symbols": by_pair(long, dna(100_000)),
        "100,000 symbols, 1 % apart": by_pair(long, mutants([long], 1, rng, rate=0.01)[0]),
    }
    names = [name for name in imbspace.__all__ if name.startswith(("String", "Poly", "One"))]
    yield {name: by_container(name, real) for name in names}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    gc.disable()  # as timeit does: one full collection can use up a cell's whole budget
    molecules, _ = load_strings(arguments(__doc__).data, "smiles_hiv")
    with threadpool_limits(1):
        for rows in tables(rng.permutation(molecules).tolist()):
            print(markdown(pd.DataFrame(rows).T.fillna("")), flush=True)
    print("† The RapidFuzz way takes under 1 ms.")
