import pickle

import numpy as np
import pandas as pd
import pytest
import twins

from imbspace import EditCosts, edit


def test_the_papers_example():
    v, w = "223697", "246985"
    assert [edit.distance(*pair) for pair in [(v, w), (v, "2246985"), ("2246985", w)]] == [4, 3, 1]
    children = {edit.interpolate(v, w, random_state=seed) for seed in range(200)}
    assert "2246985" in children
    assert len(children) == 2**4


def test_threshold_is_the_chance_of_skipping_an_edit():
    a, b = "a" * 4000, "b" * 4000
    assert edit.interpolate(a, b, threshold=1) == a
    assert edit.interpolate(a, b, threshold=0) == b
    assert edit.interpolate(a, b, threshold=0.75, random_state=0).count("b") == pytest.approx(
        1000, abs=100
    )


def test_result_types():
    assert type(edit.distance("a" * 300, "")) is int
    assert edit.pairwise_distances(["a" * 300], [""]).tolist() == [[300]]
    assert edit.pairwise_distances(["a"]).dtype == np.int32
    assert edit.pairwise_distances(["a"], normalize=True).dtype == np.float64
    assert edit.pairwise_distances(["a"], ["b"], costs=EditCosts({("a", "b"): 0.5})) == 0.5
    assert edit.pairwise_distances([], ["a"]).shape == (0, 1)
    assert edit.pairwise_distances(["a"], []).shape == (1, 0)
    assert edit.distance("", "", normalize=True) == 0
    assert edit.distance("abc", "abd", normalize=True) == 2 / 7


def test_kinds_of_string():
    assert edit.distance(b"\xff\x00a", b"\x00a") == 1
    assert edit.distance(["a"], [97]) == 1
    assert edit.distance(np.array([1, 2, 3]), (1, 3)) == 1
    assert edit.distance("", "a b", separator=" ") == 2
    assert edit.distance(b"a,bc", b"a,de", separator=b",") == 1
    assert edit.align(b"ab", b"b") == [(97, None), (98, 98)]
    assert edit.align("", "") == []
    assert edit.interpolate((1, 2), [3], threshold=0) == (3,)
    assert edit.interpolate(np.array([1]), np.array([0.5]), threshold=0).tolist() == [0.5]
    assert edit.interpolate(np.array(["a"]), np.array(["long"]), threshold=0).tolist() == ["long"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: edit.distance("a", b"a"), "bytes.*str"),
        (lambda: edit.distance(None, "a"), "None"),
        (lambda: edit.distance([[1]], [1]), "hashable"),
        (lambda: edit.distance([1], [1, float("nan")]), "Row 1.*nan"),
        (lambda: edit.distance("a", "b", separator=""), "separator"),
        (lambda: edit.distance("a", "b", normalize="yes"), "normalize"),
        (lambda: edit.distance("a", "b", costs={"a": 1}), "costs"),
        (lambda: edit.distance("a", "b", costs=EditCosts({("win", "won"): 0.5})), "separator"),
        (lambda: edit.distance([0], [1], costs=EditCosts.chain_code()), "no cost would apply"),
        (lambda: edit.interpolate("a", "b", threshold=1.5), "threshold"),
        (lambda: edit.pairwise_distances(["a"], ["b", 3]), "Row 1 of Y"),
        (lambda: edit.pairwise_distances("abc"), "single str"),
        (lambda: edit.pairwise_distances(["a"], n_jobs=0), "n_jobs"),
        (lambda: EditCosts(gap=0), "gap"),
        (lambda: EditCosts(gap=0.25), "triangle inequality.*twice gap"),
        (
            lambda: EditCosts({("a", "b"): 0.1, ("b", "c"): 0.1}),
            "triangle.*'a' by 'c'.*through 'b'",
        ),
        (lambda: EditCosts({("a", "b"): 0.5, ("b", "a"): 0.6}), "symmetric"),
        (lambda: EditCosts({("a", "b"): -1}), "at least 0"),
        (lambda: EditCosts.from_similarity(np.eye(2)), "symbols"),
        (lambda: EditCosts.from_similarity({("a", "b"): 1}), "no score"),
    ],
)
def test_errors_name_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_chain_code_costs_go_by_angle():
    costs = EditCosts.chain_code()
    assert [edit.distance("0", d, costs=costs) for d in "01234567"] == [
        0,
        0.5,
        1,
        1.5,
        2,
        1.5,
        1,
        0.5,
    ]
    assert edit.distance(b"0", b"7", costs=costs) == 0.5
    assert edit.distance([0], [7], costs=EditCosts.chain_code(range(8))) == 0.5


def test_from_similarity_repairs_the_triangle_inequality():
    scores = [[5, 4, -5], [4, 5, 4], [-5, 4, 5]]  # a is near b and b near c, but a is far from c
    costs = EditCosts.from_similarity(scores, "abc", gap=3)
    assert [edit.distance(*pair, costs=costs) for pair in ("ab", "bc", "ac")] == [1, 1, 2]
    frame = pd.DataFrame(scores, index=list("abc"), columns=list("abc"))
    assert EditCosts.from_similarity(frame.iloc[::-1], gap=3) == costs
    assert EditCosts.from_similarity(frame.stack().to_dict(), gap=3) == costs


def test_children_lie_on_the_weighted_segment():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(4, 4)) + 4 * np.eye(4)
    costs = EditCosts.from_similarity(scores, "ACGT", gap=0.7)
    for seed in range(50):
        a, b = twins.random_strings(rng, rng.integers(20, size=2))
        child = edit.interpolate(a, b, random_state=seed, costs=costs)
        assert twins.on_segment(a, child, b, lambda a, b: twins.weighted_distance(a, b, costs))


def test_costs_are_immutable_values():
    given = {("a", "b"): 0.5}
    costs = EditCosts(given)
    given["a", "b"] = 0.1
    assert len({costs, EditCosts({("b", "a"): 0.5}), pickle.loads(pickle.dumps(costs))}) == 1
    with pytest.raises(AttributeError, match="immutable"):
        costs.gap = 2
    with pytest.raises(TypeError):
        costs.substitutions["a", "b"] = 1
