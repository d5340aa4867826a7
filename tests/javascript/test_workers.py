"""Libraries in buckets, and what becomes of workers when code or the server goes wrong."""

import os
import signal
import time
from pathlib import Path

import pytest

from server import Project, Server, refusal


def function(code, options=""):
    return f'CREATE TEMP FUNCTION f() RETURNS STRING LANGUAGE js {options} AS r"""{code}""";'


def start(project, sql, **configuration):
    query = {"query": sql, "useLegacySql": False}
    job = project.call("POST", "/jobs", {"configuration": {"query": query, **configuration}})
    return job["jobReference"]["jobId"]


def eventually(look):
    for _ in range(3000):
        if found := look():
            return found
        time.sleep(0.01)
    raise AssertionError("it never happened")


def failure(project, job):
    return eventually(lambda: project.call("GET", f"/jobs/{job}")["status"].get("errorResult"))


def status(pid):
    """The fields of /proc/PID/stat that follow the name; none if the process has gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return []


def workers(server):
    pids = [int(name) for name in os.listdir("/proc") if name.isdigit()]
    return [pid for pid in pids if status(pid)[1:2] == [str(server.process.pid)]]


def has_ended(pid):
    return status(pid)[:1] in ([], ["Z"])


@pytest.fixture
def alone():
    """A project on a server of its own, whose children are this test's workers."""
    with Server("--in-memory") as server:
        yield Project(server)


@pytest.fixture
def upload(project):
    project.server.call("POST", "/storage/v1/b?project=p", {"name": project.id})

    def put(name, text):
        path = f"/upload/storage/v1/b/{project.id}/o?uploadType=media&name={name}"
        project.server.call("POST", path, text.encode())
        return f"gs://{project.id}/{name}"

    return put


def test_libraries_run_in_order_and_are_read_for_each_query(project, upload):
    first = upload("first.js", "var word = 'old';")
    second = upload("second.js", "const loud = word.toUpperCase();")
    project.query(f"""CREATE FUNCTION d.f() RETURNS STRING DETERMINISTIC LANGUAGE js
        OPTIONS (library = ['{first}', '{second}']) AS 'return loud'""")
    assert project.rows("SELECT d.f()") == [["OLD"]]
    upload("first.js", "var word = 'new';")
    assert project.rows("SELECT d.f()") == [["NEW"]]


def test_a_bad_library_is_named(project, upload):
    def message(uri):
        sql = function("return ''", f"OPTIONS (library = '{uri}')") + "SELECT f()"
        return refusal(project.query, sql).message

    broken = upload("broken.js", "\n  missing();")
    assert f"ReferenceError: missing is not defined at {broken} line 2" in message(broken)
    assert "larger than the limit" in message(upload("large.js", " " * (2**20 + 1)))
    assert f"gs://{project.id}/absent.js" in message(f"gs://{project.id}/absent.js")


def test_an_aggregate_imports_its_libraries(project, upload):
    library = upload("step.mjs", "export const step = await Promise.resolve(5);")
    sql = f"""CREATE TEMP AGGREGATE FUNCTION f(x INT64) RETURNS INT64 LANGUAGE js {{}} AS '''
        import {{{{step}}}} from "{library}";
        export const initialState = () => [0], finalize = state => state[0];
        export const aggregate = state => state[0] += step, merge = (a, b) => a[0] += b[0];''';
        SELECT f(x) FROM UNNEST([1, 2]) x"""
    assert project.rows(sql.format(f"OPTIONS (library = '{library}')")) == [["10"]]
    assert "not in the library option" in refusal(project.query, sql.format("")).message


def test_a_routine_made_over_rest_runs(project):
    routine = {
        "routineReference": {"projectId": project.id, "datasetId": "d", "routineId": "shout"},
        "routineType": "SCALAR_FUNCTION",
        "language": "JAVASCRIPT",
        "arguments": [{"name": "s", "dataType": {"typeKind": "STRING"}}],
        "returnType": {"typeKind": "STRING"},
        "definitionBody": "return s + '!'",
    }
    project.call("POST", "/datasets/d/routines", routine)
    assert project.rows("SELECT d.shout('hey')") == [["hey!"]]


def test_a_dry_run_runs_no_code(alone):
    alone.query("CREATE FUNCTION d.f() RETURNS STRING LANGUAGE js AS 'for (;;);'")
    assert alone.query("SELECT d.f() AS s", dryRun=True)["schema"]["fields"][0]["name"] == "s"
    assert workers(alone.server) == []


@pytest.mark.parametrize(
    "code",
    [
        "for (;;) new Array(1000).fill(1.5);",
        "return /(a+)+$/.test('a'.repeat(60) + '!');",
        "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);",
    ],
)
def test_a_cancel_kills_the_worker_and_spares_other_jobs(alone, code):
    job = start(alone, function(code) + "SELECT f()")
    [worker] = eventually(lambda: workers(alone.server))
    assert alone.rows(function("return 'fine'") + "SELECT f()") == [["fine"]]
    alone.call("POST", f"/jobs/{job}/cancel")
    assert failure(alone, job)["reason"] == "stopped"
    assert has_ended(worker)


def test_a_job_timeout_stops_an_endless_loop(project):
    job = start(project, function("for (;;);") + "SELECT f()", jobTimeoutMs="200")
    assert "timed out" in failure(project, job)["message"]


@pytest.mark.parametrize("piece", ["new Array(2e7).fill(1.5)", "new Uint8Array(1e8).fill(1)"])
def test_runaway_memory_fails_only_its_job(project, piece):
    sql = function(f"const kept = []; for (;;) kept.push({piece});") + "SELECT f()"
    error = refusal(project.query, sql)
    assert error.reason == "resourcesExceeded"
    assert "UDF out of memory" in error.message
    assert project.rows(function("return 'fine'") + "SELECT f()") == [["fine"]]


def test_a_worker_is_reused_but_keeps_nothing(alone):
    sql = function("return globalThis.calls = (globalThis.calls ?? 0) + 1") + "SELECT f()"
    assert [alone.rows(sql) for _ in range(5)] == [[["1"]]] * 5
    assert len(workers(alone.server)) < 5


def test_a_spare_worker_that_died_is_replaced(alone):
    sql = function("return 'fine'") + "SELECT f()"
    alone.query(sql)
    [worker] = workers(alone.server)
    os.kill(worker, signal.SIGKILL)
    eventually(lambda: has_ended(worker) and len(os.listdir(f"/proc/{worker}/task")) == 1)
    assert alone.rows(sql) == [["fine"]]


def test_a_busy_worker_dies_with_the_server(alone):
    start(alone, function("for (;;);") + "SELECT f()")
    [worker] = eventually(lambda: workers(alone.server))
    alone.server.process.kill()
    assert eventually(lambda: has_ended(worker))
