"""Many clients, many jobs, many tables, and work that is larger than memory."""

import contextlib
import random
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from bucket import Bucket
from command import run
from repetition import each
from server import ApiError, Server, refusal
from sizes import sized
from warehouse import Warehouse
from watching import cpu_seconds, mebibytes

CLIENTS = 64
TRANSFER = """
    BEGIN TRANSACTION;
    UPDATE counts SET n = n + 1 WHERE k = @k;
    UPDATE counts SET n = n - 1 WHERE k = -1;
    COMMIT"""
ADDITIONS = [
    "UPDATE counts SET n = n + IF(k = -1, -1, 1) WHERE k IN (-1, @k)",
    """MERGE counts USING (SELECT @k AS k, 1 AS by_ UNION ALL SELECT -1, -1) s ON counts.k = s.k
       WHEN MATCHED THEN UPDATE SET n = n + by_""",
    TRANSFER,
]
# Others race for the same names, so these may be refused.
CONTESTED = [
    "CREATE OR REPLACE TABLE shared AS SELECT k, n FROM counts",
    "DROP TABLE shared",
    "INSERT shared (k, n) VALUES (@k, 0)",
    "DELETE shared WHERE k = @k",
    "SELECT SUM(n) FROM shared",
    "ALTER TABLE shared ADD COLUMN extra STRING",
    "ALTER TABLE shared DROP COLUMN extra",
    "ALTER TABLE shared RENAME TO renamed; DROP TABLE renamed",
    "TRUNCATE TABLE shared",
    "CREATE SCHEMA e; CREATE TABLE e.t AS SELECT 1 AS n",
    "SELECT * FROM e.t",
    "DROP SCHEMA e CASCADE",
    "UNDROP SCHEMA e",
    "ALTER TABLE counts ADD COLUMN note STRING",
    "ALTER TABLE counts DROP COLUMN note",
    "SELECT COUNT(*) FROM d.INFORMATION_SCHEMA.COLUMNS",
]


@pytest.fixture
def bq(tmp_path):
    with Server("--data", tmp_path) as server:
        yield Warehouse(server)


def succeeds(bq, sql, client):
    try:
        bq.query(sql.replace("@k", str(client % 4)))
        return True
    except ApiError as error:
        assert error.status < 500, (sql, error)
        assert sql in CONTESTED or (sql == TRANSFER and "concurrent update" in error.message)
        return False


@sized("rounds", 3, 100)
def test_many_clients_lose_no_update_and_meet_no_server_error(bq, rounds):
    bq.query("CREATE TABLE counts AS SELECT k, 0 AS n FROM UNNEST([-1, 0, 1, 2, 3]) k")

    def client(number):
        chance, added = random.Random(number), 0
        for _ in range(rounds):
            added += succeeds(bq, chance.choice(ADDITIONS), number)
            succeeds(bq, chance.choice(CONTESTED), number)
            assert bq.rows("SELECT COUNT(*), SUM(n) FROM counts") == [["5", "0"]]
        return added

    with ThreadPoolExecutor(CLIENTS) as pool:
        added = list(pool.map(client, range(CLIENTS)))
    print("updates:", sum(added))
    expected = [[str(sum(added[k::4]))] for k in range(4)]
    assert bq.rows("SELECT n FROM counts WHERE k >= 0 ORDER BY k") == expected


def test_idle_connections_and_slow_uploads_stall_nobody(bq):
    bucket = Bucket(bq.server)
    bq.create("t", "n INT64")
    paths = [
        f"{bucket.uploads}?uploadType=media&name=slow",
        f"/bigquery/v2/projects/{bq.id}/datasets/d/tables/t/insertAll",
    ]
    body = b'{"rows": [{"json": {"n": 1}}]}'
    before = mebibytes(bq.server)
    with contextlib.ExitStack() as stack:
        address = ("127.0.0.1", bq.server.port)
        sockets = [stack.enter_context(socket.create_connection(address)) for _ in range(502)]
        for idle in sockets[2::2]:
            idle.sendall(b"GET /healthz HTTP/1.1\r\nHo")
        for slow, path in zip(sockets, paths, strict=False):
            head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
            slow.sendall(head.encode() + body[:9])
        bucket.put("slow", b"quick")
        bq.query("INSERT t VALUES (2)")
        assert (bucket.read("slow"), bq.data("t")) == (b"quick", [["2"]])
        print("MiB for the connections:", mebibytes(bq.server) - before)
        for slow in sockets[:2]:
            slow.sendall(body[9:])
            assert slow.recv(12) == b"HTTP/1.1 200"
    assert (bucket.read("slow"), bq.data("t")) == (body, [["2"], ["1"]])


def measure_in_tenths(bq, count, work):
    """For each tenth, the processor milliseconds of one call, and the memory after."""
    tenths = []
    with ThreadPoolExecutor(2) as pool:
        for first in range(0, count, count // 10):
            before = cpu_seconds(bq.server)
            list(pool.map(work, range(first, first + count // 10)))
            spent = (cpu_seconds(bq.server) - before) * 10_000 / count
            tenths.append((round(spent, 2), mebibytes(bq.server)))
    print("ms and MiB:", tenths)
    return tenths


@sized("jobs", 400, 100_000)
def test_memory_and_speed_stay_flat_over_many_jobs(bq, jobs):
    bq.query("CREATE TABLE t AS SELECT 0 AS n; CREATE TABLE log (n INT64)")
    mix = [
        *["SELECT n + {} FROM t"] * 14,
        *["INSERT log VALUES ({})"] * 3,
        "UPDATE t SET n = n + 1 WHERE {} >= 0",
        "CREATE OR REPLACE TABLE latest AS SELECT {} AS n",
        "CREATE TEMP TABLE x AS SELECT {} AS n; SELECT * FROM x",
    ]
    tenths = measure_in_tenths(bq, jobs, lambda n: bq.query(mix[n % 20].format(n)))
    counts = bq.rows("SELECT n, (SELECT COUNT(*) FROM log) FROM t")
    assert counts == [[str(jobs // 20), str(jobs * 3 // 20)]]
    if jobs >= 100_000:
        check_growth(tenths[2:], most_mebibytes=200)


def check_growth(tenths, most_mebibytes):
    times, sizes = zip(*tenths, strict=True)
    assert min(times[-3:]) < 1.5 * max(times[:3])
    assert min(sizes[-3:]) < max(sizes[:3]) + most_mebibytes


@sized("tables", 150, 10_000)
def test_speed_stays_flat_with_many_tables(tmp_path, tables):
    def use(n):
        bq.query(f"CREATE TABLE t{n} AS SELECT {n} AS n, 'text' AS s")
        bq.query(f"INSERT t{n // 2} VALUES (0, 'more')" if n % 100 > 9 else "SELECT 1")
        assert bq.rows(f"SELECT SUM(n) FROM t{n}") == [[str(n)]]

    with Server("--data", tmp_path) as server:
        bq = Warehouse(server)
        tenths = measure_in_tenths(bq, tables, use)
    with Server("--data", tmp_path) as server:
        bq = Warehouse(server, bq.id)
        print("start:", cpu_seconds(server), "s and", mebibytes(server), "MiB")
        assert bq.rows("SELECT COUNT(*) FROM d.INFORMATION_SCHEMA.TABLES") == [[str(tables)]]
        assert bq.rows(f"SELECT SUM(n) FROM t{tables - 1}") == [[str(tables - 1)]]
    if tables >= 10_000:
        # Each table's definition takes 20 KB, and the history of jobs is still filling.
        check_growth(tenths, most_mebibytes=300)


@pytest.mark.parametrize(("tables", "texts"), [(1_200, 1), (40, 200)])
def test_many_tables_fit_under_a_small_memory_limit(tmp_path, tables, texts):
    others = each("'a' AS s{i}", texts)
    with Server("--data", tmp_path, "--memory-limit", "100MB") as server:
        bq = Warehouse(server)
        bq.query(each(f"CREATE TABLE t{{i}} AS SELECT {{i}} AS n, {others};", tables, ""))
        assert bq.rows(f"SELECT a.n, b.n FROM t1 a, t{tables} b") == [["1", str(tables)]]


def test_a_commit_that_runs_out_of_memory_fails_alone(tmp_path):
    row = f"SELECT {each('{i} AS c{i}', 1_100)}"
    with Server("--data", tmp_path, "--memory-limit", "100MB") as server:
        bq = Warehouse(server)
        bq.query(f"CREATE TABLE t AS {row}")
    with Server("--data", tmp_path, "--memory-limit", "100MB") as server:
        bq = Warehouse(server, bq.id)
        assert refusal(bq.query, f"INSERT t {row}").reason == "resourcesExceeded"
        bq.query("CREATE TABLE copy AS SELECT c1100 FROM t")
        assert bq.data("copy") == [["1100"]]


WIDE = "SELECT i, CONCAT(MD5(CAST(i AS STRING)), REPEAT(b'x', 184)) AS wide FROM numbers"
SPILLS = {
    "sort": f"SELECT i, wide FROM ({WIDE}) ORDER BY wide",
    "join": f"SELECT a.i FROM ({WIDE}) a JOIN ({WIDE}) b USING (wide) WHERE a.i = b.i + 0 * RAND()",
    "group": f"SELECT MIN(i) FROM ({WIDE}) GROUP BY wide",
    "window": f"SELECT RANK() OVER (PARTITION BY MOD(i, 1000) ORDER BY wide) FROM ({WIDE})",
    "result": WIDE,
    "clustered table": f"CREATE TABLE sorted CLUSTER BY i AS {WIDE}; SELECT i FROM sorted",
    "update": f"""CREATE TABLE t AS {WIDE}; UPDATE t SET i = -i WHERE TRUE;
        SELECT i FROM t WHERE i < 0""",
}


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("kind", "thousands"),
    [("sort", 1_000), ("join", 1_000)]
    + [pytest.param(kind, 4_000, marks=pytest.mark.soak) for kind in SPILLS],
)
def test_work_that_is_larger_than_the_memory_limit_spills(tmp_path, kind, thousands):
    """The rows have 208 bytes each, twice the limit in all, or in the long form eight times."""
    with Server("--data", tmp_path, "--memory-limit", "100MB") as server:
        bq = Warehouse(server)
        bq.query(f"""CREATE TABLE numbers AS SELECT a * 1000 + b AS i
            FROM UNNEST(GENERATE_ARRAY(1, {thousands})) a, UNNEST(GENERATE_ARRAY(1, 1000)) b""")
        reply = bq.query(SPILLS[kind], maxResults=1, timeoutMs=600_000)
        assert reply["totalRows"] == str(thousands * 1000)
        print("most MiB:", mebibytes(server, "VmHWM"))
        assert mebibytes(server, "VmHWM") < 400
    shutil.rmtree(tmp_path)


@pytest.mark.parametrize("limit", ["lots", "1MB", "-1GB"])
def test_a_bad_memory_limit_is_refused(limit):
    done = run("query", "SELECT 1", "--in-memory", f"--memory-limit={limit}")
    assert (done.returncode, "--memory-limit" in done.stderr) == (2, True)
