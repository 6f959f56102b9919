"""F1 of the rare class on the KEEL sets: standardised features, a default SVC, 3 x 5 folds."""

import numpy as np
import pandas as pd
from common import arguments, load_vectors, markdown
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from joblib import Parallel, delayed
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, TunedThresholdClassifierCV, cross_val_predict
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from imbspace import PolynomialBus, PolynomialCurve, PolynomialMesh, PolynomialStar

SAMPLERS = {
    "copies": RandomOverSampler,
    "SMOTE": SMOTE,
    "star": PolynomialStar,
    "bus": PolynomialBus,
    "curve": PolynomialCurve,
    "mesh": PolynomialMesh,
}


def scores(name, X, y, seed):
    methods = {
        "none": [SVC()],
        "class weights": [SVC(class_weight="balanced")],
        "tuned cut": [TunedThresholdClassifierCV(SVC(), scoring="f1", cv=3)],
    } | {title: [Sampler(random_state=seed), SVC()] for title, Sampler in SAMPLERS.items()}
    folds, row = StratifiedKFold(5, shuffle=True, random_state=seed), {"set": name}
    for title, steps in methods.items():
        predicted = cross_val_predict(make_pipeline(StandardScaler(), *steps), X, y, cv=folds)
        row[title] = 100 * f1_score(y, predicted)
    return row


if __name__ == "__main__":
    data = arguments(__doc__).data
    names = sorted(path.stem for path in (data / "vectors").glob("keel_*.npz"))
    tasks = [(name[5:], *load_vectors(data, name), seed) for name in names for seed in np.arange(3)]
    table = (
        pd.DataFrame(Parallel(-1)(delayed(scores)(*task) for task in tasks)).groupby("set").mean()
    )
    table.loc["**mean**"] = table.mean()
    print(markdown(table))
