import numpy as np
import twins
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import TfidfVectorizer

from imbspace import StringEmbedding


def anchored(s):
    runs = [(i, s[i : i + n]) for n in (1, 2, 3) for i in range(len(s) - n + 1)]
    return runs + [(i - len(s), run) for i, run in runs]


def slow_kernel(X):
    distances = twins.matrix(X, X, normalize=True)
    parts = [np.exp(-2 * distances / np.median(distances[distances > 0]))]
    for options in [
        {"analyzer": "char", "ngram_range": (1, 5)},
        {"analyzer": anchored, "use_idf": False},
    ]:
        vectors = TfidfVectorizer(sublinear_tf=True, lowercase=False, **options).fit_transform(X)
        parts.append((vectors @ vectors.T).toarray())
    return sum(
        share * part / (1 - part.mean())
        for share, part in zip([0.5, 0.25, 0.25], parts, strict=True)
    )


def test_the_kernel_equals_its_twin():
    rng = np.random.default_rng(0)
    X = list(dict.fromkeys(["", *twins.random_strings(rng, rng.integers(1, 30, 80))]))
    embedding = StringEmbedding(normalize=True).fit(X)
    landmarks = embedding._landmarks
    assert_allclose(landmarks.kernel(landmarks, embedding.gamma_), slow_kernel(X), atol=0.004)
    vectors = embedding.transform(X)
    assert_allclose(vectors @ vectors.T, slow_kernel(X), atol=0.06)
    assert_allclose(embedding.transform(X[3:4]), vectors[3:4], atol=1e-12)


def test_landmarks_are_distinct_and_come_evenly_from_the_classes():
    X, y = [str(n) for n in range(200)] + ["a", "a", "b", "c"], np.repeat([0, 1], [200, 4])
    embedding = StringEmbedding(n_landmarks=10, random_state=0).fit(X, y)
    assert embedding.landmark_indices_[-3:].tolist() == [200, 202, 203]
    assert embedding.set_output(transform="pandas").transform(X).shape == (204, 10)
    assert len(embedding.fit(X, np.linspace(0, 1, 204)).landmark_indices_) == 10
