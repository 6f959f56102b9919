"""Strings as users hold them."""

import copy
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import twins

from imbspace import StringKNeighborsClassifier, StringSMOTE, StringTomekLinks, edit

X = ["abcd", "bcde"] + ["0012", "0456", "", "é\U0001f600"] * 10
y = [1, 1] + [0] * 40
CONTAINERS = {
    "tuple": tuple,
    "object": lambda X: np.array(X, object),
    "U": np.array,
    "StringDType": lambda X: np.array(X, np.dtypes.StringDType()),
    "U column": lambda X: np.array(X)[:, None],
    "pandas": lambda X: pd.Series(X, index=np.arange(len(X)) % 3, name="text"),
    "pandas object": lambda X: pd.Series(X, dtype=object),
    "pandas arrow": lambda X: pd.Series(X, dtype=pd.ArrowDtype(pa.string())),
    "pandas category": lambda X: pd.Series(X, dtype="category"),
    "pandas array": lambda X: pd.array(X, dtype="string"),
    "pandas index": pd.Index,
    "pandas frame": lambda X: pd.DataFrame({"text": X}),
    "polars": lambda X: pl.Series("text", X),
    "polars category": lambda X: pl.Series("text", X, pl.Categorical),
    "polars enum": lambda X: pl.Series("text", X, pl.Enum(sorted(set(X)))),
    "polars frame": lambda X: pl.DataFrame({"text": X}),
    "arrow": pa.array,
    "arrow dictionary": lambda X: pa.array(X).dictionary_encode(),
    "arrow chunks": lambda X: pa.chunked_array([X[:3], X[3:]]),
    "arrow table": lambda X: pa.table({"text": X}),
}


def flat(data):
    return np.asarray(data, dtype=object).ravel().tolist()


@pytest.mark.parametrize("wrap", CONTAINERS.values(), ids=CONTAINERS)
def test_every_container_gives_the_same_rows_back_in_kind(wrap):
    expected = StringSMOTE(random_state=0).fit_resample(X, y)[0]
    assert "abcde" in expected  # longer than any input
    given = wrap(X)
    found = StringSMOTE(random_state=0).fit_resample(given, y)[0]
    assert type(found) is type(given)
    assert flat(found) == expected
    assert flat(given) == X
    assert type(getattr(found, "dtype", None)) is type(getattr(given, "dtype", None))
    if isinstance(given, pd.Series):
        assert found.name == given.name
        assert found.index.equals(pd.RangeIndex(80))
    assert type(StringTomekLinks().fit_resample(given, y)[0]) is type(given)
    assert StringKNeighborsClassifier().fit(given, y).predict(given).tolist() == y


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize("column", ["text", 1, -1])
def test_other_columns_come_from_the_seed(make, column):
    table = make({"id": np.arange(len(X), dtype=np.int16), "text": X})
    sampler = StringSMOTE(column=column, random_state=0)
    found = sampler.fit_resample(table, y)[0]
    assert flat(found["id"]) == [*range(len(X)), *sampler.parents_[:, 0]]
    assert flat(found["text"]) == StringSMOTE(random_state=0).fit_resample(X, y)[0]
    schema = "dtypes" if make is pd.DataFrame else "schema"
    assert list(getattr(found, schema)) == list(getattr(table, schema))
    assert sampler.get_feature_names_out().tolist() == ["id", "text"]


@pytest.mark.parametrize(
    "convert", [str.encode, list, tuple, lambda s: np.array(list(map(ord, s)), np.int32)]
)
@pytest.mark.parametrize("wrap", [list, pd.Series])
def test_every_kind_of_item_gives_the_same_children(convert, wrap):
    plain = [s for s in X if s.isascii()]
    labels, items = y[: len(plain)], wrap(list(map(convert, plain)))
    before = copy.deepcopy(list(items))
    found = StringSMOTE(random_state=0).fit_resample(items, labels)[0]
    expected = StringSMOTE(random_state=0).fit_resample(plain, labels)[0]
    assert list(map(repr, found)) == [repr(convert(s)) for s in expected]
    assert list(map(repr, items)) == list(map(repr, before))


@pytest.mark.parametrize("wrap", [list, pl.Series, pa.array])
def test_lists_of_equal_length_are_tokens(wrap):
    found = StringSMOTE(random_state=0).fit_resample(wrap([[1, 2], [2, 3]] + [[7, 8]] * 40), y)[0]
    assert [1, 2, 3] in {list: list, pl.Series: pl.Series.to_list, pa.array: pa.Array.to_pylist}[
        wrap
    ](found)


def test_children_use_only_their_parents_words():
    texts = ["win a prize", "win cash now"] + ["see you"] * 40
    children = set(StringSMOTE(separator=" ", random_state=0).fit_resample(texts, y)[0][42:])
    assert children == {"win a prize", "win cash now", "win a now", "win cash prize"}


@pytest.mark.parametrize(
    ("parents", "separator"), [(["a ", " b"], " "), (["a--b-", "c--d--e"], "--")]
)
def test_children_split_into_the_tokens_they_were_made_of(parents, separator):
    sampler = StringSMOTE(separator=separator, random_state=0)
    children = sampler.fit_resample(parents + ["x"] * 200, [1, 1] + [0] * 200)[0][202:]
    distance = partial(edit.distance, separator=separator)
    assert len(set(children)) > 2
    assert all(twins.on_segment(parents[0], child, parents[1], distance) for child in children)


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        (["ab", None], {}, "Row 1 of X is None"),
        (pd.Series(["ab", None]), {}, "Row 1 of X"),
        (pl.Series(["ab", None]), {}, "Row 1 of X"),
        (["ab", 12], {}, "Row 1 of X is 12"),
        (["ab", b"ab"], {}, "Row 1 of X is bytes"),
        ("ab", {}, "single str"),
        ({"a", "b"}, {}, "got set"),
        ([], {}, "empty"),
        ([["ab"], ["cd"]], {}, "column or tokens"),
        (np.eye(2), {}, "set column="),
        (np.array([["a"], ["b"]]), {"column": "text"}, "Give a position"),
        (pd.DataFrame({"a": ["x", "y"]}), {"column": "b"}, "column='b'"),
        (pd.DataFrame({"a": ["x", "y"]}), {"column": 1}, "column=1"),
        ([["a", 1], ["b", 2]], {"column": 0}, "needs a table"),
    ],
)
def test_bad_strings_are_named(given, options, message):
    with pytest.raises(ValueError, match=message):
        StringSMOTE(**options).fit_resample(given, [0, 1])


def test_a_child_that_numpy_would_cut_is_refused():
    with pytest.raises(ValueError, match="NUL"):
        StringSMOTE(random_state=0).fit_resample(np.array(["a\0b", "a"] + ["x"] * 40), y)


def test_columns_that_moved_are_refused():
    table = pd.DataFrame({"a": X, "b": X})
    with pytest.raises(ValueError, match="was 'a' in fit"):
        StringKNeighborsClassifier(column=0).fit(table, y).predict(table[["b", "a"]])
