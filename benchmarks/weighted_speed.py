"""Weighted pairwise_distances against the fastest peer that can take the costs, on one thread."""

from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
import stringzilla
import stringzillas
import weighted_levenshtein
from common import arguments, markdown, timed
from peers import Scorer
from rapidfuzz import process
from string_speed import split

from imbspace import EditCosts, edit

RESIDUE_GROUPS = ["AVLIM", "FWY", "STNQ", "KRH", "DE"]
CASES = {
    "MNIST contours, by angle": ("mnist", EditCosts.chain_code()),
    "DNA, cheap transitions": ("dna_splice", EditCosts({("A", "G"): 0.5, ("C", "T"): 0.5})),
    "peptides, cheap within groups": (
        "peptides_amp",
        EditCosts({pair: 0.5 for group in RESIDUE_GROUPS for pair in combinations(group, 2)}),
    ),
    "SMILES, substitution 1.5": ("smiles_tox21_ahr", EditCosts(default=1.5)),
}
UNITS = 2  # the peers want whole numbers


def rivals(queries, stored, costs):
    gap, device = int(UNITS * costs.gap), stringzillas.DeviceScope(cpu_cores=1)
    if costs.substitutions:
        symbols = sorted(set("".join(queries + stored)))
        classes, scores = np.zeros(256, np.uint8), np.zeros((32, 32), np.int8)
        classes[list(map(ord, symbols))] = range(len(symbols))
        scores[: len(symbols), : len(symbols)] = -UNITS * edit.pairwise_distances(
            symbols, costs=costs
        )
        engine = stringzillas.NeedlemanWunschScores(classes, scores, -gap, -gap, device)
    else:
        weights = gap, gap, int(UNITS * costs.default)
        options = {"scorer": Scorer.distance, "scorer_kwargs": {"weights": weights}}
        yield "RapidFuzz", lambda: process.cdist(queries, stored, **options)
        engine = stringzillas.LevenshteinDistances(0, weights[2], gap, gap, device)
    Strs = stringzilla.Strs
    yield "StringZilla", lambda: abs(engine(Strs(queries), Strs(stored), device=device))

    table = UNITS * edit.pairwise_distances(list(map(chr, range(128))), costs=costs)
    gaps = np.full(128, float(gap))
    pair = partial(
        weighted_levenshtein.lev, insert_costs=gaps, delete_costs=gaps, substitute_costs=table
    )
    yield "weighted-levenshtein", lambda: np.array([[pair(a, b) for b in stored] for a in queries])


def measure(data, name, costs):
    queries, stored, _ = split(data, name)
    queries, stored = queries[:300], stored[:2000]
    ours, found = timed(partial(edit.pairwise_distances, queries, stored, costs=costs))
    times = {}
    for rival, call in rivals(queries, stored, costs):
        times[rival], expected = timed(call, warm_up=False)
        assert np.array_equal(UNITS * found, expected), rival
    fastest = min(times, key=times.get)
    return {"ms": 1e3 * ours, "fastest peer": fastest, "ratio": times[fastest] / ours}


if __name__ == "__main__":
    data = arguments(__doc__).data
    print(markdown(pd.DataFrame({title: measure(data, *case) for title, case in CASES.items()}).T))
