"""The one-vs-all SVM."""

from itertools import product
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import column_or_1d

from .._checks import check_choice, is_number, require
from .._containers.labels import read_labels
from .._containers.rows import begin_fit
from .._containers.strings import Column
from .._containers.vectors import read_vectors
from .._costs import EditCosts
from .._estimator import StringInput
from .._parallel import interruptible
from ._growth import check_sampler, plan_growth
from ._machines import decide, merge, train
from ._rbf import VectorData
from ._tuning import make_folds, make_scorer, tune


class OneVsAllSVM(StringInput, ClassifierMixin, BaseEstimator):
    """One libsvm machine for each class against the rest (Gazzah and Ben Amara 2008).

    Each machine over-samples only its own class, inside the tuning folds. Two classes train one
    machine, for which the smaller class grows.

    Parameters
    ----------
    sampler : over-sampler, optional
        Ours or imbalanced-learn's. Its ratio is that of a machine's class to the rest, and a dict
        is keyed by the labels in y.
    kernel : {"rbf", "edit"}, default="rbf"
        "rbf" is for vectors and "edit" for strings: see :ref:`edit-kernel`.
    C : "auto", float or list, default="auto"
        "auto" is 1 for "rbf" and 3 for "edit".
    gamma : "scale", float or list, default="scale"
        "scale" is computed once from the real rows: as in ``SVC`` for "rbf", and 2 over the median
        distance for "edit". Where C or gamma is a list, each machine picks its own by
        cross-validation. A class too small for any fold takes the first.
    cv : int or splitter, default=3
    scoring : str or scorer, default="balanced_accuracy"
        How a machine picks from those lists.
    random_state : int, Generator or RandomState, optional
        Seeds a sampler that has no seed of its own.
    normalize, costs, separator, column
        For "edit" only. See :ref:`string-parameters`; here ``normalize`` is on by default.
    n_jobs, verbose
        See :ref:`string-parameters`.

    Attributes
    ----------
    classes_ : ndarray
    best_params_ : list of dict
        Each machine's C and gamma, in the order of ``classes_``.

    Examples
    --------
    >>> from imbspace import PolynomialStar
    >>> X, y = [[0], [1], [2], [3], [8], [9]], ["a", "a", "a", "a", "b", "b"]
    >>> OneVsAllSVM(PolynomialStar()).fit(X, y).predict([[1.5], [7.5]]).tolist()
    ['a', 'b']
    """

    def __init__(
        self,
        sampler: Any = None,
        *,
        kernel: str = "rbf",
        C: Any = "auto",
        gamma: Any = "scale",
        cv: Any = 3,
        scoring: Any = "balanced_accuracy",
        random_state: Any = None,
        normalize: bool = True,
        costs: EditCosts | None = None,
        separator: str | None = None,
        column: Column = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.sampler = sampler
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.cv = cv
        self.scoring = scoring
        self.random_state = random_state
        self._set_string_parameters(normalize, costs, separator, column, n_jobs, verbose)

    def fit(self, X: Any, y: Any) -> Self:
        """Tune and train the machines."""
        check_sampler(self.sampler)
        edit = check_choice("kernel", self.kernel, ("rbf", "edit")) == "edit"
        data, sampler = self._read_strings(X) if edit else self._read_vectors(X)
        if getattr(y, "ndim", 1) == 2 and y.shape[1] == 1:
            y = column_or_1d(y, warn=True)
        labels = read_labels(y, len(data.points))
        codes = list(range(len(labels.classes)))
        if len(codes) == 2:
            codes = [0 if labels.sizes[0] < labels.sizes[1] else 1]
        growths = plan_growth(sampler, labels, y, codes, self.random_state)
        owns = [labels.codes == code for code in codes]
        Cs = _candidates("C", self.C, "auto", data.default_C)
        gammas = _candidates("gamma", self.gamma, "scale", data.scale)
        grid = list(product(Cs, gammas))
        score, folds = make_scorer(self.scoring), make_folds(self.cv, labels.codes, shuffle=edit)

        if edit:
            sizes = [growth.machine_size(own) for own, growth in zip(owns, growths, strict=True)]
            data.share_kernels(gammas, sizes, self._workers)
        with self._workers.sharing_blas():
            settings, cuts = tune(data, owns, growths, grid, folds, score, self._workers)
            tasks = [(data, *task) for task in zip(owns, growths, settings, strict=True)]
            machines = list(self._workers.run(train, tasks, "Machines"))
        sign = -1 if codes == [0] else 1  # a positive value means the second of two classes
        machines = [machine._replace(weights=sign * machine.weights) for machine in machines]
        self._expansions = merge(data.points, machines)
        self._intercepts = sign * (np.array([machine.intercept for machine in machines]) - cuts)
        self.best_params_ = [{"C": C, "gamma": gamma} for C, gamma in settings]
        self.classes_ = labels.classes
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """Each machine's score, positive for its class. With two classes, one score a row."""
        self._require_fitted()
        values = self._encode(X) if self.kernel == "edit" else read_vectors(X, fitted=self)
        queries = self._expansions[0].points.like(values)
        scores = decide(self._expansions, self._intercepts, queries, self._workers)
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> np.ndarray:
        """The class whose machine scores highest."""
        scores = self.decision_function(X)
        return self.classes_[
            (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        ]

    def _read_vectors(self, X: Any) -> tuple[Any, Any]:
        for name in ("costs", "separator", "column"):
            require(
                getattr(self, name) is None, name, "None unless kernel='edit'", getattr(self, name)
            )
        if isinstance(self.sampler, StringInput):
            raise ValueError(f"{type(self.sampler).__name__} makes strings, so set kernel='edit'.")
        values = read_vectors(X)
        begin_fit(self, X, values.shape[1])
        return VectorData(values), self.sampler

    def _read_strings(self, X: Any) -> tuple[Any, Any]:
        from ._edit import StringData, sampler_for_strings  # this brings in numba

        sampler = sampler_for_strings(self.sampler, self.separator, self.column)
        return interruptible(StringData, *self._learn_strings(X), self._space), sampler

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if self.kernel != "edit":
            tags.input_tags.one_d_array = tags.input_tags.string = False
            tags.input_tags.two_d_array = tags.input_tags.sparse = True
        return tags


def _candidates(name: str, given: Any, keyword: str, default: float) -> list[float]:
    values = list(given) if isinstance(given, list | tuple | np.ndarray) else [given]
    values = [default if isinstance(value, str) and value == keyword else value for value in values]
    valid = values and all(is_number(value) and 0 < value < np.inf for value in values)
    require(valid, name, f"{keyword!r}, a positive number or a list of them", given)
    return [float(value) for value in values]
