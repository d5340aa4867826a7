"""Small tables are changed from memory and large ones by the engine; both must end up the same."""

import random

import pytest

from server import ApiError

COLUMNS = (
    "k INT64, n NUMERIC(6, 1), s STRING, tags ARRAY<STRING>, r STRUCT<a INT64, b ARRAY<INT64>>"
)
# No statement touches these rows.
PADDING = "INSERT large (k, s) SELECT k, 'padding' FROM UNNEST(GENERATE_ARRAY(1000, 7000)) k"
CHANGES = """SELECT DENSE_RANK() OVER (ORDER BY _CHANGE_TIMESTAMP), _CHANGE_TYPE,
    _CHANGE_IS_FOR_UPDATE, TO_JSON_STRING((k, n, s, tags, r))
    FROM CHANGES(TABLE {t}, NULL, NULL) WHERE k < 1000 ORDER BY 1, 2, 3, 4"""
BY_INGESTION = "PARTITION BY _PARTITIONDATE"
# Rows of earlier days, which must stay in them when they change.
EARLIER = """INSERT {t} (_PARTITIONTIME, k)
    SELECT TIMESTAMP(DATE '2026-01-01' + MOD(k, 3)), k FROM UNNEST(GENERATE_ARRAY(0, 30, 2)) k"""
DAYS = """SELECT IF(_PARTITIONDATE < '2026-01-04', _PARTITIONDATE, NULL), k
    FROM {t} WHERE k < 1000 ORDER BY 1, 2"""


def statement(chance):
    k, text = chance.randrange(30), "x" * chance.randrange(20)
    near = f"k BETWEEN {k} AND {k + 8}"
    source = f"UNNEST([{k}, {k + 3}, {chance.choice([k, k + 5, k + 6])}]) m ON k = m"
    row = f"{k}.25, '{text}', ['a', '{text}'], ({k}, [1, 2])"
    return chance.choice(
        [
            f"INSERT {{t}} (k, n, s, tags, r) VALUES ({k}, {row}), "
            f"({k + 1}, NULL, NULL, NULL, NULL)",
            f"INSERT {{t}} (k, n, s, tags, r) SELECT m, {row} FROM UNNEST([{k}, {k + 2}]) m",
            f"UPDATE {{t}} SET n = n / 3, tags = NULL WHERE {near}",
            f"UPDATE {{t}} AS s SET s.k = k - 4 WHERE {near}",
            f"UPDATE {{t}} SET r.a = r.a + 1, S = '{text}' WHERE {near}",
            f"DELETE {{t}} WHERE k = {k}",
            f"MERGE {{t}} USING {source} WHEN MATCHED THEN UPDATE SET s = '{text}' "
            "WHEN NOT MATCHED THEN INSERT (k) VALUES (m)",
            f"MERGE {{t}} USING {source} WHEN MATCHED AND m = {k} THEN DELETE "
            "WHEN MATCHED THEN UPDATE SET n = 7",
        ]
    )


def outcome(bq, text):
    try:
        return bq.query(text)["dmlStats"]
    except ApiError as error:
        return error.message


@pytest.mark.parametrize(
    ("seed", "layout"),
    [(1, ""), (2, "PARTITION BY RANGE_BUCKET(k, GENERATE_ARRAY(0, 30, 10))"), (3, BY_INGESTION)],
)
def test_a_small_and_a_large_table_change_alike(bq, seed, layout):
    chance, tables = random.Random(seed), ("small", "large")
    for table in tables:
        bq.query(
            f"CREATE TABLE {table} ({COLUMNS}, spare BOOL) {layout} "
            "OPTIONS (enable_change_history = TRUE)"
        )
    bq.query(PADDING)
    padding_bytes = int(bq.table("large")["numBytes"])
    if layout == BY_INGESTION:
        bq.query(";".join(EARLIER.format(t=table) for table in tables))
    for number in range(80):
        if number == 60:
            bq.query("ALTER TABLE small DROP COLUMN spare; ALTER TABLE large DROP COLUMN spare")
        text = statement(chance)
        small, large = (outcome(bq, text.format(t=table)) for table in tables)
        assert small == large, text

    small, large = (bq.rows(CHANGES.format(t=table)) for table in tables)
    assert small == large
    assert {row[1] for row in small} == {"INSERT", "UPDATE", "DELETE"}
    assert int(bq.table("large")["numBytes"]) == int(bq.table("small")["numBytes"]) + padding_bytes
    if layout == BY_INGESTION:
        small, large = (bq.rows(DAYS.format(t=table)) for table in tables)
        assert small == large
        assert any(day for day, _ in small)


def test_small_tables_may_give_many_changes(bq):
    bq.query("CREATE TABLE t AS SELECT 1 AS k")
    merge = """MERGE t USING UNNEST(GENERATE_ARRAY(1, 20000)) m ON k = m
        WHEN MATCHED THEN UPDATE SET k = 0 WHEN NOT MATCHED THEN INSERT VALUES (m)"""
    assert bq.query(merge)["dmlStats"] == {"insertedRowCount": "19999", "updatedRowCount": "1"}
    assert bq.rows("SELECT COUNT(*), SUM(k) FROM t") == [["20000", "200009999"]]
