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


def begin(person):
    """The options of a query in a new transaction."""
    session = person.query("BEGIN TRANSACTION", createSession=True)["sessionInfo"]["sessionId"]
    return {"connectionProperties": [{"key": "session_id", "value": session}]}


@pytest.mark.parametrize("name", ["pay", "wages"])
def test_a_policy_counts_at_once_in_a_transaction(team, ed, name):
    inside = begin(ed)
    if name != "pay":
        team.ann.query(f"ALTER TABLE hr.pay RENAME TO {name}")
    team.ann.query(f"CREATE ROW ACCESS POLICY p ON hr.{name} {NORTH}")
    assert ed.rows("SELECT region FROM hr.pay", **inside) == [["north"]]
    for sql in ["DELETE hr.pay WHERE TRUE", "SELECT * FROM `hr.p*`"]:
        assert HIDDEN in refusal(ed.query, sql, **inside).message


def test_a_transaction_is_checked_again_at_its_commit(team, ed):
    inside = begin(ed)
    ed.query("DELETE hr.pay WHERE TRUE", **inside)
    team.ann.query(f"CREATE ROW ACCESS POLICY p ON hr.pay {NORTH}")
    assert HIDDEN in refusal(ed.query, "COMMIT", **inside).message
    assert ed.rows("SELECT region FROM hr.pay") == [["north"]]


def test_a_filter_is_not_applied_to_another_column_of_its_name(team, ed):
    inside = begin(ed)
    team.ann.query(
        f"""ALTER TABLE hr.pay RENAME COLUMN region TO place;
            ALTER TABLE hr.pay RENAME COLUMN amount TO region;
            CREATE ROW ACCESS POLICY p ON hr.pay {NORTH}"""
    )
    assert HIDDEN in refusal(ed.query, "SELECT * FROM hr.pay", **inside).message


def test_a_revocation_counts_in_a_transaction_after_a_rename(team):
    role, gus = "`roles/bigquery.dataViewer`", "'user:gus@example.com'"
    team.ann.query(f"GRANT {role} ON TABLE hr.pay TO {gus}")
    inside = begin(team.gus)
    team.ann.query(
        f"ALTER TABLE hr.pay RENAME TO wages; REVOKE {role} ON TABLE hr.wages FROM {gus}"
    )
    assert refusal(team.gus.query, "SELECT * FROM hr.pay", **inside).status == 403


def in_hr(person, table):
    return person.reference(table) | {"datasetId": "hr"}


def test_a_job_may_do_no_more_to_its_destination_than_a_statement(team, ed):
    team.ann.query(
        f"""CREATE TABLE hr.days PARTITION BY day AS
            SELECT region, DATE '2026-01-01' AS day FROM hr.pay;
            CREATE ROW ACCESS POLICY p ON hr.days {NORTH}"""
    )

    def write(table, disposition, more="", **options):
        sql = f"SELECT 'north' AS region, DATE '2026-01-01' AS day{more}"
        options |= {"destinationTable": in_hr(ed, table), "writeDisposition": disposition}
        return ed.run(sql, **options)["status"].get("errorResult", {}).get("reason")

    adding = {"schemaUpdateOptions": ["ALLOW_FIELD_ADDITION"]}
    assert write("days", "WRITE_APPEND", ", 1 AS n", **adding) == "accessDenied"
    assert write("days$20260101", "WRITE_TRUNCATE") == "accessDenied"
    assert write("days", "WRITE_TRUNCATE_DATA") == "accessDenied"
    assert write("days", "WRITE_APPEND", **adding) is None
    assert ed.call("GET", "/datasets/hr/tables/days")["numRows"] == "3"


@pytest.mark.parametrize("step", ["ALTER TABLE hr.pay ADD COLUMN n INT64", "TRUNCATE TABLE hr.pay"])
def test_overwriting_a_table_removes_its_policies_and_leaves_its_past_guarded(team, ed, step):
    [[then]] = ed.rows("SELECT CURRENT_TIMESTAMP()")
    inside = begin(ed)
    team.ann.query(f"{step}; CREATE ROW ACCESS POLICY p ON hr.pay {NORTH}")
    ed.run(
        "SELECT 'south' AS region, '1' AS amount",
        destinationTable=in_hr(ed, "pay"),
        writeDisposition="WRITE_TRUNCATE",
    )
    assert ed.rows("SELECT region FROM hr.pay") == [["south"]]
    past = f"SELECT * FROM hr.pay FOR SYSTEM_TIME AS OF TIMESTAMP_MICROS({then})"
    assert HIDDEN in refusal(ed.query, past).message
    assert ed.rows("SELECT region FROM hr.pay", **inside) == [["north"]]


@pytest.mark.parametrize("operation", ["COPY", "CLONE"])
def test_only_an_owner_copies_policies_over_a_table(ed, operation):
    ed.query(
        """CREATE TABLE mine AS SELECT 1 AS n; CREATE TABLE other (n INT64);
           CREATE ROW ACCESS POLICY p ON mine
           GRANT TO ('user:ed@example.com') FILTER USING (TRUE)"""
    )
    copy = {"sourceTable": ed.reference("mine"), "operationType": operation}
    copy["writeDisposition"] = "WRITE_TRUNCATE"
    assert "accessDenied" in ed.failure(ed.job(copy=copy | {"destinationTable": in_hr(ed, "pay")}))
    ed.job(copy=copy | {"destinationTable": ed.reference("other")})
    assert ed.table("other/rowAccessPolicies")["rowAccessPolicies"]
