import time

import pytest

from command import output
from server import Server, refusal, unwrap

LEGACY = {"useLegacySql": None}

WORDS = """
bigquery.defineFunction('words', ['text', 'by.name'],
  [{name: 'word', type: 'string'}, {name: 'sizes', type: 'integer', mode: 'repeated'}],
  (row, emit) => {
    for (const word of row.text.split(' '))
      emit({word: word + row.by.name, sizes: [word.length, 0]});
  });
"""
NOTES = "CREATE TABLE notes AS SELECT 'a bc' AS text, STRUCT('!' AS name, 1 AS age) AS `by`"


def legacy_view(bq, name, query, **options):
    return bq.create(name, view={"query": query, **options})


def test_a_prefix_chooses_the_dialect_unless_the_flag_disagrees(bq):
    assert bq.rows("#LegacySql\nSELECT 1 / 0", useLegacySql=True) == [[None]]
    assert refusal(bq.query, "#legacySQL\nSELECT 1").status == 400


def test_the_dialects_share_no_cached_result(bq):
    assert bq.rows("SELECT 1 NOT IN (SELECT 2 + NULL)") == [[None]]
    assert bq.rows("SELECT 1 NOT IN (SELECT 2 + NULL)", **LEGACY) == [["true"]]


def test_the_default_dialect_can_be_switched(warehouse_on):
    with Server("--in-memory", "--default-dialect", "googlesql") as server:
        bq = warehouse_on(server)
        assert bq.rows("SELECT [1]", **LEGACY) == [[["1"]]]
        assert bq.rows("#legacySQL\nSELECT 7 % 4", **LEGACY) == [["3"]]
        assert bq.rows("SELECT 7 % 4", useLegacySql=True) == [["3"]]


def test_the_command_takes_a_flag_or_a_prefix():
    query = ("query", "--in-memory", "--format", "csv")
    assert output(*query, "--dialect", "legacy", "SELECT 7 % 4 AS n") == "n\n3\n"
    assert output(*query, "#legacySQL\nSELECT 7 % 4 AS n") == "n\n3\n"


def test_a_table_may_have_its_project(bq):
    bq.query("CREATE TABLE t AS SELECT 1 AS n")
    tables = f"[{bq.id}:d.t], [{bq.id}.d.t], {bq.id}:d.t"
    assert bq.rows(f"SELECT SUM(n) FROM {tables}", **LEGACY) == [["3"]]


@pytest.mark.parametrize(
    ("sql", "options", "complaint"),
    [
        ("SELECT 1", {"flattenResults": False}, "only if allowLargeResults"),
        ("SELECT 1", {"allowLargeResults": True}, "requires a destinationTable"),
        ("SELECT 1", {"userDefinedFunctionResources": [{}]}, "either inlineCode or resourceUri"),
        (
            "SELECT 1",
            {"queryParameters": [{"parameterType": {"type": "INT64"}, "parameterValue": {}}]},
            "cannot be used in legacy SQL",
        ),
    ],
)
def test_refused_options(bq, sql, options, complaint):
    assert complaint in refusal(bq.start, sql, **LEGACY, **options).message


@pytest.mark.parametrize(
    ("sql", "complaint"),
    [
        ("SELECT 1" + " " * 262_144, "maximum legacy SQL query length"),
        ("SELECT " + "(" * 5000 + "1" + ")" * 5000, "nested more than"),
        ("SELECT 1" + " + 1" * 5000, "nested more than"),
        ("SELECT n FROM " + ", ".join(["(SELECT 1 AS n)"] * 1001), "at most 1000 tables"),
        ("SELECT " + "SPLIT(" * 20 + "'a'" + ")" * 20, "nested at most"),
        (
            "SELECT CONCAT(s, s) s FROM (" * 40 + "SELECT SPLIT('a') s" + ")" * 40,
            "too complex",
        ),
    ],
    ids=["length", "parentheses", "operators", "union", "repetition", "doubling"],
)
def test_limits(bq, sql, complaint):
    assert complaint in refusal(bq.query, sql, **LEGACY).message


def test_results_can_keep_their_nesting(bq):
    bq.query("""CREATE TABLE t AS SELECT 1 AS id, ['a', 'b'] AS tags, STRUCT(2 AS x, 3 AS y) AS r,
                [STRUCT(1 AS n, [5, 6] AS sizes), (2, [7]), (3, [])] AS lines""")

    def nested(sql):
        options = {"flattenResults": False, "allowLargeResults": True, **LEGACY}
        target = {"destinationTable": bq.reference("out"), "writeDisposition": "WRITE_TRUNCATE"}
        assert "errorResult" not in bq.run(sql, **options, **target)["status"]
        return bq.data("out")

    assert nested("SELECT * FROM t") == bq.data("t")
    assert bq.columns("out") == bq.columns("t")
    assert nested("SELECT r.y, lines.n, lines.sizes FROM t WHERE lines.sizes > 5") == [
        [["3"], [["1", ["6"]], ["2", ["7"]]]]
    ]
    assert nested("SELECT id, NEST(tags) AS all FROM t GROUP BY id") == [["1", ["a", "b"]]]
    assert bq.columns("out") == ["id INTEGER NULLABLE", "all STRING REPEATED"]


def test_a_view_is_read_only_in_its_own_dialect(bq):
    bq.query("CREATE TABLE t AS SELECT 1 AS id, ['a', 'b'] AS tags")
    view = legacy_view(bq, "old", "SELECT id % 2 AS odd, tags FROM [d.t]")
    assert view["view"]["useLegacySql"] is True
    assert bq.columns("old") == ["odd INTEGER NULLABLE", "tags STRING REPEATED"]
    assert legacy_view(bq, "new", "#standardSQL\nSELECT 1 AS n")["view"]["useLegacySql"] is False
    assert bq.rows("SELECT odd, COUNT(tags) WITHIN RECORD FROM old", **LEGACY) == [["1", "2"]]
    assert "Cannot reference a legacy SQL view" in refusal(bq.query, "SELECT * FROM old").message
    assert "a GoogleSQL view" in refusal(bq.query, "SELECT * FROM new", **LEGACY).message
    assert "Field 'no' not found" in refusal(legacy_view, bq, "bad", "SELECT no FROM d.t").message


def test_time_decorators(bq):
    def write(sql):
        time.sleep(0.002)
        bq.query(sql)
        return int(bq.table("t")["lastModifiedTime"])

    def numbers(decorator):
        return bq.rows(f"SELECT * FROM [d.t@{decorator}] ORDER BY n", **LEGACY)

    first = write("CREATE TABLE t AS SELECT 1 AS n")
    second = write("INSERT t VALUES (2)")
    write("INSERT t VALUES (3)")
    assert numbers(first) == numbers(0) == [["1"]]
    assert numbers(second) == [["1"], ["2"]]
    assert numbers(f"{first + 1}-{second}") == [["2"]]
    assert numbers(f"{second}-") == [["2"], ["3"]]
    assert numbers("-3600000-") == [["1"], ["2"], ["3"]]
    assert numbers("-3600000--1800000") == []
    assert "Invalid table decorator" in refusal(numbers, "noon").message


def test_a_dry_run_counts_the_fields_of_the_tables_that_match(bq):
    for name in ["a_1", "a_2", "b"]:
        bq.query(f"CREATE TABLE {name} AS SELECT 1 AS n, STRUCT(2 AS x, 3 AS y) AS r")
    sql = "SELECT r.x FROM TABLE_QUERY(d, 'table_id CONTAINS \"a_\"')"
    assert bq.query(sql, dryRun=True, **LEGACY)["totalBytesProcessed"] == "16"


def test_a_javascript_function_emits_rows(bq):
    bq.query(NOTES)

    def run(sql):
        return bq.run(sql, userDefinedFunctionResources=[{"inlineCode": WORDS}], **LEGACY)

    def result(sql):
        job_id = run(sql)["jobReference"]["jobId"]
        return unwrap(bq.call("GET", f"/queries/{job_id}")["rows"])

    assert result("SELECT word, SUM(sizes) WITHIN RECORD FROM words(d.notes)") == [
        ["a!", "1"],
        ["bc!", "2"],
    ]
    assert result("SELECT word FROM WORDS(SELECT 'x' AS text, '?' AS [by.name])") == [["x?"]]
    assert "SELECT * cannot" in bq.failure(run("SELECT * FROM words(notes)"))
    assert "Field 'by.name' not found" in bq.failure(run("SELECT word FROM words(SELECT '' text)"))
    assert "Unknown TVF: other" in bq.failure(run("SELECT word FROM other(notes)"))


def test_a_view_keeps_its_javascript(bq):
    bq.query(NOTES)
    bq.server.call("POST", f"/storage/v1/b?project={bq.id}", {"name": bq.id})
    upload = f"/upload/storage/v1/b/{bq.id}/o?uploadType=media&name=words.js"
    bq.server.call("POST", upload, WORDS.encode())
    resources = [{"resourceUri": f"gs://{bq.id}/words.js"}]
    legacy_view(bq, "v", "SELECT word FROM words(d.notes)", userDefinedFunctionResources=resources)
    assert bq.table("v")["view"]["userDefinedFunctionResources"] == resources
    assert bq.rows("SELECT * FROM v ORDER BY word", **LEGACY) == [["a!"], ["bc!"]]
