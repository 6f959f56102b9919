"""Everything that the documentation shows must run."""

import re
import runpy
from pathlib import Path

import matplotlib
import nbformat
import pytest
from nbclient import NotebookClient

matplotlib.use("Agg")
ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "docs" / "examples"
CODE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = [
    p for p in [ROOT / "README.md", *ROOT.glob("docs/*.md")] if CODE.search(p.read_text("utf-8"))
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_and_their_assertions_hold(page):
    exec(compile("\n".join(CODE.findall(page.read_text("utf-8"))), page.name, "exec"), {})


def test_quickstart(capsys):
    runpy.run_path(str(EXAMPLES / "quickstart.py"))
    printed = capsys.readouterr().out
    assert len(re.findall(r"(?:1-NN|SVM)(?: +[01]\.\d{3}){3}", printed)) == 3
    assert re.search(r"seed +\d+ [0-7]+\nchild +[0-7]+\npartner +\d+ [0-7]+", printed)


def test_gallery(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.argv", ["gallery.py", str(tmp_path)])
    runpy.run_path(str(EXAMPLES / "gallery.py"))
    assert {p.name for p in tmp_path.iterdir()} == {p.name for p in ROOT.glob("docs/images/*.png")}


def test_the_notebook_runs_from_top_to_bottom():
    notebook = NotebookClient(nbformat.read(EXAMPLES / "tour.ipynb", 4), timeout=300).execute()
    shown = [
        kind
        for cell in notebook.cells
        for out in cell.get("outputs", ())
        for kind in out.get("data", ())
    ]
    assert (shown.count("image/png"), shown.count("text/html")) == (5, 2)
