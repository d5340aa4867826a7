"""Running, dry-running, testing and documenting projects."""

import json
import re

import pytest

from command import Terminal

TABLE, VIEW, INCREMENTAL = 'type: "table"', 'type: "view"', 'type: "incremental"'


def reading(name, columns="*"):
    return f'SELECT {columns} FROM ${{ref("{name}")}}'


def tables(project):
    listed = project.call("GET", "/datasets/d/tables").get("tables", [])
    return {table["tableReference"]["tableId"]: table["type"] for table in listed}


def test_a_failure_skips_only_what_depends_on_it(pipeline):
    pipeline.define("bad", TABLE, "SELECT\n  1 AS x,\n  nothing AS y")
    pipeline.define("child", VIEW, reading("bad"))
    pipeline.define("grandchild", VIEW, reading("child"))
    pipeline.define("other", TABLE, "SELECT 1 AS x")
    done = pipeline.command("run")
    assert done.returncode == 1 and "1 failed, 2 skipped, 1 done" in done.stderr
    assert "definitions/bad.sqlx: Unrecognized name: nothing" in done.stdout
    assert "| nothing AS y" in done.stdout
    assert re.search(r"skipped +\S+grandchild \(view; needs \S+bad, which failed", done.stdout)
    assert tables(pipeline.project) == {"other": "TABLE"}


def test_a_failed_assertion_shows_its_rows(pipeline):
    config = TABLE + ', assertions: {rowConditions: ["x < 3"]}'
    pipeline.define("t", config, "SELECT x FROM UNNEST(GENERATE_ARRAY(1, 32)) x")
    step = pipeline.steps()["d_t_assertions_rowConditions"]
    assert step["message"] == "The assertion fails for 30 rows"
    assert step["rows"]["columns"] == ["failing_row_condition", "x"]
    assert len(step["rows"]["values"]) == 20 and step["rows"]["values"][0] == ["x < 3", "3"]
    assert "failing_row_condition" in pipeline.command("run").stdout


def test_independent_actions_run_at_the_same_time(pipeline):
    pipeline.project.query("CREATE TABLE d.arrived (name STRING)")
    wait = "WHILE (SELECT COUNT(*) FROM d.arrived) < 2 DO SELECT 1; END WHILE"
    for name in "ab":
        pipeline.define(name, "", f"INSERT d.arrived VALUES ('{name}'); {wait}")
    assert pipeline.build() == {"a", "b"}


def test_ctrl_c_cancels_the_run(pipeline):
    pipeline.define("endless", "", "LOOP SET @@time_zone = 'UTC'; END LOOP")
    pipeline.define("after", VIEW + ', dependencies: ["endless"]', "SELECT 1 AS x")
    server = pipeline.project.server
    with Terminal("pipeline", "run", pipeline.folder, "--endpoint", server.url) as terminal:
        terminal.expect("0%  endless")
        terminal.type("\x03")
        terminal.expect("Interrupted")
    run = server.call("GET", "/dremlin/v1/runs")["runs"][0]
    assert (run["state"], run["counts"]) == ("CANCELLED", {"CANCELLED": 2})


def test_flags_select_actions(pipeline):
    pipeline.project.query("CREATE TABLE d.source AS SELECT 1 AS x")
    pipeline.define("source", 'type: "declaration"')
    pipeline.define("a", VIEW, reading("source"))
    pipeline.define("b", VIEW + ', tags: ["mid"]', reading("a"))
    pipeline.define("c", VIEW, reading("b"))
    pipeline.define("apart", VIEW, reading("source"))
    assert pipeline.build("--actions", "b", "--include-deps") == {"a", "b"}
    assert pipeline.build("--tags", "mid", "--include-dependents") == {"b", "c"}
    assert pipeline.build("--tags", "mid", "--include-deps", "--include-dependents") == set("abc")
    assert pipeline.build("--actions", "d.a,apart", "--tags", "mid") == {"a", "b", "apart"}
    assert "No action has the name z" in pipeline.command("run", "--actions", "z").stderr
    assert "No action has the tag z" in pipeline.command("run", "--tags", "z").stderr


def test_an_action_may_change_its_kind(pipeline):
    pipeline.project.query("CREATE TABLE d.source AS SELECT 1 AS x")
    materialized = VIEW + ", materialized: true"
    kinds = [(VIEW, "VIEW"), (materialized, "MATERIALIZED_VIEW"), (INCREMENTAL, "TABLE")]
    for config, kind in [*kinds, kinds[0]]:
        pipeline.define("t", config, "SELECT x FROM " + pipeline.project.id + ".d.source")
        pipeline.build()
        assert tables(pipeline.project)["t"] == kind


@pytest.mark.parametrize(
    ("existing", "config", "sql"),
    [
        ("TABLE", VIEW, "SELECT nothing"),
        ("TABLE", VIEW, "SELECT x FROM ${self()}"),
        ("TABLE", VIEW, "pre_operations { EXECUTE IMMEDIATE 'SELECT 1' }\nSELECT nothing"),
        ("VIEW", TABLE, "SELECT 1 / x AS x FROM UNNEST([0]) x"),
    ],
)
def test_a_failed_change_of_kind_keeps_the_table(pipeline, existing, config, sql):
    pipeline.project.query(f"CREATE {existing} d.t AS SELECT 1 AS x")
    pipeline.define("t", config, sql)
    assert pipeline.command("run").returncode == 1
    assert tables(pipeline.project) == {"t": existing}
    assert pipeline.project.rows("SELECT x FROM t") == [["1"]]


def test_a_full_refresh_spares_protected_tables(pipeline):
    pipeline.define("open", INCREMENTAL, "SELECT 1 AS x")
    pipeline.define("kept", INCREMENTAL + ", protected: true", "SELECT 1 AS x")
    counts = "SELECT (SELECT COUNT(*) FROM open), (SELECT COUNT(*) FROM kept)"
    for options, rows in [([], ["1", "1"]), ([], ["2", "2"]), (["--full-refresh"], ["1", "3"])]:
        pipeline.build(*options)
        assert pipeline.project.rows(counts) == [rows]


@pytest.mark.parametrize(
    ("policy", "columns", "outcome"),
    [
        ("IGNORE", "2 AS id, 'b' AS old, 5 AS added", [["1", "a"], ["2", "b"]]),
        ("FAIL", "2 AS id, 'b' AS old, 5 AS added", "adds the columns added"),
        ("EXTEND", "2 AS id, 'b' AS old, five AS added", [["1", "a", None], ["2", "b", "5"]]),
        ("EXTEND", "2 AS id", "lacks the columns old"),
        ("SYNCHRONIZE", "2 AS id, [5] AS added", [["1", []], ["2", ["5"]]]),
        ("SYNCHRONIZE", "'b' AS old", "id cannot be dropped"),
        ("SYNCHRONIZE", "'two' AS id, 5 AS added", "STRING"),
        ("SYNCHRONIZE", "DIV(1, five - 5) AS id", "division by zero"),
    ],
)
def test_on_schema_change(pipeline, policy, columns, outcome):
    pipeline.project.query("CREATE TABLE d.t AS SELECT 1 AS id, 'a' AS old")
    config = f'{INCREMENTAL}, uniqueKey: ["id"], onSchemaChange: "{policy}"'
    pipeline.define("t", config, f"pre_operations {{ DECLARE five DEFAULT 5 }}\nSELECT {columns}")
    message = pipeline.steps()["t"]["message"]
    rows = pipeline.project.rows("SELECT * FROM t ORDER BY id")
    if isinstance(outcome, str):
        assert outcome in message and rows == [["1", "a"]]
    else:
        assert rows == outcome, message


@pytest.mark.parametrize(
    ("definition", "rows"),
    [("INT64 NOT NULL)", [["1"], ["2"]]), ("INT64) CLUSTER BY old", [["1", "7"]])],
)
def test_synchronize_adds_rows_only_if_it_can_drop_the_column(pipeline, definition, rows):
    pipeline.project.query(f"CREATE TABLE d.t (id INT64, old {definition} AS SELECT 1, 7")
    pipeline.define("t", INCREMENTAL + ', onSchemaChange: "SYNCHRONIZE"', "SELECT 2 AS id")
    pipeline.command("run")
    assert pipeline.project.rows("SELECT * FROM t ORDER BY id") == rows


def test_a_dry_run_checks_tables_that_do_not_exist_and_changes_nothing(pipeline):
    project = pipeline.project
    project.query("CREATE TABLE d.kept AS SELECT 1 AS x")
    made = """CREATE TEMP TABLE draft AS SELECT 1 AS n; CREATE TABLE ${self()} AS FROM draft;
        ALTER TABLE ${self()} ADD COLUMN s STRING; DROP TABLE d.kept;
        CREATE FUNCTION d.twice(n INT64) AS (2 * n)"""
    pipeline.define("made", "hasOutput: true", made)
    pipeline.define("good", VIEW + ', schema: "fresh"', reading("made", "d.twice(n) AS n, s"))
    pipeline.define("check", 'type: "assertion"', reading("good") + " WHERE s = 'x'")
    pipeline.define("mistyped", TABLE, reading("good", "s + 1 AS x"))
    pipeline.define("later", INCREMENTAL, "SELECT 1 AS x ${when(incremental(), 'FROM d.absent')}")
    steps = pipeline.steps("--dry-run")
    assert {name for name in steps if steps[name]["state"] == "SUCCEEDED"} == {
        "made",
        "good",
        "check",
    }
    assert "No matching signature for operator +" in steps["mistyped"]["message"]
    assert "d.absent was not found" in steps["later"]["message"]
    assert tables(project) == {"kept": "TABLE"}
    assert len(project.call("GET", "/datasets?all=true")["datasets"]) == 1
    assert "routines" not in project.call("GET", "/datasets/d/routines")


def test_changed_rebuilds_only_what_could_differ(pipeline):
    project = pipeline.project
    project.query("CREATE TABLE d.source AS SELECT 1 AS x")
    project.query("CREATE FUNCTION d.f(x INT64) AS (x)")
    pipeline.define("view", VIEW, "SELECT x FROM d.source")
    pipeline.define("top", TABLE, reading("view"))
    pipeline.define("calls", TABLE, "SELECT d.f(1) AS x")
    pipeline.define("random", TABLE, "SELECT RAND() AS x")
    pipeline.define("log", INCREMENTAL, "SELECT 1 AS x")
    assert pipeline.build() == {"view", "top", "calls", "random", "log"}
    assert pipeline.build("--changed") == {"random"}
    project.query("INSERT d.source VALUES (2)")
    assert pipeline.build("--changed") == {"random", "view", "top"}
    project.query("DELETE d.top WHERE TRUE; CREATE OR REPLACE FUNCTION d.f(x INT64) AS (-x)")
    pipeline.define("log", INCREMENTAL, "SELECT 2 AS x")
    assert pipeline.build("--changed") == {"random", "top", "calls", "log"}
    assert pipeline.build("--changed", "--full-refresh") == {"random", "log"}


def test_unit_tests_show_the_rows_that_differ(pipeline):
    pipeline.define("source", 'type: "declaration"')
    pipeline.define("plain", VIEW, reading("source", "x, 2 * x AS y"))
    pipeline.define("sorted", VIEW, reading("source", "x") + " ORDER BY x")
    expectations = {
        "shuffled": ("plain", "SELECT 4.0 AS Y, 2 AS x UNION ALL SELECT 2.0, 1"),
        "wrong": ("plain", "SELECT 1 AS x, 2 AS y UNION ALL SELECT 2, 5"),
        "renamed": ("plain", "SELECT 1 AS x, 2 AS z"),
        "reversed": ("sorted", "SELECT x FROM UNNEST([1, 2]) x ORDER BY x DESC"),
    }
    given = 'input "source" { SELECT x FROM UNNEST([1, 2]) x }\n'
    for name, (tested, rows) in expectations.items():
        pipeline.define(name, f'type: "test", dataset: "{tested}"', given + rows)
    steps = pipeline.steps(verb="test")
    assert steps["shuffled"]["state"] == "SUCCEEDED"
    assert steps["wrong"]["rows"]["values"] == [["missing", "2", "5"], ["unexpected", "2", "4"]]
    assert steps["renamed"]["message"] == "The columns are x, y, but the test expects x, z"
    assert "another order" in steps["reversed"]["message"]
    assert tables(pipeline.project) == {}


def test_docs_trace_each_column_to_its_sources(pipeline):
    pipeline.project.query("CREATE TABLE d.s (a INT64, b INT64, c INT64, list ARRAY<INT64>)")
    pipeline.define("s", 'type: "declaration"')
    pipeline.define(
        "v",
        VIEW + ', description: "</script> stays text", columns: {total: "The sum"}',
        """WITH both AS (SELECT a, b FROM ${ref("s")} WHERE c > 0 UNION ALL SELECT c, 1 FROM d.s)
        SELECT l.a AS key, SUM(r.b) AS total, 1 AS one
        FROM both l JOIN both r USING (a) GROUP BY 1""",
    )
    pipeline.define(
        "t",
        TABLE,
        """pre_operations { CREATE TEMP TABLE draft AS SELECT list AS numbers FROM d.s }
        SELECT RANK() OVER (ORDER BY total) AS place, item, (SELECT MAX(b) FROM d.s) + key AS mixed
        FROM ${ref("v")}, draft, UNNEST(numbers) AS item""",
    )
    page = pipeline.command("docs", "--output", "-").stdout
    assert not re.search(r"(src|href)=.?http", page)
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    actions = {action["target"]["name"]: action for action in data["actions"]}
    lineage = {
        f"{name}.{column['name']}": [f"{s['table'][-1]}.{s['column']}" for s in column["sources"]]
        for name in "vt"
        for column in actions[name]["schema"]
    }
    assert lineage == {
        "v.key": ["s.a", "s.c"],
        "v.total": ["s.b"],
        "v.one": [],
        "t.place": ["v.total"],
        "t.item": ["s.list"],
        "t.mixed": ["s.b", "v.key"],
    }
    assert actions["v"]["description"] == "</script> stays text"
    assert actions["v"]["schema"][1]["description"] == "The sum"
    assert tables(pipeline.project) == {"s": "TABLE"}
