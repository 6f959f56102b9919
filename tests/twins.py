"""Slow, obvious versions of what the kernels do, and seeded inputs for them."""

from collections import Counter
from fractions import Fraction

import Levenshtein
import numpy as np

BOUNDARIES = [
    0,
    1,
    2,
    3,
    4,
    5,
    7,
    8,
    9,
    15,
    16,
    17,
    31,
    32,
    33,
    63,
    64,
    65,
    127,
    128,
    129,
    255,
    256,
    257,
]
ALPHABETS = {
    "binary": "ab",
    "dna": "ACGT",
    "odd": "\0a\U0001f600\ud800\ufeff\U0010ffff",
    "chinese": "".join(map(chr, range(0x4E00, 0x4E00 + 5000))),
}


def random_strings(rng, lengths, alphabet="ACGT"):
    return ["".join(alphabet[i] for i in rng.integers(len(alphabet), size=n)) for n in lengths]


def mutate(rng, string, n_edits, alphabet="ACGT"):
    symbols = list(string)
    for _ in range(n_edits):
        start = rng.integers(len(symbols) + 1)
        symbols[start : start + rng.integers(2)] = random_strings(rng, [rng.integers(2)], alphabet)[
            0
        ]
    return "".join(symbols)


def family(rng, count, length, n_edits, alphabet="ACGT"):
    """Strings near one another, so that there are ties, duplicates and narrow bands."""
    (ancestor,) = random_strings(rng, [length], alphabet)
    return [mutate(rng, ancestor, rng.integers(n_edits + 1), alphabet) for _ in range(count)]


def two_classes(seed=0, sizes=(60, 12)):
    rng = np.random.default_rng(seed)
    X = family(rng, sum(sizes), 12, 6)
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return X, y


def step_cost(a, b, costs):
    if a is None or b is None:
        return costs.gap
    listed = costs.substitutions
    return 0 if a == b else listed.get((a, b), listed.get((b, a), costs.default))


def weighted_distance(a, b, costs):
    above = [j * costs.gap for j in range(len(b) + 1)]
    for x in a:
        row = [above[0] + costs.gap]
        for j, y in enumerate(b):
            row.append(
                min(above[j] + step_cost(x, y, costs), min(above[j + 1], row[j]) + costs.gap)
            )
        above = row
    return above[-1]


def matrix(X, Y, costs=None, normalize=False):
    one = Levenshtein.distance if costs is None else lambda a, b: weighted_distance(a, b, costs)
    distances = np.array([[one(a, b) for b in Y] for a in X]).reshape(len(X), len(Y))
    if not normalize:
        return distances
    gaps = np.add.outer(list(map(len, X)), list(map(len, Y))) * (costs.gap if costs else 1)
    return 2 * distances / np.where(gaps > 0, gaps + distances, 1)


def votes(distances, labels, k):
    """One query's exact votes by label."""
    kth = sorted(distances)[k - 1]
    tally = Counter(label for d, label in zip(distances, labels, strict=True) if d < kth)
    tied = [label for d, label in zip(distances, labels, strict=True) if d == kth]
    share = Fraction(k - tally.total(), len(tied))
    for label in tied:
        tally[label] += share
    return tally


def votes_of_others(X, y, k):
    table = matrix(X, X)
    return [votes(np.delete(table[i], i), np.delete(y, i), k) for i in range(len(X))]


def on_segment(seed, child, partner, distance=Levenshtein.distance):
    return np.isclose(distance(seed, child) + distance(child, partner), distance(seed, partner))
