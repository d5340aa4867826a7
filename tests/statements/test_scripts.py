"""What jobs report of DDL and scripts, and what sessions keep."""

import uuid

import pytest

from server import ApiError


def run(project, sql, dry_run=False, **options):
    """Runs a query job to its end, and returns its resource."""
    query = {
        "query": sql,
        "useLegacySql": False,
        "defaultDataset": {"projectId": project.id, "datasetId": "d"},
    }
    job_id = uuid.uuid4().hex
    job = project.call(
        "POST",
        "/jobs",
        {
            "jobReference": {"jobId": job_id},
            "configuration": {"query": query | options, "dryRun": dry_run},
        },
    )
    while job["status"]["state"] != "DONE":
        job = project.call("GET", f"/jobs/{job_id}")
    return job


def children(project, job):
    listed = project.call(
        "GET", f"/jobs?projection=full&parentJobId={job['jobReference']['jobId']}"
    )
    return listed.get("jobs", [])[::-1]


def test_ddl_statistics(project):
    steps = [
        ("CREATE SCHEMA e", "CREATE_SCHEMA", "CREATE", "ddlTargetDataset"),
        ("CREATE TABLE t (n INT64)", "CREATE_TABLE", "CREATE", "ddlTargetTable"),
        ("CREATE TABLE IF NOT EXISTS t (n INT64)", "CREATE_TABLE", "SKIP", "ddlTargetTable"),
        (
            "CREATE OR REPLACE TABLE t AS SELECT 1 AS n",
            "CREATE_TABLE_AS_SELECT",
            "REPLACE",
            "ddlTargetTable",
        ),
        ("CREATE SNAPSHOT TABLE s CLONE t", "CREATE_SNAPSHOT_TABLE", "CREATE", "ddlTargetTable"),
        ("ALTER TABLE t RENAME TO u", "ALTER_TABLE", "ALTER", "ddlDestinationTable"),
        ("CREATE FUNCTION d.f() AS (1)", "CREATE_FUNCTION", "CREATE", "ddlTargetRoutine"),
        (
            "CREATE ROW ACCESS POLICY r ON u FILTER USING (n > 0)",
            "CREATE_ROW_ACCESS_POLICY",
            "CREATE",
            "ddlTargetRowAccessPolicy",
        ),
        ("DROP VIEW IF EXISTS v", "DROP_VIEW", "SKIP", "ddlTargetTable"),
        ("DROP SCHEMA e", "DROP_SCHEMA", "DROP", "ddlTargetDataset"),
    ]
    for sql, statement_type, operation, target in steps:
        statistics = run(project, sql)["statistics"]["query"]
        assert statistics["statementType"] == statement_type
        assert statistics["ddlOperationPerformed"] == operation
        assert statistics[target]["projectId"] == project.id


def test_temporary_functions_do_not_make_a_script(project):
    destination = {"projectId": project.id, "datasetId": "d", "tableId": "out"}
    sql = "CREATE TEMP FUNCTION f() AS (7); SELECT f() AS n"
    job = run(project, sql, destinationTable=destination)
    assert job["statistics"]["query"]["statementType"] == "SELECT"
    assert project.rows("SELECT n FROM out") == [["7"]]


def test_child_jobs(project):
    job = run(
        project,
        "DECLARE n INT64 DEFAULT 1;\n"
        "CREATE TABLE t AS SELECT 4 AS x;\n"
        "SET n = (SELECT MAX(x) FROM t);\n"
        "INSERT t\n  VALUES (n);",
    )
    assert job["statistics"]["query"]["statementType"] == "SCRIPT"
    assert job["statistics"]["numChildJobs"] == "3"
    assert job["statistics"]["query"]["totalBytesProcessed"] == "8"
    statistics = [child["statistics"] for child in children(project, job)]
    assert [
        (each["query"]["statementType"], each["scriptStatistics"]["evaluationKind"])
        for each in statistics
    ] == [
        ("CREATE_TABLE_AS_SELECT", "STATEMENT"),
        ("SELECT", "EXPRESSION"),
        ("INSERT", "STATEMENT"),
    ]
    assert statistics[2]["scriptStatistics"]["stackFrames"] == [
        {
            "startLine": 4,
            "startColumn": 1,
            "endLine": 5,
            "endColumn": 13,
            "text": "INSERT t\n  VALUES (n)",
        }
    ]


def test_query_label_marks_later_child_jobs(project):
    job = run(project, "SELECT 1; SET @@query_label = 'step:two, team:ops'; SELECT 2")
    labels = [child["configuration"].get("labels") for child in children(project, job)]
    assert labels == [None, {"step": "two", "team": "ops"}]


def test_first_query_may_be_the_result(project):
    options = {"keyResultStatement": "FIRST_SELECT"}
    job = run(project, "CREATE TABLE t (n INT64); SELECT 1; SELECT 2", scriptOptions=options)
    reply = project.call("GET", f"/queries/{job['jobReference']['jobId']}")
    assert reply["rows"] == [{"f": [{"v": "1"}]}]


def test_statements_before_an_error_stay_done(project):
    job = run(project, "CREATE TABLE t (n INT64); INSERT missing VALUES (1); DROP TABLE t")
    assert job["status"]["errorResult"]["reason"] == "notFound"
    assert ["errorResult" in child["status"] for child in children(project, job)] == [False, True]
    assert project.rows("SELECT COUNT(*) FROM t") == [["0"]]


def test_parameters_reach_every_statement(project):
    value = {"parameterType": {"type": "INT64"}, "parameterValue": {"value": "20"}}
    sql = "DECLARE n INT64 DEFAULT @p + 1; SELECT n + @p"
    assert project.rows(sql, queryParameters=[value | {"name": "p"}]) == [["41"]]


def test_dry_run_changes_nothing(project):
    project.query("CREATE TABLE t AS SELECT 1 AS n")
    script = (
        "DECLARE top INT64 DEFAULT (SELECT MAX(n) FROM t); DELETE t WHERE n = top;"
        "CREATE TABLE u (n INT64); SELECT * FROM u"
    )
    assert int(run(project, script, dry_run=True)["statistics"]["totalBytesProcessed"]) >= 16
    run(project, "LOOP DROP TABLE t; END LOOP", dry_run=True)
    assert project.rows("SELECT table_id, row_count FROM d.__TABLES__") == [["t", "1"]]
    with pytest.raises(ApiError, match="Unrecognized name: m"):
        run(project, "SELECT 1; SELECT m FROM t", dry_run=True)


def test_no_handler_catches_a_cancellation(project):
    sql = "LOOP BEGIN LOOP END LOOP; EXCEPTION WHEN ERROR THEN END; END LOOP"
    request = {
        "jobReference": {"jobId": "forever"},
        "configuration": {"query": {"query": sql, "useLegacySql": False}},
    }
    project.call("POST", "/jobs", request)
    project.query("CALL BQ.JOBS.CANCEL('forever')")
    with pytest.raises(ApiError, match="cancelled"):
        project.call("GET", "/queries/forever?timeoutMs=60000")


def test_nesting_is_bounded(project):
    assert project.rows("BEGIN " * 50 + "SELECT 1;" + "END;" * 50) == [["1"]]
    with pytest.raises(ApiError, match="nesting level exceeds"):
        project.query("BEGIN " * 100_000)
    with pytest.raises(ApiError, match="nested more than"):
        project.query("CREATE PROCEDURE d.p() BEGIN " * 30_000)
    body = "IF TRUE THEN " * 49 + "CALL d.p();" + "END IF;" * 49
    with pytest.raises(ApiError, match="deeply nested procedure calls"):
        project.query(f"CREATE PROCEDURE d.p() BEGIN {body} END; CALL d.p()")


class Session:
    def __init__(self, project):
        self.project = project
        self.id = project.query("SELECT 1", createSession=True)["sessionInfo"]["sessionId"]

    def rows(self, sql, **options):
        properties = [{"key": "session_id", "value": self.id}]
        return self.project.rows(sql, connectionProperties=properties, **options)


def test_session_keeps_its_state(project):
    session, other = Session(project), Session(project)
    session.rows("DECLARE n INT64 DEFAULT 2")
    session.rows("SET @@time_zone = 'Europe/Paris'")
    session.rows("CREATE TEMP TABLE t AS SELECT 3 AS x")
    session.rows("CREATE TEMP FUNCTION f(x INT64) AS (x * 10)")
    session.rows("SET n = 100", dryRun=True)
    assert session.rows("SELECT f(x) + n, @@time_zone, @@session_id FROM t") == [
        ["32", "Europe/Paris", session.id]
    ]
    with pytest.raises(ApiError, match="redeclaration"):
        session.rows("DECLARE n STRING")
    with pytest.raises(ApiError, match="Not found: Table"):
        other.rows("SELECT x FROM t")
    session.rows("CALL BQ.ABORT_SESSION()")
    with pytest.raises(ApiError, match="session"):
        session.rows("SELECT n")
    assert project.rows(
        "SELECT session_id, is_active FROM `region-us`.INFORMATION_SCHEMA.SESSIONS_BY_USER"
        " ORDER BY creation_time"
    ) == [[session.id, "false"], [other.id, "true"]]


def test_transaction_spans_the_jobs_of_a_session(project):
    project.query("CREATE TABLE t AS SELECT 1 AS n")
    session = Session(project)
    session.rows("BEGIN TRANSACTION")
    session.rows("UPDATE t SET n = 2 WHERE TRUE")
    assert session.rows("SELECT n FROM t") == [["2"]]
    assert project.rows("SELECT n FROM t") == [["1"]]
    session.rows("COMMIT TRANSACTION")
    assert project.rows("SELECT n FROM t") == [["2"]]
