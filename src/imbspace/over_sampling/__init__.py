"""Over-samplers: for strings under edit distance, and for vectors by polynomial fitting."""

from ._polynomial import PolynomialBus, PolynomialCurve, PolynomialMesh, PolynomialStar
from ._smote import StringADASYN, StringBorderline1, StringBorderline2, StringSMOTE

__all__ = [
    "PolynomialBus",
    "PolynomialCurve",
    "PolynomialMesh",
    "PolynomialStar",
    "StringADASYN",
    "StringBorderline1",
    "StringBorderline2",
    "StringSMOTE",
]
