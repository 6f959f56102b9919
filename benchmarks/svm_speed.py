"""Tuned OneVsAllSVM against OneVsRestClassifier(GridSearchCV(pipeline)), with the same threads."""

import pandas as pd
from common import arguments, load_60_plants, load_vectors, markdown, timed
from imblearn.pipeline import make_pipeline
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from imbspace import OneVsAllSVM, PolynomialStar


def splits(data):
    X, y = load_60_plants(data)
    yield "60 plants", train_test_split(X, y, stratify=y, random_state=0)
    X, y = load_vectors(data, "multi_letter")
    sizes = {"train_size": 2600, "test_size": 2600}
    yield "26 x 100 letters", train_test_split(X, y, **sizes, stratify=y, random_state=0)


def compare(X, X_test, y, y_test, threads):
    scaler = StandardScaler().fit(X)
    X, X_test = scaler.transform(X), scaler.transform(X_test)
    C, gamma = [1, 10, 100], [factor / X.shape[1] for factor in (0.25, 1, 4)]
    sampler = PolynomialStar(random_state=0)
    ours = OneVsAllSVM(sampler, C=C, gamma=gamma, n_jobs=threads)
    grid = {"svc__C": C, "svc__gamma": gamma}
    search = GridSearchCV(make_pipeline(sampler, SVC()), grid, cv=3, scoring="balanced_accuracy")
    peer = OneVsRestClassifier(search, n_jobs=threads)
    row = {}
    for step, call in [("fit", lambda m: m.fit(X, y)), ("predict", lambda m: m.predict(X_test))]:
        theirs, mine = (
            timed(lambda m=model, call=call: call(m), warm_up=False)[0] for model in (peer, ours)
        )
        row |= {f"{step}, ms": 1e3 * mine, f"{step}, ratio": theirs / mine}
    scores = {"accuracy": ours, "peer's accuracy": peer}
    return row | {name: 100 * model.score(X_test, y_test) for name, model in scores.items()}


if __name__ == "__main__":
    options = arguments(__doc__, threads=[1, 2])
    rows = {}
    for name, split in splits(options.data):
        for threads in options.threads:
            with threadpool_limits(threads):
                rows[f"{name}, {threads} thread(s)"] = compare(*split, threads)
    print(markdown(pd.DataFrame(rows).T))
