"""Draw the manual's pictures. They go to the folder given, or else to docs/images."""

import sys
from pathlib import Path

import numpy as np

from imbspace import StringBorderline1, plot
from imbspace.datasets import load_digit_contours

contours, digits = load_digit_contours()
nines, others = contours[digits == 9], contours[np.isin(digits, [3, 5])]
X, y = [*others, *nines[::9]], ["three or five"] * len(others) + ["nine"] * len(nines[::9])
points = [(0, 0.5), (1.5, 3), (3, 1.6), (4.5, 4.6), (7, 3.2), (9, 5.5)]
pictures = {
    "morph": plot.morph(nines[0], nines[40], random_state=0),
    "topologies": plot.topologies(points, 135)[0],
    "alignment": plot.alignment("CASSLGQAYEQYF", "CSARDRTGNGYTF", random_state=1),
    "map": plot.sample_map(StringBorderline1(random_state=0), X, y),
}
folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "images"
for name, ax in pictures.items():
    ax.figure.savefig(folder / f"{name}.png", dpi=100)
