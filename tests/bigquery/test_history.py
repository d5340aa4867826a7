"""Random changes to a table, checked against a list of its rows: now, and at every earlier time."""

import random
import time

import pytest

from server import ApiError, Server, refusal

CONTENT = "SELECT k, s FROM t {} ORDER BY k, s"


def change(chance, rows):
    """Returns a statement, and the rows after it."""
    k, s = chance.randrange(40), "x" * chance.randrange(20)
    near = {k, k + 1, k + 12}
    keys = ", ".join(map(str, near))
    return chance.choice(
        [
            (
                f"INSERT t (k, s) SELECT k, '{s}' FROM UNNEST([{keys}]) k",
                rows + [(n, s) for n in near],
            ),
            (f"INSERT t (k, s) VALUES ({k}, '{s}')", [*rows, (k, s)]),
            (
                f"DELETE t WHERE k BETWEEN {k} AND {k + 5}",
                [r for r in rows if not k <= r[0] <= k + 5],
            ),
            (
                f"UPDATE t SET k = k - 7 WHERE k > {k}",
                [(n - 7, text) if n > k else (n, text) for n, text in rows],
            ),
            (
                f"MERGE t USING UNNEST([{keys}]) AS n ON k = n "
                f"WHEN MATCHED THEN UPDATE SET s = '{s}' "
                "WHEN NOT MATCHED THEN INSERT (k, s) VALUES (n, '')",
                [(n, s if n in near else text) for n, text in rows]
                + [(n, "") for n in near - {n for n, _ in rows}],
            ),
        ]
    )


def step(chance, rows, number):
    kind = chance.randrange(12)
    if kind == 0:
        return "TRUNCATE TABLE t", []
    if kind == 1:
        column = f"c{number} {chance.choice(['BOOL', 'ARRAY<BOOL>'])}"
        return f"ALTER TABLE t ADD COLUMN {column}", rows
    if kind > 4:
        return change(chance, rows)
    statements, changed = [], rows
    for _ in range(3):
        statement, changed = change(chance, changed)
        statements.append(statement)
    ending = "ROLLBACK" if kind == 2 else "COMMIT"
    return f"BEGIN TRANSACTION; {'; '.join(statements)}; {ending}", rows if kind == 2 else changed


def as_sent(rows):
    return [[str(k), s] for k, s in sorted(rows)]


@pytest.mark.parametrize("seed", range(3))
def test_rows_statistics_and_the_past_agree(tmp_path, warehouse_on, seed):
    chance, rows, past = random.Random(seed), [], {}
    with Server("--data", tmp_path) as server:
        bq = warehouse_on(server)
        bq.query(
            "CREATE TABLE t (k INT64, s STRING) "
            "PARTITION BY RANGE_BUCKET(k, GENERATE_ARRAY(0, 40, 10)) CLUSTER BY s"
        )
        for number in range(40):
            statement, rows = step(chance, rows, number)
            past[bq.rows(f"{statement}; SELECT CURRENT_TIMESTAMP()")[0][0]] = rows
            assert bq.rows(CONTENT.format("")) == as_sent(rows), statement

    with Server("--data", tmp_path) as server:
        bq = warehouse_on(server, bq.id)
        table = bq.table("t")
        size = sum(8 + 2 + len(s) for _, s in rows)
        assert (table["numRows"], table["numBytes"]) == (str(len(rows)), str(size))
        for micros, then in past.items():
            clause = f"FOR SYSTEM_TIME AS OF TIMESTAMP_MICROS({micros}) WHERE k >= 15"
            assert bq.rows(CONTENT.format(clause)) == as_sent(row for row in then if row[0] >= 15)


def test_a_version_that_has_made_way_is_an_error_and_not_an_empty_table(warehouse_on):
    with Server("--in-memory") as server:
        bq = warehouse_on(server)
        then = bq.rows("CREATE TABLE old AS SELECT 1 AS n; SELECT CURRENT_TIMESTAMP()")[0][0]
        bq.query("TRUNCATE TABLE old; ALTER TABLE old RENAME TO t")
        past = f"SELECT n FROM t FOR SYSTEM_TIME AS OF TIMESTAMP_MICROS({then})"
        assert bq.rows(past) == [["1"]]
        bq.query("CREATE OR REPLACE TABLE other (n INT64);" * 1001)
        with pytest.raises(ApiError, match="made way"):
            while True:
                assert bq.rows(past) == [["1"]]
        assert "made way" in refusal(bq.rows, "SELECT n FROM APPENDS(TABLE t, NULL, NULL)").message


def as_of_now(bq):
    [[micros]] = bq.rows("SELECT CURRENT_TIMESTAMP()")
    return f"FOR SYSTEM_TIME AS OF TIMESTAMP_MICROS({micros})"


def test_a_partition_expires_neither_in_a_snapshot_nor_in_the_past(bq):
    days = (time.time() + 2) / 86400 - 20001
    bq.query(
        f"""CREATE TABLE t PARTITION BY day OPTIONS (partition_expiration_days = {days}) AS
            SELECT DATE_FROM_UNIX_DATE(n) AS day FROM UNNEST([19999, 20000]) AS n;
            CREATE SNAPSHOT TABLE s CLONE t"""
    )
    then, kept = as_of_now(bq), [["2024-10-04"]]
    while bq.rows("SELECT * FROM t"):
        time.sleep(0.1)
    assert bq.rows("SELECT * FROM s") == kept
    assert "expirationMs" not in bq.table("s")["timePartitioning"]
    assert bq.rows(f"SELECT * FROM t {then}") == kept
    assert bq.rows(f"SELECT * FROM t {as_of_now(bq)}") == []


def test_the_past_has_the_partition_expiration_of_its_time(bq):
    bq.query("CREATE TABLE t PARTITION BY day AS SELECT DATE '2020-01-01' AS day")
    then = as_of_now(bq)
    bq.query(
        f"ALTER TABLE t SET OPTIONS (partition_expiration_days = 1); CREATE TABLE c CLONE t {then}"
    )
    assert bq.rows("SELECT * FROM t") == []
    assert bq.rows(f"SELECT * FROM t {then}") == bq.rows("SELECT * FROM c") == [["2020-01-01"]]


def test_the_past_follows_columns_and_not_their_names(bq):
    bq.query("CREATE TABLE t AS SELECT 1 AS a, 2 AS b")
    then = as_of_now(bq)
    bq.query("ALTER TABLE t DROP COLUMN b, ADD COLUMN b INT64")
    assert bq.rows(f"SELECT * FROM t {then}") == [["1", "2"]]

    bq.query(
        """CREATE TABLE u AS SELECT 1 AS a, 2 AS b, 3 AS c;
           ALTER TABLE u ALTER COLUMN b SET DATA TYPE NUMERIC"""
    )
    overwrite = {"destinationTable": bq.reference("u"), "writeDisposition": "WRITE_TRUNCATE"}
    bq.run("SELECT 4 AS a, NUMERIC '5' AS b, 6 AS c", **overwrite)
    bq.query("ALTER TABLE u RENAME COLUMN a TO z; ALTER TABLE u DROP COLUMN c, ADD COLUMN c INT64")
    appended = bq.rows("SELECT z, b, c FROM APPENDS(TABLE u) ORDER BY b")
    assert appended == [["1", "2", None], ["4", "5", None]]


def test_an_expired_table_has_a_past_and_hides_no_other(bq):
    bq.query(
        "CREATE SCHEMA ci OPTIONS (is_case_insensitive = TRUE); CREATE TABLE ci.a AS SELECT 1 n"
    )
    then = as_of_now(bq)
    bq.query("ALTER TABLE ci.a SET OPTIONS (expiration_timestamp = CURRENT_TIMESTAMP())")
    assert bq.rows(f"CREATE TABLE c CLONE ci.a {then}; SELECT * FROM c") == [["1"]]
    assert bq.rows("CREATE TABLE ci.A AS SELECT 2 n; SELECT * FROM ci.a") == [["2"]]
    assert bq.rows(f"SELECT * FROM ci.a {then}") == [["1"]]
