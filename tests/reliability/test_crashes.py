"""What a server that is killed or stopped amid all kinds of writes leaves behind."""

import contextlib
import itertools
import random
import signal
import subprocess
import time

import pytest

from command import output
from reliability.writers import LargeReplace, LargeUpdate, Upload, Writers
from server import BINARY, Server, refusal
from sizes import sized
from warehouse import Warehouse
from watching import wait_until


def end_amid_writes(server, writers, how, seconds):
    """Each writer's last step is left in doubt."""

    def end():
        time.sleep(seconds)
        server.process.send_signal(how)
        server.process.wait(60)
        wait_until(lambda: all(writer.failure for writer in writers.all))

    writers.write_during(end)


def check_and_catch_up(writers):
    for writer in writers.all:
        found = writer.steps_found()
        assert found - writer.acknowledged in (0, 1), writer.name
        writer.check_job(found)
        writer.acknowledged = found


@sized("kills", 2, 100)
def test_sigkill_loses_nothing_acknowledged_and_leaves_nothing_half_done(tmp_path, kills):
    chance = random.Random(kills)
    with Server("--data", tmp_path) as server:
        writers = Writers(server)
    for kill in range(kills + 1):
        with Server("--data", tmp_path) as server:
            writers.connect(server)
            if kill > 0:
                check_and_catch_up(writers)
            writers.step()
            if kill < kills:
                end_amid_writes(server, writers, signal.SIGKILL, chance.uniform(0.05, 0.6))
    print("steps acknowledged:", sum(writers.acknowledged().values()), writers.acknowledged())


@sized("kills", 1, 10)
def test_sigkill_during_a_checkpoint(tmp_path, kills):
    chance = random.Random(kills)
    log, file = tmp_path / "warehouse.db.wal", tmp_path / "warehouse.db"
    with Server("--data", tmp_path) as server:
        writers = Writers(server, [LargeUpdate])
    for _ in range(kills):
        with Server("--data", tmp_path) as server:
            writers.connect(server)
            check_and_catch_up(writers)
            while not log.exists() or log.stat().st_size < 64 << 20:
                before = file.stat().st_mtime_ns
                writers.step()
            wait_until(lambda before=before: file.stat().st_mtime_ns != before)
            time.sleep(chance.uniform(0, 0.1))
            server.process.kill()
            writers.all[0].new_job_id()
    with Server("--data", tmp_path) as server:
        writers.connect(server)
        assert writers.found() == writers.acknowledged()


def test_sigterm_ends_cleanly(tmp_path):
    with Server("--data", tmp_path) as server:
        writers = Writers(server)
        endless = Warehouse(server, writers.project).start("LOOP SELECT 1; END LOOP", "endless")
        end_amid_writes(server, writers, signal.SIGTERM, 0.3)
        assert server.process.returncode == 0
    assert not any((tmp_path / name).exists() for name in ["warehouse.db.wal", "server.json"])
    assert list((tmp_path / "staging").iterdir()) == []
    with Server("--data", tmp_path) as server:
        writers.connect(server)
        check_and_catch_up(writers)
        bq = Warehouse(server, writers.project)
        assert "shutting down" in bq.failure(bq.finish(endless))


def test_a_script_that_a_crash_cut_short_says_so_and_does_not_run_twice(tmp_path):
    script = "INSERT t VALUES (1); LOOP SET @@time_zone = 'UTC'; END LOOP"
    with Server("--data", tmp_path) as server:
        bq = Warehouse(server)
        bq.create("t", "n INT64")
        job = bq.start(script, "cut")
        wait_until(lambda: bq.data("t"))
        bq.run("SELECT 1", job_id="deleted")
        bq.run("INSERT t VALUES (2); SELECT 1 / 0", job_id="failed")
        bq.call("DELETE", "/jobs/deleted/delete")
        bq.run("INSERT t VALUES (3); SELECT 1", job_id="done")
        server.process.kill()
    with Server("--data", tmp_path) as server:
        bq = Warehouse(server, bq.id)
        assert "server stopped during the script" in bq.failure(bq.finish(job))
        assert refusal(bq.start, script, "cut").status == 409
        assert "division by zero" in bq.failure(bq.call("GET", "/jobs/failed"))
        assert bq.call("GET", "/jobs/done")["status"] == {"state": "DONE"}
        assert refusal(bq.call, "GET", "/jobs/deleted").status == 404
        assert bq.data("t") == [["1"], ["2"], ["3"]]


def test_an_init_that_was_killed_starts_again(tmp_path):
    script, data = tmp_path / "init.sql", tmp_path / "data"
    table = "CREATE SCHEMA d; CREATE TABLE d.t AS SELECT REPEAT('half', 50) AS s;"
    script.write_text(table + "LOOP SET @@time_zone = 'UTC'; END LOOP")
    log = data / "warehouse.db.wal"
    with subprocess.Popen(
        [BINARY, "serve", "--port", "0", "--data", data, "--init", script]
    ) as first:
        try:
            wait_until(lambda: log.exists() and b"halfhalf" in log.read_bytes())
        finally:
            first.kill()
    script.write_text(table.replace("REPEAT('half', 50)", "'whole'"))
    with Server("--data", data, "--init", script) as server:
        assert Warehouse(server, "local").data("t") == [["whole"]]


@pytest.mark.parametrize("headers", [0, 4096])
def test_a_folder_whose_first_start_was_killed_opens(tmp_path, headers):
    (tmp_path / "warehouse.db").write_bytes(bytes(headers))
    assert output("query", "SELECT 1 AS n", "--format", "csv", "--data", tmp_path) == "n\n1\n"


def test_a_crash_between_an_objects_record_and_its_file_keeps_the_earlier_object(tmp_path):
    with Server("--data", tmp_path) as server:
        writers = Writers(server, [Upload])
        file = tmp_path / "buckets" / writers.project / "in/a/folder"
        (tmp_path / "earlier").hardlink_to(file)
        writers.step()
        (tmp_path / "earlier").replace(file)
        assert writers.found() == {"Upload": 0}


def test_what_a_killed_server_in_memory_leaves_goes_with_the_next(tmp_path):
    launcher = ["env", f"TMPDIR={tmp_path}"]
    (tmp_path / "dremlin-backup").mkdir()
    with Server("--in-memory", launcher=launcher), Server("--in-memory", launcher=launcher) as gone:
        gone.process.kill()
        gone.process.wait()
        assert len(list(tmp_path.iterdir())) == 3
        output("query", "SELECT 1", "--in-memory", env={"TMPDIR": str(tmp_path)})
        assert len(list(tmp_path.iterdir())) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["dremlin-backup"]


@sized("checkpoints", 1, 10)
def test_the_log_stays_short_under_nonstop_writes(tmp_path, checkpoints):
    """The engine can checkpoint only while no table is being created, which here is never."""

    class Replace(LargeReplace):
        def write(self, n):
            self.run(f"CREATE OR REPLACE TABLE {self.name} AS {self.rows_of(n)}")

    sizes = [0]

    def watch():
        while sum(b < a for a, b in itertools.pairwise(sizes)) < checkpoints:
            assert (sizes[-1] < 300 << 20, writers.all[0].failure) == (True, None)
            time.sleep(0.01)
            with contextlib.suppress(FileNotFoundError):
                sizes.append((tmp_path / "warehouse.db.wal").stat().st_size)

    with Server("--data", tmp_path) as server:
        replacers = [type(f"Replace{n}", (Replace,), {}) for n in range(3)]
        writers = Writers(server, [LargeUpdate, *replacers])
        assert writers.write_during(watch) == {}
        assert writers.found() == writers.acknowledged()
    print("longest log in MiB:", max(sizes) >> 20)
