"""Pages, streaming inserts and loads of more rows than one of the engine's groups holds."""

import json

import pytest

from server import refusal, unwrap

ROWS = 300_000
NUMBERS = f"""CREATE TABLE t AS
    SELECT n, IF(MOD(n, 7) = 0, NULL, FORMAT('a name that repeats %d', MOD(n, 5))) AS s,
        [STRUCT(n AS x), STRUCT(-n)] AS a
    FROM UNNEST(GENERATE_ARRAY(0, {ROWS - 1})) n ORDER BY n"""


def row_of(n):
    return [str(n), f"a name that repeats {n % 5}" if n % 7 else None, [[str(n)], [str(-n)]]]


def test_a_page_starts_at_any_row_and_skips_deleted_ones(bq):
    bq.query(NUMBERS)
    bq.query("DELETE t WHERE MOD(n, 1000) = 1 OR n BETWEEN 4000 AND 130000")
    left = [n for n in range(ROWS) if n % 1000 != 1 and not 4000 <= n <= 130_000]
    for start in [0, 1, 2044, 2045, 3995, 4000, 119_000, len(left) - 3, len(left)]:
        expected = [row_of(n) for n in left[start : start + 2100]]
        assert bq.data("t", f"startIndex={start}&maxResults=2100") == expected
    assert bq.rows("SELECT a, n, n AS m FROM t LIMIT 1 OFFSET 5000") == [
        [row_of(left[5000])[2], str(left[5000]), str(left[5000])]
    ]
    assert bq.rows(f"SELECT n FROM t LIMIT 5 OFFSET {ROWS}") == []


def test_pages_of_wide_rows_end_by_size_and_lose_none(bq):
    bq.query("""CREATE TABLE t AS SELECT n, REPEAT('x', 10000) AS s
        FROM UNNEST(GENERATE_ARRAY(1, 2500)) n ORDER BY n""")
    pages = [bq.table("t/data")]
    while token := pages[-1].get("pageToken"):
        pages.append(bq.table(f"t/data?pageToken={token}"))
    assert len(pages) == 3
    assert [int(row[0]) for page in pages for row in unwrap(page["rows"])] == [*range(1, 2501)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_load_keeps_order_and_line_numbers_across_groups(bq, line_end):
    lines = [f'{n},"{line_end if n % 40_960 == 0 else ""}"' for n in range(ROWS)]
    text = line_end.join([*lines, "bad,"])
    job = bq.load("t", text, "n INT64, s STRING", allowQuotedNewlines=True, maxBadRecords=1)
    assert f"Line {ROWS + 9} " in job["status"]["errors"][0]["message"]
    misplaced = "SELECT COUNTIF(n != i - 1), MAX(i) FROM (SELECT n, ROW_NUMBER() OVER () i FROM t)"
    assert bq.rows(misplaced) == [["0", str(ROWS)]]


def insert(bq, text):
    body = text if isinstance(text, bytes) else text.encode()
    return bq.table("t/insertAll", "POST", body).get("insertErrors", [])


def test_insert_all_takes_every_spelling_of_a_request(bq):
    bq.create("t", "k INT64")
    rows = '{"json": {"k": 1}, "insertId": "\\u0061"}, {"insertId": "a", "json": {"k": 2}}'
    rows += ', {"insertId": null, "json": {"k": 3, "x": []}}, {}'
    assert insert(bq, f'{{"rows": [{rows}], "kind": {{}}, "ignoreUnknownValues": "true"}}') == []
    assert insert(bq, '{"rows": [{"insertId": 7, "json": {"k": 4}}, {"json": null}]}') == []
    assert insert(bq, '{"rows": [{"insertId": "7", "json": {"k": 5}}]}') == []
    assert bq.data("t") == [["1"], ["3"], [None], ["4"], [None]]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('{"rows": [{"json": {"k": 1}}]', "Invalid JSON payload"),
        ('{"rows": [{"json": {"k": 1}}]} x', "Invalid JSON payload"),
        (b'{"rows": [{"json": {"k": "\xff"}}]}', "Invalid JSON payload"),
        ('{"rows": [{"json": [1]}]}', "rows[0].json"),
        ('{"rows": [{"json": {"k": 1}}], "skipInvalidRows": 3}', "skipInvalidRows"),
    ],
)
def test_insert_all_refuses_a_malformed_request(bq, body, cause):
    bq.create("t", "k STRING")
    assert cause in refusal(insert, bq, body).message
    assert bq.data("t") == []


def test_insert_all_keeps_every_digit_of_a_decimal(bq):
    bq.create("t", "k NUMERIC")
    assert insert(bq, '{"rows": [{"json": {"k": 12345678901234567890.123456789}}]}') == []
    assert bq.data("t") == [["12345678901234567890.123456789"]]


def test_an_insert_id_counts_for_one_table_and_only_once_stored(bq):
    def send(table, *values):
        rows = [{"insertId": str(i), "json": {"k": k}} for i, k in enumerate(values)]
        bq.table(f"{table}/insertAll", "POST", {"rows": rows})

    for table in "tu":
        bq.create(table, "k INT64")
    send("t", 1, "bad")
    send("t", 2, 3)
    send("u", 4)
    assert (bq.data("t"), bq.data("u")) == ([["2"], ["3"]], [["4"]])


def test_loaded_columns_take_the_default_collation(bq):
    def collations(table):
        return [field.get("collation") for field in bq.table(table)["schema"]["fields"]]

    bq.load("before", "A", "s STRING")
    bq.query("ALTER SCHEMA d SET DEFAULT COLLATE 'und:ci'")
    bq.load("before", "A", "s STRING", writeDisposition="WRITE_TRUNCATE")
    assert collations("before") == [None]

    fields = [{"name": "s", "type": "STRING"}, {"name": "own", "type": "STRING", "collation": ""}]
    bq.load("given", "A,A", schema={"fields": fields})
    assert bq.rows("SELECT s = 'a', own = 'a' FROM given") == [["true", "false"]]

    detect = {"sourceFormat": "NEWLINE_DELIMITED_JSON", "autodetect": True}
    bq.load("detected", json.dumps({"r": {"s": "A"}}), **detect)
    assert bq.rows("SELECT r.s = 'a' FROM detected") == [["true"]]
    bq.load("given", '{"added": "A"}', schemaUpdateOptions=["ALLOW_FIELD_ADDITION"], **detect)
    assert collations("given") == ["und:ci", None, "und:ci"]

    bq.query(f"EXPORT DATA OPTIONS (uri = '{new_bucket(bq)}/*', format = 'AVRO') AS SELECT 'A' s")
    bq.query(f"LOAD DATA INTO stated FROM FILES (uris = ['gs://{bq.id}/*'], format = 'AVRO')")
    assert collations("stated") == ["und:ci"]


def new_bucket(bq):
    bq.server.call("POST", f"/storage/v1/b?project={bq.id}", {"name": bq.id})
    return f"gs://{bq.id}"


@pytest.mark.parametrize(
    ("operation", "source"), [("CLONE", "t"), ("SNAPSHOT", "t"), ("RESTORE", "s")]
)
def test_only_a_copy_takes_a_partition(bq, operation, source):
    bq.query(
        """CREATE TABLE t PARTITION BY day AS SELECT DATE '2026-01-01' AS day;
           CREATE SNAPSHOT TABLE s CLONE t"""
    )
    copy = {"sourceTable": bq.reference(f"{source}$20260101"), "operationType": operation}
    job = bq.job(copy=copy | {"destinationTable": bq.reference("new")})
    assert "not a partition" in bq.failure(job)


def test_a_job_reads_its_destination_as_it_was(bq):
    bq.query("""CREATE TABLE t PARTITION BY day AS SELECT DATE '2026-01-01' AS day, 1 AS n;
        CREATE TABLE other PARTITION BY day AS SELECT day, 5 AS n FROM t""")
    partition = {"destinationTable": bq.reference("t$20260101")}
    bq.run("SELECT day, n + 1 AS n FROM t", writeDisposition="WRITE_TRUNCATE", **partition)
    assert bq.rows("SELECT n FROM t") == [["2"]]
    both = {"sourceTables": [bq.reference("other"), bq.reference("t")]}
    append = {"destinationTable": bq.reference("t"), "writeDisposition": "WRITE_APPEND"}
    bq.job(copy=both | append)
    assert bq.rows("SELECT n FROM t ORDER BY n") == [["2"], ["2"], ["5"]]
