"""The same work, written as well as we could with RapidFuzz, python-Levenshtein and StringZilla."""

import random

import Levenshtein
import numpy as np
import stringzilla
import stringzillas
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein as Scorer


def cdist(X, Y, threads=1):
    return process.cdist(X, Y, scorer=Scorer.distance, dtype=np.int32, workers=threads)


def stringzilla_matrix(X, Y, threads=1):
    plain = all(map(str.isascii, X)) and all(map(str.isascii, Y))
    engine = stringzillas.LevenshteinDistances if plain else stringzillas.LevenshteinDistancesUTF8
    device = stringzillas.DeviceScope(cpu_cores=threads)
    return engine(capabilities=device)(stringzilla.Strs(X), stringzilla.Strs(Y), device=device)


def nearest_by_cdist(queries, stored, k, threads=1):
    """Distances and rows, from chunks of the matrix and a partial sort."""
    distances, rows, step = [], [], max(4_000_000 // len(stored), 64)
    for start in range(0, len(queries), step):
        table = cdist(queries[start : start + step], stored, threads)
        best = table.argmin(axis=1)[:, None] if k == 1 else table.argpartition(k - 1, axis=1)[:, :k]
        found = np.take_along_axis(table, best, axis=1)
        order = found.argsort(axis=1)
        distances.append(np.take_along_axis(found, order, axis=1))
        rows.append(np.take_along_axis(best, order, axis=1))
    return np.vstack(distances), np.vstack(rows)


def nearest_by_extract(queries, stored, k, threads=1):
    """These calls hold the GIL, so threads do not help them."""
    if k == 1:
        hits = [[process.extractOne(q, stored, scorer=Scorer.distance)] for q in queries]
    else:
        hits = [process.extract(q, stored, scorer=Scorer.distance, limit=k) for q in queries]
    table = np.array([[hit[1:] for hit in row] for row in hits])
    return table[:, :, 0], table[:, :, 1]


SEARCHES = (nearest_by_cdist, nearest_by_extract)


def oversample(X, y, variant="SMOTE", threads=1, search=nearest_by_cdist, k=5, m=10):
    """Balance class 1 against class 0. Each pair's edit script is computed once."""
    rng, rare_rows = random.Random(0), np.flatnonzero(y == 1)
    rare, n_new = [X[row] for row in rare_rows], len(y) - 2 * len(rare_rows)
    seeds = rare
    if variant != "SMOTE":
        foreign = (y[search(rare, X, m + 1, threads)[1][:, 1:]] == 0).sum(axis=1)
        seeds = [seed for seed, count in zip(rare, foreign, strict=True) if count > m / 2] or rare
    k = min(k, len(rare) - 1)
    pools = [(rare, search(seeds, rare, k + 1, threads)[1][:, 1:].tolist(), 0.5)]
    if variant == "Borderline2":
        others = [X[row] for row in np.flatnonzero(y == 0)]
        pools.append((others, search(seeds, others, k, threads)[1].tolist(), 0.75))
    scripts, children = {}, []
    for n in range(n_new):
        place, (pool, neighbours, threshold) = n % len(seeds), pools[n // len(seeds) % len(pools)]
        pair = seeds[place], pool[rng.choice(neighbours[place])]
        if pair not in scripts:
            scripts[pair] = Levenshtein.editops(*pair)
        edits = [edit for edit in scripts[pair] if rng.random() >= threshold]
        children.append(Levenshtein.apply_edit(edits, *pair))
    return X + children, np.append(y, np.ones(n_new, int))
