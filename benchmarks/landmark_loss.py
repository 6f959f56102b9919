"""What the edit SVM loses by using landmarks, at sizes where the exact machine still fits."""

from unittest.mock import patch

import numpy as np
import pandas as pd
from common import arguments, load_distinct_strings, markdown
from sklearn.metrics import average_precision_score, f1_score

from imbspace import OneVsAllSVM
from imbspace.svm import _edit

TASKS = {
    "smiles_hiv": "active",
    "surnames": "Italian",
    "tcr_vdjdb": "GLCTLVAML",
    "chaincode_homus": "Sixty-Four-Note",
}


def measure(data, name, rare):
    X, labels = load_distinct_strings(data, name)
    rows = np.random.default_rng(0).permutation(len(X))
    (train, test), y, row = np.split(rows, [_edit.EXACT_ROWS]), labels == rare, {}
    for mode, limit in [("exact", _edit.EXACT_ROWS), ("landmarks", 0)]:
        with patch.object(_edit, "EXACT_ROWS", limit):
            model = OneVsAllSVM(kernel="edit", n_jobs=-1).fit(X[train], y[train])
        scores = model.decision_function(X[test])
        row[f"F1, {mode}"] = 100 * f1_score(y[test], scores > 0)
        row[f"average precision, {mode}"] = 100 * average_precision_score(y[test], scores)
    return row


if __name__ == "__main__":
    data = arguments(__doc__).data
    table = pd.DataFrame({", ".join(task): measure(data, *task) for task in TASKS.items()}).T
    table.loc["**mean**"] = table.mean()
    print(markdown(table.sort_index(axis=1)))
