"""Dozens of short passes, on a terminal, under --verbose and in the report."""

import re
import sys
import time
from contextlib import contextmanager

import pandas as pd
import pytest
from samples import PAIRED, paired
from tuning import TUNED

import nbsql
from nbsql.cli import progress, terminal

FLAGS = ("t.csv", "--target", "y", "--id", "id", "--method", "tuned")


@pytest.fixture
def frame(tmp_path):
    result = pd.DataFrame(paired(300), columns=list(PAIRED))
    result.to_csv(tmp_path / "t.csv", index=False)
    return result


@contextmanager
def a_tenth_of_the_quiet(_session, statement):
    yield
    if statement.stage.startswith("Tuning"):
        time.sleep(progress.QUIET_SECONDS / 10)


def test_short_passes_show_progress_together(frame, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    db = nbsql.connect(frame)
    db.session.watchers += [terminal.watcher(verbose=False), a_tenth_of_the_quiet]
    db.fit(id="id", **TUNED)
    progress.status.end()
    written = capsys.readouterr().err
    shown = re.findall(r"\rTuning, pass (\d+)  ([\d.]+) s", written)
    assert len({number for number, _ in shown}) >= 3
    seconds = [float(each) for _, each in shown]
    assert seconds == sorted(seconds)
    assert seconds[0] >= progress.QUIET_SECONDS
    assert re.search(r"\r +\r$", written)  # the line is cleared


def test_a_pipe_gets_no_progress(frame, cli):
    assert "Tuning" not in cli("fit", *FLAGS).err


def test_verbose_times_every_pass_and_prints_each_form_once(frame, cli):
    written = cli("fit", *FLAGS, "--verbose").err
    timed = re.findall(r"^-- Tuning, pass (\d+): [\d.]+ s(.*)", written, re.MULTILINE)
    assert [int(number) for number, _ in timed] == list(range(1, len(timed) + 1))
    in_full = [number for number, remark in timed if not remark]
    assert written.count("\nWeights AS") == len(in_full) < len(timed)
    assert set(re.findall(r"\(as Tuning, pass (\d+),", written)) <= set(in_full)


def test_the_passes_do_not_crowd_the_scoring_out_of_the_report(frame, cli, tmp_path):
    assert cli("evaluate", *FLAGS, "--folds", "3", "--report", "page.html").status == 0
    page = (tmp_path / "page.html").read_text().partition("The SQL that ran")[2]
    first_fold = page.partition("Decision AS")[0]
    numbers = [int(each) for each in re.findall(r"<summary>Tuning, pass (\d+)", first_fold)]
    assert 0 < len(numbers) < numbers[-1]
    assert "Decision AS" in page
