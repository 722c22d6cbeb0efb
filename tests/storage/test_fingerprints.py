"""The digests in stored models, views and scripts outlast any change to the Spec class."""

from dataclasses import dataclass

import pytest
from stored_models import COUNTED, restored

import nbsql
from nbsql.model.spec import Spec
from nbsql.storage.fingerprints import layout_fingerprint, rules_fingerprint


@dataclass(frozen=True)
class LaterSpec(Spec):
    newer: int = 0


@pytest.mark.parametrize("name", COUNTED)
def test_a_new_field_changes_a_digest_only_where_it_is_used(name):
    connection = restored("duckdb")
    stored = connection.sql(f"SELECT name FROM {name}_info WHERE item = 'layout' ORDER BY seq")
    model = nbsql.connect(connection).model(name).parameters
    settings = {key: getattr(model.spec, key) for key in Spec.__dataclass_fields__}

    def digests(spec):
        return [(layout_fingerprint(spec, model.edges),), (rules_fingerprint(spec, model.edges),)]

    assert digests(model.spec) == digests(LaterSpec(**settings)) == stored.fetchall()
    assert digests(LaterSpec(**settings, newer=1)) != digests(model.spec)
