"""Cancelled queries, lost workers, and inputs that outgrow the server."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from server import Project, Server, refusal
from sizes import sized
from spark.engines import Engines, wait_until
from watching import resident_bytes

pytestmark = pytest.mark.spark

NUMBERS = """CREATE TABLE t AS SELECT n FROM UNNEST(GENERATE_ARRAY(1, 1000000)) AS n;
    CREATE TABLE u AS SELECT n FROM t WHERE n <= 500"""
# A task sees an interrupt only between batches of its input, so no row may take long.
ENDLESS = "SELECT COUNT(*) FROM t, u WHERE MD5(CAST(t.n + u.n AS STRING)) = b''"


def test_cancel_and_timeout_reach_spark(engines, cluster):
    engines.local(NUMBERS)
    job = engines.start(ENDLESS)
    wait_until(lambda: any(map(cluster.is_busy, cluster.workers)))
    engines.project.call("POST", f"/jobs/{job}/cancel")
    assert refusal(engines.finish, job).reason == "stopped"
    wait_until(lambda: not any(map(cluster.is_busy, cluster.workers)))

    assert "timed out" in refusal(engines.finish, engines.start(ENDLESS, jobTimeoutMs=3000)).message
    wait_until(lambda: not any(map(cluster.is_busy, cluster.workers)))
    assert engines.run("SELECT COUNT(*) FROM t")[0] == [["1000000"]]


def test_a_killed_worker_changes_no_answer(engines, cluster):
    engines.local("""
        CREATE TABLE t PARTITION BY RANGE_BUCKET(k, GENERATE_ARRAY(0, 8)) AS
        SELECT MOD(n, 8) AS k, n FROM UNNEST(GENERATE_ARRAY(1, 3000)) AS n""")
    sql = """SELECT MOD(a.n * b.n, 11) AS g, COUNT(*), SUM(a.n), COUNT(DISTINCT a.n)
        FROM t AS a, t AS b GROUP BY g ORDER BY g"""
    job = engines.start(sql)
    wait_until(cluster.kill_a_busy_worker)
    cluster.add_worker()
    rows, statistics = engines.finish(job)
    assert rows == engines.local(sql)
    assert {"JOIN", "AGGREGATE"} <= set(statistics["dremlinEngines"]["spark"])
    assert "Lost task" in (cluster.folder / "connect.log").read_text()


@pytest.mark.unsanitized
@sized("rows", 100_000, 1_000_000)
def test_memory_stays_flat_while_the_input_grows(spark_url, tmp_path, rows):
    numbers = pa.array(range(rows))
    text = pc.utf8_lpad(numbers.cast(pa.string()), 100, "-")
    (tmp_path / "in").mkdir()
    options = ("--spark", spark_url, "--spark-shared", tmp_path, "--bucket", f"lake={tmp_path}")
    peaks = []
    with Server("--in-memory", *options) as server:
        engines = Engines(Project(server))
        for files in [1, 10]:
            for file in range(files):
                pq.write_table(pa.table({"n": numbers, "s": text}), tmp_path / "in" / str(file))
            answer, _ = engines.run(f"""
                CREATE OR REPLACE EXTERNAL TABLE e
                OPTIONS (format = 'PARQUET', uris = ['gs://lake/in/*']);
                EXPORT DATA OPTIONS (uri = 'gs://lake/out{files}/*', format = 'PARQUET')
                AS SELECT * FROM e;
                SELECT COUNT(DISTINCT n), SUM(LENGTH(s)) FROM e""")
            assert answer == [[str(rows), str(rows * files * 100)]]
            written = (tmp_path / f"out{files}").iterdir()
            assert sum(pq.read_metadata(file).num_rows for file in written) == rows * files
            peaks.append(resident_bytes(server, "VmHWM"))
    print(f"Peak memory at 1 and 10 times the input: {[peak >> 20 for peak in peaks]} MiB")
    assert peaks[1] < peaks[0] * 1.2
