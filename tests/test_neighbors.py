import tracemalloc

import numpy as np
import pytest
import twins
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import NotFittedError

from imbspace import StringKNeighborsClassifier, StringNearestNeighbors


def test_no_row_is_its_own_neighbour():
    search = StringNearestNeighbors(2).fit(["aa", "aa", "aa", "abc"])
    assert search.kneighbors()[1].tolist() == [[1, 2], [0, 2], [0, 1], [0, 1]]
    assert search.kneighbors(n_neighbors=1, return_distance=False).tolist() == [[1], [0], [0], [0]]


def test_neighbours_of_the_fitted_rows_equal_brute_force():
    X = twins.family(np.random.default_rng(0), 300, 4, 3)
    table = twins.matrix(X, X) + 99 * np.eye(len(X), dtype=int)
    rows = StringNearestNeighbors(6).fit(X).kneighbors()[1]
    assert_array_equal(rows, np.argsort(table, axis=1, kind="stable")[:, :6])


def test_an_even_vote_goes_to_the_first_class_in_either_row_order():
    for X, y in [(["ab", "ba"], [0, 1]), (["ba", "ab"], [1, 0])]:
        assert StringKNeighborsClassifier().fit(X, y).predict(["aa"]) == 0


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_votes_do_not_depend_on_row_order(weights):
    X, y = twins.two_classes(sizes=(200, 100, 50))
    model, queries = StringKNeighborsClassifier(4, weights=weights), twins.two_classes(1)[0] + X
    assert_array_equal(
        model.fit(X, y).predict_proba(queries), model.fit(X[::-1], y[::-1]).predict_proba(queries)
    )


def test_distance_weights():
    model = StringKNeighborsClassifier(2, weights="distance").fit(
        ["aaab", "aabb", "abba"], [0, 1, 2]
    )
    assert_allclose(model.predict_proba(["aaaa", "aabb"]), [[4 / 6, 1 / 6, 1 / 6], [0, 1, 0]])


def test_unseen_tokens_simply_mismatch():
    search = StringNearestNeighbors(1, separator=" ").fit(["a b c"])
    assert search.kneighbors(["a x y", "a b c z"])[0].tolist() == [[2], [1]]


def test_a_failed_refit_leaves_no_half_of_the_old_model():
    model = StringKNeighborsClassifier(separator=" ").fit(["a", "b"], [0, 1])
    with pytest.raises(ValueError, match="inconsistent"):
        model.fit(["b", "a"], [0])
    with pytest.raises(NotFittedError):
        model.predict(["a"])


def test_too_many_neighbours():
    with pytest.raises(ValueError, match=r"n_neighbors=2.*only 1"):
        StringNearestNeighbors(2).fit(["a", "b"]).kneighbors()


@pytest.mark.parametrize("distinct", [1, 100_000])
def test_search_among_100_000_strings_holds_no_matrix(distinct):
    X = [f"{n % distinct:05}" for n in range(100_000)]
    search = StringNearestNeighbors(1).fit(X[:9])
    search.kneighbors()  # compile first
    tracemalloc.start()
    distances, _ = search.fit(X).kneighbors()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (distances == (distinct > 1)).all()
    assert peak < 60e6
