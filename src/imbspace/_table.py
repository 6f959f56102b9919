"""A small table that reads well in a terminal and in a notebook."""

from collections.abc import Mapping
from html import escape
from typing import Any

import narwhals as nw
import numpy as np


class Report:
    """One row for each class. ``report["column"]`` is an array, with rates from 0 to 1."""

    def __init__(self, columns: Mapping[str, np.ndarray], *, with_mean: bool = False) -> None:
        self.columns, self._with_mean = dict(columns), with_mean

    def __getitem__(self, name: str) -> np.ndarray:
        return self.columns[name]

    @property
    def mean(self) -> dict[str, float]:
        """Each rate's mean over the classes for which it is defined."""
        rates = {name: values for name, values in self.columns.items() if _is_rate(name, values)}
        known = {name: values[~np.isnan(values)] for name, values in rates.items()}
        return {
            name: float(values.mean()) if len(values) else np.nan for name, values in known.items()
        }

    def to_frame(self, backend: Any = "pandas") -> Any:
        """As a data frame of "pandas", "polars" or "pyarrow"."""
        columns = {name: values.tolist() for name, values in self.columns.items()}
        return nw.from_dict(columns, backend=backend).to_native()

    def __repr__(self) -> str:
        rows = self._cells()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join(
            "  ".join([label.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
            for label, *rest in rows
        )

    def _repr_html_(self) -> str:
        head, *body = self._cells()
        rows = "".join(_html_row("td", row) for row in body)
        # Those classes keep MathJax from typesetting a label such as $x$.
        start = '<table class="tex2jax_ignore mathjax_ignore">'
        return f"{start}<thead>{_html_row('th', head)}</thead><tbody>{rows}</tbody></table>"

    def _cells(self) -> list[list[str]]:
        columns = [
            [name, *map(_percent if _is_rate(name, values) else _text, values.tolist())]
            for name, values in self.columns.items()
        ]
        rows = [list(row) for row in zip(*columns, strict=True)]
        if self._with_mean:
            mean = self.mean
            rows.append(["mean", *(_percent(mean[n]) if n in mean else "" for n in rows[0][1:])])
        return rows


def _is_rate(name: str, values: np.ndarray) -> bool:
    return name != "class" and values.dtype.kind == "f"


def _percent(rate: float) -> str:
    return "-" if np.isnan(rate) else f"{rate:.1%}"


def _text(value: Any) -> str:
    return str(value) if str(value).isprintable() else repr(value)


def _html_row(tag: str, cells: list[str]) -> str:
    # <code> also stops the renderers that look for $ before they read the HTML.
    texts = (f"<code>{escape(cell)}</code>" if "$" in cell else escape(cell) for cell in cells)
    return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"
