"""The edit kernel: half ``exp(-gamma * distance)``, and a quarter each from two bags of n-grams.

Edit distance sees shape, free n-grams see words and fragments wherever they are, and anchored
n-grams see motifs at a fixed place. Each part is divided by one less its mean, so that its share
of the variance does not depend on the data.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from .._core.index import Index
from .._core.matrix import distance_matrix
from .._core.metric import Metric
from .._core.strings import Strings
from .._lazy import lazy
from .._parallel import SERIAL, Workers, interruptible
from .grams import Grams, StoredVectors

_SHARES = (0.5, 0.25, 0.25)
_SAMPLE_ROWS, _SAMPLE_SYMBOLS = 400, 100_000  # for the width and the means
_CELLS_AT_ONCE, _SYMBOLS_AT_ONCE = 1 << 20, 1 << 17
_RIDGE = 0.05


class EditKernel:
    """What the kernel takes from the real training strings. It never sees a label."""

    def __init__(self, real: Strings, metric: Metric) -> None:
        self.metric = metric
        self.bags = Grams(real, 5, anchored=False), Grams(real, 3, anchored=True)
        size = min(len(real), _SAMPLE_ROWS, int(_SAMPLE_SYMBOLS / (real.lengths.mean() + 1)) + 2)
        sample = real[np.random.default_rng(0).choice(len(real), size, replace=False)]
        distances = distance_matrix(sample, None, metric)
        self.scale = 2 / float(np.median(distances[distances > 0])) if distances.any() else 1.0
        means = [np.exp(-self.scale * distances).mean()]
        means += [StoredVectors(v).dot(v).mean() for v in Texts(self, sample).vectors]
        self.weights = [float(s / max(1 - m, 0.1)) for s, m in zip(_SHARES, means, strict=True)]


class Texts:
    """Strings under an edit kernel. Their n-grams and packed form are made when first needed."""

    def __init__(self, edit_kernel: EditKernel, strings: Strings) -> None:
        self.edit_kernel, self.strings = edit_kernel, strings

    def __reduce__(self) -> tuple[Any, ...]:
        return Texts, (self.edit_kernel, self.strings)

    def __len__(self) -> int:
        return len(self.strings)

    def __getitem__(self, rows: Any) -> "Texts":
        chosen = self.like(self.strings[rows])
        if "vectors" in vars(self):
            chosen.vectors = [vectors[rows] for vectors in self.vectors]
        return chosen

    def __sizeof__(self) -> int:
        return self.strings.__sizeof__()

    def like(self, strings: Strings) -> "Texts":
        return Texts(self.edit_kernel, strings)

    def join(self, others: list["Texts"]) -> "Texts":
        joined = self.like(Strings.join([texts.strings for texts in (self, *others)]))
        if "vectors" in vars(self):
            bags = zip(*(texts.vectors for texts in (self, *others)), strict=True)
            joined.vectors = [sparse.vstack(parts, format="csr") for parts in bags]
        return joined

    def keep_grams(self) -> None:
        """Count n-grams now, once for all the subsets that will be taken."""
        self.vectors = self.vectors

    @lazy
    def vectors(self) -> list[sparse.csr_array]:
        return [bag.vectors(self.strings) for bag in self.edit_kernel.bags]

    @lazy
    def _stored(self) -> tuple[Index, list[StoredVectors]]:
        index = Index(self.strings, self.edit_kernel.metric)
        index.prepare()
        return index, list(map(StoredVectors, self.vectors))

    def kernel(self, queries: "Texts", gamma: float) -> np.ndarray:
        return self.weigh(queries, gamma, None)

    def weigh(
        self,
        queries: "Texts",
        gamma: float,
        weights: np.ndarray | None,
        workers: Workers = SERIAL,
        out: np.ndarray | None = None,
    ) -> np.ndarray:
        """``kernel(queries) @ weights``, a few rows at a time."""
        if out is None:
            shape = (len(self),) if weights is None else weights.shape[1:]
            out = np.empty((len(queries), *shape), np.float64 if weights is None else weights.dtype)
        seconds = 2e-8 * len(self) * len(queries) + 1e-6 * len(queries.strings.codes)
        index, bags = interruptible(lambda: self._stored, seconds=1e-6 * len(self.strings.codes))
        edit_weight, *bag_weights = self.edit_kernel.weights

        def fill(rows: slice) -> None:
            part = queries[rows]
            values = index.distances(part.strings) * -gamma
            np.exp(values.clip(min=-60, out=values), out=values)
            values *= edit_weight
            for weight, bag, vectors in zip(bag_weights, bags, part.vectors, strict=True):
                values += weight * bag.dot(vectors)
            out[rows] = (
                values if weights is None else values.astype(out.dtype, copy=False) @ weights
            )

        tasks = [(rows,) for rows in queries._parts(len(self))]
        with workers.sharing_blas():
            list(workers.run(fill, tasks, "Kernel", seconds=seconds, shared_memory=True))
        return out

    def whitening(self, gamma: float) -> np.ndarray:
        """Turns kernel values against these landmarks into Nyström coordinates.

        The kernel may be indefinite, so eigenvalues count by their size, kept away from zero.
        """
        values, axes = np.linalg.eigh(self.kernel(self, gamma))
        return axes / np.sqrt(np.abs(values) + _RIDGE) @ axes.T

    def _parts(self, n_columns: int) -> Iterator[slice]:
        offsets, start = self.strings.offsets, 0
        while start < len(self):
            by_symbols = offsets.searchsorted(offsets[start] + _SYMBOLS_AT_ONCE)
            stop = min(by_symbols, start + _CELLS_AT_ONCE // n_columns + 1, len(self))
            yield slice(start, stop)
            start = stop


def choose_landmarks(
    strings: Strings, groups: np.ndarray, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Up to ``count`` different strings, as evenly from each group as their sizes allow."""
    rows = rng.permutation(np.unique(strings.first_equal()))
    rows = rows[np.argsort(groups[rows], kind="stable")]
    turns = np.arange(len(rows)) - groups[rows].searchsorted(groups[rows])
    return np.sort(rows[np.argsort(turns, kind="stable")[:count]])
