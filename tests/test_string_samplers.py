from collections import Counter

import numpy as np
import pytest
import twins
from numpy.testing import assert_array_equal

from imbspace import (
    EditCosts,
    StringADASYN,
    StringBorderline1,
    StringBorderline2,
    StringEditedNearestNeighbours,
    StringSMOTE,
    StringTomekLinks,
)

SAMPLERS = [StringSMOTE, StringBorderline1, StringBorderline2, StringADASYN]


@pytest.mark.parametrize("Sampler", SAMPLERS)
@pytest.mark.parametrize("normalize", [False, True])
def test_children_lie_between_their_parents(Sampler, normalize):
    X, y = twins.two_classes(sizes=(90, 20, 11))
    sampler = Sampler(random_state=0, normalize=normalize)
    X_new, y_new = sampler.fit_resample(X, y)
    assert X_new[: len(X)] == X
    assert Counter(y_new) == {0: 90, 1: 90, 2: 90}
    assert_array_equal(y_new[len(X) :], y[sampler.parents_[:, 0]])
    for child, (seed, partner) in zip(X_new[len(X) :], sampler.parents_, strict=True):
        assert seed != partner
        assert twins.on_segment(X[seed], child, X[partner])


@pytest.mark.parametrize(
    "options", [{}, {"normalize": True}, {"costs": EditCosts.chain_code("ACGT")}]
)
def test_partners_are_among_the_k_nearest_of_the_class(options):
    X, y = twins.two_classes(sizes=(200, 25))
    sampler = StringSMOTE(k_neighbors=2, random_state=0, **options)
    sampler.fit_resample(X, y)
    table = twins.matrix(X, X, **options)
    for seed, partner in sampler.parents_:
        others = [row for row in np.flatnonzero(y == 1) if row != seed]
        assert partner in others
        assert table[seed, partner] <= np.sort(table[seed, others])[1]


@pytest.mark.parametrize("rare", [list("abcdefghij"), list("aaaaaaaaaa"), list("xaaaaaabcd")])
def test_tied_partners_are_drawn_evenly(rare):
    X, y, chosen = rare + ["zzz"] * 20, [1] * 10 + [0] * 20, Counter()
    for seed in range(450):
        sampler = StringSMOTE(k_neighbors=1, random_state=seed)
        sampler.fit_resample(X, y)
        chosen[sampler.parents_[0, 1]] += 1
    assert set(chosen) == set(range(1, 10))
    assert 25 < min(chosen.values()) <= max(chosen.values()) < 75


def test_new_rows_are_spread_evenly_over_the_seeds():
    X, y = twins.two_classes(sizes=(45, 10))
    lucky = set()
    for seed in range(20):
        sampler = StringSMOTE(random_state=seed)
        sampler.fit_resample(X, y)
        counts = Counter(sampler.parents_[:, 0])
        assert sorted(counts.values()) == [3] * 5 + [4] * 5
        lucky |= {row for row, count in counts.items() if count == 4}
    assert len(lucky) == 10


@pytest.mark.filterwarnings("ignore:No row")
@pytest.mark.parametrize("Sampler", SAMPLERS)
def test_tiny_classes(Sampler):
    X, y = twins.two_classes(sizes=(9, 3, 1))
    with pytest.warns(UserWarning, match="Class 'c' has one row"):
        X_new, y_new = Sampler().fit_resample(X, np.array(list("abc"))[y])
    assert Counter(y_new) == {"a": 9, "b": 9, "c": 9}
    assert set(np.array(X_new)[y_new == "c"]) == {X[y.argmax()]}


@pytest.mark.parametrize("Sampler", SAMPLERS[1:])
def test_separate_classes_fall_back_with_a_warning(Sampler):
    X, y = (
        [f"aaaaaa{n}" for n in range(30)] + [f"zzzzzz{n}" for n in range(12)],
        [0] * 30 + [1] * 12,
    )
    with pytest.warns(UserWarning, match="No row of class 1"):
        assert Sampler().fit_resample(X, y)[1].count(1) == 30


@pytest.mark.filterwarnings("ignore:No row")
@pytest.mark.parametrize("foreign", range(5))
def test_danger_needs_more_than_half(foreign):
    X = ["aaaa", "aaab", "aabb", "abbb", "bbbb"] + ["z" * 9] * 12
    y = [1] + [0] * foreign + [1] * (4 - foreign) + [0] * 12
    sampler = StringBorderline1(m_neighbors=4)
    sampler.fit_resample(X, y)
    assert (0 in sampler.danger_indices_) == (foreign > 2)


@pytest.mark.parametrize("m", [2, 5, 10])
def test_danger_set_with_ties_equals_its_twin(m):
    X, y = twins.two_classes(sizes=(90, 70, 60))
    sampler = StringBorderline1(m_neighbors=m)
    sampler.fit_resample(X, y)
    tallies = twins.votes_of_others(X, y, m)
    danger = [row for row, tally in enumerate(tallies) if y[row] and tally[y[row]] < m / 2]
    assert sampler.danger_indices_.tolist() == danger
    assert set(sampler.parents_[:, 0]) <= set(danger)


def test_borderline_2_stays_near_the_seed():
    X, y = ["a" * 8] * 2 + ["b" * 8] * 1002, np.array([1] * 2 + [0] * 1002)
    sampler = StringBorderline2(random_state=0)
    children = np.array(sampler.fit_resample(X, y)[0][len(X) :])
    outward = y[sampler.parents_[:, 1]] == 0
    assert outward.sum() == 500
    assert "".join(children[outward]).count("b") / 4000 == pytest.approx(0.25, abs=0.03)
    assert set(children[~outward]) == {"a" * 8}


def test_adasyn_seeds_in_proportion_to_foreign_votes():
    X, y = twins.two_classes(sizes=(80, 40))
    sampler = StringADASYN(sampling_strategy={1: 540})
    sampler.fit_resample(X, y)
    shares = np.array([float(tally[0]) for tally in twins.votes_of_others(X, y, 5)]) * y
    made = np.bincount(sampler.parents_[:, 0], minlength=len(X))
    assert np.abs(made - 500 * shares / shares.sum()).max() < 1.01


@pytest.mark.parametrize("Sampler", SAMPLERS)
def test_accept_and_allow_copies(Sampler):
    X, y = twins.two_classes(sizes=(120, 15))
    sampler = Sampler(accept=lambda child: len(child) % 2 == 0, allow_copies=False, random_state=0)
    children = sampler.fit_resample(X, y)[0][len(X) :]
    assert len(children) == 105
    for child, (seed, partner) in zip(children, sampler.parents_, strict=True):
        assert len(child) % 2 == 0
        assert child not in X
        assert twins.on_segment(X[seed], child, X[partner])


def test_a_barren_seed_gives_way_to_others():
    X, y = [[1, 2], [1, 2], [5, 6, 7], [5, 8, 9]] + [[0]] * 24, [1] * 4 + [0] * 24
    children = StringSMOTE(k_neighbors=1, allow_copies=False, random_state=0).fit_resample(X, y)[0][
        28:
    ]
    assert len(children) == 20
    assert set(map(tuple, children)) == {(5, 6, 9), (5, 8, 7)}


@pytest.mark.parametrize(
    ("options", "reason"),
    [({"accept": lambda _: False}, "accept"), ({"allow_copies": False}, "copies")],
)
def test_retries_run_out_with_the_count_and_the_reason(options, reason):
    with pytest.raises(ValueError, match=f"Only 0 of the 3 new rows for class 1.*were.* {reason}"):
        StringSMOTE(**options).fit_resample(["aa", "ab"] + ["x"] * 5, [1, 1, 0, 0, 0, 0, 0])


@pytest.mark.parametrize("normalize", [False, True])
def test_tomek_links_equal_their_definition(normalize):
    X, y = twins.two_classes(sizes=(80, 50, 30))
    table = twins.matrix(X, X, normalize=normalize) + 99 * np.eye(len(X))
    nearest = table == table.min(axis=1, keepdims=True)
    linked = (nearest & nearest.T & (y[:, None] != y)).any(axis=1)
    for strategy, removed in [
        ("all", linked),
        ("auto", linked & (y != 2)),
        ([1], linked & (y == 1)),
    ]:
        cleaner = StringTomekLinks(sampling_strategy=strategy, normalize=normalize)
        X_kept, y_kept = cleaner.fit_resample(X, y)
        assert 0 < removed.sum() < len(X)
        assert_array_equal(cleaner.sample_indices_, np.flatnonzero(~removed))
        assert (X_kept, list(y_kept)) == (np.array(X)[~removed].tolist(), list(y[~removed]))


@pytest.mark.parametrize("kind", ["all", "mode"])
def test_edited_neighbours_equal_their_definition(kind):
    X, y = twins.two_classes(sizes=(150, 20, 10))
    cleaner = StringEditedNearestNeighbours(kind_sel=kind).fit(X, y)
    tallies = twins.votes_of_others(X, y, 3)
    needed = [3 if kind == "all" else max(tally.values()) for tally in tallies]
    kept = [row for row, tally in enumerate(tallies) if y[row] == 2 or tally[y[row]] == needed[row]]
    assert cleaner.sample_indices_.tolist() == kept


def test_after_balancing_no_class_is_spared():
    assert StringTomekLinks().fit_resample(["aa", "ab", "xxxxx", "yyyyyyyyy"], [0, 1, 0, 1])[1] == [
        0,
        1,
    ]
