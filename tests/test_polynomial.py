import tracemalloc
from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from imblearn.utils.estimator_checks import estimator_checks_generator
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.utils.estimator_checks import parametrize_with_checks

from imbspace import PolynomialBus, PolynomialCurve, PolynomialMesh, PolynomialStar, polyfit

SAMPLERS = [PolynomialStar, PolynomialBus, PolynomialCurve, PolynomialMesh]
every_sampler = pytest.mark.parametrize("Sampler", SAMPLERS)
POINTS = np.random.default_rng(0).normal(size=(30, 4))
y = np.array([0, 0, 0, 0, 1] * 6)


@parametrize_with_checks([Sampler() for Sampler in SAMPLERS])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("estimator", "check"),
    [pair for Sampler in SAMPLERS for pair in estimator_checks_generator(Sampler(random_state=0))],
)
def test_imbalanced_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("n", [2, 5, 6])
@pytest.mark.parametrize("n_new", [1, 4, 5, 15, 47])
@pytest.mark.parametrize("name", ["star", "bus", "mesh"])
def test_points_are_evenly_spaced_inside_their_segments(name, n, n_new):
    X = POINTS[:n]
    new = getattr(polyfit, name)(X, n_new, random_state=0)
    segments = {
        "star": [(i, i) for i in range(n)],
        "bus": [(i, i + 1) for i in range(n - 1)],
        "mesh": list(combinations(range(n), 2)),
    }[name]
    found = defaultdict(list)
    for row, pair in zip(new.rows, new.parents, strict=True):
        found[tuple(sorted(pair))].append(row)
    counts = [len(found.get(segment, ())) for segment in segments]
    assert sum(counts) == n_new
    assert max(counts) - min(counts) <= 1
    for (i, j), rows in found.items():
        expected = np.linspace(X[i], X.mean(axis=0) if name == "star" else X[j], len(rows) + 2)[
            1:-1
        ]
        assert_allclose(sorted(map(tuple, rows)), sorted(map(tuple, expected)), atol=1e-12)


def test_a_thin_mesh_can_draw_any_pair():
    drawn = Counter(
        tuple(sorted(polyfit.mesh(POINTS[:6], 1, random_state=s).parents[0])) for s in range(900)
    )
    assert len(drawn) == 15
    assert min(drawn.values()) > 35


@pytest.mark.parametrize("order", ["given", "principal"])
def test_rows_from_a_polynomial_give_points_on_it(order):
    def known(x):
        return np.c_[5 * x, 1000 + x + x**3, 3 * x - x**2]

    shuffle = np.arange(9) if order == "given" else np.random.default_rng(0).permutation(9)
    X = known(np.linspace(-1, 1, 9))[shuffle]
    new = polyfit.curve(X, 20, order=order)
    assert_allclose(new.rows, known(np.linspace(-1, 1, 22)[1:-1]), atol=1e-10)
    assert (X[new.parents[:, 0], 0] <= new.rows[:, 0] + 1e-9).all()
    assert (new.rows[:, 0] <= X[new.parents[:, 1], 0] + 1e-9).all()
    assert_array_equal(np.diff(shuffle[new.parents]), 1)


def test_the_degree_drops_to_what_the_class_supports():
    assert_allclose(polyfit.curve([[0], [4]], 3, degree=9).rows, [[1], [2], [3]])


@every_sampler
@pytest.mark.parametrize("wrap", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_constant_columns_stay_constant(Sampler, wrap, dtype):
    X = np.c_[POINTS, np.full(30, 0.1), np.zeros(30)].astype(dtype)
    found = sparse.csr_array(Sampler().fit_resample(wrap(X), y)[0]).toarray()
    assert found.dtype == dtype
    assert (found[:, 4:] == X[0, 4:]).all()


@every_sampler
@pytest.mark.parametrize(
    "wrap",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        pd.DataFrame,
        pl.DataFrame,
        lambda X: pa.table(list(X.T), names=list("abcd")),
        sparse.csr_matrix,
        sparse.csc_array,
        sparse.coo_matrix,
        lambda X: pd.DataFrame(X, dtype=pd.SparseDtype(float, 0)),
    ],
)
def test_every_container_gives_the_same_rows_back_in_kind(Sampler, wrap):
    X = POINTS * (POINTS > 0)
    found = Sampler(random_state=0).fit_resample(wrap(X), y)[0]
    assert type(found) is type(wrap(X))
    found = found.toarray() if sparse.issparse(found) else np.asarray(found)
    assert_array_equal(found[:30], X)
    assert_allclose(found, Sampler(random_state=0).fit_resample(X, y)[0], atol=1e-12)


@every_sampler
def test_integers_and_booleans_become_floats(Sampler):
    found = Sampler().fit_resample(np.array([[20], [10]] + [[0]] * 9, np.uint8), [1, 1] + [0] * 9)[
        0
    ]
    assert ((found[11:] > 10) & (found[11:] < 20)).all()
    columns = {"a": np.arange(30), "b": POINTS[:, 0].astype(np.float32), "c": POINTS[:, 1] > 0}
    assert Sampler().fit_resample(pl.DataFrame(columns), y)[0].dtypes == [
        pl.Float64,
        pl.Float32,
        pl.Float64,
    ]
    assert Sampler().fit_resample(pd.DataFrame(columns), y)[0].dtypes.tolist() == ["f8", "f4", "f8"]


@every_sampler
def test_a_class_of_one_row_is_copied(Sampler):
    with pytest.warns(UserWarning, match="Class 7 has one row"):
        found = Sampler().fit_resample(POINTS[:5], [7, 0, 0, 0, 0])[0]
    assert_array_equal(found[5:], POINTS[[0, 0, 0]])


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (np.array([[0, 1], [np.nan, 1]]), "NaN in row 1, column 0"),
        (sparse.csr_array([[0, 1], [0, np.inf]]), "infinity in row 1, column 1"),
        (pd.DataFrame({"a": pd.array([None, 1], "Int64")}), "NaN in row 0, column 'a'"),
        (pl.DataFrame({"a": [1, None]}), "NaN in row 1, column 'a'"),
        (pd.DataFrame({"a": [1, 2], "code": ["01", "02"]}), r"\['code'\].*not numeric"),
        (["ab", "cd"], "StringSMOTE"),
        (pd.Series(["ab", "cd"]), "StringSMOTE"),
        (pl.Series(["ab", "cd"]), "StringSMOTE"),
        (np.array([["0012"], ["07"]], object), "StringSMOTE"),
        ([[1, "0012"], [2, "07"]], "StringSMOTE"),
        ([[1, 2], [3, "07"]], "Row 1 of X holds the string '07'"),
        (np.array([[1, 2], [3, "07"]], object), "Row 1 of X holds the string '07'"),
        (np.ma.masked_equal([[0, 1], [-999, 1]], -999), "NaN in row 1, column 0"),
    ],
)
def test_bad_rows_are_named(X, message):
    with pytest.raises(ValueError, match=message):
        PolynomialStar().fit_resample(X, [0, 1])


@every_sampler
def test_peak_memory_is_near_the_output_with_100_000_rare_rows(Sampler):
    X, labels = np.random.default_rng(0).random((600_000, 10)), np.arange(600_000) % 6 // 5
    tracemalloc.start()
    output = sum(part.nbytes for part in Sampler().fit_resample(X, labels))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.3 * output
