"""Every way to a dataset is shut to someone who has no rights on it, and open to its owner."""

import json
import time

import pyarrow
import pytest
from google.api_core import exceptions
from google.cloud.bigquery_storage_v1 import BigQueryReadClient, BigQueryWriteClient, types

from channels import client_of
from server import ApiError, refusal

DEFINITIONS = """
    CREATE VIEW hr.v AS SELECT * FROM hr.pay;
    CREATE TABLE hr.spare (n INT64);
    CREATE FUNCTION hr.f() AS (1);
    CREATE TABLE FUNCTION hr.rows_of() AS SELECT * FROM hr.pay;
    CREATE PROCEDURE hr.p() BEGIN SELECT 1; END;
    CREATE VIEW d.v AS SELECT * FROM hr.pay;
    CREATE FUNCTION d.f() AS ((SELECT MAX(amount) FROM hr.pay));
    CREATE TABLE FUNCTION d.rows_of() AS SELECT * FROM hr.pay;
    CREATE PROCEDURE d.p() BEGIN SELECT * FROM hr.pay; END;
"""

READS = [
    "SELECT * FROM hr.pay",
    "SELECT COUNT(*) FROM hr.pay",
    "FROM hr.pay |> SELECT amount",
    "SELECT * FROM `hr.p*`",
    "SELECT * FROM hr.pay TABLESAMPLE SYSTEM (100 PERCENT)",
    "SELECT * FROM hr.pay FOR SYSTEM_TIME AS OF CURRENT_TIMESTAMP()",
    "SELECT * FROM APPENDS(TABLE hr.pay)",
    "SELECT * FROM hr.v",
    "SELECT * FROM hr.rows_of()",
    "SELECT * FROM d.v",
    "SELECT d.f()",
    "SELECT * FROM d.rows_of()",
    "CALL d.p()",
    "EXECUTE IMMEDIATE 'SELECT * FROM hr.pay'",
    "DECLARE x DEFAULT (SELECT MAX(amount) FROM hr.pay)",
    "CREATE TEMP TABLE t AS SELECT * FROM hr.pay; SELECT 1",
    "CREATE TABLE d.a AS SELECT * FROM hr.pay",
    "CREATE TABLE d.b COPY hr.pay",
    "CREATE TABLE d.c CLONE hr.pay",
    "CREATE TABLE d.e CLONE hr.pay FOR SYSTEM_TIME AS OF CURRENT_TIMESTAMP()",
    "CREATE SNAPSHOT TABLE d.s CLONE hr.pay",
    "CREATE VIEW d.w AS SELECT * FROM hr.pay",
    "CREATE MATERIALIZED VIEW d.m AS SELECT * FROM hr.pay",
    "EXPORT DATA OPTIONS (uri = 'gs://PROJECT/out*.csv', format = 'CSV') AS SELECT * FROM hr.pay",
    "#legacySQL\nSELECT * FROM [hr.pay]",
    "#legacySQL\nSELECT * FROM [hr.pay@0]",
    "#legacySQL\nSELECT * FROM TABLE_QUERY(hr, 'table_id = \"pay\"')",
]
LOOKS = [
    "SELECT * FROM hr.INFORMATION_SCHEMA.COLUMNS",
    "SELECT * FROM hr.INFORMATION_SCHEMA.ROUTINES",
    "SELECT * FROM hr.__TABLES__",
    "SELECT hr.f()",
    "CALL hr.p()",
    "CREATE TABLE d.l LIKE hr.pay",
]
WRITES = [
    "INSERT hr.pay VALUES ('east', '1')",
    "UPDATE hr.pay SET amount = '2' WHERE region = 'east'",
    "MERGE hr.pay USING (SELECT 1) ON FALSE WHEN NOT MATCHED THEN INSERT (region) VALUES ('x')",
    "BEGIN TRANSACTION; DELETE hr.pay WHERE TRUE; ROLLBACK",
    "BEGIN TRANSACTION; TRUNCATE TABLE hr.pay; ROLLBACK",
    "LOAD DATA INTO hr.pay FROM FILES (uris = ['gs://PROJECT/in.csv'], format = 'CSV')",
    "CREATE TABLE hr.more (n INT64)",
    "CREATE OR REPLACE VIEW hr.v AS SELECT 1 AS n",
    "CREATE OR REPLACE FUNCTION hr.f() AS (2)",
    "CREATE SEARCH INDEX i ON hr.pay (ALL COLUMNS)",
    "ALTER TABLE hr.pay ADD COLUMN n INT64",
    "TRUNCATE TABLE hr.pay",
    "ALTER TABLE hr.pay RENAME TO wages; ALTER TABLE hr.wages RENAME TO pay",
    "DROP PROCEDURE hr.p",
    "DROP TABLE hr.spare",
]
ADMINISTRATION = [
    "GRANT `roles/bigquery.dataViewer` ON TABLE hr.pay TO 'user:vi@example.com'",
    "REVOKE `roles/bigquery.dataViewer` ON TABLE hr.pay FROM 'user:vi@example.com'",
    "GRANT `roles/bigquery.dataOwner` ON SCHEMA hr TO 'user:vi@example.com'",
    "CREATE ROW ACCESS POLICY p ON hr.pay GRANT TO ('allUsers') FILTER USING (TRUE)",
    "DROP ALL ROW ACCESS POLICIES ON hr.pay",
    "ALTER SCHEMA hr SET OPTIONS (description = 'x')",
    "DROP SCHEMA hr CASCADE",
]
STEPS = [
    (LOOKS, "metadataViewer"),
    (READS, "dataViewer"),
    (WRITES, "dataEditor"),
    (ADMINISTRATION, "dataOwner"),
]


def grant(team, role, on="SCHEMA hr", to="ed"):
    team.ann.query(f"GRANT `roles/bigquery.{role}` ON {on} TO 'user:{to}@example.com'")


def make_bucket(team):
    team.ann.server.call("POST", f"/storage/v1/b?project={team.id}", {"name": team.id})
    upload = f"/upload/storage/v1/b/{team.id}/o?uploadType=media&name=in.csv"
    team.ann.server.call("POST", upload, b"west,3\n")


def outcome(action, *arguments, **options):
    """The reason for which it fails, or "ok"."""
    try:
        action(*arguments, **options)
    except ApiError as error:
        assert "canary" not in error.message
        return error.reason
    return "ok"


def run_sql(project, sql):
    project.query(sql.replace("PROJECT", project.id), useLegacySql=sql.startswith("#legacy"))


def run_job(project, configuration):
    job = project.call("POST", "/jobs", {"configuration": configuration})
    while job["status"]["state"] != "DONE":
        time.sleep(0.01)
        job = project.call("GET", f"/jobs/{job['jobReference']['jobId']}")
    if error := job["status"].get("errorResult"):
        raise ApiError(200, {"error": {"message": error["message"], "errors": [error]}})


def test_each_statement_needs_its_role_and_no_more(team):
    make_bucket(team)
    team.ann.query(DEFINITIONS)
    for step, (allowed, role) in enumerate(STEPS):
        refused = [sql for statements, _ in STEPS[step:] for sql in statements]
        outcomes = {sql: outcome(run_sql, team.ed, sql) for sql in refused}
        assert outcomes == dict.fromkeys(refused, "accessDenied")
        grant(team, role)
        outcomes = {sql: outcome(run_sql, team.ed, sql) for sql in allowed}
        assert outcomes == dict.fromkeys(allowed, "ok")


def test_each_call_needs_its_role_and_no_more(team):
    make_bucket(team)
    team.ann.query(DEFINITIONS)
    pay = {"projectId": team.id, "datasetId": "hr", "tableId": "pay"}
    new, mine = pay | {"tableId": "new"}, pay | {"datasetId": "d"}
    table, uri = "/datasets/hr/tables/pay", f"gs://{team.id}"
    fugue = {"query": "SELECT * FROM hr.pay\nPRINT", "dremlinDialect": "fugue"}
    one = {"query": "SELECT 1 AS n", "useLegacySql": False}
    rows = {"rows": [{"json": {"region": "east"}}]}
    policy = {"policy": {"bindings": [{"role": "roles/viewer", "members": ["allUsers"]}]}}
    steps = {
        "metadataViewer": [
            ("GET", "/datasets/hr"),
            ("GET", "/datasets/hr/tables"),
            ("GET", "/datasets/hr/routines"),
            ("GET", "/datasets/hr/routines/f"),
            ("GET", table),
            ("POST", f"{table}:getIamPolicy", {}),
        ],
        "dataViewer": [
            ("GET", f"{table}/data"),
            ("GET", f"{table}@0/data"),
            ("POST", "/queries", fugue),
            ("POST", "/queries", one | {"query": "SELECT * FROM hr.pay", "dryRun": True}),
            {"copy": {"sourceTable": pay, "destinationTable": mine}},
            {"extract": {"sourceTable": pay, "destinationUris": [f"{uri}/out.csv"]}},
        ],
        "dataEditor": [
            ("POST", f"{table}/insertAll", rows),
            ("POST", f"{table}/insertAll", rows | {"templateSuffix": "2"}),
            ("PATCH", table, {"description": "x"}),
            ("POST", "/datasets/hr/tables", {"tableReference": {"tableId": "t"}}),
            ("DELETE", "/datasets/hr/routines/f"),
            ("DELETE", "/datasets/hr/tables/v"),
            {"query": one | {"destinationTable": new}},
            {"load": {"sourceUris": [f"{uri}/in.csv"], "destinationTable": pay}},
        ],
        "dataOwner": [
            ("GET", f"{table}/rowAccessPolicies"),
            ("POST", f"{table}:setIamPolicy", policy),
            ("PATCH", "/datasets/hr", {"description": "x"}),
            ("DELETE", "/datasets/hr?deleteContents=true"),
        ],
    }

    def outcomes(calls):
        return {
            str(call): outcome(run_job, team.ed, call)
            if isinstance(call, dict)
            else outcome(team.ed.call, *call)
            for call in calls
        }

    while steps:
        refused = [call for calls in steps.values() for call in calls]
        assert outcomes(refused) == dict.fromkeys(map(str, refused), "accessDenied")
        role = next(iter(steps))
        grant(team, role)
        allowed = steps.pop(role)
        assert outcomes(allowed) == dict.fromkeys(map(str, allowed), "ok")


def test_lists_leave_out_what_the_caller_may_not_see(team):
    team.ann.query(DEFINITIONS)
    for person, expected in [(team.ed, ["d"]), (team.ann, ["d", "hr"]), (team.gus, [])]:
        listed = person.call("GET", "/datasets?all=true").get("datasets", [])
        assert [entry["datasetReference"]["datasetId"] for entry in listed] == expected
    for view in ["SCHEMATA", "TABLES", "COLUMNS", "ROUTINES", "TABLE_STORAGE", "OBJECT_PRIVILEGES"]:
        sql = f"SELECT * FROM `region-us`.INFORMATION_SCHEMA.{view}"
        assert any("hr" in row for row in team.ann.rows(sql))
        assert not any("hr" in row for row in team.ed.rows(sql))
    assert team.id not in json.dumps(team.gus.server.call("GET", "/bigquery/v2/projects"))


def test_a_batch_has_the_rights_of_its_caller(team):
    part = f"GET /bigquery/v2/projects/{team.id}/datasets/hr/tables/pay/data HTTP/1.1\r\n"
    body = f"--b\r\n\r\n{part}Authorization: Bearer sesame\r\n\r\n\r\n--b--\r\n".encode()
    headers = {"Content-Type": "multipart/mixed; boundary=b"}
    assert b"HTTP/1.1 403" in team.ed.server.request("POST", "/batch", body, headers)[2]
    assert b"canary" in team.ann.server.request("POST", "/batch", body, headers)[2]


def bearer(person):
    return {"metadata": [("authorization", f"Bearer {person.server.token}")]}


def test_the_read_api(team):
    reader = client_of(BigQueryReadClient, team.ed.server.port)

    def session(person, dataset="hr", table="pay"):
        wanted = {"table": f"projects/{team.id}/datasets/{dataset}/tables/{table}"}
        wanted["data_format"] = "ARROW"
        return reader.create_read_session(
            parent="projects/p", read_session=wanted, **bearer(person)
        )

    def regions(person, stream):
        return reader.read_rows(stream, **bearer(person)).to_arrow()["region"].to_pylist()

    anns = session(team.ann).streams[0].name
    job = team.ann.query("SELECT * FROM hr.pay")["jobReference"]["jobId"]
    result = team.ann.call("GET", f"/jobs/{job}")["configuration"]["query"]["destinationTable"]
    assert session(team.ann, result["datasetId"], result["tableId"]).streams
    grant(team, "metadataViewer")
    for refused in [
        lambda: session(team.ed),
        lambda: session(team.mon),
        lambda: session(team.ed, result["datasetId"], result["tableId"]),
        lambda: regions(team.ed, anns),
        lambda: reader.split_read_stream({"name": anns}, **bearer(team.ed)),
    ]:
        with pytest.raises(exceptions.PermissionDenied):
            refused()
    grant(team, "dataViewer")
    policy = (
        "CREATE OR REPLACE ROW ACCESS POLICY {} ON hr.pay GRANT TO ('allUsers') FILTER USING ({})"
    )
    for loss, before in [
        (policy.format("p", "region != ''"), ["north", "south"]),
        (policy.format("p", "region = 'north'"), ["north", "south"]),
        ("REVOKE `roles/bigquery.dataViewer` ON SCHEMA hr FROM 'user:ed@example.com'", ["north"]),
    ]:
        eds = session(team.ed).streams[0].name
        assert sorted(regions(team.ed, eds)) == before
        team.ann.query(loss)
        with pytest.raises(exceptions.PermissionDenied):
            regions(team.ed, eds)
    anns = session(team.ann).streams[0].name
    team.ann.query(policy.format("more", "region = 'south'"))
    assert regions(team.ann, anns) == ["north"]


def test_the_write_api(team):
    writer = client_of(BigQueryWriteClient, team.ed.server.port)
    table = f"projects/{team.id}/datasets/hr/tables/pay"
    batch = pyarrow.record_batch({"region": ["east"]})
    rows = {
        "writer_schema": {"serialized_schema": batch.schema.serialize().to_pybytes()},
        "rows": {"serialized_record_batch": batch.serialize().to_pybytes()},
    }

    def create(person):
        wanted = {"type_": "PENDING"}
        return writer.create_write_stream(parent=table, write_stream=wanted, **bearer(person)).name

    def append(person, stream):
        request = types.AppendRowsRequest(write_stream=stream, arrow_rows=rows)
        return next(writer.append_rows(iter([request]), **bearer(person))).error.message

    def commit(person, stream):
        writer.finalize_write_stream(name=stream, **bearer(person))
        writer.batch_commit_write_streams(
            {"parent": table, "write_streams": [stream]}, **bearer(person)
        )

    anns = create(team.ann)
    assert append(team.ann, anns) == ""
    grant(team, "dataViewer", to="gus")
    assert "Access Denied" in append(team.gus, anns)
    assert "Access Denied" in append(team.gus, f"{table}/streams/_default")
    for refused in [lambda: create(team.gus), lambda: commit(team.gus, anns)]:
        with pytest.raises(exceptions.PermissionDenied):
            refused()
    held = f"SELECT * FROM `_write_streams.{anns.rsplit('/', 1)[1]}`"
    assert refusal(team.ed.query, held).reason == "accessDenied"

    grant(team, "dataEditor", on="TABLE hr.pay", to="gus")
    own = create(team.gus)
    assert append(team.gus, own) == ""
    commit(team.gus, own)
    assert team.gus.rows("SELECT COUNT(*) FROM hr.pay") == [["3"]]


def test_files_need_a_role(team):
    make_bucket(team)
    grant(team, "dataEditor", to="gus")
    grant(team, "dataEditor", to="vi")
    drive = "https://drive.google.com/open?id=sheet"
    files = "OPTIONS (format = 'CSV', uris = ['{}'])".format
    team.ann.query(
        f"CREATE EXTERNAL TABLE hr.x (a STRING, b INT64) {files(f'gs://{team.id}/*.csv')}"
    )
    team.ann.query(f"CREATE EXTERNAL TABLE hr.sheet (a STRING) {files(drive)}")
    team.ann.server.call("POST", f"/upload/storage/v1/b/{team.id}/o?name=f.js", b"var one = 1")
    for sql in [
        "SELECT * FROM hr.x",
        "SELECT * FROM hr.sheet",
        "LOAD DATA INTO hr.pay FROM FILES (uris = ['gs://PROJECT/in.csv'], format = 'CSV')",
        """CREATE TEMP FUNCTION f() RETURNS FLOAT64 LANGUAGE js
           OPTIONS (library = ['gs://PROJECT/f.js']) AS 'return one'; SELECT f()""",
    ]:
        assert [outcome(run_sql, p, sql) for p in (team.gus, team.vi)] == ["accessDenied", "ok"]
    export = "EXPORT DATA OPTIONS (uri = 'gs://PROJECT/o*.json', format = 'JSON') AS SELECT 1 AS n"
    assert [outcome(run_sql, p, export) for p in (team.vi, team.ed)] == ["accessDenied", "ok"]

    def statuses(*request):
        return [person.server.request(*request)[0] for person in (team.gus, team.vi, team.ed)]

    detect = {"sourceUri": f"gs://{team.id}/in.csv"}
    assert statuses("GET", f"/{team.id}/in.csv") == [403, 200, 200]
    assert statuses("GET", f"/storage/v1/b/{team.id}/o") == [403, 200, 200]
    assert statuses("POST", "/dremlin/v1/schemas:detect", detect) == [403, 200, 200]
    assert statuses("POST", f"/upload/storage/v1/b/{team.id}/o?name=n", b"x") == [403, 403, 200]
    assert statuses("DELETE", f"/storage/v1/b/{team.id}/o/in.csv") == [403, 403, 204]


def test_pipelines_run_as_whoever_starts_them(team):
    def run(person):
        started = person.server.call("POST", "/dremlin/v1/runs", {"pipeline": team.id})
        path = f"/dremlin/v1/runs/{started['id']}?timeoutMs=5000"
        while (record := person.server.call("GET", path))["state"] == "RUNNING":
            continue
        return record

    files = {
        "workflow_settings.yaml": f"defaultProject: {team.id}\ndefaultDataset: d",
        "definitions/copy.sqlx": 'config {type: "table"}\nSELECT * FROM hr.pay',
    }
    pipeline = {"name": team.id, "files": files}
    team.admin.server.call("POST", "/dremlin/v1/pipelines", pipeline)
    assert "Access Denied" in json.dumps(run(team.ed))
    assert (
        b"amount" not in team.ed.server.request("GET", f"/dremlin/v1/pipelines/{team.id}/docs")[2]
    )
    anns = run(team.ann)
    assert anns["state"] == "SUCCEEDED"
    assert anns["id"] not in json.dumps(team.ed.server.call("GET", "/dremlin/v1/runs"))
    for method, path, body in [
        ("GET", f"/runs/{anns['id']}", None),
        ("POST", f"/runs/{anns['id']}:cancel", {}),
        ("POST", "/pipelines", pipeline | {"replace": True}),
        ("PUT", f"/pipelines/{team.id}/files/definitions/a.sqlx", {"content": ""}),
        ("PUT", "/schedules/s", {"cron": "@daily", "query": "SELECT * FROM hr.pay"}),
        ("POST", "/schedules/s:run", {}),
    ]:
        assert team.ed.server.request(method, f"/dremlin/v1{path}", body)[0] == 403
    assert team.gus.server.request("POST", "/dremlin/v1/runs", {"pipeline": team.id})[0] == 403


def test_a_pipelines_page_shows_no_hidden_schema(team):
    target = {"database": team.id, "schema": "hr", "name": "pay"}
    body = {"project": team.id, "graph": {"declarations": [{"target": target}]}}
    assert b"amount" in team.admin.server.request("POST", "/dremlin/v1/docs", body)[2]
    status, _, page = team.vi.server.request("POST", "/dremlin/v1/docs", body)
    assert (status, b"amount" in page) == (200, False)
