"""F1 of the rare class on the string tasks: 5 folds, resampling inside them, pooled predictions."""

import warnings

import numpy as np
import pandas as pd
from common import arguments, markdown
from imblearn.over_sampling import RandomOverSampler
from imblearn.pipeline import make_pipeline
from joblib import Parallel, delayed
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, TunedThresholdClassifierCV, cross_val_predict
from sklearn.svm import SVC, LinearSVC
from tasks import TASKS

from imbspace import OneVsAllSVM, StringKNeighborsClassifier, StringSMOTE, edit


def predictions(X, y, seed):
    """By method, a prediction for each row from the folds that did not hold it."""
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    smote, copies = StringSMOTE(random_state=seed), RandomOverSampler(random_state=seed)
    grams = TfidfVectorizer(analyzer="char", ngram_range=(1, 4), lowercase=False)
    tfidf = make_pipeline(grams, LinearSVC(class_weight="balanced", random_state=seed))
    # The plain SVMs see the edit distance alone. Its matrix and median involve no labels.
    distances = edit.pairwise_distances(X, normalize=True)
    kernel, plain = (
        np.exp(-2 * distances / np.median(distances)),
        {"C": 10, "kernel": "precomputed"},
    )
    methods = {
        "1-NN": (StringKNeighborsClassifier(), X),
        "copies, 1-NN": (make_pipeline(copies, StringKNeighborsClassifier()), X[:, None]),
        "SMOTE, 1-NN": (make_pipeline(smote, StringKNeighborsClassifier()), X),
        "TF-IDF, cut": (TunedThresholdClassifierCV(tfidf, scoring="f1", cv=3), X),
        "edit SVM": (OneVsAllSVM(kernel="edit"), X),
        "SMOTE, edit SVM": (OneVsAllSVM(smote, kernel="edit"), X),
        "plain SVM, class weights": (SVC(**plain, class_weight="balanced"), kernel),
    }
    for name, (model, inputs) in methods.items():
        yield name, cross_val_predict(model, inputs, y, cv=folds)
    yield "plain SVM, cut", with_tuned_cut(SVC(**plain), kernel, y, folds)


def with_tuned_cut(machine, kernel, y, folds):
    """TunedThresholdClassifierCV does not split a kernel matrix by columns."""
    predicted = np.zeros(len(y), int)
    for train, test in folds.split(kernel, y):
        inner = kernel[np.ix_(train, train)]
        scores = cross_val_predict(machine, inner, y[train], cv=3, method="decision_function")
        cuts = np.linspace(scores.min(), scores.max(), 100)
        cut = max(cuts, key=lambda cut: f1_score(y[train], scores > cut))
        machine.fit(inner, y[train])
        predicted[test] = machine.decision_function(kernel[np.ix_(test, train)]) > cut
    return predicted


def scores(task, seed, X, y):
    warnings.simplefilter("ignore")
    f1 = {name: 100 * f1_score(y, predicted) for name, predicted in predictions(X, y, seed)}
    return {"task": str(task), "seed": seed} | f1


if __name__ == "__main__":
    options = arguments(__doc__, tasks=list(TASKS), seeds=3)
    for group in options.tasks:
        draws = [
            (t, s, *t.draw(options.data, s)) for t in TASKS[group] for s in range(options.seeds)
        ]
        runs = pd.DataFrame(Parallel(-1)(delayed(scores)(*draw) for draw in draws))
        runs = runs.set_index(["task", "seed"])
        table, by_seed = runs.groupby("task", sort=False).mean(), runs.groupby("seed").mean()
        table.loc["**mean**"] = by_seed.mean()
        table.loc["s.d. of the mean over seeds"] = by_seed.std()
        print(markdown(table))
