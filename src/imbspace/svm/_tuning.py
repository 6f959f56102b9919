"""Choices made from the decision values of held-out real rows."""

from collections.abc import Callable
from itertools import groupby
from numbers import Integral
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import get_scorer
from sklearn.model_selection import check_cv

from .._checks import check_count, require
from .._parallel import Workers
from ._growth import Growth
from ._machines import Fold, Setting, try_settings

Scorer = Callable[[np.ndarray, np.ndarray], float]  # of decision values, and which rows are own
_ENOUGH_FOR_A_CUT = 200  # held-out rows of a machine's class
_MOST_CLAIMED = 2  # rows, for each that the class has
_SOFTNESS = 0.35  # of the cut, in standard deviations within a class


def tune(
    data: Any,
    owns: list[np.ndarray],
    growths: list[Growth],
    grid: list[Setting],
    folds: list[Fold],
    score: Scorer,
    workers: Workers,
) -> tuple[list[Setting], np.ndarray]:
    """Each machine's setting, and the decision value at which its class begins."""
    settings, cuts = [grid[0]] * len(owns), np.zeros(len(owns))
    if len(grid) == 1 and not data.sets_cut:
        return settings, cuts
    enough = _ENOUGH_FOR_A_CUT if len(grid) == 1 else np.inf
    plan = [(m, fold) for m, own in enumerate(owns) for fold in _usable(folds, own, enough)]
    tasks = [(data, owns[machine], growths[machine], fold, grid) for machine, fold in plan]
    results = zip(workers.run(try_settings, tasks, "Folds"), plan, strict=True)
    for machine, group in groupby(results, key=lambda result: result[1][0]):
        tried = [(scores, owns[machine][fold[1]]) for scores, (_, fold) in group]
        best, cuts[machine] = _choose(tried, score, data.sets_cut)
        settings[machine] = grid[best]
    return settings, cuts


def _usable(folds: list[Fold], own: np.ndarray, enough: float) -> list[Fold]:
    """Folds with the class and the rest on both sides, until enough of the class is held out."""
    folds = [fold for fold in folds if all(0 < own[rows].sum() < len(rows) for rows in fold)]
    seen = np.cumsum([own[held_out].sum() for _, held_out in folds])
    return folds[: seen.searchsorted(enough) + 1]


def _choose(tried: list[Fold], score: Scorer, sets_cut: bool) -> tuple[int, float]:
    """The best setting and its cut, from each fold's table of decision values and its truth."""
    pooled, truth = map(np.hstack, zip(*tried, strict=True))
    cuts = [_best_cut(scores, truth) if sets_cut else 0.0 for scores in pooled]
    merits = [
        np.mean([score(table[place] - cut, own) for table, own in tried])
        for place, cut in enumerate(cuts)
    ]
    best = int(np.argmax(merits))
    return best, cuts[best]


def make_folds(cv: Any, codes: np.ndarray, shuffle: bool) -> list[Fold]:
    """Folds stratified by all the classes. A number gives StratifiedKFold's, for any class size."""
    if not isinstance(cv, Integral):
        return list(check_cv(cv, codes, classifier=True).split(np.zeros(len(codes)), codes))
    count, rng = check_count("cv", cv, least=2), np.random.default_rng(0)
    _, first_rows = np.unique(codes, return_index=True)
    fold_of_row, dealt = np.empty(len(codes), int), 0
    for code in codes[np.sort(first_rows)]:
        rows = (codes == code).nonzero()[0]
        turns = np.sort(np.arange(dealt, dealt + len(rows)) % count)
        fold_of_row[rng.permutation(rows) if shuffle else rows] = turns
        dealt += len(rows)
    return [
        ((fold_of_row != f).nonzero()[0], (fold_of_row == f).nonzero()[0]) for f in range(count)
    ]


def make_scorer(scoring: Any) -> Scorer:
    require(isinstance(scoring, str) or callable(scoring), "scoring", "a name or a scorer", scoring)
    if scoring == "balanced_accuracy":  # scikit-learn's takes as long as a small machine's fit
        return lambda scores, own: ((scores[own] > 0).mean() + (scores[~own] <= 0).mean()) / 2
    scorer = get_scorer(scoring)
    return lambda scores, own: scorer(_Decided(), scores, own.astype(int))


class _Decided(ClassifierMixin, BaseEstimator):
    """Lets a scorer read decision values that are already known."""

    classes_ = np.array([0, 1])

    def decision_function(self, scores: np.ndarray) -> np.ndarray:
        return scores

    def predict(self, scores: np.ndarray) -> np.ndarray:
        return (scores > 0).astype(int)


def _best_cut(scores: np.ndarray, own: np.ndarray) -> float:
    """The threshold with the best F1, smoothed so that a few rows cannot move it far."""
    deviation = np.sqrt((scores[own].var() + scores[~own].var()) / 2)
    width = _SOFTNESS * max(deviation, 0.1)
    # With no signal the best F1 comes from claiming every row, which helps nobody.
    lowest = np.quantile(scores, max(1 - _MOST_CLAIMED * own.mean(), 0))
    cuts = np.linspace(lowest, scores.max(), 200)
    calls = (expit((scores - cut) / width) for cut in cuts)
    return float(
        cuts[np.argmax([called[own].sum() / (called.sum() + own.sum()) for called in calls])]
    )
