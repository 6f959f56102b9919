"""How many times faster imbspace is than the fastest peer, from Python strings to the result.

To compile for AVX2, set NUMBA_CPU_NAME=haswell and NUMBA_CPU_FEATURES=+avx2.
"""

from functools import partial

import numpy as np
import pandas as pd
import peers
from common import arguments, load_strings, markdown, timed, with_summary

import imbspace
from imbspace import StringKNeighborsClassifier, StringNearestNeighbors, edit

SETS = [
    "chaincode_homus",
    "dna_splice",
    "mnist",
    "peptides_amp",
    "proteins_localization",
    "smiles_hiv",
    "smiles_tox21_ahr",
    "sms_spam",
    "surnames",
    "tcr_vdjdb",
    "tokens_hdfs",
]


def split(data, name):
    """A fifth of up to 10,000 random rows are queries; the rest are stored."""
    X, labels = load_strings(data, name)
    if name == "tokens_hdfs":  # one character for each event, which every peer can take
        X = np.array(["".join(chr(64 + int(event)) for event in row.split()) for row in X], object)
    rows = np.random.default_rng(0).permutation(len(X))[:10_000]
    queries, stored = np.split(rows, [len(rows) // 5])
    return X[queries].tolist(), X[stored].tolist(), labels[stored]


def imbalanced(stored, labels):
    """The second largest class, cut to a tenth of the rest at most, against the rest."""
    own = labels == pd.Series(labels).value_counts().index[1]
    keep = np.flatnonzero(~own | (own.cumsum() <= (~own).sum() // 10))
    return [stored[row] for row in keep], own[keep].astype(int)


def ratio(ours, rivals, agree):
    seconds, found = timed(ours)
    runs = [timed(rival, budget=0.3, warm_up=False) for rival in rivals]
    assert all(agree(found, expected) for _, expected in runs)
    return min(seconds for seconds, _ in runs) / seconds


def search(queries, stored, k, threads, **options):
    model = StringNearestNeighbors(k, n_jobs=threads, **options)
    return model.fit(stored).kneighbors(queries)


def our_pipeline(X, y, queries, variant, threads):
    sampler = getattr(imbspace, f"String{variant}")(random_state=0, n_jobs=threads)
    X, y = sampler.fit_resample(X, y)
    return y, StringKNeighborsClassifier(n_jobs=threads).fit(X, y).predict(queries)


def peer_pipeline(X, y, queries, variant, threads, search):
    X, y = peers.oversample(X, y, variant, threads, search)
    return y, y[search(queries, X, 1, threads)[1][:, 0]]


def alike(ours, theirs):
    """The two draw different children: counts must be equal, and predictions mostly so."""
    return np.array_equal(ours[0], theirs[0]) and (ours[1] == theirs[1]).mean() > 0.75


def measure(queries, stored, labels, threads):
    matrices = [
        partial(f, queries, stored, threads) for f in (peers.cdist, peers.stringzilla_matrix)
    ]
    ours = partial(edit.pairwise_distances, queries, stored, n_jobs=threads)
    row = {"matrix": ratio(ours, matrices, np.array_equal)}
    for k in (1, 5):
        rivals = [partial(f, queries, stored, k, threads) for f in peers.SEARCHES]
        ours = partial(search, queries, stored, k, threads)
        row[f"k = {k}"] = ratio(ours, rivals, lambda a, b: np.array_equal(a[0], b[0]))
    for variant in ("SMOTE", "Borderline1", "Borderline2"):
        task = *imbalanced(stored, labels), queries, variant, threads
        rivals = [partial(peer_pipeline, *task, f) for f in peers.SEARCHES]
        row[variant] = ratio(partial(our_pipeline, *task), rivals, alike)
    return row


def against_ourselves(queries, stored):
    def seconds(call, *args, **options):
        return timed(partial(call, queries, stored, *args, **options))[0]

    plain, matrix = seconds(search, 5, 1), seconds(edit.pairwise_distances)
    return {
        "search, ms": 1e3 * plain,
        "normalised / plain": seconds(search, 5, 1, normalize=True) / plain,
        "search, gain from 2 threads": plain / seconds(search, 5, 2),
        "matrix, gain from 2 threads": matrix / seconds(edit.pairwise_distances, n_jobs=2),
    }


if __name__ == "__main__":
    import warnings

    warnings.filterwarnings("ignore", "No row of class")
    options = arguments(__doc__, threads=[1], sets=SETS)
    splits = {name: split(options.data, name) for name in options.sets}
    for threads in options.threads:
        table = pd.DataFrame({name: measure(*parts, threads) for name, parts in splits.items()}).T
        print(f"{threads} thread(s)\n\n{markdown(with_summary(table))}", flush=True)
    table = pd.DataFrame({name: against_ourselves(*parts[:2]) for name, parts in splits.items()}).T
    print(markdown(with_summary(table).iloc[:-1], digits=2))
