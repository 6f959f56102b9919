"""Estimators stored by each release must load and give the same answers in every later one.

Run this file as a script to add the current version's. Never replace those of a release.
"""

import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import imbspace

FOLDER = Path(__file__).parent / "pickles"
ESTIMATORS = [name for name in imbspace.__all__ if name != "EditCosts"]


def answer(estimator, X, y):
    if hasattr(estimator, "fit_resample"):  # numpy may change its random streams
        return getattr(estimator, "parents_", getattr(estimator, "sample_indices_", None)).tolist()
    methods = ("decision_function", "predict_proba", "transform", "kneighbors")
    return np.array(
        next(getattr(estimator, m) for m in methods if hasattr(estimator, m))(X)
    ).tolist()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize(
    "path", sorted(FOLDER.glob("*/*.pickle")), ids=lambda p: f"{p.parent.name}-{p.stem}"
)
def test_a_stored_estimator_answers_as_it_did(path):
    estimator, X, y, expected = pickle.loads(path.read_bytes())
    found = answer(estimator, X, y)
    if isinstance(expected[0], str):
        assert found == expected
    else:
        assert_allclose(found, expected, atol=1e-9)
    getattr(estimator, "fit_resample", estimator.fit)(X, y)
    assert np.shape(answer(estimator, X, y)) == np.shape(expected)


def test_every_estimator_is_stored():
    assert {path.stem for path in FOLDER.glob("*/*.pickle")} >= set(ESTIMATORS)


def store_this_version():
    import twins

    strings, y = twins.two_classes(sizes=(12, 6, 4))
    rng, y = np.random.default_rng(0), y.tolist()
    vectors, images = rng.random((22, 3)).tolist(), rng.integers(2, size=(22, 4, 4)).tolist()
    inputs = {"Str": strings, "Pol": vectors, "One": vectors, "Fre": images}
    cases = {name: (getattr(imbspace, name)(), inputs[name[:3]]) for name in ESTIMATORS}
    options = {"costs": imbspace.EditCosts.chain_code("ACGT"), "separator": " ", "kernel": "edit"}
    model = imbspace.OneVsAllSVM(imbspace.StringSMOTE(), **options)
    cases["OneVsAllSVM-edit"] = model, [" ".join(string) for string in strings]
    (folder := FOLDER / imbspace.__version__).mkdir(parents=True)
    for name, (estimator, X) in cases.items():
        getattr(estimator, "fit_resample", estimator.fit)(X, y)
        stored = estimator, X, y, answer(estimator, X, y)
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(stored, protocol=5))


if __name__ == "__main__":
    store_this_version()
