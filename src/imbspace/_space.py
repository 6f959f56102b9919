"""Between users' strings and the integer codes that the core works on."""

from collections.abc import Hashable, Iterable
from itertools import chain, pairwise, repeat
from typing import Any

import numpy as np

from ._checks import check_flag, require
from ._containers.rows import is_missing
from ._core.metric import Metric, Weights
from ._core.strings import Strings
from ._costs import EditCosts
from ._limits import MAX_LENGTH, TooLargeError

_KINDS = {"str": str, "bytes": bytes | bytearray, "tokens": list | tuple | np.ndarray}


class Space:
    """One kind of string (str, bytes or tokens), the codes of its symbols, and a metric."""

    def __init__(
        self, example: Any, separator: Any, costs: Any, normalize: Any, name: str = "X"
    ) -> None:
        self.kind, self.separator = _kind_of(example, name, 0), separator
        if separator is not None:
            splits = (
                self.kind != "tokens" and isinstance(separator, _KINDS[self.kind]) and separator
            )
            wanted = (
                "None for token sequences" if self.kind == "tokens" else f"non-empty {self.kind}"
            )
            require(splits, "separator", wanted, separator)
        require(costs is None or isinstance(costs, EditCosts), "costs", "EditCosts or None", costs)
        self.tokenised = self.kind == "tokens" or separator is not None
        self.vocabulary: dict[Hashable, int] = {}
        weights = None if costs is None else self._weights(costs)
        self._named_types = {_is_text(token) for token in self.vocabulary}
        self.metric = Metric(weights, check_flag("normalize", normalize))

    def encode(self, items: list[Any], name: str = "X", *, learn: bool = False) -> Strings:
        """Unless told to learn them, new tokens share one code that matches no stored token."""
        if not all(issubclass(found, _KINDS[self.kind]) for found in set(map(type, items))):
            self._refuse_other_kinds(items, name)
        if self.separator is not None:
            items = list(map(self._split, items))
        elif self.tokenised:
            items = [_as_tokens(item, name, row) for row, item in enumerate(items)]
        lengths = np.fromiter(map(len, items), np.int64, len(items))
        if len(items) and lengths[row := lengths.argmax()] > MAX_LENGTH:
            raise TooLargeError(
                f"Row {row} of {name} has {lengths[row]:,} symbols, and the limit "
                f"is {MAX_LENGTH:,}. Cut it into pieces, or into tokens with separator=."
            )
        if self.tokenised:
            codes = self._token_codes(items, name, learn)
        elif self.kind == "bytes":
            codes = np.frombuffer(b"".join(items), np.uint8)
        else:
            codes = np.frombuffer("".join(items).encode("utf-32", "surrogatepass"), np.uint32)[1:]
        return Strings(codes, lengths)

    def symbols(self, codes: np.ndarray) -> Any:
        """The symbols behind these codes, as one sequence."""
        if self.tokenised:
            return np.fromiter(self.vocabulary, object, len(self.vocabulary))[codes].tolist()
        if self.kind == "bytes":
            return codes.astype(np.uint8).tobytes()
        return str(codes.astype("<u4", copy=False).data, "utf-32-le", "surrogatepass")

    def decode(self, strings: Strings, seeds: Iterable[Any]) -> list[Any]:
        """Token sequences come back as lists, tuples or arrays, each like its seed."""
        symbols = self.symbols(strings.codes)
        items = [symbols[start:stop] for start, stop in pairwise(strings.offsets.tolist())]
        if self.separator is not None:
            return list(map(self._join, items, seeds))
        return list(map(_like_seed, items, seeds)) if self.tokenised else items

    def _split(self, text: Any) -> list[Any]:
        return text.split(self.separator) if text else []

    def _join(self, tokens: list[Any], seed: Any) -> Any:
        """No text splits into [""], or by "--" into ["a-", "b"]: such a child becomes its seed."""
        text = self.separator.join(tokens)
        return text if self._split(text) == tokens else seed

    def _token_codes(self, items: list[Any], name: str, learn: bool) -> np.ndarray:
        tokens, vocabulary = list(chain.from_iterable(items)), self.vocabulary
        try:
            new = [token for token in dict.fromkeys(tokens) if token not in vocabulary]
        except TypeError:
            raise _bad_token(items, name) from None
        if self.separator is None and any(map(is_missing, new)):
            raise _bad_token(items, name)
        if learn:
            if new and self._named_types and self._named_types.isdisjoint(map(_is_text, tokens)):
                raise ValueError(
                    f"costs names symbols such as {next(iter(vocabulary))!r}, but {name} holds "
                    f"tokens such as {new[0]!r}, so no cost would apply. Give them the same type."
                )
            vocabulary.update(
                zip(new, range(len(vocabulary), len(vocabulary) + len(new)), strict=True)
            )
        codes = map(vocabulary.get, tokens, repeat(len(vocabulary)))
        return np.fromiter(codes, np.uint32, len(tokens))

    def _refuse_other_kinds(self, items: list[Any], name: str) -> None:
        for row, item in enumerate(items):
            if (kind := _kind_of(item, name, row)) != self.kind:
                raise ValueError(
                    f"Row {row} of {name} is {kind}, but the strings that it is compared with "
                    f"are {self.kind}. Convert them all to one kind, for fitting and after."
                )

    def _weights(self, costs: EditCosts) -> Weights:
        codes = [self._code_of(symbol) for symbol in costs.symbols]
        gap, units, matrix = costs._in_units
        ranks = np.full(max(codes, default=0) + 2, len(codes))
        ranks[codes] = np.arange(len(codes))
        return Weights(gap, units, ranks, np.maximum(2 * gap - matrix, 0))

    def _code_of(self, symbol: Any) -> int:
        if self.tokenised:
            return self.vocabulary.setdefault(symbol, len(self.vocabulary))
        code = ord(symbol) if isinstance(symbol, str | bytes) and len(symbol) == 1 else symbol
        fits = isinstance(symbol, str) if self.kind == "str" else code in range(256)
        wanted = "single characters, unless separator is set"
        require(fits and isinstance(code, int), "The symbols of costs", wanted, symbol)
        return code


def _kind_of(item: Any, name: str, row: int) -> str:
    for kind, types in _KINDS.items():
        if isinstance(item, types):
            return kind
    advice = "Read the data as text (dtype=str)"
    if is_missing(item):
        advice = "Drop the row or fill it; if it was 'NA' in a file, set keep_default_na=False"
    raise ValueError(
        f"Row {row} of {name} is {item!r:.40}, not a str, bytes or a sequence of tokens. {advice}."
    )


def _as_tokens(item: Any, name: str, row: int) -> Any:
    if not isinstance(item, np.ndarray):
        return item
    if item.ndim != 1:
        raise ValueError(f"Row {row} of {name} is an array of shape {item.shape}. Flatten it.")
    return item.tolist()


def _is_text(token: Hashable) -> bool:
    return isinstance(token, str)


def _bad_token(items: list[Any], name: str) -> ValueError:
    def is_bad(token: Any) -> bool:
        try:
            hash(token)
        except TypeError:
            return True
        return is_missing(token)

    row, token = next((row, t) for row, item in enumerate(items) for t in item if is_bad(t))
    return ValueError(
        f"Row {row} of {name} holds the token {token!r:.40}. "
        "Tokens must be hashable, and not None or NaN."
    )


def _like_seed(tokens: list[Any], seed: Any) -> Any:
    if not isinstance(seed, np.ndarray):
        return tuple(tokens) if isinstance(seed, tuple) else tokens
    objects = np.fromiter(tokens, object, len(tokens))
    try:
        typed = objects.astype(seed.dtype.kind if seed.dtype.kind in "US" else seed.dtype)
    except (ValueError, TypeError, OverflowError):
        return objects
    return typed if typed.tolist() == tokens else objects  # the partner's tokens may not fit
