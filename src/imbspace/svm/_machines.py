"""Training one machine, and evaluating many that share support vectors."""

from typing import Any, NamedTuple

import numpy as np

from .._parallel import Workers
from ._growth import Growth

Fold = tuple[np.ndarray, np.ndarray]  # training and held-out rows
Setting = tuple[float, float]  # C and gamma


class Machine(NamedTuple):
    real_rows: np.ndarray  # the support vectors that are in X
    new_points: Any  # and those that the sampler made
    weights: np.ndarray  # in that order
    intercept: float
    gamma: float


class Expansion(NamedTuple):
    """The support vectors of all machines with one gamma, each real row held once."""

    points: Any
    gamma: float
    weights: np.ndarray  # by point and machine
    machines: np.ndarray


def try_settings(
    data: Any, own: np.ndarray, growth: Growth, fold: Fold, settings: list[Setting]
) -> np.ndarray:
    """For each setting, the decision values of a fold's held-out rows. It is resampled once."""
    problem, held_out = _problem(data, own, growth, fold[0]), fold[1]
    scores = np.empty((len(settings), len(held_out)))
    for place in sorted(range(len(settings)), key=lambda place: settings[place][::-1]):
        C, gamma = settings[place]
        solution = problem.solve(C, gamma)
        scores[place] = data.weigh(problem, solution, gamma, held_out) + solution.intercept
    return scores


def train(data: Any, own: np.ndarray, growth: Growth, setting: Setting) -> Machine:
    problem = _problem(data, own, growth, np.arange(len(own)))
    support, weights, intercept = problem.solve(*setting)
    real = support < len(own)
    weights = np.concatenate([weights[real], weights[~real]])
    return Machine(support[real], problem.points[support[~real]], weights, intercept, setting[1])


def _problem(data: Any, own: np.ndarray, growth: Growth, rows: np.ndarray) -> Any:
    resampled = growth.resample(data.for_sampler(rows), own[rows])
    return data.problem(rows, own[rows], resampled, growth.machine_size(own))


def merge(real: Any, machines: list[Machine]) -> list[Expansion]:
    expansions = []
    for gamma in sorted({machine.gamma for machine in machines}):
        places = [place for place, machine in enumerate(machines) if machine.gamma == gamma]
        group = [machines[place] for place in places]
        shared = np.unique(np.concatenate([machine.real_rows for machine in group]))
        points = real[shared].join([machine.new_points for machine in group])
        weights, filled = np.zeros((len(points), len(group))), len(shared)
        for column, machine in enumerate(group):
            new = filled + np.arange(len(machine.new_points))
            weights[np.append(shared.searchsorted(machine.real_rows), new), column] = (
                machine.weights
            )
            filled += len(new)
        expansions.append(Expansion(points, gamma, weights, np.array(places)))
    return expansions


def decide(
    expansions: list[Expansion], intercepts: np.ndarray, queries: Any, workers: Workers
) -> np.ndarray:
    scores = np.empty((len(queries), len(intercepts)))
    for points, gamma, weights, machines in expansions:
        scores[:, machines] = points.weigh(queries, gamma, weights, workers)
    return scores + intercepts
