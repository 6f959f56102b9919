"""What every string estimator shares."""

from typing import TYPE_CHECKING, Any

from sklearn.exceptions import NotFittedError

from ._containers.rows import begin_fit, column_names
from ._containers.strings import (
    Column,
    column_position,
    is_table,
    read_items,
    read_some_items,
    refuse_wrapped_strings,
)
from ._costs import EditCosts
from ._parallel import Workers

if TYPE_CHECKING:
    from ._core.strings import Strings


class StringInput:
    """Reads X according to the parameters that all string estimators have."""

    normalize: bool
    costs: EditCosts | None
    separator: str | None
    column: Column
    n_jobs: int | None
    verbose: bool

    def _set_string_parameters(
        self,
        normalize: bool,
        costs: EditCosts | None,
        separator: str | None,
        column: Column,
        n_jobs: int | None,
        verbose: bool,
    ) -> None:
        self.normalize, self.costs, self.separator = normalize, costs, separator
        self.column, self.n_jobs, self.verbose = column, n_jobs, verbose

    @property
    def _workers(self) -> Workers:
        return Workers(self.n_jobs, self.verbose)

    def _learn_strings(self, X: Any) -> tuple[list[Any], "Strings"]:
        from ._space import Space  # this brings in numba, which work on vectors does without

        self._workers.size()  # checks n_jobs
        items = read_some_items(X, self.column)
        refuse_wrapped_strings(X, items)
        space = Space(items[0], self.separator, self.costs, self.normalize)
        strings = space.encode(items, learn=True)
        begin_fit(self, X, X.shape[1] if is_table(X) else None)
        self._space = space
        return items, strings

    def _encode(self, X: Any) -> "Strings":
        self._require_fitted()
        if is_table(X) and hasattr(self, "feature_names_in_") and (names := column_names(X)):
            position = column_position(X, self.column)
            if (
                isinstance(self.column, int)
                and names[position] != self.feature_names_in_[self.column]
            ):
                raise ValueError(
                    f"column={self.column} was {self.feature_names_in_[self.column]!r} in fit, but "
                    f"is {names[position]!r} now. Keep the order of columns, or choose by name."
                )
        return self._space.encode(read_items(X, self.column))

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_space")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.one_d_array = tags.input_tags.string = True
        tags.input_tags.two_d_array = tags.input_tags.sparse = False
        return tags
