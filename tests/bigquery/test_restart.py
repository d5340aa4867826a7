import subprocess

import pytest

from server import BINARY, Server, refusal

DEFINITIONS = """
CREATE TABLE t (day DATE, n INT64 NOT NULL, gone BOOL, r STRUCT<a ARRAY<STRING(9)>>,
                PRIMARY KEY (n) NOT ENFORCED)
PARTITION BY day CLUSTER BY n OPTIONS (description = 'rows', enable_change_history = TRUE);
INSERT t (day, n, r) VALUES ('2026-01-01', 1, STRUCT(['x'])), ('2026-01-02', 2, NULL);
ALTER TABLE t DROP COLUMN gone;
CREATE SNAPSHOT TABLE s CLONE t;
CREATE FUNCTION d.plus(x ANY TYPE) AS (x + 10);
CREATE VIEW v (total) AS SELECT d.plus(SUM(n)) FROM d.t;
CREATE TABLE dropped AS SELECT 7 AS n;
SELECT CURRENT_TIMESTAMP()
"""
PATHS = ["", "/tables", "/tables/t", "/tables/s", "/tables/v", "/routines/plus"]


def resources(bq):
    replies = [bq.call("GET", f"/datasets/d{path}") for path in PATHS]
    del replies[1]["etag"]
    return [reply | {"selfLink": None} for reply in replies]


@pytest.mark.parametrize("crash", [False, True])
def test_everything_survives(tmp_path, warehouse_on, crash):
    with Server("--data", tmp_path) as server:
        bq = warehouse_on(server)
        then = f"TIMESTAMP_MICROS({bq.rows(DEFINITIONS)[0][0]})"
        bq.query("DROP TABLE dropped")
        bq.run("UPDATE t SET n = 5 WHERE n = 2", job_id="update")
        unfinished = "BEGIN TRANSACTION; CREATE TEMP TABLE x AS SELECT 1 AS n; DELETE t WHERE TRUE"
        bq.query(unfinished, createSession=True)
        before = resources(bq)
        if crash:
            server.process.kill()

    with Server("--data", tmp_path) as server:
        bq = warehouse_on(server, bq.id)
        assert resources(bq) == before
        assert len(bq.call("GET", "/datasets?all=true")["datasets"]) == 1
        assert bq.rows("SELECT total FROM v") == [["16"]]
        assert bq.rows(f"SELECT SUM(n) FROM t FOR SYSTEM_TIME AS OF {then}") == [["3"]]
        bq.query(f"CREATE TABLE back CLONE dropped FOR SYSTEM_TIME AS OF {then}")
        assert bq.data("back") == [["7"]]
        assert refusal(bq.start, "SELECT 1", "update").status == 409
        bq.query("INSERT t (day, n) VALUES ('2026-01-02', 8); DELETE t WHERE n = 5")
        assert bq.rows("SELECT n FROM t ORDER BY n") == [["1"], ["8"]]


def test_jobs_survive_without_their_results(tmp_path, warehouse_on):
    with Server("--data", tmp_path) as server:
        bq = warehouse_on(server)
        jobs = [bq.run(sql, job_id=sql[-1]) for sql in ("SELECT 1", "SELECT x")]
    with Server("--data", tmp_path) as server:
        bq = warehouse_on(server, bq.id)
        for job in jobs:
            again = bq.call("GET", f"/jobs/{job['jobReference']['jobId']}")
            assert again | {"selfLink": None} == job | {"selfLink": None}
        assert refusal(bq.call, "GET", "/queries/1").status == 404


def test_a_folder_of_another_format_is_left_alone(tmp_path):
    (tmp_path / "format").write_text("99\n")
    command = [BINARY, "query", "--data", tmp_path, "SELECT 1"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode != 0, "format version 99" in result.stderr) == (True, True)
    assert not (tmp_path / "warehouse.db").exists()
