"""Random inputs through the encoder and the kernels, with bounds checks. Not part of the suite.

python tests/fuzz.py [seconds] [first seed]
"""

import os
import sys
import time
from itertools import count

os.environ["NUMBA_BOUNDSCHECK"] = "1"

import numpy as np
import twins
from numpy.testing import assert_allclose
from test_kernels import COSTS, check_script, check_search

from imbspace import StringSMOTE, edit

JUNK = [None, float("nan"), 3, b"a", "a", [None], [[1]], {}, (), np.zeros((2, 2)), np.array(1)]


def one_case(rng):
    def pick(options):
        return options[rng.integers(len(options))]

    costs = pick([None, None, None, pick(list(COSTS.values()))])
    alphabet = "ACGT" * pick([1, 99]) + pick(list(twins.ALPHABETS.values())) * pick([0, 1])
    most, longest = (70, 40) if costs else pick([(1500, 20), (600, 140), (40, 1500)])
    stored = twins.random_strings(rng, rng.integers(longest, size=rng.integers(1, most)), alphabet)
    stored += twins.family(
        rng, rng.integers(1, most), rng.integers(longest), pick([2, 40]), alphabet
    )
    queries = [twins.mutate(rng, pick(stored), rng.integers(9), "AZ") for _ in range(5)]
    options = {"normalize": pick([False, True])} | ({"costs": costs} if costs else {})

    convert = pick([str, list, tuple])
    stored, queries = list(map(convert, [*stored, ""])), list(map(convert, queries))
    table = twins.matrix(queries, stored, **options)
    assert_allclose(edit.pairwise_distances(stored, queries, **options).T, table, atol=1e-6)
    check_search(stored, queries, rng.integers(1, min(len(stored), 30) + 1), **options)
    a, b = pick(queries), pick(stored)
    check_script(a, b, twins.matrix([a], [b], costs)[0, 0], costs)

    stored[rng.integers(len(stored))] = pick(JUNK)
    try:
        StringSMOTE(**options).fit_resample(stored * 2, np.arange(2 * len(stored)) < 2)
    except ValueError as error:
        assert "Row " in str(error), error


if __name__ == "__main__":
    deadline = time.monotonic() + float(sys.argv[1] if len(sys.argv) > 1 else 300)
    for seed in count(int(sys.argv[2]) if len(sys.argv) > 2 else 0):
        print(f"seed {seed}", end="\r")
        one_case(np.random.default_rng(seed))
        if time.monotonic() > deadline:
            sys.exit(print(f"No fault up to seed {seed}."))
