"""Alignments, and chain codes as shapes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.patches import Rectangle

from .. import edit
from .._checks import check_count, make_rng
from .._containers.strings import read_items
from .._costs import EditCosts
from ..contours import STEPS
from ._style import AS_TYPED, NEW, REAL, axes

_MOST_COLUMNS = 2_000
_LINE_WIDTH = 60  # characters


def alignment(
    a: Any,
    b: Any,
    child: Any = None,
    *,
    costs: EditCosts | None = None,
    separator: str | None = None,
    random_state: Any = None,
    ax: Any = None,
) -> Any:
    """Draw a child between its parents, with the edits that it took from ``b`` marked.

    Parameters
    ----------
    a, b : strings
        The seed and the partner.
    child : string, optional
        By default a random one, from :func:`imbspace.edit.interpolate`.
    costs, separator, random_state
        As for :func:`imbspace.edit.interpolate`.
    ax : Axes, optional
    """
    options: dict[str, Any] = {"costs": costs, "separator": separator}
    if child is None:
        child = edit.interpolate(a, b, random_state=random_state, **options)
    columns = _three_way(edit.align(a, child, **options), edit.align(child, b, **options))
    if len(columns) > _MOST_COLUMNS:
        raise ValueError(
            f"The alignment has {len(columns):,} columns; {_MOST_COLUMNS:,} can be drawn."
        )
    texts = [[_show(symbol, isinstance(a, bytes)) for symbol in column] for column in columns]
    x = line = right = 0
    places = []
    for column in texts:
        width = max(map(len, column)) + 1
        x, line = (0, line + 1) if x and x + width > 2 * _LINE_WIDTH else (x, line)
        places.append((x, 4 * line, width))
        x += width
        right = max(right, x)

    ax = axes(ax, 1.2 + 0.095 * right, 0.2 + 1.05 * (line + 1))
    for (seed, own, partner), column, (x, top, width) in zip(columns, texts, places, strict=True):
        for differ, first, colour in ((own != partner, 0, REAL), (seed != own, 1, NEW)):
            if differ:
                corner = x + 0.08, top + first - 0.5
                ax.add_patch(Rectangle(corner, width - 0.16, 2, color=colour, alpha=0.35, lw=0))
        for row, text in enumerate(column):
            ax.text(
                x + width / 2,
                top + row,
                text,
                ha="center",
                va="center",
                family="monospace",
                **AS_TYPED,
            )
    rows = [4 * n + row for n in range(line + 1) for row in range(3)]
    ax.set_yticks(rows, ["seed", "child", "partner"] * (line + 1))
    ax.set(xlim=(0, max(right, 1)), ylim=(4 * line + 2.7, -0.7), xticks=[], frame_on=False)
    ax.tick_params(length=0)
    return ax


def _three_way(first: list[Any], second: list[Any]) -> list[tuple[Any, ...]]:
    """Join the scripts seed to child and child to partner, on the child's symbols."""
    columns: list[tuple[Any, ...]] = []
    rest = second[::-1]
    for seed, own in first:
        while own is not None and rest[-1][0] is None:
            columns.append((None, *rest.pop()))
        columns.append((seed, None, None) if own is None else (seed, *rest.pop()))
    return columns + [(None, *pair) for pair in reversed(rest)]


def _show(symbol: Any, is_byte: bool) -> str:
    if symbol is None:
        return "·"
    text = chr(symbol) if is_byte and isinstance(symbol, int) else str(symbol)
    return text if text.isprintable() else repr(text)[1:-1]


def chain_codes(codes: Any, *, colors: Sequence[Any] | None = None, ax: Any = None) -> Any:
    """Draw Freeman chain codes as shapes, in a row and to one scale.

    Parameters
    ----------
    codes : strings of the digits 0 to 7
    colors : sequence, optional
        One for each code.
    ax : Axes, optional
    """
    paths = [_path(code, row) for row, code in enumerate(read_items(codes, name="codes"))]
    ax = axes(ax, 1.25 * max(len(paths), 1), 1.7)
    pitch = 1.2 * max([np.ptp(path[:, 0]) for path in paths] + [1])
    for place, (path, colour) in enumerate(zip(paths, colors or [REAL] * len(paths), strict=True)):
        x, y = (path - (path.min(axis=0) + path.max(axis=0)) / 2).T
        ax.plot(x + place * pitch, y, color=colour, solid_joinstyle="round")
        ax.fill(x + place * pitch, y, color=colour, alpha=0.15, lw=0)
    ax.set_aspect("equal")
    ax.set_axis_off()
    return ax


def _path(code: Any, row: int) -> np.ndarray:
    digits = list(map(str, code.decode("latin-1") if isinstance(code, bytes) else code))
    if strange := set(digits) - set("01234567"):
        raise ValueError(
            f"Row {row} of codes holds {min(strange)!r}; a chain code has only 0 to 7."
        )
    return np.vstack([(0, 0), STEPS[np.array(digits, int)].cumsum(axis=0)])


def morph(
    a: Any,
    b: Any,
    *,
    steps: int = 7,
    costs: EditCosts | None = None,
    random_state: Any = None,
    ax: Any = None,
) -> Any:
    """Draw ``steps`` shapes from chain code ``a`` to ``b``, each with more of the edits applied."""
    thresholds = np.linspace(1, 0, check_count("steps", steps, least=2))
    seed = int(make_rng(random_state).integers(2**31))  # one draw for all, so edits accumulate
    codes = [edit.interpolate(a, b, t, seed, costs=costs) for t in thresholds]
    return chain_codes(codes, colors=[REAL, *[NEW] * (steps - 2), REAL], ax=ax)
