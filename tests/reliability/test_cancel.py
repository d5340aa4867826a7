"""Cancel and timeouts stop every kind of work. The measure is the processor time used after."""

import gzip
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from bucket import Bucket
from server import Server
from warehouse import Warehouse
from watching import cpu_seconds, wait_until

pytestmark = pytest.mark.unsanitized

PAIRS = "FROM UNNEST(GENERATE_ARRAY(1, 100000)) a, UNNEST(GENERATE_ARRAY(1, 100000)) b"
ENDLESS = "LOOP SET @@time_zone = 'UTC'; END LOOP"
SPIN = "CREATE TEMP FUNCTION spin(x FLOAT64) RETURNS FLOAT64 LANGUAGE js AS 'for (;;);';"
FILES = "(format = 'CSV', uris = ['gs://files/*'], compression = 'GZIP')"
QUERIES = {
    "join": f"SELECT COUNT(*) {PAIRS} WHERE MOD(a * b, 7) = 1",
    "sort": f"SELECT a * b AS n {PAIRS} ORDER BY FARM_FINGERPRINT(CAST(n AS STRING))",
    "result": f"SELECT a, b {PAIRS}",
    "window": """SELECT SUM(n) FROM (SELECT LENGTH(STRING_AGG(CAST(i AS STRING))
        OVER (ORDER BY i ROWS 20000 PRECEDING)) n FROM t)""",
    "recursion": """WITH RECURSIVE r AS (SELECT 1 AS n, i FROM t UNION ALL
        SELECT n + 1, i FROM r WHERE n < 499) SELECT SUM(i) FROM r""",
    "slow function": "SELECT SUM(EDIT_DISTANCE(REPEAT(s, 500), REPEAT(REVERSE(s), 500))) FROM t",
    "slow aggregate": "SELECT ST_UNION_AGG(ST_BUFFER(ST_GEOGPOINT(i / 1e4, 0), 900)) FROM t",
    "slow geography": "SELECT SUM(ST_AREA(ST_BUFFER(ST_GEOGPOINT(i / 1e4, 0), 9, 500))) FROM t",
    "constants": "SELECT "
    + ", ".join(f"EDIT_DISTANCE(REPEAT('ab', 2000), REPEAT('{n}', 2000))" for n in range(2000)),
    "one slow call": "SELECT EDIT_DISTANCE(REPEAT('ab', 30000), REPEAT('cd', 30000))",
    "arrays": "SELECT SUM((SELECT SUM(x) FROM UNNEST(GENERATE_ARRAY(i, i + 9999)) x)) FROM t",
    "insert": f"INSERT t (i) SELECT a + b {PAIRS}",
    "update": f"UPDATE t SET s = 'x' WHERE i IN (SELECT MOD(a * b, 1000) {PAIRS})",
    "create": f"CREATE TABLE made CLUSTER BY a AS SELECT a, b {PAIRS}",
    "loop": ENDLESS,
    "loop of queries": "LOOP SELECT COUNT(*) FROM t WHERE i > RAND(); END LOOP",
    "empty loop": "WHILE TRUE DO END WHILE",
    "handler": f"LOOP BEGIN SELECT COUNT(*) {PAIRS} WHERE MOD(a * b, 7) = 1; "
    "EXCEPTION WHEN ERROR THEN END; END LOOP",
    "javascript": f"{SPIN} SELECT spin(i) FROM t",
    "constant javascript": f"{SPIN} SELECT spin(1)",
    "export": f"EXPORT DATA OPTIONS (uri = 'gs://out/*', format = 'CSV') AS SELECT a, b {PAIRS}",
    "load statement": f"LOAD DATA INTO t FROM FILES {FILES}",
    "external table": "SELECT SUM(i) FROM outside",
    "cached external table": "SELECT 1 FROM outside LIMIT 1; SELECT SUM(i) FROM outside",
}


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    """A data folder and its project."""
    folder = tmp_path_factory.mktemp("data")
    with Server("--data", folder) as server:
        bq = Warehouse(server)
        for name in ["files", "out"]:
            server.call("POST", "/storage/v1/b?project=p", {"name": name})
        rows = gzip.compress(b"12345,some text\n" * 1_000_000)
        for n in range(5):
            Bucket(server, "files").put(f"{n}.csv.gz", rows * 60)
        bq.query(f"""
            CREATE TABLE t AS SELECT i, CAST(i AS STRING) AS s
              FROM UNNEST(GENERATE_ARRAY(1, 300000)) i;
            CREATE TABLE large AS SELECT i, i / 7 AS f, i / 9 AS g
              FROM t, UNNEST(GENERATE_ARRAY(1, 30));
            CREATE EXTERNAL TABLE outside (i INT64, s STRING) OPTIONS {FILES}""")
    return folder, bq.id


@pytest.fixture
def bq(filled):
    with Server("--data", filled[0]) as server:
        yield Warehouse(server, filled[1])
        server.process.kill()


def cancel(bq, job):
    return bq.call("POST", f"/jobs/{job['jobReference']['jobId']}/cancel")["job"]


def state(bq, job):
    return bq.call("GET", f"/jobs/{job['jobReference']['jobId']}")["status"]["state"]


def check_stops(bq, start):
    idle = cpu_seconds(bq.server)
    job = start()
    wait_until(lambda: cpu_seconds(bq.server) > idle + 0.15 or state(bq, job) == "DONE")
    busy, asked = cpu_seconds(bq.server), time.monotonic()
    cancel(bq, job)
    wait_until(lambda: cpu_seconds(bq.server) > busy + 1 or state(bq, job) == "DONE")
    print(f"stopped in {time.monotonic() - asked:.2f} s")
    assert cpu_seconds(bq.server) < busy + 1
    assert bq.failure(bq.finish(job)).startswith("stopped")
    assert bq.table("t")["numRows"] == "300000"
    assert Bucket(bq.server, "out").names() == []


@pytest.mark.parametrize("kind", QUERIES)
def test_a_query_job_stops(bq, kind):
    check_stops(bq, lambda: bq.start(QUERIES[kind]))


@pytest.mark.parametrize("kind", ["load", "load with detection", "extract", "copy"])
def test_another_job_stops(bq, kind):
    load = {"sourceUris": ["gs://files/*"], "destinationTable": bq.reference("t")}
    large, new = bq.reference("large"), bq.reference("new")
    configuration = {
        "load": load,
        "load with detection": load | {"destinationTable": new, "autodetect": True},
        "extract": {"sourceTable": large, "destinationUris": ["gs://out/*"], "compression": "GZIP"},
        "copy": {"sourceTables": [large] * 50, "destinationTable": new},
    }[kind]
    body = {"configuration": {kind.split()[0]: configuration}}
    check_stops(bq, lambda: bq.call("POST", "/jobs", body))


@pytest.mark.parametrize("kind", ["join", "loop", "javascript", "load statement"])
def test_a_timeout_stops_a_job(bq, kind):
    idle = cpu_seconds(bq.server)
    job = bq.run(QUERIES[kind], configuration={"jobTimeoutMs": 100})
    assert "timed out" in bq.failure(job)
    assert cpu_seconds(bq.server) - idle < 1 + 0.1 * os.cpu_count()


def test_a_job_stops_while_it_waits_for_a_table_a_session_or_a_worker(bq):
    session = bq.query("SELECT 1", createSession=True)["sessionInfo"]["sessionId"]
    in_session = {"connectionProperties": [{"key": "session_id", "value": session}]}
    idle = cpu_seconds(bq.server)
    blocker = bq.start(
        f"UPDATE t SET s = 'x' WHERE i IN (SELECT MOD(a * b, 9) {PAIRS})", **in_session
    )
    wait_until(lambda: cpu_seconds(bq.server) > idle + 0.1)
    waiting = [bq.start("SELECT 1", **in_session)]
    with ThreadPoolExecutor(100) as pool:
        waiting += pool.map(bq.start, ["DELETE t WHERE FALSE"] * 100)
    waiting.append(bq.start("SELECT 1"))
    for job in [waiting[-1], waiting[1], waiting[0]]:
        assert bq.failure(bq.finish(cancel(bq, job))).startswith("stopped")
    assert state(bq, blocker) == "RUNNING"
