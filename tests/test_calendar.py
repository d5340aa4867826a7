"""Checks the date and time functions against Python's calendar, on seeded random instants."""

import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)
ZONES = ["UTC", "America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu", "Europe/London"]


def micros(moment):
    return (moment - EPOCH) // MICROSECOND


def instants(first_year, last_year):
    """A FROM clause with a column `t`, and its values in the order of its column `n`."""
    generator = random.Random(first_year)
    bounds = [micros(datetime(year, 6, 1, tzinfo=UTC)) for year in (first_year, last_year)]
    numbers = sorted(generator.randrange(*bounds) for _ in range(500))
    clause = f"FROM (SELECT n, TIMESTAMP_MICROS(n) AS t FROM UNNEST({numbers}) AS n)"
    return clause, [EPOCH + number * MICROSECOND for number in numbers]


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize("years", [(1975, 2040), (2040, 9999)])
def test_fields_and_periods_agree_with_python(project, zone, years):
    layout = "%Y %m %d %j %G %V %u %w %U %W %A %b %H %I %p %M %S %z"
    source, moments = instants(*years)
    rows = project.rows(f"""
        SELECT FORMAT_TIMESTAMP('{layout}', t, '{zone}'),
          EXTRACT(WEEK(MONDAY) FROM t AT TIME ZONE '{zone}'),
          TIMESTAMP_TRUNC(t, ISOWEEK, '{zone}'),
          TIMESTAMP_TRUNC(t, MONTH, '{zone}')
        {source} ORDER BY n""")

    def expected(moment):
        local = moment.astimezone(ZoneInfo(zone))
        midnight = local.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
        return [
            local.strftime(layout),
            str(int(local.strftime("%W"))),
            str(micros(midnight - timedelta(days=local.weekday()))),
            str(micros(midnight.replace(day=1))),
        ]

    assert rows == [expected(moment) for moment in moments]


@pytest.mark.parametrize(
    "layout",
    [
        "%F %H:%M:%E*S%Ez",
        "%A, %e %B %Y %l:%M:%E6S %p %Z",
        "%G-W%V-%u %k %M %E*S %z",
        "%J/%G %R:%E9S %z",
        "%C%y%j%H%M%E6S%z",
        "%E4Y %U %a %R:%E*S %Ez",
        "%W %w %Y %R:%E*S %Ez",
    ],
)
def test_parsing_returns_what_was_formatted(project, layout):
    source, moments = instants(1, 9999)
    rows = project.rows(f"""
        SELECT PARSE_TIMESTAMP('{layout}', FORMAT_TIMESTAMP('{layout}', t, 'America/St_Johns'))
        {source} ORDER BY n""")
    assert rows == [[str(micros(moment))] for moment in moments]
