"""Runs the commands of docs/guide.md on a small made-up table of the same columns."""

import random
import re
import shlex
from datetime import date, timedelta

from conftest import ROOT, only_on

COLUMNS = {
    "id": "integer",
    "day": "date",
    "carrier": "text",
    "origin": "text",
    "dest": "text",
    "hour": "integer",
    "distance": "integer",
    "late": "boolean",
}
DISTANCES = {"BOS": 190, "ORD": 730, "MIA": 1090, "DEN": 1620, "SFO": 2570}
NIGHT = 200  # flights on each of the two days that are scored


def flights():
    chance = random.Random(0)
    days = [date(2013, 1, 1) + timedelta(chance.randrange(334)) for _ in range(2500)]
    days += [date(2013, 12, 1), date(2013, 12, 2)] * NIGHT
    for id, day in enumerate(days):
        carrier, origin = chance.choice(["AA", "EV", "UA"]), chance.choice(["EWR", "JFK"])
        dest, hour = chance.choice(list(DISTANCES)), chance.randrange(5, 23)
        is_late = chance.random() < 0.02 + 0.3 * (carrier == "EV" and hour > 12)
        yield id, day, carrier, origin, dest, hour, DISTANCES[dest], is_late


def commands():
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "guide.md").read_text(), re.S)
    return [shlex.split(block.replace("\\\n", ""))[1:] for block in blocks]


@only_on("duckdb", "postgresql")
def test_the_guide(engine, cli, monkeypatch):
    engine.table("flights", COLUMNS, list(flights()))
    monkeypatch.setenv("NBSQL_URL", engine.url)
    fit, evaluate, predict, usual_night, kilometres = commands()

    assert cli(*fit).status == 0
    verdict = cli(*evaluate).out
    assert verdict.startswith("AUC 0.")
    assert "cutoff" in verdict
    assert "Warning" not in verdict

    assert cli(*predict).err == f"Wrote {NIGHT} rows to scores.\n"
    assert f"replacing {NIGHT} earlier rows" in cli(*predict).err
    assert engine.sql("SELECT COUNT(*) FROM scores") == [(NIGHT,)]
    flagged = engine.sql("SELECT reason_1, reason_2 FROM scores WHERE predicted")
    assert {frozenset(reasons) for reasons in flagged} == {frozenset({"carrier", "hour"})}

    assert cli(*usual_night).status == 0
    alarm = cli(*kilometres)
    assert alarm.status == 3
    assert "above 0.25 for 'distance'" in alarm.err
