"""Tuned finds the parts of a date that matter, and keeps a trend inside its period."""

from datetime import date, datetime, timedelta

import pytest
from pytest import approx
from tuning import TUNED, chance_of, drawn, tuned

import nbsql

START = datetime(2021, 1, 1)
RULES = {
    "weekday": lambda at: at.weekday() > 4,
    "month": lambda at: at.month in (6, 7, 12),
    "hour": lambda at: at.hour < 6,
}


def moments(days, chance_at, count=4000):
    def row(chance):
        at = START + timedelta(minutes=chance.randrange(days * 24 * 60))
        return {"at": at, "y": int(chance.random() < chance_at(at))}

    return drawn(count, row)


def by_rule(rule):
    return lambda at: 0.9 if rule(at) else 0.1


@pytest.mark.parametrize("options", [{}, {"calendar": "at"}], ids=["by itself", "asked"])
@pytest.mark.parametrize("part", RULES)
def test_a_part_of_a_date_holds_for_later_years(part, options):
    truth = by_rule(RULES[part])
    model = tuned(moments(3 * 365, truth), **options)
    later = [datetime(2030, 1, 1) + timedelta(hours=83 * n) for n in range(105)]
    errors = [abs(chance_of(model, at=at) - truth(at)) for at in later]
    assert max(errors) < 0.25
    assert sum(errors) / len(errors) < 0.06


def test_a_date_without_a_time_has_a_weekday():
    frame = moments(200, by_rule(RULES["weekday"]), count=1500)
    model = tuned(frame.assign(at=frame["at"].dt.date))
    assert chance_of(model, at=date(2030, 1, 5)) > 0.8  # a Saturday
    assert chance_of(model, at=date(2030, 1, 7)) < 0.2


@pytest.mark.parametrize("days", [200, 1100])
def test_a_trend_decides_only_within_the_training_period(days):
    model = tuned(moments(days, lambda at: 0.05 + 0.9 * (at - START).days / days))

    def average(first_day, count):
        times = [START + timedelta(first_day + n, hours=n % 24) for n in range(count)]
        return sum(chance_of(model, at=at) for at in times) / count

    assert average(1, 14) < 0.2
    assert average(days - 15, 14) > 0.8
    assert average(days + 1, 28) == approx(0.5, abs=0.12)
    assert average(-60, 28) == approx(0.5, abs=0.12)


def test_calendar_leaves_the_trend_out():
    model = tuned(moments(1100, lambda at: 0.9 if at.year > 2021 else 0.1), calendar="at")
    one_monday, another = datetime(2021, 3, 1, 12), datetime(2023, 3, 6, 12)
    assert chance_of(model, at=one_monday) == chance_of(model, at=another)


def test_held_out_months_are_judged_by_the_other_columns():
    def row(chance):
        day, a = chance.randrange(300), chance.randrange(2)
        # The class grows commoner for 250 days, and then drops back.
        drift = 0.3 * (day / 125 - 1) if day < 250 else 0
        y = int(chance.random() < 0.32 + 0.36 * a + drift)
        return {"at": START + timedelta(day), "a": "uv"[a], "y": y}

    later = f"\"at\" >= TIMESTAMP '{START + timedelta(250)}'"
    result = nbsql.connect(drawn(4000, row)).evaluate(**TUNED, test_where=later)
    assert result.accuracy > 0.62  # at best 0.68, and 0.5 if the trend ran on


def test_a_column_may_be_named_like_a_part_of_a_date():
    frame = moments(100, by_rule(RULES["weekday"]), count=800)
    model = tuned(frame.assign(**{"at (weekday)": ["u", "v"] * 400}))
    assert chance_of(model, **{"at": datetime(2030, 1, 5), "at (weekday)": "u"}) > 0.7
