"""The experiment of Castellanos et al. (2018): writes a table and a figure.

The first class of each pair is the one that is cut. The paper never states m; we use 5.
"""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from common import arguments, load_distinct_strings, markdown
from imblearn.pipeline import make_pipeline
from joblib import Parallel, delayed
from matplotlib import pyplot as plt
from scipy.stats import wilcoxon
from sklearn.model_selection import StratifiedKFold, cross_val_score

import imbspace
from imbspace import plot

PAIRS = [  # with the paper's class size
    ("mnist", "3", "5", 1000),
    ("mnist", "7", "9", 1000),
    ("usps", "3", "5", 928),
    ("usps", "7", "9", 928),
    ("letters_upper", "C", "G", 520),
    ("letters_upper", "V", "Y", 520),
]
PERCENTS = [100, 80, 60, 40, 20]
PAPER = {"k_neighbors": 1, "random_state": 0}
SAMPLERS = {
    "SMOTE": imbspace.StringSMOTE(**PAPER),
    "Borderline 1": imbspace.StringBorderline1(**PAPER, m_neighbors=5),
    "Borderline 2": imbspace.StringBorderline2(**PAPER, m_neighbors=5, threshold=0.75),
}
SVMS = {
    "SMOTE, edit SVM": {},
    # Chosen on other random draws from the same sets.
    "SMOTE, edit SVM by angle": {"costs": imbspace.EditCosts.chain_code(), "gamma": 3},
}
BASE = "no sampler"
TABLE_2 = pd.DataFrame(
    [
        [90.0, 88.1, 83.5, 75.2],
        [98.8, 97.1, 95.9, 94.0],
        [98.7, 98.1, 96.8, 96.0],
        [97.1, 96.2, 95.5, 94.7],
    ],
    index=[BASE, *SAMPLERS],
    columns=PERCENTS[1:],
)


def draw(data, name, rare, other, size):
    """Two equal classes of different strings, as near the paper's size as the data allows."""
    X, labels = load_distinct_strings(data, name)
    rng = np.random.default_rng(0)
    classes = [rng.permutation(X[labels == label]) for label in (rare, other)]
    size = min(size, *map(len, classes))
    return f"{name} ({rare}, {other})", classes[0][:size], classes[1][:size]


def run(pair, rare, other, percent):
    warnings.simplefilter("ignore")
    rare = rare[: round(len(rare) * percent / 100)]
    X, y = np.append(rare, other), np.repeat([1, 0], [len(rare), len(other)])
    nearest, rows = imbspace.StringKNeighborsClassifier(), []

    def score(method, model, X, y, leaky=False):
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        for fold, f1 in enumerate(cross_val_score(model, X, y, cv=folds, scoring="f1")):
            rows.append((leaky, method, percent, pair, fold, 100 * f1))

    score(BASE, nearest, X, y)
    for method, sampler in SAMPLERS.items():
        score(method, make_pipeline(sampler, nearest), X, y)
        score(method, nearest, *sampler.fit_resample(X, y), leaky=True)
    for method, settings in SVMS.items():
        svm = imbspace.OneVsAllSVM(imbspace.StringSMOTE(), kernel="edit", random_state=0)
        score(method, svm.set_params(**settings), X, y)
    return pd.DataFrame(rows, columns=["leaky", "method", "percent", "pair", "fold", "F1"])


def means(runs):
    return runs.pivot_table("F1", "method", "percent", sort=False)


def report(runs, pairs):
    honest = runs[~runs.leaky]
    table, folds = means(honest), honest.groupby(["method", "percent"]).F1.agg(list)
    lost = table.at[BASE, 100] - table.at[BASE, 20]
    table["loss won back at 20, %"] = 100 * (table[20] - table.at[BASE, 20]) / lost
    p_values = {
        percent: {
            method: wilcoxon(
                folds[method, percent], folds[BASE, percent], alternative="greater"
            ).pvalue
            for method in [*SAMPLERS, *SVMS]
        }
        for percent in PERCENTS[1:]
    }
    sizes = "; ".join(f"{name} {len(rare):,}" for name, rare, _ in pairs)
    sections = {
        "**F1, resampling inside the folds**, by the size of the cut class in percent": markdown(
            table
        ),
        "**The paper's Table 2**": markdown(TABLE_2),
        "**Leakage: F1 with resampling before the split.** These are not valid scores": markdown(
            means(runs[runs.leaky])
        ),
        "**p-values for beating no sampler** inside the folds (one-sided Wilcoxon test, 30 folds; "
        "the paper has p < 0.01 throughout)": markdown(pd.DataFrame(p_values), digits=4),
    }
    tables = "\n".join(f"{title}:\n\n{text}" for title, text in sections.items())
    return f"Rows in each class at 100 %: {sizes}.\n\n{tables}"


def figure(runs):
    canvas, panels = plt.subplots(2, 3, figsize=(12, 7), layout="constrained")
    for ax, (pair, part) in zip(
        panels.T.flat, runs[~runs.leaky].groupby("pair", sort=False), strict=True
    ):
        plot.ratio_curve(PERCENTS, dict(means(part).iterrows()), ylabel="F1", ax=ax)
        ax.set(title=pair, xlabel="size of the cut class, %")
        ax.get_legend().remove()
    canvas.legend(ax.lines, runs.method.unique(), loc="outside lower center", ncols=6)
    return canvas


if __name__ == "__main__":
    options = arguments(__doc__, out=Path(__file__).parents[1] / "docs" / "results")
    pairs = [draw(options.data, *pair) for pair in PAIRS]
    runs = pd.concat(Parallel(-1)(delayed(run)(*pair, n) for pair in pairs for n in PERCENTS))
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / "strings.md").write_text(text := report(runs, pairs))
    figure(runs).savefig(options.out / "strings.png", dpi=80)
    print(text)
