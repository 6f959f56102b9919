"""Tell a rare handwritten digit from the others by its outline, with and without oversampling."""

import numpy as np
from imblearn.pipeline import make_pipeline
from sklearn.model_selection import StratifiedKFold, cross_validate

from imbspace import OneVsAllSVM, StringKNeighborsClassifier, StringSMOTE, edit
from imbspace.datasets import load_digit_contours

print("The first run compiles the kernels, which takes a few seconds.\n")
contours, digits = load_digit_contours()
keep = np.random.default_rng(0).random(len(digits)) < np.where(digits == 9, 0.2, 0.5)
X, y = contours[keep], digits[keep] == 9
print(f"{y.sum()} nines among {len(y)} outlines, in 5 folds:\n")

smote, nearest = StringSMOTE(random_state=0), StringKNeighborsClassifier(n_jobs=-1)
models = {
    "1-NN": nearest,
    "StringSMOTE, 1-NN": make_pipeline(smote, nearest),  # a pipeline resamples inside the folds
    "StringSMOTE, edit SVM": OneVsAllSVM(smote, kernel="edit", n_jobs=-1),
}
measures, folds = ["precision", "recall", "f1"], StratifiedKFold(5, shuffle=True, random_state=0)
print(" " * 22 + "".join(f"{measure:>11}" for measure in measures))
for name, model in models.items():
    scores = cross_validate(model, X, y, cv=folds, scoring=measures)
    print(f"{name:22}" + "".join(f"{scores[f'test_{m}'].mean():11.3f}" for m in measures))

print("\nNew strings between their parents, with their distance from each:")
children = smote.fit_resample(X, y)[0][len(X) :]
for child, (seed, partner) in zip(children[::300], X[smote.parents_[::300]], strict=True):
    print(f"\nseed    {edit.distance(seed, child):2} {seed}\nchild      {child}")
    print(f"partner {edit.distance(child, partner):2} {partner}")
