"""What works alike on every container."""

from typing import Any

import numpy as np
from narwhals import dependencies as kinds


def is_frame(data: Any) -> bool:
    return (
        kinds.is_pandas_dataframe(data)
        or kinds.is_polars_dataframe(data)
        or kinds.is_pyarrow_table(data)
    )


def column_names(data: Any) -> list[Any] | None:
    if not is_frame(data):
        return None
    return list(data.column_names if kinds.is_pyarrow_table(data) else data.columns)


def begin_fit(estimator: Any, X: Any, n_columns: int | None) -> None:
    """Forget any earlier fit, lest a failure leave half of each, and record X's columns."""
    for name in [name for name in vars(estimator) if name.endswith("_")]:
        delattr(estimator, name)
    if n_columns is not None:
        estimator.n_features_in_ = n_columns
    names = column_names(X)
    if names and all(isinstance(name, str) for name in names):
        estimator.feature_names_in_ = np.array(names, dtype=object)


def take(data: Any, rows: np.ndarray) -> Any:
    """The rows at these positions; pandas gets a fresh index."""
    if isinstance(data, list | tuple | range):
        taken = list(map(data.__getitem__, rows.tolist()))
        return tuple(taken) if isinstance(data, tuple) else taken
    if kinds.is_pandas_series(data) or kinds.is_pandas_dataframe(data):
        return data.take(rows).reset_index(drop=True)
    if (
        isinstance(data, np.ndarray)
        or kinds.is_polars_series(data)
        or kinds.is_polars_dataframe(data)
    ):
        return data[rows]
    if hasattr(data, "tocsr"):
        return type(data)(data.tocsr()[rows])
    return data.take(rows) if hasattr(data, "take") else np.asarray(data)[rows]


def repeat_rows(data: Any, n_rows: int, rows: np.ndarray) -> Any:
    """All ``n_rows`` of the data, then again those at these positions."""
    if isinstance(data, np.ndarray):
        out = np.empty((n_rows + len(rows), *data.shape[1:]), data.dtype)
        out[:n_rows] = data
        data.take(rows, axis=0, out=out[n_rows:], mode="clip")
        return out
    if isinstance(data, list):
        return data + take(data, rows)
    return take(data, np.concatenate([np.arange(n_rows), rows]))


def is_missing(value: Any) -> bool:
    """None, NaN, NaT or pandas' NA."""
    return value is None or not isinstance(same := value == value, bool | np.bool_) or not same
