"""Large jobs, each in a process of its own so that its peak memory can be read (Linux)."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
import pandas as pd
from common import arguments, load_strings, load_vectors, markdown, mutants
from sklearn.preprocessing import scale

import imbspace


def molecules(data, count):
    """Mutants of real SMILES of 20 to 60 symbols, 1 % of them from the active class."""
    X, labels = load_strings(data, "smiles_hiv")
    fits, rng = np.array([20 <= len(s) <= 60 for s in X]), np.random.default_rng(0)
    sizes = {"inactive": count - count // 100, "active": count // 100}
    made = [mutants(X[fits & (labels == c)].tolist(), n, rng, 0.1) for c, n in sizes.items()]
    return made[0] + made[1], np.repeat([0, 1], list(sizes.values()))


def sampler(name, count, threads, data):
    X, y = molecules(data, count)
    model = getattr(imbspace, name)(random_state=0, n_jobs=threads)
    model.fit_resample(X[::1000] + X[-5:], [*y[::1000], *y[-5:]])  # load the kernels
    return partial(model.fit_resample, X, y)


def peer(variant, count, data):
    import peers

    return partial(peers.oversample, *molecules(data, count), variant, threads=2)


def matrix(count, threads, data):
    X, _ = molecules(data, count)
    imbspace.edit.pairwise_distances(X[:9])
    return partial(
        imbspace.edit.pairwise_distances, X[: count // 2], X[count // 2 :], n_jobs=threads
    )


def hiv(data):
    model = imbspace.OneVsAllSVM(imbspace.StringSMOTE(), kernel="edit", random_state=0, n_jobs=2)
    return partial(model.fit, *load_strings(data, "smiles_hiv"))


def avila(data):
    X, y = load_vectors(data, "multi_avila_writers")
    return partial(imbspace.OneVsAllSVM(imbspace.PolynomialStar(), n_jobs=2).fit, scale(X), y)


JOBS = {
    "StringSMOTE, 100,000 strings": partial(sampler, "StringSMOTE", 10**5, 2),
    "StringSMOTE, 1,000,000": partial(sampler, "StringSMOTE", 10**6, 2),
    "the RapidFuzz way of that": partial(peer, "SMOTE", 10**6),
    "StringBorderline1, 100,000": partial(sampler, "StringBorderline1", 10**5, 2),
    "StringBorderline1, 1,000,000": partial(sampler, "StringBorderline1", 10**6, 2),
    "the same on one thread": partial(sampler, "StringBorderline1", 10**6, 1),
    "the RapidFuzz way, two threads": partial(peer, "Borderline1", 10**6),
    "15,000 x 15,000 distances": partial(matrix, 30_000, 2),
    "the same matrix on one thread": partial(matrix, 30_000, 1),
    "edit SVM, all of smiles_hiv, balanced": hiv,
    "RBF SVM with star, all of Avila": avila,
}


def run(name, data):
    call = JOBS[name](data)
    start = time.perf_counter()
    call()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return {"seconds": time.perf_counter() - start, "peak GB, whole process": peak / 1e9}


def start_up():
    """What the main job adds to importing imbalanced-learn: with an empty cache, then a warm."""
    script = """
import time, imblearn.pipeline
start = time.perf_counter()
from imbspace import StringKNeighborsClassifier, StringSMOTE
steps, X = (StringSMOTE(), StringKNeighborsClassifier()), ["ab", "b", "c", "cd", "d"]
imblearn.pipeline.make_pipeline(*steps).fit(X, [1, 1, 0, 0, 0]).predict(X)
print(time.perf_counter() - start)
"""
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"NUMBA_CACHE_DIR": cache}
        return [
            float(subprocess.check_output([sys.executable, "-c", script], env=env)) for _ in "12"
        ]


if __name__ == "__main__":
    options = arguments(__doc__, only="")
    print("First pipeline ever: {:.1f} s. In later processes: {:.2f} s.\n".format(*start_up()))
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        names = [name for name in JOBS if options.only in name]
        rows = {name: pool.submit(run, name, options.data).result() for name in names}
    print(markdown(pd.DataFrame(rows).T, digits=2))
