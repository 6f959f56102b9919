"""The experiment of Gazzah and Ben Amara (2008), figures 5 to 7: writes tables and figures.

Machines have C = 1 and gamma = "scale" on standardised features. Rates are means over the machines
and over four stratified folds.
"""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from common import arguments, load_60_plants, load_vectors, markdown
from joblib import Parallel, delayed
from matplotlib import pyplot as plt
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import imbspace
from imbspace import plot
from imbspace.metrics import one_vs_all_report

TOPOLOGIES = ["star", "bus", "curve", "mesh"]
RATIOS = np.arange(1, 18) / 10
RATES = ["TPr", "TNr", "BCR", "recall"]


def data_sets(data):
    yield "plants", *load_60_plants(data)
    # The paper's writers have equal shares, so take up to 100 rows of each copyist.
    X, y = load_vectors(data, "multi_avila_writers")
    rng = np.random.default_rng(0)
    keep = np.concatenate([rng.permutation(np.flatnonzero(y == c))[:100] for c in np.unique(y)])
    yield "avila", X[keep], y[keep]


def run(X, y, topology, ratio):
    warnings.simplefilter("ignore")
    sampler = None
    if ratio:
        sampler = getattr(imbspace, f"Polynomial{topology.title()}")(sampling_strategy=ratio)
    model = make_pipeline(StandardScaler(), imbspace.OneVsAllSVM(sampler, C=1, random_state=0))
    folds = StratifiedKFold(4, shuffle=True, random_state=0).split(X, y)
    reports = [one_vs_all_report(model.fit(X[a], y[a]), X[b], y[b]).to_frame() for a, b in folds]
    machines = 100 * pd.concat(reports).groupby("class")[RATES].mean()
    return machines.assign(topology=topology, ratio=ratio)


def summary(means):
    table = pd.concat([means.loc["none"].set_axis(["none"]), means.xs(1.0, level="ratio")])
    by_ratio = means.BCR.drop("none").unstack(sort=False)
    table["BCR, mean of all ratios"] = by_ratio.mean(axis=1)
    return markdown(table.astype(object).fillna("").rename_axis("at ratio 1"))


def figure(runs, means):
    canvas, panels = plt.subplots(2, 3, figsize=(12, 7), layout="constrained")
    first, *middle, last = panels.flat
    plain = runs[runs.topology == "none"]
    first.bar(range(len(plain)), plain.TPr, label="TPr")
    first.plot(range(len(plain)), plain.TNr, "C1.", label="TNr")
    first.set(title="no sampler", xlabel="machine", ylabel="%")
    first.legend(loc="lower right")
    for ax, name in zip(middle, TOPOLOGIES, strict=True):
        plot.ratio_curve(RATIOS, dict(means.loc[name, ["TPr", "TNr"]].items()), ylabel="%", ax=ax)
        ax.set_title(name)
        ax.sharey(middle[0])
    plot.ratio_curve(RATIOS, {n: means.BCR[n] for n in TOPOLOGIES}, ylabel="BCR, %", ax=last)
    middle[0].autoscale()
    return canvas


if __name__ == "__main__":
    options = arguments(__doc__, out=Path(__file__).parents[1] / "docs" / "results")
    options.out.mkdir(parents=True, exist_ok=True)
    settings = [("none", 0.0)] + [(name, ratio) for name in TOPOLOGIES for ratio in RATIOS]
    for name, X, y in data_sets(options.data):
        runs = pd.concat(Parallel(-1)(delayed(run)(X, y, *setting) for setting in settings))
        means = runs.groupby(["topology", "ratio"], sort=False).mean()
        (options.out / f"{name}.md").write_text(text := summary(means))
        figure(runs, means).savefig(options.out / f"{name}.png", dpi=80)
        print(f"{name}\n\n{text}")
