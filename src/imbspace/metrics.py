"""Reports on what a model and a sampler did, class by class."""

from typing import Any

import numpy as np

from ._containers.labels import read_labels
from ._resampled import Resampled
from ._table import Report

__all__ = ["Report", "one_vs_all_report", "resampling_report"]


def one_vs_all_report(model: Any, X: Any, y: Any) -> Report:
    """Each machine's rates on test rows, as Gazzah and Ben Amara (2008) measure them.

    Parameters
    ----------
    model : fitted classifier or pipeline
        Its ``decision_function`` must be positive where a machine claims a row.
    X, y
        Rows that the model has not seen.

    Returns
    -------
    Report
        ``class``, ``support``, ``TPr`` and ``TNr`` of the class's own machine, their mean ``BCR``,
        and ``recall`` from ``predict``, which over-sampling moves far less.

    Examples
    --------
    >>> from imbspace import OneVsAllSVM
    >>> model = OneVsAllSVM().fit([[0], [1], [8], [9]], ["a", "a", "b", "b"])
    >>> one_vs_all_report(model, [[2], [3], [7]], ["a", "b", "b"])
    class  support     TPr     TNr    BCR  recall
    a            1  100.0%   50.0%  75.0%  100.0%
    b            2   50.0%  100.0%  75.0%   50.0%
    mean             75.0%   75.0%  75.0%   75.0%
    """
    claimed, classes = model.decision_function(X) > 0, model.classes_
    if claimed.ndim == 1:
        claimed = np.stack([~claimed, claimed], axis=1)
    labels = read_labels(y, len(claimed), least_classes=1)
    if unknown := [label for label in labels.classes.tolist() if label not in classes.tolist()]:
        raise ValueError(f"y has classes that the model was not fitted on: {unknown}.")
    own = labels.classes[labels.codes][:, None] == classes
    predicted = np.asarray(model.predict(X))[:, None] == classes
    support = own.sum(axis=0)
    tpr = _share((claimed & own).sum(axis=0), support)
    tnr = _share((~claimed & ~own).sum(axis=0), len(own) - support)
    recall = _share((predicted & own).sum(axis=0), support)
    rates = {"TPr": tpr, "TNr": tnr, "BCR": (tpr + tnr) / 2, "recall": recall}
    return Report({"class": classes, "support": support} | rates, with_mean=True)


def resampling_report(sampler: Any, X: Any, y: Any) -> Report:
    """Run a copy of a sampler, and say what it did to each class.

    Returns
    -------
    Report
        ``class``, its rows ``before`` and ``after``, the share of its new rows that are
        ``copies`` of an input row, and the share that are ``strays``: their nearest real row is
        of another class. Strings that tie for nearest share the count.

    Examples
    --------
    >>> from imbspace import StringSMOTE
    >>> resampling_report(StringSMOTE(), ["aa", "ab", "xx", "xy", "yy"], [1, 1, 0, 0, 0])
    class  before  after  copies  strays
    0           3      3       -       -
    1           2      3  100.0%    0.0%
    """
    run = Resampled(sampler, X, y)
    copies, at_home = run.nearest_real()
    classes, new = run.labels.classes, run.labels.codes[run.n_real :]
    made = np.bincount(new, minlength=len(classes))
    return Report(
        {
            "class": classes,
            "before": run.before.sizes,
            "after": np.bincount(run.kept, minlength=len(classes)),
            "copies": _share(np.bincount(new, copies, len(classes)), made),
            "strays": _share(np.bincount(new, 1 - at_home, len(classes)), made),
        }
    )


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, np.nan)
