"""Real and new samples in the plane, and scores against the sampling ratio."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA, KernelPCA

from .. import polyfit
from .._checks import check_count, make_rng
from .._containers.vectors import read_vectors
from .._resampled import Resampled
from ._style import AS_TYPED, DANGER, NEW, OTHER, REAL, axes, legend


def topologies(X: Any, n_new: int = 100, *, random_state: Any = None, ax: Any = None) -> Any:
    """Draw the star, bus, curve and mesh over the rows of one class.

    Parameters
    ----------
    X : array of shape (n_rows, n_features)
        More than two features are shown on their first two principal axes.
    n_new : int, default=100
    random_state : int, Generator or RandomState, optional
    ax : four Axes, optional
    """
    points, rng = read_vectors(X), make_rng(random_state)
    points = points.toarray() if sparse.issparse(points) else points
    if min(points.shape) < 2:
        raise ValueError(f"X needs two rows and two features to be drawn; got {points.shape}.")
    project = PCA(2).fit(points).transform if points.shape[1] > 2 else np.asarray
    made = {
        "star": polyfit.star(points, n_new, random_state=rng),
        "bus": polyfit.bus(points, n_new, random_state=rng),
        "curve": polyfit.curve(points, n_new),
        "mesh": polyfit.mesh(points, n_new, random_state=rng),
    }
    ax = axes(ax, 11, 2.9, columns=4)
    if np.size(ax) != 4:
        raise ValueError(f"ax must be four Axes, one for each topology; got {np.size(ax)}.")
    for panel, (name, new) in zip(np.ravel(ax), made.items(), strict=True):
        panel.scatter(*project(new.rows).T, s=7, color=NEW, lw=0)
        panel.scatter(*project(points).T, s=36, color=REAL, lw=0)
        panel.set(title=name, xticks=[], yticks=[])
    return ax


def sample_map(sampler: Any, X: Any, y: Any, *, max_rows: int = 1500, ax: Any = None) -> Any:
    """Map the real rows and those that a sampler adds, with any rows in danger ringed.

    The map is classical multidimensional scaling of the sampler's own distance, so it works for
    strings and for vectors. Two dimensions lose much: overlap here may not be overlap there.

    Parameters
    ----------
    sampler : over-sampler
        A copy is run on X and y.
    X, y
    max_rows : int, default=1500
        Past this, the largest groups of rows are thinned.
    ax : Axes, optional
    """
    run = Resampled(sampler, X, y)
    codes = run.labels.codes.astype(int)
    is_new = np.arange(len(codes)) >= run.n_real
    grown = np.unique(codes[is_new]).tolist()
    groups = {
        (code, new): ((codes == code) & (is_new == new)).nonzero()[0]
        for code in grown
        for new in (False, True)
    }
    groups[-1, False] = (~np.isin(codes, grown)).nonzero()[0]
    rng, quota = np.random.default_rng(0), check_count("max_rows", max_rows, 3) // len(groups) + 1
    shown = np.concatenate([rng.permutation(rows)[:quota] for rows in groups.values()])
    shown = np.arange(len(codes)) if len(codes) <= max_rows else shown
    places = np.full((len(codes), 2), np.nan)
    squared = run.space.distances(shown).astype(float) ** 2
    places[shown] = KernelPCA(2, kernel="precomputed", random_state=0).fit_transform(-squared / 2)

    ax = axes(ax, 7.5, 4.8)
    rest = np.unique(codes[groups[-1, False]])
    names = [str(run.labels.name(rest[0])) if len(rest) == 1 else "other classes"]
    handles = [ax.scatter(*places[groups.pop((-1, False))].T, s=12, color=OTHER, lw=0)]
    for (code, new), rows in groups.items():
        colour = (NEW if new else REAL) if len(grown) == 1 else f"C{grown.index(code)}"
        style = {"marker": "+", "lw": 0.8} if new else {"lw": 0, "zorder": 3}
        handles.append(ax.scatter(*places[rows].T, s=22, color=colour, **style))
        names.append(f"{run.labels.name(code)}, {'new' if new else 'real'}")
    if len(danger := getattr(run.sampler, "danger_indices_", ())):
        handles.append(ax.scatter(*places[danger].T, s=90, fc="none", ec=DANGER, zorder=4))
        names.append("in danger")
    legend(ax, handles, names, loc="upper left", bbox_to_anchor=(1, 1))
    ax.set(xticks=[], yticks=[])
    return ax


def ratio_curve(
    ratios: Sequence[float], scores: Any, *, ylabel: str = "score", ax: Any = None
) -> Any:
    """Draw scores against the sampling ratio.

    Parameters
    ----------
    ratios : sequence of float
    scores : array, or a mapping from names to arrays
        One score for each ratio, or a row of them as ``validation_curve`` returns. Rows are drawn
        as their mean, with a band of one standard deviation.
    ylabel : str, default="score"
    ax : Axes, optional
    """
    ax, lines = axes(ax, 6, 3.8), []
    for name, values in (scores if isinstance(scores, Mapping) else {"": scores}).items():
        if len(values) != len(ratios):
            raise ValueError(f"scores {name} has {len(values)} rows for {len(ratios)} ratios.")
        table = np.asarray(values, float).reshape(len(ratios), -1)
        mean, deviation = table.mean(axis=1), table.std(axis=1)
        lines += ax.plot(ratios, mean, marker="o", markersize=3)
        band = {"color": lines[-1].get_color(), "alpha": 0.15, "lw": 0}
        ax.fill_between(ratios, mean - deviation, mean + deviation, **band)
    if isinstance(scores, Mapping):
        legend(ax, lines, list(map(str, scores)))
    ax.set_xlabel("sampling ratio")
    ax.set_ylabel(ylabel, **AS_TYPED)
    ax.grid(alpha=0.3)
    return ax
