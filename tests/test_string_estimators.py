"""What every string estimator must do, and its place among scikit-learn's tools."""

import pickle

import numpy as np
import pandas as pd
import pytest
import twins
from imblearn.ensemble import BalancedBaggingClassifier
from imblearn.pipeline import make_pipeline
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.utils import estimator_checks

import imbspace
from imbspace import (
    EditCosts,
    OneVsAllSVM,
    PolynomialStar,
    StringBorderline1,
    StringEditedNearestNeighbours,
    StringEmbedding,
    StringKNeighborsClassifier,
    StringSMOTE,
    StringTomekLinks,
)

NAMES = [name for name in imbspace.__all__ if name.startswith("String")]
X, y = twins.two_classes()


@pytest.fixture(params=[*NAMES, "OneVsAllSVM"])
def estimator(request):
    svm = request.param == "OneVsAllSVM"
    made = OneVsAllSVM(StringSMOTE(), kernel="edit") if svm else getattr(imbspace, request.param)()
    return made.set_params(random_state=0) if "random_state" in made.get_params() else made


def use(estimator, X=X, y=y):
    if hasattr(estimator, "fit_resample"):
        return estimator.fit_resample(X, y)[0]
    methods = ("decision_function", "predict_proba", "transform", "kneighbors")
    return next(getattr(estimator, name) for name in methods if hasattr(estimator, name))(X)


def test_constructors_only_store(estimator):
    for check in ("no_attributes_set_in_init", "get_params_invariance", "set_params"):
        getattr(estimator_checks, f"check_{check}")(type(estimator).__name__, estimator)
    distinct = {name: object() for name in estimator.get_params(deep=False)}
    assert type(estimator)(**distinct).get_params(deep=False) == distinct


def test_clones_pickles_and_refits_agree(estimator):
    estimator.set_params(costs=EditCosts.chain_code("ACGT"))
    expected = use(clone(estimator).fit(X, y))
    estimator.fit(["other", "words", "went", "first", "here", "once"], [5, 5, 5, 5, 6, 6]).fit(X, y)
    assert_array_equal(use(estimator), expected)
    assert_array_equal(use(pickle.loads(pickle.dumps(estimator))), expected)


def test_threads_change_nothing(estimator):
    rng = np.random.default_rng(0)
    many, labels = twins.family(rng, 500, 150, 60), (rng.random(500) < 0.3).astype(int)
    one, two = (clone(estimator).set_params(n_jobs=n).fit(many, labels) for n in (1, 2))
    same = (
        assert_allclose
        if isinstance(estimator, StringEmbedding | OneVsAllSVM)
        else assert_array_equal
    )
    same(use(one, many, labels), use(two, many, labels))


def test_a_column_of_words_works_as_characters_do(estimator):
    expected = use(clone(estimator).fit(X, y))
    table = pd.DataFrame({"id": range(len(X)), "text": [" ".join(s) for s in X]})
    found = use(estimator.set_params(column="text", separator=" ").fit(table, y), table)
    if hasattr(estimator, "fit_resample"):
        assert [s.replace(" ", "") for s in found["text"]] == expected
    else:
        assert_allclose(found, expected, atol=1e-9)


def test_progress_bar(estimator, capsys):
    use(estimator.fit(X, y))
    assert capsys.readouterr() == ("", "")
    use(estimator.set_params(verbose=True).fit(X, y))
    assert "100%" in capsys.readouterr().err


def test_each_bad_parameter_is_named(estimator):
    for name in estimator.get_params(deep=False).keys() - {"verbose", "column"}:
        with pytest.raises(ValueError, match=name):
            use(clone(estimator).set_params(**{name: -3.5}).fit(X, y))


def test_slips_after_fitting_are_named(estimator):
    if not hasattr(estimator, "fit_resample"):
        with pytest.raises(NotFittedError):
            use(estimator)
        with pytest.raises(ValueError, match=r"bytes.*str"):
            use(estimator.fit(X, y), [b"ACGT"])
        assert np.size(use(estimator, [])) == 0
    with pytest.raises(ValueError, match="single str"):
        use(estimator.fit(X, y), "ACGT")


def test_only_empty_strings(estimator):
    blank = [""] * len(X)
    found = use(estimator.fit(blank, y), blank)
    assert set(found) == {""} if hasattr(estimator, "fit_resample") else np.isfinite(found).all()


def two_families():
    rng = np.random.default_rng(0)
    return twins.family(rng, 80, 20, 5) + twins.family(rng, 15, 20, 5), np.repeat([0, 1], [80, 15])


@pytest.mark.filterwarnings("ignore:No row")
@pytest.mark.parametrize(
    "steps",
    [
        (StringBorderline1(), StringKNeighborsClassifier()),
        (
            StringSMOTE(),
            StringTomekLinks(),
            StringEditedNearestNeighbours(),
            StringKNeighborsClassifier(),
        ),
        (StringSMOTE(), TfidfVectorizer(analyzer="char", ngram_range=(3, 4)), LogisticRegression()),
        (StringEmbedding(n_landmarks=20), PolynomialStar(), LogisticRegression()),
    ],
)
def test_pipelines(steps):
    texts, labels = two_families()
    pipeline, texts = make_pipeline(*steps), pd.Series(texts)
    assert f1_score(labels, cross_val_predict(pipeline, texts, labels)) > 0.9
    assert pickle.loads(pickle.dumps(pipeline.fit(texts, labels))).score(texts, labels) > 0.95


def test_grid_search_under_loky():
    pipeline = make_pipeline(StringSMOTE(random_state=0), StringKNeighborsClassifier(n_jobs=2))
    grid = {"stringsmote__k_neighbors": [1, 3], "stringsmote__sampling_strategy": [0.5, 1.5]}
    here, there = (GridSearchCV(pipeline, grid, n_jobs=n).fit(X, y).cv_results_ for n in (1, 2))
    assert_array_equal(here["mean_test_score"], there["mean_test_score"])
    assert np.isfinite(here["mean_test_score"]).all()


def test_balanced_bagging():
    texts, labels = two_families()
    column = np.array(texts, object)[:, None]
    bagging = BalancedBaggingClassifier(
        StringKNeighborsClassifier(), sampler=StringSMOTE(), random_state=0
    )
    assert f1_score(labels, cross_val_predict(bagging, column, labels, cv=3)) > 0.9


def test_meaningless_labels_score_at_chance():
    rng = np.random.default_rng(0)
    texts, labels = twins.random_strings(rng, [20] * 600), rng.permutation(np.arange(600) < 60)
    sampler, model = StringSMOTE(random_state=0), StringKNeighborsClassifier()
    assert f1_score(labels, cross_val_predict(make_pipeline(sampler, model), texts, labels)) < 0.25
    leaked, leaked_labels = sampler.fit_resample(texts, labels)
    assert f1_score(leaked_labels, cross_val_predict(model, leaked, leaked_labels)) > 0.7
