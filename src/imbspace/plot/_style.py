"""What the plots share."""

from typing import Any

from matplotlib import pyplot as plt

REAL, NEW, OTHER, DANGER = "#0072B2", "#E69F00", "#B5B5B5", "#C1121F"
AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}  # users' text stays text


def axes(ax: Any, width: float, height: float, columns: int = 1) -> Any:
    if ax is not None:
        return ax
    return plt.subplots(1, columns, figsize=(width, height), layout="constrained")[1]


def legend(ax: Any, handles: list[Any], labels: list[str], **options: Any) -> None:
    # Labels are set afterwards, as a legend drops those that start with an underscore.
    box = ax.legend(handles, ["label"] * len(handles), frameon=False, **options)
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set(text=label, **AS_TYPED)
