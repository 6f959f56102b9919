from collections import Counter
from typing import ClassVar

import joblib
import numpy as np
import pytest
import twins
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_blobs
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from imbspace import OneVsAllSVM, PolynomialMesh, PolynomialStar, StringSMOTE
from imbspace.datasets import load_digit_contours
from imbspace.svm import _edit, _points, _rbf
from imbspace.svm._linear import solve_linear


def blobs(*sizes):
    return make_blobs(list(sizes), n_features=4, cluster_std=4, random_state=0)


class Spy(PolynomialStar):
    calls: ClassVar[list] = []

    def fit_resample(self, X, y):
        X_new, y_new = super().fit_resample(X, y)
        self.calls.append((X, Counter(y), Counter(y_new)))
        return X_new, y_new


@pytest.fixture
def calls():
    Spy.calls.clear()
    return Spy.calls


@parametrize_with_checks([OneVsAllSVM(), OneVsAllSVM(PolynomialStar(), C=[1, 10])])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "sampler",
    [None, PolynomialStar(random_state=0), PolynomialMesh(random_state=0), SMOTE(random_state=0)],
)
@pytest.mark.parametrize("C", [1e-4, 1, 30])
@pytest.mark.parametrize("wrap", [np.asarray, sparse.csr_matrix])
def test_decision_values_equal_one_vs_rest(sampler, C, wrap):
    X, y = blobs(150, 120, 40, 90)
    ours = OneVsAllSVM(sampler, C=C, gamma=0.02).fit(wrap(X), y)
    theirs = OneVsRestClassifier(make_pipeline(sampler, SVC(C=C, gamma=0.02))).fit(X, y)
    assert_allclose(ours.decision_function(wrap(X + 1)), theirs.decision_function(X + 1), atol=0.01)


@pytest.mark.parametrize(
    "limit", [(_rbf, "_LARGEST_WORKING_SET", 100), (_points, "_CELLS_KEPT", 40_000)]
)
@pytest.mark.parametrize("wrap", [np.asarray, sparse.csr_matrix])
def test_the_paths_for_large_sets_agree(monkeypatch, limit, wrap):
    X, y = blobs(300, 200, 100)
    monkeypatch.setattr(*limit)
    found = OneVsAllSVM().fit(wrap(X), y).decision_function(X)
    assert_allclose(found, OneVsRestClassifier(SVC()).fit(X, y).decision_function(X), atol=0.01)


def test_rows_far_from_the_origin_lose_no_precision():
    X, y = blobs(100, 30)
    near, far = (OneVsAllSVM(gamma=0.02).fit(Z, y).decision_function(Z) for Z in (X, X + 1e9))
    assert_allclose(far, near, atol=0.01)


@pytest.mark.parametrize("scoring", ["balanced_accuracy", "f1", "roc_auc"])
def test_tuning_picks_what_a_grid_search_picks(scoring):
    X, y = blobs(200, 31)
    grid, sampler = {"C": [0.1, 1, 100], "gamma": [0.001, 0.02, 1]}, PolynomialStar(random_state=0)
    pipeline, renamed = make_pipeline(sampler, SVC()), {f"svc__{k}": v for k, v in grid.items()}
    results = GridSearchCV(pipeline, renamed, cv=3, scoring=scoring).fit(X, y).cv_results_
    (chosen,) = OneVsAllSVM(sampler, scoring=scoring, **grid).fit(X, y).best_params_
    place = results["params"].index({f"svc__{name}": value for name, value in chosen.items()})
    assert results["rank_test_score"][place] == 1


def test_resampling_is_inside_the_folds_and_once_for_each(calls):
    X, y = blobs(90, 30)
    OneVsAllSVM(Spy(), C=[1, 10], gamma=[0.1, 1]).fit(X, y)
    assert [len(rows) for rows, _, _ in calls] == [80, 80, 80, 120]
    assert [after["1"] for _, _, after in calls] == [60, 60, 60, 90]


def test_the_rare_class_grows_when_it_sorts_first(calls):
    X, y = blobs(10, 90)
    model = OneVsAllSVM(Spy()).fit(X, y)
    assert [after for _, _, after in calls] == [{"0": 90, "not 0": 90}]
    expected = make_pipeline(PolynomialStar(), SVC(gamma=model.best_params_[0]["gamma"])).fit(X, y)
    assert_allclose(model.decision_function(X), expected.decision_function(X), atol=0.01)


@pytest.mark.parametrize(
    ("strategy", "sizes"),
    [("auto", {"b": 110, "c": 120}), (0.5, {"b": 55, "c": 60}), ({"c": 17}, {"c": 17})],
)
def test_only_a_machines_own_class_grows(calls, strategy, sizes):
    X, y = blobs(100, 20, 10)
    OneVsAllSVM(Spy(sampling_strategy=strategy)).fit(X, np.array(list("abc"))[y])
    assert {
        name: n for _, before, after in calls for name, n in after.items() if n != before[name]
    } == sizes


@pytest.mark.filterwarnings("ignore:Class")
def test_classes_smaller_than_cv():
    X, y = make_blobs([30, 2, 1], cluster_std=0.1, random_state=0)
    model = OneVsAllSVM(PolynomialStar(), C=[1, 10], cv=5).fit(X, y)
    assert len(model.best_params_) == 3
    assert model.score(X, y) == 1


def test_random_state_seeds_the_sampler_for_any_n_jobs():
    X, y = blobs(80, 23, 11)
    a, b, c = (
        OneVsAllSVM(SMOTE(), random_state=seed, n_jobs=n).fit(X, y).decision_function(X)
        for seed, n in [(0, 1), (0, 2), (1, 1)]
    )
    assert_allclose(a, b)
    assert not np.allclose(a, c)


@pytest.mark.parametrize("kernel", ["rbf", "edit"])
def test_calibration(kernel):
    X, y = blobs(80, 20, 20) if kernel == "rbf" else twins.two_classes(sizes=(40, 12, 12))
    model = OneVsAllSVM(PolynomialStar() if kernel == "rbf" else StringSMOTE(), kernel=kernel)
    shares = CalibratedClassifierCV(model, cv=2).fit(X, y).predict_proba(X)
    assert_allclose(shares.mean(axis=0), np.bincount(y) / len(y), atol=0.15)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sampler": RandomUnderSampler()}, "over-sampler.*RandomUnderSampler"),
        ({"sampler": StringSMOTE()}, "kernel='edit'"),
        ({"sampler": PolynomialStar(sampling_strategy={0: 99})}, "only the smaller"),
        ({"separator": " "}, "kernel='edit'"),
        ({"C": []}, "C must"),
        ({"kernel": "edit", "sampler": PolynomialStar()}, "PolynomialStar works on vectors"),
        ({"kernel": "edit", "sampler": StringSMOTE(separator=","), "separator": " "}, "separator"),
        ({"kernel": "edit", "sampler": StringSMOTE(column=0)}, "column"),
    ],
)
def test_conflicts_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        OneVsAllSVM(**options).fit(*blobs(20, 5))


@pytest.fixture(scope="module")
def digits():
    X, labels = load_digit_contours()
    return X[:500], labels[:500] == 9, X[1200:], labels[1200:] == 9


@pytest.mark.parametrize("sampler", [None, StringSMOTE(), RandomOverSampler()])
def test_the_edit_kernel_learns_real_contours(digits, sampler):
    X, y, X_test, y_test = digits
    model = OneVsAllSVM(sampler, kernel="edit", random_state=0).fit(X, y)
    assert f1_score(y_test, model.predict(X_test)) > 0.8
    flipped = OneVsAllSVM(sampler, kernel="edit", random_state=0).fit(X, ~y)
    assert_array_equal(flipped.predict(X_test), ~model.predict(X_test))


@pytest.mark.parametrize("sampler", [None, StringSMOTE()])
@pytest.mark.parametrize("tables", [1, 2])
def test_sharing_the_real_rows_kernel_changes_nothing(monkeypatch, sampler, tables):
    X, labels = load_digit_contours()
    X, y, X_test = X[:150], labels[:150] % 3, X[150:200]
    model = OneVsAllSVM(sampler, kernel="edit", gamma=[1, 3], random_state=0)
    monkeypatch.setattr(_edit, "_CELLS_SHARED", tables * len(X) ** 2)
    shared = model.fit(X, y).decision_function(X_test)
    monkeypatch.setattr(_edit, "_CELLS_SHARED", 0)
    assert_allclose(shared, model.fit(X, y).decision_function(X_test), atol=1e-9)


def test_processes_can_use_a_read_only_shared_kernel():
    X, labels = load_digit_contours()
    X, y = X[:150], labels[:150] % 3
    model = OneVsAllSVM(kernel="edit", random_state=0, n_jobs=2)
    expected = model.fit(X, y).decision_function(X)
    with joblib.parallel_config(backend="loky", max_nbytes=1000):
        assert_allclose(model.fit(X, y).decision_function(X), expected, atol=1e-9)


def test_large_sets_go_through_landmarks(digits, monkeypatch):
    X, y, X_test, y_test = digits
    monkeypatch.setattr(_edit, "EXACT_ROWS", 600)
    monkeypatch.setattr(_edit, "LANDMARKS", 150)
    model = OneVsAllSVM(StringSMOTE(), kernel="edit", C=[1, 3], random_state=0).fit(X, y)
    assert len(model._expansions[0].points) == 150
    assert f1_score(y_test, model.predict(X_test)) > 0.8


def test_the_linear_solver_equals_liblinear():
    X, y = blobs(150, 50)
    X, C = X - X.mean(axis=0), np.random.default_rng(0).random(200)
    weights, intercept = solve_linear(X.astype(np.float32), y == 1, C)
    expected = LinearSVC(intercept_scaling=100, tol=1e-8).fit(X, y, sample_weight=C)
    assert_allclose(X @ weights + intercept, expected.decision_function(X), atol=0.01)
