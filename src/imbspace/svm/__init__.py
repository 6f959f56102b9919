"""One support vector machine for each class, with over-sampling inside the tuning folds."""

from ._one_vs_all import OneVsAllSVM

__all__ = ["OneVsAllSVM"]
