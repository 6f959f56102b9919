"""Distances, search and alignment against their twins. Also run for other processors."""

import Levenshtein
import numpy as np
import pytest
import twins
from numpy.testing import assert_allclose, assert_array_equal
from twins import ALPHABETS, BOUNDARIES, family, random_strings

from imbspace import EditCosts, StringKNeighborsClassifier, StringNearestNeighbors, edit

COSTS = {
    "angles": EditCosts.chain_code("ACGT"),
    "halves": EditCosts({("A", "G"): 0.5, ("C", "T"): 0}, gap=1.5),
    "16-bit lanes": EditCosts({("A", "G"): 0.37, ("A", "Z"): 0.9}, gap=0.8),
    "32-bit lanes": EditCosts({("A", "G"): 2**-0.5}),
}


def check_search(stored, queries, k, **options):
    table = twins.matrix(queries, stored, **options)
    distances, rows = StringNearestNeighbors(k, **options).fit(stored).kneighbors(queries)
    assert_allclose(distances, np.sort(table, axis=1)[:, :k], atol=1e-6)
    assert_array_equal(
        rows, np.argsort(table.round(6 if "costs" in options else 15), axis=1, kind="stable")[:, :k]
    )


@pytest.mark.parametrize("alphabet", ALPHABETS.values(), ids=ALPHABETS)
@pytest.mark.parametrize("copies", [1, 30], ids=["word lanes", "bit lanes"])
def test_distances_around_every_boundary(alphabet, copies):
    rng = np.random.default_rng(0)
    X, Y = (random_strings(rng, BOUNDARIES * n, alphabet) for n in (1, copies))
    assert_array_equal(edit.pairwise_distances(X, Y), twins.matrix(X, Y))
    assert_array_equal(edit.pairwise_distances(Y, X[:5]), twins.matrix(Y, X[:5]))
    assert [edit.distance(a, b) for a in X for b in Y[:24]] == twins.matrix(
        X, Y[:24]
    ).ravel().tolist()


@pytest.mark.parametrize(
    "count", [1, 3, 4, 5, 7, 8, 9, 63, 64, 65, 255, 256, 257, 511, 512, 513, 1100]
)
def test_partly_filled_blocks(count):
    rng = np.random.default_rng(count)
    X, Y = (random_strings(rng, rng.integers(8, 20, n)) for n in (6, count))
    assert_array_equal(edit.pairwise_distances(X, Y), twins.matrix(X, Y))
    check_search(Y, X, min(count, 3))


@pytest.mark.parametrize("size", [159, 160, 161, 216, 217, 5000])
def test_alphabets_around_the_switch_to_digits(size):
    rng, alphabet = np.random.default_rng(size), ALPHABETS["chinese"][:size]
    Y = [alphabet, *alphabet[:200], *family(rng, 50, 30, 10, alphabet)]
    X = [*Y[:3], *Y[-5:], "unseen \U0001f600"]
    check_search(Y, X, len(Y))


def test_large_vocabulary_of_tokens():
    rng = np.random.default_rng(0)
    Y = [rng.integers(100_000, size=n).tolist() for n in rng.integers(0, 90, 600)]
    X = [[*a[:20], *b[20:], -1] for a, b in zip(Y[:10], Y[10:20], strict=True)]
    assert_array_equal(edit.pairwise_distances(X, Y), twins.matrix(X, Y))
    check_search(Y, X, 4)


@pytest.mark.parametrize("normalize", [False, True])
def test_one_set_against_itself(normalize):
    rng = np.random.default_rng(0)
    X = [*random_strings(rng, rng.integers(60, 400, 700)), "", "", "A" * 900]
    X += X[:9]
    found = edit.pairwise_distances(X, normalize=normalize, n_jobs=2)
    assert_array_equal(found, twins.matrix(X, X, normalize=normalize))


@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize("k", [1, 5, 40])
@pytest.mark.parametrize("seed", range(3))
def test_search_equals_brute_force(seed, k, normalize):
    rng = np.random.default_rng(seed)
    shapes = [(600, 6, 4), (500, 50, 25), (300, 130, 60), (20, 600, 30), (10, 0, 1)]
    strings = rng.permutation(
        np.array([s for shape in shapes for s in family(rng, *shape)], object)
    )
    check_search(list(strings[150:]), [*strings[:150], "", "T" * 700], k, normalize=normalize)


@pytest.mark.parametrize("k", [1, 2, 7])
@pytest.mark.parametrize("few_stored", [False, True])
def test_votes_count_every_tie(k, few_stored):
    rng = np.random.default_rng(k)
    X = family(rng, 1200, 5, 5) + family(rng, 100, 60, 3)
    y, queries = rng.integers(4, size=len(X)), X[::40] + family(rng, 30, 5, 5)
    if few_stored:
        X, y, queries = X[:12], np.arange(12) % 4, X[::2]
        check_search(X, queries, k)
    tallies = [twins.votes(row, y, k) for row in twins.matrix(queries, X)]
    model = StringKNeighborsClassifier(k).fit(X, y)
    assert_allclose(
        model.predict_proba(queries) * k, [[float(t[c]) for c in range(4)] for t in tallies]
    )
    assert model.predict(queries).tolist() == [max(range(4), key=t.__getitem__) for t in tallies]


@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize("costs", COSTS.values(), ids=COSTS)
def test_weighted_distances_and_search(costs, normalize):
    rng, options = np.random.default_rng(0), {"costs": costs, "normalize": normalize}
    Y = family(rng, 70, 9, 9, "ACGTN") + random_strings(rng, [0, 1, 63, 64, 65, 130], "ACGTN")
    X = [*Y[-6:-1], *Y[:2], "ZZAXG"]
    table = twins.matrix(X, Y, **options)
    assert_allclose(edit.pairwise_distances(X, Y, **options), table, atol=1e-6)
    assert_allclose(
        [[edit.distance(a, b, **options) for b in Y[-9:]] for a in X], table[:, -9:], atol=1e-6
    )
    check_search(Y, X, 3, **options)


def test_weighted_distances_on_a_large_alphabet():
    rng, alphabet = np.random.default_rng(0), ALPHABETS["chinese"][:300] + "AG" * 100
    Y = [alphabet[:300], *family(rng, 20, 20, 12, alphabet)]
    check_search(Y, [*Y[1:5], "CTZ"], len(Y), costs=COSTS["halves"])


def check_script(a, b, distance, costs=None):
    script = edit.align(a, b, costs=costs)
    assert [x for x, _ in script if x is not None] == list(a)
    assert [y for _, y in script if y is not None] == list(b)
    assert (None, None) not in script
    spent = sum(twins.step_cost(x, y, costs or EditCosts()) for x, y in script)
    assert spent == pytest.approx(distance)
    assert edit.distance(a, b, costs=costs) == pytest.approx(distance)


@pytest.mark.parametrize("alphabet", ["ab", ALPHABETS["odd"]], ids=["binary", "odd"])
def test_scripts_are_optimal(alphabet):
    rng = np.random.default_rng(0)
    for a in random_strings(rng, BOUNDARIES, alphabet):
        for b in random_strings(rng, BOUNDARIES, alphabet):
            check_script(a, b, Levenshtein.distance(a, b))


@pytest.mark.parametrize("costs", COSTS.values(), ids=COSTS)
def test_weighted_scripts_are_optimal(costs):
    rng = np.random.default_rng(0)
    strings = random_strings(rng, [0, 1, 9, 63, 64, 65, 130], "ACGTN")
    for a, b in [*((a, b) for a in strings for b in strings), family(rng, 2, 540, 80)]:
        check_script(a, b, twins.weighted_distance(a, b, costs), costs)


@pytest.mark.parametrize("costs", [None, EditCosts()], ids=["unit", "weighted"])
@pytest.mark.parametrize("lengths", [(511, 700), (512, 512), (6000, 5000), (20_000, 1), (70, 9000)])
def test_long_scripts_through_bands_and_checkpoints(lengths, costs):
    rng = np.random.default_rng(0)
    a, b = random_strings(rng, lengths)
    for other in (b, twins.mutate(rng, a, 25), a[len(a) // 3 :] + b[:50]):
        check_script(a, other, Levenshtein.distance(a, other), costs)


def test_children_lie_on_the_segment():
    rng = np.random.default_rng(0)
    for seed in range(300):
        a, b = random_strings(rng, rng.choice(BOUNDARIES, 2))
        assert twins.on_segment(a, edit.interpolate(a, b, rng.random(), seed), b)
