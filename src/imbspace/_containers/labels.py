"""Class labels."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .rows import is_missing


class Labels(NamedTuple):
    classes: np.ndarray  # sorted
    codes: np.ndarray  # by row, into classes
    sizes: np.ndarray  # by class

    def rows_of(self, code: int) -> np.ndarray:
        return (self.codes == code).nonzero()[0]

    def name(self, code: int | np.integer) -> Any:
        """A class's label, as a Python value."""
        return self.classes[code : code + 1].tolist()[0]

    def code_of(self, label: Any, parameter: str) -> int:
        classes = self.classes.tolist()
        if label not in classes:
            raise ValueError(f"{parameter} names {label!r}, which is not a class in y: {classes}.")
        return classes.index(label)


def read_labels(y: Any, n_rows: int, *, one_hot: bool = False, least_classes: int = 2) -> Labels:
    """Read one label a row, from a sequence, a column or (if allowed) a one-hot table."""
    values = _one_label_a_row(_as_array(y), one_hot)
    if len(values) != n_rows:
        raise ValueError(
            f"Found inconsistent numbers of samples: X has {n_rows} rows and y has {len(values)}."
        )
    classes, codes = (_code_numbers if values.dtype.kind in "biuf" else _code_objects)(values)
    if len(classes) < least_classes:
        raise ValueError(f"y needs more than one class; got 1 class, {classes.tolist()[0]!r}.")
    return Labels(classes, codes.astype(np.min_scalar_type(len(classes))), np.bincount(codes))


def _as_array(y: Any) -> np.ndarray:
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    if sparse.issparse(y):
        return y.toarray()
    if isinstance(y, list | tuple):  # numpy would turn ["a", nan] or ["1", 1] into plain text
        types = set(map(type, y))
        if len(types) > 1 or types <= {list, tuple}:
            return np.array(y, dtype=object)
    return np.asarray(y)


def _one_label_a_row(values: np.ndarray, one_hot: bool) -> np.ndarray:
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim == 1 and not (len(values) and isinstance(values[0], list | set | np.ndarray)):
        return values
    if (
        values.ndim == 2
        and ((values == 1).sum(axis=1) == 1).all()
        and np.isin(values, (0, 1)).all()
    ):
        if one_hot:
            return values.argmax(axis=1)
        raise ValueError("y is one-hot, and a classifier needs labels: pass y.argmax(axis=1).")
    raise ValueError(
        f"y must hold one label a row; got shape {values.shape}. "
        "Multilabel and multioutput targets are not supported. "
        "Wrap the whole pipeline in OneVsRestClassifier to fit one label at a time."
    )


def _code_numbers(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if values.dtype.kind == "f":
        if not (finite := np.isfinite(values)).all():
            raise _no_label(int(finite.argmin()), "NaN or infinity")
        if (fractional := values != np.floor(values)).any():
            row = fractional.argmax()
            raise ValueError(
                f"Unknown label type: continuous. y must hold classes; row {row} is {values[row]}."
            )
    if values.min() < 0 or values.max() > len(values):
        return np.unique(values, return_inverse=True)
    small = values.astype(np.intp, copy=False)  # counting is much faster than sorting
    present = np.bincount(small) > 0
    codes = small if present.all() else (present.cumsum() - 1)[small]
    return present.nonzero()[0].astype(values.dtype), codes


def _code_objects(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    items = values.tolist()
    distinct = set(items)
    if any(map(is_missing, distinct)):
        row = next(row for row, label in enumerate(items) if is_missing(label))
        raise _no_label(row, repr(items[row]))
    if all(isinstance(label, int | float | np.number | np.bool_) for label in distinct):
        return _code_numbers(np.array(items))
    try:
        classes = sorted(distinct)
    except TypeError:
        names = " and ".join(sorted({type(label).__name__ for label in distinct}))
        raise ValueError(f"y mixes labels of types {names}. Convert them to one type.") from None
    code_of = {label: code for code, label in enumerate(classes)}
    codes = np.fromiter(map(code_of.__getitem__, items), np.intp, len(items))
    return np.fromiter(classes, object).astype(values.dtype), codes


def _no_label(row: int, found: str) -> ValueError:
    return ValueError(f"Input y contains {found} in row {row}. Drop the row or give it a label.")
