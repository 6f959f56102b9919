"""Counts and labels, which string and vector samplers share."""

from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from imblearn.utils import check_sampling_strategy
from numpy.testing import assert_array_equal

from imbspace import PolynomialStar, StringSMOTE


@pytest.fixture(params=["strings", "vectors"])
def resample(request):
    def run(y, strategy="auto", n_rows=None):
        rows = range(n_rows or len(y))
        if request.param == "strings":
            return StringSMOTE(sampling_strategy=strategy).fit_resample(list(map(str, rows)), y)[1]
        return PolynomialStar(sampling_strategy=strategy).fit_resample(np.c_[rows], y)[1]

    return run


@pytest.mark.parametrize(
    ("before", "strategy", "after"),
    [
        ([100, 28], 0.29, [100, 29]),
        ([80, 25, 15], 0.5, [80, 40, 40]),
        ([100, 95], "auto", [100, 100]),
        ([100, 10], 1.7, [100, 170]),
        ([100, 60], 0.5, [100, 60]),
        ([10, 10, 4], 1.5, [10, 15, 15]),
        ([10, 2], 0.25, [10, 3]),
        ([10, 2], np.float32(0.35), [10, 4]),
        ([10, 2], 2, [10, 20]),
        ([10, 2], {0: 12}, [12, 2]),
        ([10, 2], lambda y: {1: len(y)}, [10, 12]),
    ],
)
def test_counts_are_exact(resample, before, strategy, after):
    assert np.bincount(resample(np.repeat(range(len(before)), before), strategy)).tolist() == after


@pytest.mark.parametrize("strategy", ["auto", "minority", "not minority", "not majority", "all"])
def test_strings_mean_what_they_do_in_imbalanced_learn(resample, strategy):
    y = np.repeat([0, 1, 2, 3], [4, 9, 2, 6])
    added = check_sampling_strategy(strategy, y, "over-sampling")
    assert Counter(resample(y, strategy)) == Counter(y) + Counter(added)


@pytest.mark.parametrize(
    "strategy", [0, -1.0, np.nan, np.inf, True, None, "majority", {7: 9}, {0: 2}, {1: 4.5}]
)
def test_bad_strategies_are_named(resample, strategy):
    with pytest.raises(ValueError, match="sampling_strategy"):
        resample([0, 0, 0, 1, 1], strategy)


LABELS = [0, 0, 0, 1, 1]


@pytest.mark.parametrize(
    "y",
    [
        tuple(LABELS),
        np.array(LABELS, np.int8) - 1,
        np.array(LABELS, float),
        np.array(LABELS, object),
        np.array(LABELS)[:, None],
        np.eye(2, dtype=int)[LABELS],
        np.array(list("aaabb"), np.dtypes.StringDType()),
        pd.Series(LABELS, dtype="Int64", index=list("vwxyz"), name="target"),
        pd.Series(LABELS, dtype="boolean"),
        pd.Series(list("aaabb"), dtype="category"),
        pd.Series(list("aaabb"), dtype="string"),
        pd.Categorical(list("aaabb")),
        pd.get_dummies(LABELS),
        pl.Series("target", list("aaabb"), pl.Categorical),
        pl.DataFrame({"target": LABELS}),
        pa.array(list("aaabb")),
    ],
    ids=lambda y: type(y).__name__,
)
def test_labels_keep_their_container_and_dtype(resample, y):
    y_new = resample(y)
    assert type(y_new) is type(y)
    assert getattr(y_new, "dtype", None) == getattr(y, "dtype", None)
    assert getattr(y_new, "name", None) == getattr(y, "name", None)
    assert_array_equal(np.asarray(y_new), np.asarray(y)[[0, 1, 2, 3, 4, 4]])
    if isinstance(y, pd.Series):
        assert isinstance(y_new.index, pd.RangeIndex)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([[1, 1], [0, 1], [1, 0]], "OneVsRestClassifier"),
        ([[1, 2], [0], [1]], "OneVsRestClassifier"),
        (["a", float("nan"), "b"], "row 1"),
        ([0, 1, None], "row 2"),
        (pd.Series([0, None, 1], dtype="Int64"), "row 1"),
        (pd.Series(["a", None, "b"], dtype="string"), "row 1"),
        (["1", 1, 2], "mixes"),
        ([0.5, 1, 2], "continuous"),
        ([1, 1, 1], "one class"),
        ([0, 1], "X has 3 rows and y has 2"),
    ],
)
def test_bad_labels_are_named(resample, y, message):
    with pytest.raises(ValueError, match=message):
        resample(y, n_rows=3)
