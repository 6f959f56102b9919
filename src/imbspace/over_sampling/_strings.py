"""Algorithm 2 of Castellanos et al. (2018), with hooks for the choice of seeds and partners."""

from abc import abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._checks import check_flag, check_fraction, require
from .._containers.labels import Labels
from .._containers.strings import append_items
from .._estimator import StringInput
from .._spread import spread
from ._base import OverSampler
from ._screening import Screen

if TYPE_CHECKING:
    from .._core.strings import Strings
    from ._rare_class import RareClass

_SYMBOLS_AT_ONCE = 1 << 22


class Text(NamedTuple):
    items: list[Any]
    strings: "Strings"


class StringOverSampler(StringInput, OverSampler):
    """A sampler says how much each row seeds, and whom a seed pairs with."""

    def _set_sampler_parameters(
        self,
        sampling_strategy: Any,
        random_state: Any,
        threshold: float,
        accept: Callable[[Any], bool] | None,
        allow_copies: bool,
    ) -> None:
        self.sampling_strategy, self.random_state = sampling_strategy, random_state
        self.threshold, self.accept, self.allow_copies = threshold, accept, allow_copies

    def _seed_weights(self, rare: "RareClass") -> np.ndarray:
        """Whole numbers, one for each row of the class: its share of the new rows."""
        return np.ones(len(rare.rows), np.int64)

    @abstractmethod
    def _partners(self, rare: "RareClass", seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each seed, a partner and a threshold."""

    def _check_parameters(self) -> None:
        check_fraction("threshold", self.threshold)
        check_flag("allow_copies", self.allow_copies)
        require(self.accept is None or callable(self.accept), "accept", "a function", self.accept)

    def _read(self, X: Any) -> tuple[Text, int]:
        self._check_parameters()
        text = Text(*self._learn_strings(X))
        return text, len(text.items)

    def _bytes_a_row(self, data: Text, labels: Labels, code: int) -> float:
        wide = data.strings.codes[: 1 << 16].max(initial=0) > 255
        symbol = 8 if self._space.tokenised else 2 if wide else 1
        return 150 + symbol * data.strings.lengths[labels.rows_of(code)].mean()

    def _fit_resample(
        self,
        X: Any,
        data: Text,
        labels: Labels,
        places: dict[int, slice],
        parents: np.ndarray,
        rng: np.random.Generator,
    ) -> Any:
        from .._core.index import Index  # these bring in numba
        from ._rare_class import RareClass

        whole = Index(data.strings, self._space.metric, labels.codes)
        screen = Screen(data.items, self.accept, self.allow_copies)
        children: list[Any] = []
        for code, place in places.items():
            rare = RareClass(whole, labels, code, self._workers, rng)
            new, parents[place] = self._grow(rare, place.stop - place.start, data, screen)
            children += new
        return append_items(X, self.column, children, parents[:, 0])

    def _grow(
        self, rare: "RareClass", count: int, data: Text, screen: Screen
    ) -> tuple[list[Any], np.ndarray]:
        weights = self._seed_weights(rare)

        def draw_seeds(count: int) -> np.ndarray:
            return rare.rows.repeat(spread(count, weights, rare.rng))

        def breed(seeds: np.ndarray) -> tuple[list[Any], np.ndarray]:
            partners, thresholds = self._partners(rare, seeds)
            order = np.argsort(seeds * len(data.items) + partners, kind="stable")
            parents = np.stack([seeds[order], partners[order]], axis=1)
            return self._children(data, parents, thresholds[order], rare.rng), parents

        return screen.fill(count, draw_seeds, breed, rare.label, rare.rng)

    def _children(
        self, data: Text, parents: np.ndarray, thresholds: np.ndarray, rng: np.random.Generator
    ) -> list[Any]:
        from .._core.children import make_children

        weights, children = self._space.metric.weights, []
        step = int(_SYMBOLS_AT_ONCE / (data.strings.lengths[parents[:, 0]].mean() + 1))
        for start in range(0, len(parents), step):
            part = slice(start, start + step)
            made = make_children(
                data.strings, parents[part], thresholds[part], rng, weights, self._workers
            )
            children += self._space.decode(made, map(data.items.__getitem__, parents[part, 0]))
        return children
