"""Row access policies hold for a table's past, in transactions and for jobs that write."""

import time

import pytest

from server import refusal
from warehouse import Warehouse

NORTH = "GRANT TO ('allUsers') FILTER USING (region = 'north')"
HIDDEN = "due to row access policies"


@pytest.fixture
def ed(team):
    """An editor of Ann's dataset."""
    team.ann.query("GRANT `roles/bigquery.dataEditor` ON SCHEMA hr TO 'user:ed@example.com'")
    return Warehouse(team.ed.server, team.id)


@pytest.mark.parametrize(
    "history",
    [
        "ALTER TABLE hr.pay RENAME TO wages; POLICY hr.wages",
        "ALTER TABLE hr.pay RENAME TO wages; POLICY hr.wages; DROP TABLE hr.wages",
        "ALTER TABLE hr.pay RENAME TO wages; POLICY hr.wages; "
        "ALTER TABLE hr.wages SET OPTIONS (expiration_timestamp = CURRENT_TIMESTAMP())",
        "ALTER TABLE hr.pay ADD COLUMN n INT64; POLICY hr.pay; DROP TABLE hr.pay",
        "TRUNCATE TABLE hr.pay; POLICY hr.pay; CREATE OR REPLACE TABLE hr.pay (n INT64)",
    ],
)
def test_a_later_policy_guards_the_past(team, ed, history):
    [[then]] = ed.rows("SELECT UNIX_MILLIS(CURRENT_TIMESTAMP()) + 1")
    time.sleep(0.003)
    for step in history.split("; "):
        table = step.removeprefix("POLICY ")
        team.ann.query(step if table == step else f"CREATE ROW ACCESS POLICY p ON {table} {NORTH}")
    clone = f"CREATE TABLE d.c CLONE hr.pay FOR SYSTEM_TIME AS OF TIMESTAMP_MILLIS({then})"
    assert HIDDEN in refusal(ed.query, clone).message
    assert HIDDEN in refusal(ed.call, "GET", f"/datasets/hr/tables/pay@{then}/data").message
