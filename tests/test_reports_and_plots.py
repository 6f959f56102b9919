import matplotlib
import numpy as np
import pytest
import twins
from imblearn.over_sampling import RandomOverSampler
from matplotlib import pyplot as plt
from numpy.testing import assert_allclose
from sklearn.datasets import make_blobs
from sklearn.metrics import recall_score

from imbspace import (
    OneVsAllSVM,
    PolynomialBus,
    StringBorderline1,
    StringBorderline2,
    StringTomekLinks,
    plot,
)
from imbspace.metrics import one_vs_all_report, resampling_report

matplotlib.use("Agg")
HOSTILE = np.array(["<b>x</b>", r"_$\bad{$"])
X, y = twins.two_classes()


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_one_vs_all_report_equals_scikit_learns_rates():
    points, labels = make_blobs([60, 30, 10], cluster_std=2, random_state=0)
    model = OneVsAllSVM().fit(points, labels)
    report, claimed = one_vs_all_report(model, points, labels), model.decision_function(points) > 0
    rates = np.array([recall_score(labels == c, claimed[:, c], average=None) for c in range(3)])
    assert_allclose(report.to_frame()[["TNr", "TPr"]], rates)
    assert_allclose(report["BCR"], rates.mean(axis=1))
    assert_allclose(report["recall"], recall_score(labels, model.predict(points), average=None))
    assert report.to_frame("polars")["support"].to_list() == [60, 30, 10]
    assert np.isnan(one_vs_all_report(model, points[labels < 2], labels[labels < 2])["TPr"][2])


def test_resampling_report_on_strings_equals_its_twin():
    sampler = StringBorderline2(random_state=0)
    report = resampling_report(sampler, X, y)
    assert not hasattr(sampler, "parents_")
    children = sampler.fit_resample(X, y)[0][len(X) :]
    assert (report["before"].tolist(), report["after"].tolist()) == ([60, 12], [60, 60])
    assert report["copies"][1] == np.mean([child in X for child in children])
    strays = [float(twins.votes(row, y, 1)[0]) for row in twins.matrix(children, X)]
    assert report["strays"][1] == pytest.approx(np.mean(strays))


def test_resampling_report_on_other_samplers():
    points, labels = [[0], [9], [4], [20], [21], [22]], [1, 1, 0, 0, 0, 0]
    report = resampling_report(PolynomialBus(), points, labels)  # makes 3 and 6
    assert (report["copies"][1], report["strays"][1]) == (0, 1)
    assert resampling_report(RandomOverSampler(), points, labels)["copies"][1] == 1
    assert resampling_report(RandomOverSampler(), np.array(X)[:, None], y)["copies"][1] == 1
    kept = StringTomekLinks().fit_resample(X, y)[1]
    assert (
        resampling_report(StringTomekLinks(), X, y)["after"].tolist() == np.bincount(kept).tolist()
    )


def test_labels_stay_text_in_html():
    report = resampling_report(StringBorderline1(), X, HOSTILE[y])
    assert "<b>" not in report._repr_html_()
    assert "&lt;b&gt;x&lt;/b&gt;" in report._repr_html_()
    assert "<b>x</b>" in str(report)


def test_labels_stay_text_in_plots():
    drawn = [
        plot.sample_map(StringBorderline1(), X, HOSTILE[y]),
        plot.ratio_curve([1, 2], {HOSTILE[1]: [[0, 1], [1, 2]]}, ylabel=HOSTILE[1]),
        plot.alignment([HOSTILE[1], "a"], ["b"]),
    ]
    for ax in drawn:
        ax.figure.canvas.draw()  # raises if the label is read as mathematics
        assert any(HOSTILE[1] in text.get_text() for text in ax.figure.findobj(plt.Text))


def test_alignment_shows_all_three_and_marks_the_applied_edits():
    ax = plt.gca()
    assert plot.alignment("223697", "246985", "2246985", ax=ax) is ax
    rows = [
        "".join(t.get_text() for t in ax.texts if t.get_position()[1] == row) for row in range(3)
    ]
    assert [row.replace("·", "") for row in rows] == ["223697", "2246985", "246985"]
    assert sorted(patch.get_y() for patch in ax.patches) == [-0.5, 0.5, 0.5, 0.5]


def test_morph_runs_from_one_shape_to_the_other():
    lines = plot.morph("6024", "66002244", steps=5).lines
    assert [np.ptp(lines[end].get_xydata(), axis=0).tolist() for end in (0, 4)] == [[1, 1], [2, 2]]
    with pytest.raises(ValueError, match="0 to 7"):
        plot.chain_codes(["68"])


def test_topologies_draw_real_and_new_rows():
    panels = plot.topologies(np.random.default_rng(0).random((6, 3)), 20)
    assert [[len(dots.get_offsets()) for dots in ax.collections] for ax in panels] == [[20, 6]] * 4


def test_the_map_marks_the_danger_set():
    sampler = StringBorderline1(random_state=0)
    sizes = [len(dots.get_offsets()) for dots in plot.sample_map(sampler, X, y).collections]
    sampler.fit_resample(X, y)
    assert sizes == [60, 12, 48, len(sampler.danger_indices_)]
    points, labels = make_blobs([300, 20, 10], random_state=0)
    assert len(plot.sample_map(PolynomialBus(), points, labels, max_rows=100).collections) == 5
