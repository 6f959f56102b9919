"""Two-class string tasks: 100 rows of a rare class against 1,000 others, with no duplicates."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from common import load_distinct_strings


class Task(NamedTuple):
    data_set: str
    rare: str
    other: str | None = None  # by default, all other classes

    def __str__(self) -> str:
        return f"{self.data_set}, {self.rare}" + (f" against {self.other}" if self.other else "")

    def draw(self, data: Path, seed: int) -> tuple[np.ndarray, np.ndarray]:
        X, labels = load_distinct_strings(data, self.data_set)
        rare = np.flatnonzero(labels == self.rare)
        others = np.flatnonzero(labels == self.other if self.other else labels != self.rare)
        rng, n = np.random.default_rng(seed), min(len(others), 1000)
        rows = [*rng.permutation(rare)[: n // 10], *rng.permutation(others)[:n]]
        rows = rng.permutation(rows)
        return X[rows], (labels[rows] == self.rare).astype(int)


TASKS = {
    "ten": [
        Task("mnist", "7", "9"),
        Task("usps", "3", "5"),
        Task("usps", "7", "9"),
        Task("chaincode_homus", "Sixty-Four-Note"),
        Task("dna_splice", "EI"),
        Task("peptides_amp", "UniProt"),
        Task("smiles_tox21_ahr", "active"),
        Task("sms_spam", "spam"),
        Task("surnames", "Italian"),
        Task("tcr_vdjdb", "GLCTLVAML"),
    ],
    # The kernel and its weights were chosen on the ten above, not on these.
    "further": [
        Task("mnist", "5", "3"),
        Task("letters_upper", "G", "C"),
        Task("chaincode_homus", "Thirty-Two-Rest"),
        Task("dna_splice", "IE"),
        Task("proteins_localization", "mitochondrion"),
        Task("smiles_hiv", "active"),
        Task("surnames", "German"),
        Task("surnames", "Japanese"),
        Task("tcr_vdjdb", "GILGFVFTL"),
        Task("tcr_vdjdb", "YLQPRTFLL"),
    ],
}
