"""The other ways to do nbsql's job: the article's SQL, and pulling the rows into scikit-learn."""

import json
import os
import sqlite3

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import KBinsDiscretizer, OrdinalEncoder


class Database:
    """Plain access to one engine, by the fastest driver for each direction."""

    def __init__(self, name, url):
        self.name, self.url = name, url
        self.path = url.partition(":///")[2]
        if name == "duckdb":
            self.connection = duckdb.connect(self.path)
        elif name == "sqlite":
            self.connection = sqlite3.connect(self.path, isolation_level=None)
        else:
            self.connection = sa.create_engine(url, isolation_level="AUTOCOMMIT").raw_connection()
            scheme = "mysql" if name == "mariadb" else name
            plain = sa.make_url(url).set(drivername=scheme, query={})
            self.plain_url = plain.render_as_string(hide_password=False)

    def sql(self, *statements):
        cursor = self.connection if self.name == "duckdb" else self.connection.cursor()
        for statement in statements:
            cursor.execute(statement)
        return cursor.fetchall() if cursor.description else None

    def arrow(self, query):
        if self.name == "duckdb":
            return self.connection.sql(query).to_arrow_table()
        import connectorx

        url = f"sqlite://{self.path}" if self.name == "sqlite" else self.plain_url
        parts = {"partition_on": "id", "partition_num": os.cpu_count()}
        return connectorx.read_sql(url, query, return_type="arrow", **parts)

    def adbc(self):
        import adbc_driver_postgresql.dbapi
        import adbc_driver_sqlite.dbapi

        if self.name == "sqlite":
            return adbc_driver_sqlite.dbapi.connect(self.path)
        return adbc_driver_postgresql.dbapi.connect(self.plain_url)

    def write(self, name, table):
        self.sql(f"DROP TABLE IF EXISTS {name}")
        if self.name == "duckdb":
            self.connection.from_arrow(table).create(name)
        elif self.name == "mariadb":
            types = {"int64": "BIGINT", "double": "DOUBLE"}
            columns = [f"{f.name} {types.get(str(f.type), 'VARCHAR(20)')}" for f in table.schema]
            self.sql(f"CREATE TABLE {name} ({', '.join(columns)})")
            insert = f"INSERT INTO {name} VALUES ({', '.join(['%s'] * len(columns))})"
            rows = zip(*table.to_pydict().values(), strict=True)
            self.connection.cursor().executemany(insert, rows)
        else:
            with self.adbc() as connection, connection.cursor() as cursor:
                cursor.adbc_ingest(name, table)
                connection.commit()


class ClickHouse:
    """The engine in this process, so that a pull crosses no network and is as fast as can be."""

    name = "clickhouse"

    def __init__(self, folder, by_dictionary):
        import chdb

        self.url = f"clickhouse:///default?interface=chdb&path={folder}"
        self.connection = chdb.connect(str(folder))
        self.sql("SET join_use_nulls = 1")  # for the article's floor
        if by_dictionary:
            self.sql("SET output_format_arrow_low_cardinality_as_dictionary = 1")
        self.text = "LowCardinality(String)" if by_dictionary else "String"

    def sql(self, *statements):
        results = [
            self.connection.query(statement, "JSONCompactEachRow") for statement in statements
        ]
        return [json.loads(line) for line in results[-1].bytes().splitlines()]

    def arrow(self, query):
        return self.connection.query(query, "ArrowTable")

    def write(self, name, table):
        types = {"int64": "Int64", "double": "Float64"}
        columns = [f"{f.name} {types.get(str(f.type), self.text)}" for f in table.schema]
        self.sql(f"CREATE OR REPLACE TABLE {name} ({', '.join(columns)}) ORDER BY tuple()")
        plain = [(f.name, getattr(f.type, "value_type", f.type)) for f in table.schema]
        table = table.cast(pa.schema(plain))  # chdb finds it by its name
        self.connection.query(f"INSERT INTO {name} SELECT * FROM Python(table)")


class FastPull:
    """Arrow, dictionary encoding, CategoricalNB, and a bulk write back."""

    def __init__(self, db, table, categories, numbers):
        self.db, self.table, self.categories, self.numbers = db, table, categories, numbers
        self.select = ", ".join(categories + numbers)

    def fit(self):
        rows = self.db.arrow(f"SELECT id, {self.select}, y FROM {self.table}")
        coded = {c: pc.dictionary_encode(rows[c]).combine_chunks() for c in [*self.categories, "y"]}
        self.values = {name: each.dictionary for name, each in coded.items()}
        tenths = np.arange(1, 10) / 10
        self.edges = {c: np.quantile(rows[c].slice(0, 200_000), tenths) for c in self.numbers}
        matrix = self.matrix(rows, [coded[name].indices for name in self.categories])
        self.model = CategoricalNB().fit(matrix, coded["y"].indices.to_numpy())

    def matrix(self, rows, codes):
        codes += [np.searchsorted(self.edges[name], rows[name]) for name in self.numbers]
        return np.array([np.asarray(each) for each in codes], dtype=np.int64).T

    def score(self):
        self.db.write("theirs", self.predictions())

    def predictions(self):
        rows = self.db.arrow(f"SELECT id, {self.select} FROM {self.table}")
        codes = [pc.index_in(rows[name], self.values[name]) for name in self.categories]
        chances = self.model.predict_proba(self.matrix(rows, codes))
        predicted = self.values["y"].take(self.model.classes_[chances.argmax(axis=1)])
        result = {"id": rows["id"], "predicted": predicted, "probability": chances.max(axis=1)}
        return pa.table(result)


class UsualPull(FastPull):
    """pandas, OrdinalEncoder and CategoricalNB. It gets the same bulk write back."""

    def frame(self, extra):
        query = f"SELECT {self.select}, {extra} FROM {self.table}"
        if self.db.name == "duckdb":
            return self.db.connection.sql(query).df()
        return pd.read_sql(query, sa.create_engine(self.db.url))

    def encoded(self, rows):
        parts = [self.encoder.transform(rows[self.categories])]
        return np.hstack(
            parts + ([self.bins.transform(rows[self.numbers])] if self.numbers else [])
        )

    def fit(self):
        rows = self.frame("y")
        self.encoder = OrdinalEncoder(dtype=np.int32).fit(rows[self.categories])
        if self.numbers:
            self.bins = KBinsDiscretizer(10, encode="ordinal").fit(rows[self.numbers])
        self.model = CategoricalNB().fit(self.encoded(rows), rows["y"])

    def predictions(self):
        rows = self.frame("id")
        chances = self.model.predict_proba(self.encoded(rows))
        predicted = self.model.classes_[chances.argmax(axis=1)]
        result = {"id": rows["id"], "predicted": predicted, "probability": chances.max(axis=1)}
        return pa.table(result)


class Article:
    """Article 2's queries, ported plainly. It cannot find bins, so it is handed the edges."""

    def __init__(self, db, table, categories, edges):
        self.db, self.table = db, table
        self.values = {name: name for name in categories}
        for name, own in edges.items():
            arms = " ".join(f"WHEN {name} <= {edge} THEN '{n}'" for n, edge in enumerate(own))
            self.values[name] = f"CASE {arms} ELSE 'top' END"

    def union(self, branch):
        branches = [branch(name, value) for name, value in self.values.items()]
        return " UNION ALL ".join(branches)

    def fit(self):
        counts = self.union(
            lambda name, value: (
                f"SELECT '{name}' AS attribute, {value} AS val, y AS class, COUNT(*) AS n"
                f" FROM {self.table} GROUP BY 2, 3"
            )
        )
        self.db.sql(
            "DROP TABLE IF EXISTS priors",
            "DROP TABLE IF EXISTS attrclass",
            "CREATE TABLE priors AS SELECT y AS class, COUNT(*) AS pfreq, COUNT(*) * 1e0"
            f" / (SELECT COUNT(*) FROM {self.table}) AS pprob FROM {self.table} GROUP BY y",
            "CREATE TABLE attrclass AS SELECT attribute, val, p.class AS class,"
            f" n * 1e0 / pfreq AS acprob FROM ({counts}) c JOIN priors p ON p.class = c.class",
        )

    def score(self):
        """Scores the rows that `prepare` set aside, since all of them would take many minutes."""
        cells = self.union(
            lambda name, value: f"SELECT id, '{name}' AS attribute, {value} AS val FROM sample"
        )
        double = "DOUBLE PRECISION" if self.db.name == "postgresql" else "DOUBLE"
        analyze = ["ANALYZE dense"] * (self.db.name == "postgresql")
        index = ["CREATE INDEX by_value ON dense (attribute, val)"] * (
            self.db.name in ("sqlite", "mariadb")
        )
        self.db.sql(
            *(f"DROP TABLE IF EXISTS {name}" for name in ("dense", "fit", "theirs")),
            "CREATE TABLE dense AS SELECT v.attribute AS attribute, v.val AS val, p.class AS class,"
            f" CAST(pprob AS {double}) AS pprob,"
            f" CAST(COALESCE(acprob, 0.001) AS {double}) AS fprob"
            " FROM (SELECT DISTINCT attribute, val FROM attrclass) v CROSS JOIN priors p"
            " LEFT JOIN attrclass a"
            " ON a.attribute = v.attribute AND a.val = v.val AND a.class = p.class",
            *analyze,
            *index,
            "CREATE TABLE fit AS SELECT id, class, LN(pprob) + SUM(LN(fprob)) AS score"
            f" FROM ({cells}) t JOIN dense d ON d.attribute = t.attribute AND d.val = t.val"
            " GROUP BY id, class, pprob",
            *["CREATE INDEX by_id ON fit (id)"] * (self.db.name == "sqlite"),
            "CREATE TABLE theirs AS SELECT f.id, MAX(class) AS predicted FROM fit f"
            " JOIN (SELECT id, MAX(score) AS best FROM fit GROUP BY id) b"
            " ON b.id = f.id AND score = best GROUP BY f.id",
        )

    def prepare(self, rows):
        self.db.sql(
            "DROP TABLE IF EXISTS sample",
            f"CREATE TABLE sample AS SELECT * FROM {self.table} WHERE id < {rows}",
        )
