"""Containers of strings: one-dimensional ones, and tables with a column of them."""

import sys
from numbers import Integral
from typing import Any

import numpy as np
from narwhals import dependencies as kinds

from .rows import column_names, is_frame, repeat_rows

Column = str | int | None


def is_table(X: Any) -> bool:
    return X.ndim == 2 if isinstance(X, np.ndarray) else not isinstance(X, list) and is_frame(X)


def read_items(X: Any, column: Column = None, name: str = "X") -> list[Any]:
    """The strings of X, as a list that must not be modified."""
    if is_table(X):
        return _as_list(_column(X, column_position(X, column)), name)
    items = _as_list(X, name)
    if column is not None and items and not isinstance(items[0], str | bytes):
        raise ValueError(
            f"column={column!r} needs a table, but {name} is one-dimensional: a list of lists is "
            "token sequences. Pass a data frame or a 2-D array of objects."
        )
    return items


def read_some_items(X: Any, column: Column = None) -> list[Any]:
    """Like :func:`read_items`, for data to fit on."""
    items = read_items(X, column)
    if not items:
        raise ValueError("X is empty. At least one row is needed.")
    return items


def refuse_wrapped_strings(X: Any, items: list[Any], name: str = "X") -> None:
    """[["ab"], ["cd"]] may be a column or two sequences of one token: do not guess."""
    if isinstance(X, list | tuple) and items and all(map(_is_wrapped_string, items)):
        raise ValueError(
            f"Every item of {name} holds exactly one str, so it may be a column or tokens. For a "
            "column pass a flat list of the strings; for tokens pass a pandas Series or a "
            "one-dimensional array of the lists."
        )


def column_position(X: Any, column: Column) -> int:
    names, width = column_names(X), X.shape[1]
    if column is None:
        if width != 1:
            raise ValueError(
                f"X is a table of {width} columns: set column= to the one that holds the strings, "
                "or pass a list of lists if the rows are token sequences."
            )
        return 0
    if isinstance(column, Integral) and not isinstance(column, bool):
        if not -width <= column < width:
            raise ValueError(f"column={column} is not a position in X, which has {width} columns.")
        return int(column) % width
    if names is None:
        raise ValueError(f"column={column!r} is a name, but X has no names. Give a position.")
    if names.count(column) != 1:
        raise ValueError(f"column={column!r} must name exactly one of X's columns: {names}.")
    return names.index(column)


def append_items(X: Any, column: Column, new: list[Any], seeds: np.ndarray) -> Any:
    """X, then the new strings. In a table, a new row takes its other columns from its seed."""
    if not is_table(X):
        return _append(X, new)
    position = column_position(X, column)
    strings, table = _append(_column(X, position), new), repeat_rows(X, len(X), seeds)
    if isinstance(X, np.ndarray):
        table = table.astype(strings.dtype, copy=False)
        table[:, position] = strings
    elif kinds.is_pandas_dataframe(X):
        table.isetitem(position, strings)
    elif kinds.is_polars_dataframe(X):
        table = table.with_columns(strings)
    else:
        table = table.set_column(position, X.field(position), strings)
    return table


def _is_wrapped_string(item: Any) -> bool:
    item = item.tolist() if isinstance(item, np.ndarray) else item
    return isinstance(item, list | tuple) and len(item) == 1 and isinstance(item[0], str)


def _column(X: Any, position: int) -> Any:
    if kinds.is_pandas_dataframe(X):
        return X.iloc[:, position]
    return X.column(position) if kinds.is_pyarrow_table(X) else X[:, position]


def _as_list(X: Any, name: str) -> list[Any]:
    if isinstance(X, list | tuple):
        return X if isinstance(X, list) else list(X)
    if isinstance(X, str | bytes):
        kind = type(X).__name__
        raise ValueError(f"{name} is a single {kind}. Wrap it in a list: [{X[:20]!r}].")
    if getattr(X, "ndim", 1) == 1:
        for method in ("to_pylist", "to_list", "tolist"):  # Arrow, polars, numpy and pandas
            if hasattr(X, method):
                return getattr(X, method)()
    raise ValueError(
        f"{name} must be a list, array, series or table of strings; got {type(X).__name__}"
        + (f" of shape {X.shape}." if hasattr(X, "shape") else ".")
    )


def _append(old: Any, new: list[Any]) -> Any:
    if isinstance(old, list | tuple):
        return old + (new if isinstance(old, list) else tuple(new))  # type: ignore[operator]
    if isinstance(old, np.ndarray):
        return _append_numpy(old, new)
    if kinds.is_polars_series(old):
        return _append_polars(old, new)
    if hasattr(old, "to_pylist"):
        arrow = sys.modules["pyarrow"]
        added = arrow.array(new, old.type)
        if isinstance(old, arrow.ChunkedArray):
            return arrow.chunked_array([*old.chunks, *arrow.chunked_array(added).chunks], old.type)
        return arrow.concat_arrays([old, added])
    return _append_pandas(old, new)


def _append_numpy(old: np.ndarray, new: list[Any]) -> np.ndarray:
    if old.dtype.kind not in "US":
        added = np.fromiter(new, object, len(new)).astype(old.dtype, copy=False)
        return np.concatenate([old, added])
    added = np.array(new, dtype=old.dtype.kind)  # as wide as the longest
    if np.strings.str_len(added).sum() != sum(map(len, new)):
        raise ValueError(
            f"A new string ends in NUL, which an array of {old.dtype} would cut. "
            "Pass X as a list or an array of objects."
        )
    return np.concatenate([old, added])


def _append_pandas(old: Any, new: list[Any]) -> Any:
    pandas = sys.modules["pandas"]
    series = pandas.Series(old)
    if isinstance(series.dtype, pandas.CategoricalDtype):
        known = set(series.cat.categories)
        series = series.cat.add_categories([s for s in dict.fromkeys(new) if s not in known])
    added = pandas.Series(np.fromiter(new, object, len(new)), dtype=series.dtype, name=series.name)
    both = pandas.concat([series, added], ignore_index=True)
    if isinstance(old, pandas.Series):
        return both
    return pandas.Index(both) if isinstance(old, pandas.Index) else both.array


def _append_polars(old: Any, new: list[Any]) -> Any:
    polars, dtype = sys.modules["polars"], old.dtype
    if isinstance(dtype, polars.Enum):
        dtype = polars.Enum(list(dict.fromkeys([*dtype.categories, *new])))
    elif isinstance(dtype, polars.Array):  # children need not have their parents' length
        dtype = polars.List(dtype.inner)
    return polars.concat([old.cast(dtype), polars.Series(old.name, new, dtype)])
