from concurrent.futures import ThreadPoolExecutor

import pytest

from server import ApiError, refusal, unwrap


def record(*fields, name="r"):
    return {"name": name, "type": "RECORD", "fields": list(fields)}


def integer(name):
    return {"name": name, "type": "INT64"}


def test_a_table_reports_its_size(bq):
    bq.query("CREATE TABLE t AS SELECT 1 AS n, 'abc' AS s, [1.5, 2.5] AS a, TRUE AS b")
    bq.query("INSERT t (n) VALUES (2)")
    table = bq.table("t")
    assert (table["numRows"], table["numBytes"]) == ("2", str(8 + 5 + 16 + 1 + 8))
    bq.query("DELETE t WHERE n = 1")
    assert bq.table("t")["numBytes"] == "8"


@pytest.mark.parametrize(
    ("columns", "resource", "cause"),
    [
        ("a INT64, A STRING", {}, "already exists"),
        ("a.b INT64", {}, "Invalid field name"),
        ("_TABLE_x INT64", {}, "not allowed to start"),
        ("a WHOLE", {}, "not a valid value"),
        ("a RECORD", {}, "has no schema"),
        ("a INT64", {"timePartitioning": {"field": "a"}}, "can only be of type"),
        ("a DATE", {"timePartitioning": {"type": "HOUR", "field": "a"}}, "Hourly"),
        ("a FLOAT", {"clustering": {"fields": ["a"]}}, "not supported for clustering"),
        ("a INT64", {"rangePartitioning": {"field": "a", "range": {"end": 5}}}, "interval"),
        (None, {"view": {"query": "SELECT nothing", "useLegacySql": False}}, "Unrecognized name"),
    ],
)
def test_a_bad_table_is_refused(bq, columns, resource, cause):
    error = refusal(bq.create, "t", columns, **resource)
    assert (error.status, cause in error.message) == (400, True), error.message


def test_list_pages(bq):
    for name in "cab":
        bq.create(name, "n INT64")
    first = bq.call("GET", "/datasets/d/tables?maxResults=2")
    second = bq.call("GET", f"/datasets/d/tables?pageToken={first['nextPageToken']}")
    tables = first["tables"] + second["tables"]
    assert [table["tableReference"]["tableId"] for table in tables] == ["a", "b", "c"]


def test_patch_adds_and_relaxes_fields_of_stored_rows(bq):
    bq.create("t", schema={"fields": [integer("k") | {"mode": "REQUIRED"}, record(integer("x"))]})
    bq.stream("t", {"k": 1, "r": {"x": 2}})
    more = [integer("k"), record(integer("y"), integer("x")), integer("a") | {"mode": "REPEATED"}]
    bq.table("t", "PATCH", {"schema": {"fields": more}})
    bq.table("t", "PATCH", {"schema": {"fields": [*more, integer("z")]}})
    assert not bq.stream("t", {"r": {"y": 3}, "a": [4], "z": 5})
    assert bq.rows("SELECT k, r.x, r.y, ARRAY_LENGTH(a), z FROM t ORDER BY z") == [
        ["1", "2", None, "0", None],
        [None, None, "3", "1", "5"],
    ]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ("k INT64", "Field s is missing in new schema"),
        ("k STRING, s STRING", "Field k has changed type from INTEGER to STRING"),
        ("k INT64 REQUIRED, s STRING", "Field k has changed mode from NULLABLE to REQUIRED"),
        ("k INT64, s STRING, x INT64 REQUIRED", "Cannot add required fields"),
    ],
)
def test_patch_refuses_what_would_lose_data(bq, columns, cause):
    bq.create("t", "k INT64, s STRING")
    assert cause in refusal(bq.table, "t", "PATCH", {"schema": bq.schema(columns)}).message


def test_a_view_follows_its_query_and_keeps_descriptions(bq):
    bq.create("v", view={"query": "SELECT 1 AS a", "useLegacySql": False})
    bq.table("v", "PATCH", {"schema": {"fields": [integer("a") | {"description": "first"}]}})
    view = bq.table("v", "PATCH", {"view": {"query": "SELECT 1 AS a, 'x' AS b"}})
    assert [field.get("description") for field in view["schema"]["fields"]] == ["first", None]
    assert bq.rows("SELECT * FROM v") == [["1", "x"]]
    assert refusal(bq.data, "v").status == 400


def test_an_expired_table_is_gone_and_its_name_is_free(bq):
    bq.query("CREATE TABLE t AS SELECT 1 AS n")
    bq.table("t", "PATCH", {"expirationTime": 1000})
    assert refusal(bq.table, "t").status == 404
    assert bq.create("t", "s STRING")["numRows"] == "0"


def test_expired_partitions_are_not_read(bq):
    bq.query(
        "CREATE TABLE t PARTITION BY day AS "
        "SELECT CURRENT_DATE() - n AS day, n FROM UNNEST([0, 1, 40]) AS n"
    )
    table = bq.table("t", "PATCH", {"timePartitioning": {"expirationMs": 10 * 86_400_000}})
    assert (table["numRows"], bq.rows("SELECT MAX(n) FROM t")) == ("2", [["1"]])


def test_data_pages_and_selected_fields(bq):
    bq.query(
        "CREATE TABLE t AS SELECT n, STRUCT(n * 2 AS a, 'x' AS b) AS r, 0 AS z "
        "FROM UNNEST(GENERATE_ARRAY(1, 5)) AS n ORDER BY n"
    )
    first = bq.table("t/data?maxResults=3&selectedFields=r.a,n")
    assert unwrap(first["rows"]) == [["1", ["2"]], ["2", ["4"]], ["3", ["6"]]]
    assert bq.data("t", f"pageToken={first['pageToken']}&selectedFields=n") == [["4"], ["5"]]
    assert bq.data("t", "startIndex=9") == []
    assert refusal(bq.data, "t", "selectedFields=r.c").status == 400


def test_a_decorator_names_one_partition(bq):
    bq.create("t", "day DATE", timePartitioning={"type": "MONTH", "field": "day"})
    bq.stream("t", {"day": "2026-01-05"}, {"day": "2026-02-06"}, {"day": None})
    assert bq.data("t$202602") == [["2026-02-06"]]
    part = bq.table("t$202602")
    assert (part["tableReference"], part["numBytes"]) == (bq.reference("t$202602"), "8")
    assert bq.table("t$__NULL__")["numRows"] == "1"
    ids = [["202601"], ["202602"], ["__NULL__"]]
    assert bq.data("t$__PARTITIONS_SUMMARY__", "selectedFields=partition_id") == ids
    summary = "SELECT partition_id FROM [d.t$__PARTITIONS_SUMMARY__] ORDER BY 1"
    assert bq.rows(summary, useLegacySql=True) == ids
    assert refusal(bq.data, "t$20260206").status == 400
    bq.table("t$202601", "DELETE")
    assert bq.rows("SELECT day FROM t ORDER BY day") == [[None], ["2026-02-06"]]


def test_one_bad_streamed_row_stops_the_others(bq):
    bq.create("t", "k INT64")
    errors = bq.stream("t", {"k": 1}, {"k": 2, "zz": 0})
    reasons = {error["index"]: error["errors"][0]["reason"] for error in errors}
    assert (reasons, bq.data("t")) == ({0: "stopped", 1: "invalid"}, [])


def test_options_relax_the_checks_of_streamed_rows(bq):
    bq.create("t", "k INT64")
    assert not bq.stream("t", {"k": 1}, {"k": 2, "zz": 0}, ignoreUnknownValues=True)
    errors = bq.stream("t", {"k": "x"}, {"k": 3}, skipInvalidRows=True)
    assert ([error["index"] for error in errors], bq.data("t")) == ([0], [["1"], ["2"], ["3"]])


def test_an_insert_id_stores_a_row_once(bq):
    bq.create("t", "k INT64")
    for rows in ([("a", 1), ("a", 2)], [("a", 3), ("b", 4)]):
        body = {"rows": [{"insertId": key, "json": {"k": k}} for key, k in rows]}
        bq.table("t/insertAll", "POST", body)
    assert bq.data("t") == [["1"], ["4"]]


def test_a_template_suffix_creates_the_table(bq):
    bq.create("t", "k INT64")
    bq.stream("t", {"k": 1}, templateSuffix="_eu")
    assert (bq.data("t"), bq.data("t_eu")) == ([], [["1"]])


def test_a_streamed_row_takes_defaults_for_missing_keys(bq):
    bq.query("CREATE TABLE t (k INT64, s STRING DEFAULT 'none', id STRING DEFAULT GENERATE_UUID())")
    bq.stream("t", {"k": 1}, {"k": 2, "s": None})
    assert bq.rows("SELECT s FROM t ORDER BY k") == [["none"], [None]]
    assert bq.rows("SELECT COUNT(DISTINCT id) FROM t") == [["2"]]


def test_row_access_policies_hold_outside_queries(bq):
    bq.query("CREATE TABLE t AS SELECT n FROM UNNEST([1, 2]) AS n")
    policy = {"filterPredicate": "n = 2", "grantees": ["allAuthenticatedUsers"]}
    bq.table(
        "t/rowAccessPolicies", "POST", policy | {"rowAccessPolicyReference": {"policyId": "p"}}
    )
    assert bq.rows("SELECT n FROM t") == [["2"]]
    assert refusal(bq.data, "t").status == 403
    copy = {"sourceTable": bq.reference("t"), "destinationTable": bq.reference("c")}
    assert bq.failure(bq.job(copy=copy)).startswith("accessDenied")
    bq.table("t/rowAccessPolicies/p?force=true", "DELETE")
    assert bq.data("t") == [["1"], ["2"]]


def test_streams_that_share_commits_keep_their_own_outcomes(bq):
    bq.create("t", "day DATE, k INT64", timePartitioning={"field": "day"})

    def send(k):
        row = {"day": "2026-01-02" if k % 10 == 0 else "2026-01-01", "k": "x" if k % 10 == 1 else k}
        try:
            return len(bq.stream("t$20260101", row))
        except ApiError as error:
            return error.status

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(send, range(200))) == ([400, 1] + [0] * 8) * 20
    assert bq.rows("SELECT COUNT(*), COUNT(DISTINCT k) FROM t") == [["160", "160"]]


def test_new_columns_take_the_default_collation(bq):
    bq.call("PATCH", "/datasets/d", {"defaultCollation": "und:ci"})
    text = {"name": "a", "type": "STRING"}
    fields = [text, text | {"name": "b", "collation": ""}, record(text)]
    bq.create("t", schema={"fields": fields})
    bq.query("INSERT t VALUES ('x', 'x', STRUCT('x'))")
    reply = bq.query("SELECT a = 'X', b = 'X', r.a = 'X' FROM t")
    assert unwrap(reply["rows"]) == [["true", "false", "true"]]


@pytest.mark.parametrize(
    ("column", "narrower"),
    [("STRING(2)", {"maxLength": "1"}), ("NUMERIC(5, 1)", {"scale": "0"})],
)
def test_a_patch_narrows_no_type(bq, column, narrower):
    bq.query(f"CREATE TABLE t (c {column})")
    [field] = bq.table("t")["schema"]["fields"]
    error = refusal(bq.table, "t", "PATCH", {"schema": {"fields": [field | narrower]}})
    assert "narrower" in error.message
