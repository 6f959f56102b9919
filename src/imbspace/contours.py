"""From images to Freeman chain codes."""

from typing import Any, Self

import numpy as np
from scipy import ndimage
from sklearn.base import BaseEstimator, TransformerMixin

from ._checks import check_count, check_flag, is_number, require
from ._core.jit import kernel
from ._limits import require_memory

__all__ = ["STEPS", "FreemanChainCode", "chain_code"]

#: The (right, up) step of each direction: 0 is east, and each next one is 45° to its left.
STEPS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])
_EIGHT_NEIGHBOURS = np.ones((3, 3), bool)


def chain_code(
    image: Any, *, threshold: float | None = None, upscale: int = 1, invert: bool = False
) -> str:
    """The outer contour of the largest shape, as a string of the digits 0 to 7.

    The contour starts at the shape's first pixel in reading order, and runs anticlockwise. Pixels
    that touch at a corner are connected, and the largest shape is the one with most pixels. A
    blank image or a single pixel gives "".

    Parameters
    ----------
    image : array of shape (height, width)
    threshold : float, optional
        Pixels above this are ink. By default, halfway from 0 (or the lowest pixel of an uneven
        image) to the highest.
    upscale : int, default=1
        First enlarge by this factor, with linear interpolation. Small images need it.
    invert : bool, default=False
        Pixels below the threshold are ink instead, as in a scan of dark on light.

    Examples
    --------
    >>> chain_code([[1, 1], [1, 1]])
    '6024'
    """
    require(threshold is None or is_number(threshold), "threshold", "a number or None", threshold)
    pixels = np.asarray(image)
    if pixels.ndim != 2 or pixels.size == 0 or pixels.dtype.kind not in "biuf":
        raise ValueError(
            f"An image must be a 2-D array of numbers; got shape {pixels.shape} of {pixels.dtype}. "
            "Convert colour to grey, and reshape flat rows."
        )
    pixels = pixels.astype(np.float64)
    if not np.isfinite(pixels).all():
        raise ValueError("The image contains NaN or infinity. Fill those pixels.")
    if threshold is None:
        low, high = pixels.min(), pixels.max()
        threshold = (low + high) / 2 if low < high else abs(high) / 2
    if check_count("upscale", upscale) > 1:
        require_memory(24.0 * pixels.size * upscale**2, f"upscale={upscale}", "Lower it.")
        pixels = ndimage.zoom(pixels, upscale, order=1, mode="nearest", grid_mode=True)

    ink = np.zeros((pixels.shape[0] + 2, pixels.shape[1] + 2), bool)  # a margin ends every walk
    ink[1:-1, 1:-1] = pixels < threshold if check_flag("invert", invert) else pixels > threshold
    shapes, count = ndimage.label(ink, _EIGHT_NEIGHBOURS)
    if count == 0:
        return ""
    sizes = np.bincount(shapes.ravel())[1:]
    shape = shapes.ravel() == sizes.argmax() + 1
    digits = np.empty(4 * sizes.max(), np.uint8)
    length = _follow_border(shape, shape.argmax(), STEPS @ (1, -ink.shape[1]), digits)
    return (digits[:length] + ord("0")).tobytes().decode()


@kernel
def _follow_border(shape: np.ndarray, start: int, offsets: np.ndarray, out: np.ndarray) -> int:
    """Walk with the outside on the right hand, until the first step would be taken again."""
    pixel, heading, length = start, 7, 0
    while True:
        for turn in range(-2, 6):
            direction = (heading + turn) & 7
            if shape[pixel + offsets[direction]]:
                break
        if not shape[pixel + offsets[direction]]:
            return 0
        if length and pixel == start and direction == out[0]:
            return length
        out[length] = heading = direction
        pixel += offsets[direction]
        length += 1


class FreemanChainCode(TransformerMixin, BaseEstimator):
    """Turn a stack or list of images into an array of strings, with :func:`chain_code`.

    Parameters
    ----------
    threshold, upscale, invert
        See :func:`chain_code`.
    """

    def __init__(
        self, *, threshold: float | None = None, upscale: int = 1, invert: bool = False
    ) -> None:
        self.threshold = threshold
        self.upscale = upscale
        self.invert = invert

    def fit(self, X: Any, y: Any = None) -> Self:
        """There is nothing to learn."""
        return self

    def transform(self, X: Any) -> np.ndarray:
        """One chain code for each image."""
        options, codes = self.get_params(), np.empty(len(X), object)
        for row, image in enumerate(X):
            try:
                codes[row] = chain_code(image, **options)
            except ValueError as error:
                raise type(error)(f"Row {row} of X: {error}") from None
        return codes

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The name of the one column."""
        return np.array(["chain_code"], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        return tags
