"""Resampling for imbalanced strings and vectors, compatible with scikit-learn."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._costs import EditCosts as EditCosts
    from .contours import FreemanChainCode as FreemanChainCode
    from .embedding import StringEmbedding as StringEmbedding
    from .neighbors import StringKNeighborsClassifier as StringKNeighborsClassifier
    from .neighbors import StringNearestNeighbors as StringNearestNeighbors
    from .over_sampling import PolynomialBus as PolynomialBus
    from .over_sampling import PolynomialCurve as PolynomialCurve
    from .over_sampling import PolynomialMesh as PolynomialMesh
    from .over_sampling import PolynomialStar as PolynomialStar
    from .over_sampling import StringADASYN as StringADASYN
    from .over_sampling import StringBorderline1 as StringBorderline1
    from .over_sampling import StringBorderline2 as StringBorderline2
    from .over_sampling import StringSMOTE as StringSMOTE
    from .svm import OneVsAllSVM as OneVsAllSVM
    from .under_sampling import StringEditedNearestNeighbours as StringEditedNearestNeighbours
    from .under_sampling import StringTomekLinks as StringTomekLinks

__version__ = "0.1.0"

# Names are imported on first use, so that work on vectors does not pay for numba.
_HOMES = {
    "EditCosts": "_costs",
    "FreemanChainCode": "contours",
    "OneVsAllSVM": "svm",
    "PolynomialBus": "over_sampling",
    "PolynomialCurve": "over_sampling",
    "PolynomialMesh": "over_sampling",
    "PolynomialStar": "over_sampling",
    "StringADASYN": "over_sampling",
    "StringBorderline1": "over_sampling",
    "StringBorderline2": "over_sampling",
    "StringEditedNearestNeighbours": "under_sampling",
    "StringEmbedding": "embedding",
    "StringKNeighborsClassifier": "neighbors",
    "StringNearestNeighbors": "neighbors",
    "StringSMOTE": "over_sampling",
    "StringTomekLinks": "under_sampling",
}
_MODULES = {*_HOMES.values(), "datasets", "edit", "metrics", "plot", "polyfit"}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)
    if name in _MODULES:
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_MODULES]
