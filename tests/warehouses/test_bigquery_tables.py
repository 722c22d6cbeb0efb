"""What nbsql reads and writes on BigQuery, through Google's driver and a stand-in."""

import re
import signal
import threading
from urllib.parse import quote

import pytest
import sqlalchemy as sa
from pytest import approx
from samples import KEYED_T, T, exact, keyed

import nbsql

pytest_plugins = ["bigquery_stand_in"]
pytestmark = pytest.mark.stand_in

OPTIONS = {"target": "y", "id": "id"}
BLIND = {"dialect": "bigquery", "columns": KEYED_T, **OPTIONS}
RED = {"color": "red", "size": "S"}


@pytest.fixture
def db(bigquery):
    bigquery.table("t", KEYED_T, keyed(T))
    return bigquery.connect()


def assert_scored(rows, training=T, scored=T):
    expected = [max(exact(training, row[:-1]).values()) for row in scored]
    assert [row[-1] for row in sorted(rows)] == approx(expected, abs=1e-9)


def refuse(bigquery, start):
    """Has the service refuse each statement that starts so."""
    from googlesql import RefusalError

    def before_job(sql):
        if re.search(f"^{start}", sql, re.MULTILINE):
            raise RefusalError("Quota exceeded.")

    bigquery.service.before_job = before_job


def test_a_view_follows_a_refit_and_a_table_is_refilled(bigquery, db):
    first = db.fit("t", where="id > 0", **OPTIONS)
    first.predict("t", id="id", view="live")
    first.predict("t", id="id", into="scores")
    assert_scored(bigquery.sql("SELECT * FROM scores"), T[1:])
    db.fit("t", **OPTIONS).predict("t", id="id", into="scores", replace=True)
    for name in "live", "scores":
        assert_scored(bigquery.sql(f"SELECT * FROM {name}"))
    assert db.models() == ["nb_t"]
    db.drop("nb_t")
    assert bigquery.tables() == ["live", "scores", "t"]


def test_update_and_forget_live_and_by_script(bigquery, db):
    model = db.fit("t", where="id > 1", **OPTIONS).update("t", where="id < 2")
    assert_scored(model.predict("t", id="id"))
    db.forget("t", where="id < 2")
    bigquery.sql(nbsql.emit.update("t", where="id = 1", model="nb_t", **BLIND))
    assert_scored(db.model().predict("t", id="id"), T[1:])


def test_a_failed_refit_leaves_the_old_model_and_no_open_transaction(bigquery, db):
    before = db.fit("t", **OPTIONS).parameters
    refuse(bigquery, r"MERGE \S+nb_t_weights")
    with pytest.raises(nbsql.Error, match=r"refused the Weights step: Quota exceeded\.$"):
        db.fit("t", where="id > 0", **OPTIONS)
    assert bigquery.statements[-1] == "ROLLBACK TRANSACTION"
    assert db.model().parameters == before

    passed, complaint = bigquery.run_script(nbsql.emit.fit("t", where="y = 'a'", **BLIND))
    assert not passed and "from 2 to 500 classes" in complaint
    assert db.model().parameters == before


def test_append_replaces_only_the_same_ids(bigquery):
    columns = KEYED_T | {"id": "text"}
    bigquery.table("t", columns, [(id, *row) for id, row in zip("ABCab", T, strict=True)])
    model = bigquery.connect().fit("t", model="m.json", **OPTIONS)
    model.predict("t", id="id", where="id < 'a'", into="scores", append=True)
    model.predict("t", id="id", where="id IN ('C', 'a')", into="scores", append=True)
    script = nbsql.emit.predict(
        "t",
        source=bigquery.url,
        model="m.json",
        id="id",
        where="id > 'C'",
        into="scores",
        append=True,
    )
    bigquery.sql(script)
    assert_scored(bigquery.sql("SELECT * FROM scores"))
    assert bigquery.tables() == ["scores", "t"]


def test_replace_spares_what_is_read_or_holds_no_predictions(bigquery, db):
    model = db.fit("t", model="m.json", **OPTIONS)
    model.predict("t", into="scores")
    bigquery.add_dataset("other")
    bigquery.sql("CREATE VIEW other.v AS SELECT id, color, size, y FROM shop.scores WHERE id = 0")
    bigquery.table("mine", "a", [("kept",)])
    with pytest.raises(nbsql.Error, match="is read to make the result"):
        model.predict("other.v", into="scores", replace=True)
    with pytest.raises(nbsql.Error, match="holds no such predictions"):
        model.predict("t", into="mine", replace=True)
    script = nbsql.emit.predict("t", model="m.json", into="mine", replace=True, **BLIND)
    assert not bigquery.run_script(script)[0]
    assert bigquery.sql("SELECT * FROM mine") == [("kept",)]
    assert len(bigquery.sql("SELECT * FROM scores")) == len(T)


@pytest.mark.parametrize("name", ["`my-project-1.shop.scores`", "my-project-1.shop.scores"])
def test_a_script_sees_what_a_query_reads_however_it_is_quoted(name):
    query = f"SELECT * FROM {name}"
    with pytest.raises(nbsql.Error, match="is read to make the result"):
        nbsql.emit.predict(query=query, model="m", into="shop.scores", replace=True, **BLIND)


def test_a_blind_view_needs_datasets(bigquery, db):
    with pytest.raises(nbsql.Error, match=r"no default dataset .* DATASET\.NAME"):
        nbsql.emit.predict("shop.t", model="nb_t", view="live", **BLIND)
    db.fit("t", **OPTIONS)
    script = nbsql.emit.predict("shop.t", model="shop.nb_t", view="live", replace=True, **BLIND)
    bigquery.sql(script, script)
    assert_scored(bigquery.sql("SELECT * FROM live"))


def test_a_view_that_is_too_long_is_refused(tmp_path):
    rows = tmp_path / "t.csv"
    rows.write_text("code,y\n" + "".join(f"{'x' * 200}{n % 1500},{n % 2}\n" for n in range(3000)))
    model = nbsql.connect(rows).fit(target="y", model=tmp_path / "m.json")
    with pytest.raises(nbsql.Error, match=r"longer than the 256,000 characters .* --into"):
        nbsql.emit.predict(
            "d.t", dialect="bigquery", columns={"code": "text"}, model=model, view="d.v"
        )


def test_case_counts_in_a_dataset_that_ignores_it(bigquery):
    """The evaluator has no such collation, and so fails at any comparison that would use one."""
    bigquery.add_dataset("lax", collation="und:ci")
    rows = [
        ("us", "S", "a"),
        ("US", "S", "A"),
        ("US", "L", "A"),
        ("us", "L", "a"),
        ("us", "L", "A"),
    ]
    bigquery.table("lax.t", KEYED_T, keyed(rows))
    assert not bigquery.run_script("SELECT * FROM lax.t WHERE y = 'a'")[0]
    db = bigquery.connect(bigquery.url_of("lax"))
    db.fit("t", **OPTIONS)
    bigquery.sql(nbsql.emit.fit("lax.t", model="lax.scripted", **BLIND))
    for name in "nb_t", "scripted":
        script = nbsql.emit.predict("lax.t", model=f"lax.{name}", **BLIND)
        assert_scored(bigquery.sql(script), rows, rows)
    assert_scored(db.model("nb_t").predict("t", id="id"), rows, rows)


def test_every_read_has_the_filter_that_a_partitioned_table_may_require(bigquery, db):
    model = db.fit("t", where="id >= 0", **OPTIONS)
    for _ in range(2):
        model.predict("t", id="id", where="id >= 0", into="scores", append=True)
    sent = "\n".join(bigquery.statements + bigquery.service.dry_runs)
    reads = re.findall(r"`shop`\.`t`.{0,40}", sent, re.DOTALL)
    assert reads and all("id >= 0" in read for read in reads)


def test_a_querys_columns_are_found_without_running_it(bigquery, db):
    bigquery.statements.clear()
    with pytest.raises(nbsql.Error, match="color"):
        db.fit(query="SELECT color, y FROM t", target="colour", model="m.json")
    assert bigquery.statements == []


def test_a_url_without_a_dataset_needs_one_in_each_name(bigquery, db, caplog):
    db = bigquery.connect(bigquery.url_of(""))
    for table, unnamed in ("t", "t"), ("shop.t", "nb_t"):
        with pytest.raises(nbsql.Error, match=rf"dataset for {unnamed}.*my-project-1/DATASET"):
            db.fit(table, **OPTIONS)
    model = db.fit("my-project-1.shop.t", model="shop.m", **OPTIONS)
    assert_scored(model.predict(query="SELECT * FROM shop.t", id="id"))
    assert db.models("shop") == ["shop.m"]
    assert db.models() == [] and "names no dataset" in caplog.text


def test_a_name_in_another_case_is_found_and_a_missing_one_is_named(bigquery, db):
    assert db.fit("T", target="Y", id="ID", model="m.json").target == "y"
    with pytest.raises(nbsql.Error, match="Not found: Dataset my-project-1:shops"):
        db.fit("shops.t", **OPTIONS)
    for name in "my-project-1:shop.t", "`my-project-1.shop.t`":
        with pytest.raises(nbsql.Error, match="with dots and no backticks"):
            db.fit(name, **OPTIONS)


def test_a_users_engine_keeps_its_limits_and_its_location(bigquery, db):
    engine = sa.create_engine(
        f"{bigquery.url}&maximum_bytes_billed=1000000&location=EU",
        connect_args={"prefer_bqstorage_client": False},
    )
    bigquery.service.configurations.clear()
    db = bigquery.connect(engine)
    db.fit("t", **OPTIONS)
    assert db.fit("t", **OPTIONS).predict_one(RED).predicted == "a"
    assert "COMMIT TRANSACTION" in bigquery.statements
    limits = {each["query"]["maximumBytesBilled"] for each in bigquery.service.configurations}
    assert limits == {"1000000"}


def test_ctrl_c_cancels_the_job(bigquery, db, request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job has none
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    main_thread = threading.main_thread().ident
    bigquery.service.before_results = lambda: signal.pthread_kill(main_thread, signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        db.fit("t", model="m.json", **OPTIONS)
    assert bigquery.service.cancelled == bigquery.statements[-1:]


def test_the_command_says_what_is_wrong_with_a_url_and_shows_no_key(bigquery, db, cli, recwarn):
    start, fit = f"bigquery://{bigquery.project}/shop?", ("--table", "t", "--target", "y")
    key = f"credentials_base64={quote(bigquery.key_text)}"
    outcomes = {
        "Fitted nb_t": cli("fit", start + key, *fit, "--verbose"),
        "gone.json": cli("fit", f"{start}credentials_path=gone.json", *fit),
        "not a URL that bigquery takes": cli("fit", start + key[:-40], *fit),
        "Leave out destination": cli("fit", f"{start}{key}&destination=p.shop.t", *fit),
    }
    for expected, outcome in outcomes.items():
        assert expected in outcome.err
        assert bigquery.key_text[100:140] not in outcome.out + outcome.err
    assert not recwarn
