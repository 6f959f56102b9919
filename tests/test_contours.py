import cv2
import numpy as np
import pytest
from scipy import ndimage
from sklearn.datasets import load_digits
from sklearn.pipeline import make_pipeline

from imbspace import FreemanChainCode, StringKNeighborsClassifier
from imbspace.contours import STEPS, chain_code
from imbspace.datasets import load_digit_contours


def opencv_code(ink):
    shapes, count = ndimage.label(ink, np.ones((3, 3)))
    if count == 0:
        return ""
    largest = np.pad(shapes == np.bincount(shapes.ravel())[1:].argmax() + 1, 1).astype(np.uint8)
    (points,), _ = cv2.findContours(largest, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    steps = (np.roll(points, -1, axis=0) - points)[:, 0] * (1, -1)
    return "".join(str(STEPS.tolist().index(step)) for step in steps.tolist() if step != [0, 0])


def test_codes_equal_opencvs_on_noise_and_digits():
    rng = np.random.default_rng(0)
    noise = [rng.random(rng.integers(1, 14, 2)) < rng.random() for _ in range(1500)]
    for ink in [*noise, *(load_digits().images[:200] > 7)]:
        assert chain_code(ink) == opencv_code(ink)


def test_upscaling_equals_opencvs():
    for image in load_digits().images[:50]:
        enlarged = cv2.resize(image, None, fx=4, fy=4, interpolation=cv2.INTER_LINEAR)
        assert chain_code(image, threshold=7.01, upscale=4) == opencv_code(enlarged > 7.01)


def test_the_default_threshold_suits_any_range():
    image = load_digits().images[0]
    assert chain_code(image) == chain_code(image / 16) == chain_code((image * 15).astype(np.uint8))
    assert chain_code(255 - image, invert=True) == chain_code(image) != ""
    assert chain_code(np.zeros((3, 3))) == ""


@pytest.mark.parametrize("image", [np.ones(64), np.ones((4, 4, 3)), np.full((2, 2), np.nan)])
def test_bad_images_are_named(image):
    with pytest.raises(ValueError, match="Row 1 of X"):
        FreemanChainCode().transform([np.eye(2), image])


def test_digit_contours_are_closed_and_tell_digits_apart():
    X, y = load_digit_contours()
    assert not any(STEPS[list(map(int, code))].sum(axis=0).any() for code in X)
    images, model = (
        load_digits().images,
        make_pipeline(FreemanChainCode(upscale=4), StringKNeighborsClassifier()),
    )
    assert model.fit(images[:900], y[:900]).score(images[900:], y[900:]) > 0.85
