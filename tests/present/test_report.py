"""The page that evaluate --report writes."""

import os
import re
import shutil
import subprocess

import pandas
import pytest
from sklearn import metrics

import nbsql
from nbsql.api.demo import LENSES
from nbsql.evaluate.histograms import Bucket
from nbsql.present import curves

LABELS = ["<script>document.title='run'</script>", r"$\frac$ 猫🙂", "\x1b[31m\u202e"]


@pytest.fixture
def page(tmp_path):
    frame = pandas.DataFrame({"<img src=x>": LABELS * 20, "</title>": LABELS * 20})
    nbsql.connect(frame).evaluate(target="</title>", report=tmp_path / "report.html")
    return tmp_path / "report.html"


@pytest.mark.filterwarnings("error::UserWarning")
def test_the_page_is_whole_and_self_contained(page):
    text = page.read_text(encoding="utf-8")
    assert text.count("<svg") == 4
    for part in "Accuracy 100.0%", "Confusion matrix", "P(value | class)", "AttrClass", LABELS[1]:
        assert part in text
    assert not re.search(r"<script|<img|<link|@import|href=\"[^#]|url\([^#]|[\x1b\u202e]", text)


def test_a_browser_shows_labels_as_text(page, tmp_path):
    if not (browser := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync dump-dom"
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [browser, *(f"--{flag}" for flag in flags.split())]
    command += [f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, timeout=60, check=True).stdout.decode()
    assert "<title>Predicting &lt;/title&gt; in " in dom
    assert "<bdi>&lt;script&gt;document.title='run'&lt;/script&gt;</bdi>" in dom
    assert len(re.findall(r"</h3><svg.*?<path.*?</svg>\s*<figcaption", dom, re.S)) == 4


def test_curves():
    counts = [(0.95, 3, 1), (0.91, 1, 0), (0.2, 1, 4)]
    histogram = [Bucket(p, yes, no, p, p, int(p * 10)) for p, yes, no in counts]
    truth, chances = [1, 1, 1, 0, 1, 1, 0, 0, 0, 0], [0.95] * 4 + [0.91] + [0.2] * 5
    false, true, _ = metrics.roc_curve(truth, chances, drop_intermediate=False)
    assert curves.roc(histogram) == list(zip(false, true, strict=True))
    precision, recall, _ = metrics.precision_recall_curve(truth, chances)
    assert curves.precision_recall(histogram)[1:] == [*zip(recall, precision, strict=True)][-2::-1]
    assert curves.lift(histogram)[1:] == [(0.4, 1.5), (0.5, 1.6), (1, 1)]
    assert curves.calibration(histogram) == [(0.2, 0.2), (pytest.approx(0.942), 0.8)]


def test_one_held_out_row_has_no_curves(cli, tmp_path):
    cli("evaluate", LENSES, "--target", "lens", "--holdout", 1, "--report", "r.html")
    assert "Curves need held-out rows" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [("r.pdf", 2, "must end in .html"), ("nowhere/r.html", 1, "no folder nowhere")],
)
def test_a_bad_path_is_refused_before_any_work(cli, path, status, message):
    outcome = cli("evaluate", LENSES, "--target", "no such column", "--report", path)
    assert outcome.status == status
    assert message in outcome.err
