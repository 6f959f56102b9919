"""Containers of numeric rows."""

import sys
from typing import Any

import narwhals as nw
import numpy as np
from narwhals import dependencies as kinds
from scipy import sparse
from sklearn.utils import check_array
from sklearn.utils.validation import validate_data

from .rows import column_names, is_frame

_FLOATS = (np.float64, np.float32)
_FOR_STRINGS = "For strings use StringSMOTE, StringEmbedding or OneVsAllSVM(kernel='edit')."


def read_vectors(X: Any, fitted: Any = None) -> Any:
    """X as a finite float array, or as a CSR array if it is sparse. It must not be modified.

    Its columns are checked against those that the ``fitted`` estimator saw.
    """
    values = X
    if not (type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype in _FLOATS):
        if is_frame(X):
            values = _frame_values(X)
        elif not sparse.issparse(X):
            values = _array_values(X)
        values = check_array(values, accept_sparse="csr", ensure_all_finite=False, input_name="X")
        values = values.astype(values.dtype if values.dtype in _FLOATS else np.float64, copy=False)
    if fitted is not None:
        validate_data(fitted, X if is_frame(X) else values, reset=False, skip_check_array=True)
    if sparse.issparse(values):
        values = sparse.csr_array(values, copy=True)  # scipy sorts indices in place
    cells = (values.data if sparse.issparse(values) else values).ravel(order="K")
    with np.errstate(over="ignore", invalid="ignore"):
        if not np.isfinite(cells @ cells) and not np.isfinite(cells).all():
            _refuse_gaps(values, column_names(X))
    return values


def like(X: Any, values: Any) -> Any:
    """Rows of floats in the same kind of container as X."""
    if sparse.issparse(X):
        return type(X)(values)
    if isinstance(X, list | tuple):
        rows = values.tolist()
        return rows if isinstance(X, list) else tuple(map(tuple, rows))
    if kinds.is_pandas_dataframe(X):
        return _like_pandas(X, values)
    if not is_frame(X):
        return values
    frame = nw.from_native(X, eager_only=True)
    columns = {
        name: values[:, position].astype(np.float32 if dtype == nw.Float32 else np.float64)
        for position, (name, dtype) in enumerate(frame.schema.items())
    }
    return nw.from_dict(columns, backend=frame.implementation).to_native()


def _frame_values(X: Any) -> Any:
    if kinds.is_pandas_dataframe(X):
        _refuse_columns(
            [
                name
                for name, dtype in X.dtypes.items()
                if dtype.kind not in "biuf" and not _holds_numbers(X[name])
            ]
        )
        if X.size and all(getattr(dtype, "fill_value", None) == 0 for dtype in X.dtypes):
            return X.sparse.to_coo()
        narrow = all(_float_dtype(dtype).type == np.float32 for dtype in X.dtypes)
        return X.to_numpy(np.float32 if narrow else np.float64, na_value=np.nan)
    frame = nw.from_native(X, eager_only=True)
    schema = frame.schema
    _refuse_columns(
        [n for n, dtype in schema.items() if not (dtype.is_numeric() or dtype == nw.Boolean)]
    )
    narrow = all(dtype == nw.Float32 for dtype in schema.values())
    return frame.select(nw.all().cast(nw.Float32 if narrow else nw.Float64)).to_numpy()


def _holds_numbers(column: Any) -> bool:
    inferred = sys.modules["pandas"].api.types.infer_dtype(column)
    return inferred in ("integer", "floating", "mixed-integer-float", "decimal", "boolean")


def _array_values(X: Any) -> np.ndarray:
    """scikit-learn would read the chain code "0012" as 12, and a masked cell as what it hides."""
    values = np.asarray(X, object if _starts_with_text(X) else None)
    if values.dtype.kind in "OSTU" and values.ndim:
        _refuse_text(np.asarray(X, object))
    return np.where(X.mask, np.nan, values) if np.ma.is_masked(X) else values


def _refuse_text(cells: np.ndarray) -> None:
    if text_types := {kind for kind in set(map(type, cells.flat)) if issubclass(kind, str | bytes)}:
        place, cell = next(item for item in np.ndenumerate(cells) if type(item[1]) in text_types)
        raise ValueError(
            f"Row {place[0]} of X holds the string {cell!r:.40}, not a number. {_FOR_STRINGS}"
        )


def _starts_with_text(X: Any) -> bool:
    """numpy would pad every string of such a list to the longest."""
    return isinstance(X, list | tuple) and len(X) > 0 and isinstance(X[0], str | bytes)


def _refuse_columns(names: list[Any]) -> None:
    if names:
        raise ValueError(f"Columns {names} of X are not numeric. Encode them. {_FOR_STRINGS}")


def _refuse_gaps(values: Any, names: list[Any] | None) -> None:
    if sparse.issparse(values):
        first = np.isfinite(values.data).argmin()
        row, column = values.indptr.searchsorted(first, side="right") - 1, values.indices[first]
    else:
        row, column = np.argwhere(~np.isfinite(values))[0]
    found = "NaN" if np.isnan(values[row, column]) else "infinity"
    name = repr(names[column]) if names else column
    raise ValueError(f"X contains {found} in row {row}, column {name}. Impute it or drop the row.")


def _float_dtype(dtype: Any) -> Any:
    """The pandas dtype that holds a column's new rows."""
    pandas = sys.modules["pandas"]
    if dtype.kind == "f" and dtype != np.float16:
        return dtype
    if isinstance(dtype, pandas.SparseDtype):
        return pandas.SparseDtype(np.float64, float(dtype.fill_value))
    return np.dtype(np.float64)


def _like_pandas(X: Any, values: Any) -> Any:
    pandas = sys.modules["pandas"]
    dtypes = dict(enumerate(map(_float_dtype, X.dtypes)))
    if sparse.issparse(values):
        by_column, SparseArray = sparse.csc_matrix(values), pandas.arrays.SparseArray
        frame = pandas.DataFrame(
            {j: SparseArray(by_column[:, [j]].toarray()[:, 0], dtype=dtypes[j]) for j in dtypes}
        )
    else:
        frame = pandas.DataFrame(values, copy=False)
        if any(dtype != values.dtype for dtype in dtypes.values()):
            frame = frame.astype(dtypes)
    frame.columns = X.columns
    return frame
