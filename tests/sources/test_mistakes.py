"""Slips that would give a wrong result in silence, unless they were caught."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import nbsql


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, rows):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(rows.replace(" ", "\n") + "\n")
        return Path(name)

    return write


def test_a_test_label_of_the_wrong_kind_is_not_dropped(engine):
    engine.table("t", {"v": "text", "y": "integer"}, [("p", 1), ("q", 2)])
    engine.table("held", "v y", [("p", "1"), ("q", "other")])
    with pytest.raises(nbsql.Error, match="'other'"):
        engine.connect().evaluate("t", target="y", test="held")


def test_nor_is_one_in_a_file(file):
    db = nbsql.connect(file("t.csv", "v,y p,1 q,2"))
    with pytest.raises(nbsql.Error, match="'other'"):
        db.evaluate(target="y", test=file("held.csv", "v,y p,1 q,other"))


@pytest.mark.parametrize(("x", "learned"), [(999999999.0, True), (50.0, False)])
def test_forgetting_cannot_corrupt_a_gaussian_feature(engine, x, learned):
    columns = {"x": "number", "y": "text"}
    engine.table("t", columns, [(1, "a"), (2, "a"), (3, "b"), (5, "b")])
    engine.table("odd", columns, [(x, "a")])
    model = engine.connect().fit("t", target="y", gaussian="x")
    before = (model.update("odd") if learned else model).parameters
    cause = "too far from the rest" if learned else "more than the model has learned"
    with pytest.raises(nbsql.Error, match=f"{cause}.*Nothing was forgotten"):
        model.forget("odd")
    engine.release()
    assert cause in engine.run_script(nbsql.emit.forget("odd", source=engine.url))[1]
    assert engine.connect().model().parameters.counts.freq == before.counts.freq


def test_forgetting_an_ordinary_gaussian_value(embedded):
    embedded.table(
        "t", {"x": "number", "y": "text"}, [(1, "a"), (2, "a"), (9, "a"), (3, "b"), (5, "b")]
    )
    db = embedded.connect()
    ours = db.fit("t", target="y", gaussian="x").forget("t", where="x = 9")
    refit = db.fit("t", target="y", gaussian="x", where="x <> 9", model="refit")
    assert ours.predict_one({"x": 2.5}).scores == approx(refit.predict_one({"x": 2.5}).scores)


def test_misspelt_attributes(file):
    tall = nbsql.connect(file("tall.csv", "id,k,v 1,age,5 1,y,a 2,age,7 2,y,b"))
    for option in "numeric", "exclude", "features":
        with pytest.raises(nbsql.Error, match="Did you mean 'age'"):
            tall.fit(long="id,k,v", target="y", **{option: "agee"})
    model = nbsql.connect(file("wide.csv", "age,y 5,a 7,b")).fit(target="y")
    with pytest.raises(nbsql.Error, match="'AGE' as 'age'"):
        model.predict(file("new.csv", "id,k,v 1,AGE,5"), long="id,k,v")


def test_equal_numbers_in_files_are_one_category(file):
    model = nbsql.connect(file("t.csv", "v,y 1,p 2,q")).fit(target="y", categorical="v")
    assert [row.predicted for row in model.predict(file("new.csv", "v 1.0 2.00"))] == ["p", "q"]


def test_an_update_cannot_respell_a_class(file):
    model = nbsql.connect(file("t.csv", "v,y p,0.0 q,1.0")).fit(target="y")
    with pytest.raises(nbsql.Error, match="Spell them alike"):
        model.update(file("more.csv", "v,y p,0 q,1"))


def test_another_file_of_the_same_name_is_another_table(file):
    nbsql.connect(file("eu/t.csv", "v,y p,a q,b")).fit(target="y")
    with pytest.raises(nbsql.Error, match="--replace"):
        nbsql.connect(file("us/t.csv", "v,y p,c q,d")).fit(target="y")


def test_a_report_replaces_only_a_report(file):
    db = nbsql.connect(file("t.csv", "v,y p,a q,b p,a q,b"))
    assert [db.evaluate(target="y", folds=2, report="r.html").rows for _ in range(2)] == [4, 4]
    with pytest.raises(nbsql.Error, match="not a report"):
        db.evaluate(target="y", report=file("index.html", "<p>mine"))


def test_dates_as_edges_and_as_a_gaussian_feature(file):
    db = nbsql.connect(file("t.csv", "day,y 2024-01-01,a 2024-01-09,a 2024-03-01,b 2024-03-05,b"))
    for options in {"edges": "day=2024-02-01"}, {"gaussian": "day"}:
        assert db.fit(target="y", **options).predict_one({"day": "2024-02-20"}).predicted == "b"


def test_a_frame_with_empty_or_numbered_columns():
    frame = pd.DataFrame({"x": [1.5, 2.5, 3.5], "v": list("ppq"), 2: list("aab")})
    model = nbsql.connect(frame).fit(target=2, bins=np.int64(4))
    for empty in None, np.nan:
        rows = model.predict(frame.assign(x=empty, v=empty))
        assert [row.probability for row in rows] == approx([2 / 3] * 3)
    for job in lambda: model.predict([{"x": 1}]), lambda: model.predict_one(None):
        with pytest.raises(nbsql.UsageError):
            job()


def test_a_frame_of_intervals_and_periods():
    frame = pd.DataFrame(
        {
            "band": pd.cut([1, 2, 8, 9, np.nan], [0, 5, 10]),
            "month": pd.PeriodIndex(["2024-01"] * 2 + ["2024-02"] * 3, freq="M"),
            "y": list("aabbb"),
        }
    )
    model = nbsql.connect(frame).fit(target="y")
    assert {value for value, _ in model.parameters.counts.of("band")} == {"(0, 5]", "(5, 10]"}
    rows = list(model.predict(frame))
    assert [row.predicted for row in rows] == list("aabbb")
    alone = [model.predict_one(row).probability for row in frame.to_dict("records")]
    assert alone == approx([row.probability for row in rows])


def test_vertical_numbers_are_read_as_the_file_spells_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def fitted(numbers, **file_options):
        rows = (f"{n};x;{x}\n{n};code;007\n{n};y;{n % 2}\n" for n, x in enumerate(numbers))
        (tmp_path / "long.csv").write_text("id;name;value\n" + "".join(rows))
        db = nbsql.connect("long.csv", **file_options)
        model = db.fit(long="id,name,value", target="y", numeric="x", replace=True)
        return model.parameters, list(model.predict(long="id,name,value"))

    clean = fitted(["1234", "2.5", "900", "NA"])
    assert [value for value, _ in clean[0].counts.of("code")] == ["007"]
    assert fitted(["1.234", "2,5", "900", "NA"]) == clean
    assert fitted(["1,234", "2.5", "900", "NA"]) == clean
    assert fitted(["1.234", "2.500", "900"], decimal=",") == fitted(["1234", "2500", "900"])
    with pytest.raises(nbsql.Error, match=r"data row 1 holds '1\.234'.*--decimal"):
        fitted(["1.234", "2.500", "900"])


def test_whole_numbers_in_vertical_rows_stay_exact(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [(n, 2**53 + n % 2, n % 2) for n in range(4)]
    wide, long = tmp_path / "wide.csv", tmp_path / "long.csv"
    wide.write_text("id,code,y\n" + "".join(f"{n},{code},{y}\n" for n, code, y in rows))
    long.write_text("id,a,v\n" + "".join(f"{n},code,{code}\n{n},y,{y}\n" for n, code, y in rows))
    model = nbsql.connect(wide).fit(target="y", id="id", categorical="code")
    assert [row.predicted for row in model.predict(long, long="id,a,v")] == [0, 1, 0, 1]
    doubled = {cell: 2 * freq for cell, freq in model.parameters.counts.freq.items()}
    assert model.update(long, long="id,a,v").parameters.counts.freq == doubled
