"""The polynomial samplers against the faster of smote-variants and imbalanced-learn's SMOTE.

Set up with: pip install --no-deps smote-variants metric-learn minisom seaborn
"""

import argparse
import logging
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import smote_variants
from common import markdown, timed
from imblearn.over_sampling import SMOTE
from threadpoolctl import threadpool_limits

import imbspace

TOPOLOGIES = {"Star": "star", "Bus": "bus", "Curve": "poly", "Mesh": "mesh"}


def peak_over_output(call):
    tracemalloc.start()
    output = sum(part.nbytes for part in call())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / output


def measure(n_rows, n_features, rare_share):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(n_rows, n_features)), (rng.random(n_rows) < rare_share).astype(int)
    smote, _ = timed(partial(SMOTE(random_state=0).fit_resample, X, y), warm_up=False)
    row, peaks = {}, []
    for name, theirs in TOPOLOGIES.items():
        peer = getattr(smote_variants, f"polynom_fit_SMOTE_{theirs}")(random_state=0)
        ours = partial(getattr(imbspace, f"Polynomial{name}")(random_state=0).fit_resample, X, y)
        row[name] = min(smote, timed(partial(peer.sample, X, y), warm_up=False)[0]) / timed(ours)[0]
        peaks.append(peak_over_output(ours))
    return row | {"highest peak / output": max(peaks)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--features", type=int, default=20)
    parser.add_argument("--rare", type=float, default=0.05, help="the rare class's share")
    options = parser.parse_args()
    logging.disable(logging.INFO)
    with threadpool_limits(1):
        rows = {f"{10**n:,}": measure(10**n, options.features, options.rare) for n in range(3, 7)}
    print(markdown(pd.DataFrame(rows).T.rename_axis("rows"), digits=2))
