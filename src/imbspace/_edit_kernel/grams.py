"""Cosine similarity between strings as bags of n-grams."""

import numpy as np
from scipy import sparse

from .._core.grams import count_grams, look_up
from .._core.strings import Strings

_COMMON = 0.03  # an n-gram in this share of the rows is faster to multiply as a dense column
_MOST_DENSE = 2_000
_STEPS = 2**12  # weights on this grid multiply exactly in float32, whatever BLAS does


class Grams:
    """Unit vectors of n-gram weights: free ones by TF-IDF, or those anchored at either end."""

    def __init__(self, real: Strings, longest: int, anchored: bool) -> None:
        self.longest, self.anchored, self.n_rows = longest, anchored, len(real)
        columns = count_grams(real[:0] if anchored else real, longest, anchored=anchored).indices
        self.columns, self.rows_with = np.unique(columns, return_counts=True)

    def vectors(self, strings: Strings) -> sparse.csr_array:
        vectors = count_grams(strings, self.longest, anchored=self.anchored)
        weights = 1 + np.log(vectors.data, dtype=np.float64)
        if len(self.columns):
            places, known = look_up(self.columns, vectors.indices)
            weights *= 1 + np.log((1 + self.n_rows) / (1 + self.rows_with[places] * known))
        rows = np.arange(len(strings)).repeat(np.diff(vectors.indptr))
        weights *= (_STEPS / np.sqrt(np.bincount(rows, weights**2).clip(1)))[rows]
        vectors.data = np.floor(weights).astype(np.float32) / _STEPS
        return vectors


class StoredVectors:
    """Sparse vectors, laid out for dot products with many others."""

    def __init__(self, vectors: sparse.csr_array) -> None:
        self.columns, rows_with = np.unique(vectors.indices, return_counts=True)
        crowded = np.sort(rows_with)[:-_MOST_DENSE].max(initial=0)
        self.common = rows_with > max(_COMMON * vectors.shape[0], crowded, 4)
        dense, rare = self._split(vectors)
        self.dense, self.rare = dense.T, rare.T.tocsr()

    def dot(self, vectors: sparse.csr_array) -> np.ndarray:
        dense, rare = self._split(vectors)
        products = dense @ self.dense
        products += (rare @ self.rare).toarray()
        return products

    def _split(self, vectors: sparse.csr_array) -> tuple[np.ndarray, sparse.csr_array]:
        places, known = look_up(self.columns, vectors.indices)
        shape = vectors.shape[0], max(len(self.columns), 1)
        narrow = sparse.csr_array((vectors.data * known, places, vectors.indptr), shape)
        return narrow[:, self.common.nonzero()[0]].toarray(), narrow[:, (~self.common).nonzero()[0]]
