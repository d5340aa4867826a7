import http.client
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from server import Server, refusal

ENDLESS = (
    "SELECT COUNTIF(a * b = c) FROM UNNEST(GENERATE_ARRAY(1, 100000)) AS a, "
    "UNNEST(GENERATE_ARRAY(1, 100000)) AS b, UNNEST(GENERATE_ARRAY(1, 100000)) AS c "
    "WHERE a + b > c"
)


def job_ids(bq, options=""):
    return [
        job["jobReference"]["jobId"] for job in bq.call("GET", f"/jobs?{options}").get("jobs", [])
    ]


def test_a_job_id_is_taken_once(bq):
    bq.start("SELECT 1", "mine")
    error = refusal(bq.start, "SELECT 2", "mine")
    assert (error.status, error.reason) == (409, "duplicate")
    assert refusal(bq.start, "SELECT 2", "no spaces").status == 400


def test_a_result_is_a_table(bq):
    table = bq.run("SELECT 5 AS n")["configuration"]["query"]["destinationTable"]
    path = f"/datasets/{table['datasetId']}/tables/{table['tableId']}"
    assert bq.call("GET", path)["numRows"] == "1"
    assert bq.call("GET", f"{path}/data")["rows"] == [{"f": [{"v": "5"}]}]
    assert bq.rows(f"SELECT n + 1 FROM `{table['datasetId']}.{table['tableId']}`") == [["6"]]


def test_a_failure_is_in_the_job_and_in_its_results(bq):
    job = bq.run("SELECT nothing", job_id="bad")
    assert job["status"]["errorResult"]["location"] == "query"
    assert refusal(bq.call, "GET", "/queries/bad").reason == "invalidQuery"


@pytest.mark.parametrize(
    "configuration", [{}, {"query": {}}, {"query": {}, "load": {}}, {"copy": 1}]
)
def test_a_malformed_configuration_is_refused(bq, configuration):
    assert refusal(bq.job, **configuration).status == 400


def test_list_is_newest_first_with_children_apart(bq):
    bq.run("SELECT 1", job_id="one")
    script = bq.run("SELECT 2; SELECT 3", job_id="two")
    assert (job_ids(bq), script["statistics"]["numChildJobs"]) == (["two", "one"], "2")
    token = bq.call("GET", "/jobs?maxResults=1")["nextPageToken"]
    assert job_ids(bq, f"pageToken={token}") == ["one"]
    assert job_ids(bq, "stateFilter=running") == []
    children = bq.call("GET", "/jobs?parentJobId=two")["jobs"]
    assert len({child["statistics"]["creationTime"] for child in children}) == 2
    first_child = job_ids(bq, "parentJobId=two")[1]
    assert bq.call("GET", f"/queries/{first_child}")["rows"] == [{"f": [{"v": "2"}]}]
    bq.call("DELETE", "/jobs/two/delete")
    assert (job_ids(bq), job_ids(bq, "parentJobId=two")) == (["one"], [])


@pytest.mark.parametrize(
    "sql", [ENDLESS, f"CREATE TABLE t AS SELECT ({ENDLESS}) AS n", "LOOP END LOOP"]
)
def test_cancel(bq, sql):
    job = bq.start(sql, "long")
    assert not bq.call("GET", "/queries/long?timeoutMs=0")["jobComplete"]
    bq.call("POST", "/jobs/long/cancel")
    assert bq.failure(bq.finish(job)).startswith("stopped")
    assert refusal(bq.table, "t").status == 404


def test_a_timeout_stops_the_job(bq):
    assert "timed out" in bq.failure(bq.run(ENDLESS, configuration={"jobTimeoutMs": "50"}))


def test_a_client_that_hangs_up_stalls_no_other(bq):
    connection = http.client.HTTPConnection("127.0.0.1", bq.server.port)
    body = json.dumps({"query": ENDLESS, "useLegacySql": False})
    connection.request("POST", f"/bigquery/v2/projects/{bq.id}/queries", body)
    while not (running := job_ids(bq, "stateFilter=running")):
        pass
    connection.close()
    assert bq.rows("CREATE TABLE t AS SELECT 1 AS n; SELECT n FROM t") == [["1"]]
    assert job_ids(bq, "stateFilter=running") == running
    bq.call("POST", f"/jobs/{running[0]}/cancel")


def test_kept_jobs_have_a_bound(warehouse_on):
    with Server("--in-memory") as server:
        bq = warehouse_on(server)
        first = bq.run("SELECT 1", job_id="first")
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        body = json.dumps({"query": "SELECT 1", "useLegacySql": False})
        for _ in range(5_100):
            connection.request("POST", f"/bigquery/v2/projects/{bq.id}/queries", body)
            last = json.load(connection.getresponse())
        assert refusal(bq.call, "GET", "/jobs/first").status == 404
        table = first["configuration"]["query"]["destinationTable"]
        path = f"/datasets/{table['datasetId']}/tables/{table['tableId']}"
        assert refusal(bq.call, "GET", path).status == 404
        assert bq.call("GET", f"/queries/{last['jobReference']['jobId']}")["totalRows"] == "1"


def test_writers_of_a_table_take_turns_and_readers_see_whole_commits(bq):
    bq.query("CREATE TABLE t AS SELECT k, 0 AS n FROM UNNEST([-1, 1]) AS k")

    def work(turn):
        if turn % 2:
            return bq.query("UPDATE t SET n = n + k WHERE TRUE")["numDmlAffectedRows"] == "2"
        return bq.rows("SELECT SUM(n), COUNT(*) FROM t") == [["0", "2"]]

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(work, range(120)))
    assert bq.rows("SELECT MAX(n) FROM t") == [["60"]]


def test_dml_statistics(bq):
    bq.query("CREATE TABLE t AS SELECT k, 0 AS n FROM UNNEST([1, 2, 3]) AS k")
    statistics = bq.run(
        "MERGE t USING (SELECT k FROM UNNEST([3, 4, 5, 6]) AS k) AS s ON t.k = s.k "
        "WHEN MATCHED THEN UPDATE SET n = 1 WHEN NOT MATCHED THEN INSERT (k) VALUES (k) "
        "WHEN NOT MATCHED BY SOURCE THEN DELETE"
    )["statistics"]["query"]
    counts = {"insertedRowCount": "3", "updatedRowCount": "1", "deletedRowCount": "2"}
    assert (statistics["dmlStats"], statistics["numDmlAffectedRows"]) == (counts, "6")


class Session:
    def __init__(self, bq):
        self.bq = bq
        self.id = bq.query("BEGIN TRANSACTION", createSession=True)["sessionInfo"]["sessionId"]

    def rows(self, sql):
        return self.bq.rows(sql, connectionProperties=[{"key": "session_id", "value": self.id}])


def test_a_transaction_sees_its_start_and_itself(bq):
    bq.query("CREATE TABLE t AS SELECT n FROM UNNEST([1, 2]) AS n")
    session = Session(bq)
    bq.query(
        "DELETE t WHERE n = 1; INSERT t VALUES (3); ALTER TABLE t SET OPTIONS (description = 'x')"
    )
    session.rows("INSERT t VALUES (4)")
    assert session.rows("SELECT n FROM t ORDER BY n") == [["1"], ["2"], ["4"]]
    assert bq.rows("SELECT n FROM t ORDER BY n") == [["2"], ["3"]]
    session.rows("COMMIT")
    assert bq.rows("SELECT n FROM t ORDER BY n") == [["2"], ["3"], ["4"]]


def test_a_transaction_fails_if_a_column_is_renamed_meanwhile(bq):
    bq.query("CREATE TABLE t AS SELECT 1 AS a, 2 AS b")
    session = Session(bq)
    session.rows("UPDATE t SET a = 5 WHERE TRUE")
    bq.query("ALTER TABLE t RENAME COLUMN b TO c")
    assert "concurrent update" in refusal(session.rows, "COMMIT").message
    assert bq.data("t") == [["1", "2"]]


def test_the_second_of_two_transactions_that_change_rows_fails(bq):
    bq.query("CREATE TABLE t AS SELECT 1 AS n")
    first, second = Session(bq), Session(bq)
    first.rows("UPDATE t SET n = n + 10 WHERE TRUE")
    second.rows("UPDATE t SET n = n + 100 WHERE TRUE")
    first.rows("COMMIT")
    assert "concurrent update" in refusal(second.rows, "COMMIT").message
    assert (bq.data("t"), bq.table("t")["numRows"]) == ([["11"]], "1")
