"""A server whose data folder runs out of room, and then has some again."""

import contextlib
import os
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

from bucket import Bucket
from reliability.writers import LargeUpdate, Update, Writers
from server import Server, refusal
from sizes import sized
from warehouse import Warehouse
from watching import wait_until

MEBIBYTE = 1 << 20
# So many thousands of rows that do not compress.
NOISE = """SELECT SHA512(CAST(a * 1000 + b AS STRING)) AS noise
    FROM UNNEST(GENERATE_ARRAY(1, {})) a, UNNEST(GENERATE_ARRAY(1, 1000)) b"""


class SmallDisk:
    """A file system in memory, which only the servers that it starts can see."""

    def __init__(self, folder, holder):
        self.folder = folder
        self.holder = holder
        self.inside = Path(f"/proc/{holder.pid}/root{folder}")

    def serve(self, *arguments):
        enter = ["nsenter", f"--target={self.holder.pid}", "-U", "-m", "--preserve-credentials"]
        return Server("--data", self.folder / "data", *arguments, launcher=enter)

    def free_bytes(self):
        return shutil.disk_usage(self.inside).free

    def fill(self, leave=0):
        with (self.inside / "ballast").open("ab") as ballast, contextlib.suppress(OSError):
            os.posix_fallocate(ballast.fileno(), ballast.tell(), self.free_bytes() - leave)

    def make_room(self):
        (self.inside / "ballast").unlink()


@pytest.fixture
def disk(tmp_path):
    script = 'mount -t tmpfs -o size=1g tmpfs "$0" && echo mounted && read -r _'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this machine lets no user mount a file system")
        yield SmallDisk(tmp_path, holder)


def write_until_all_fail(writers, cause):
    failures = writers.write_during(lambda: wait_until(lambda: all(w.failure for w in writers.all)))
    assert {
        name: str(failure) for name, failure in failures.items() if cause not in str(failure)
    } == {}


@sized("rounds", 1, 10)
def test_writes_fail_whole_on_a_full_disk_and_succeed_once_there_is_room(disk, rounds):
    with disk.serve() as server:
        writers = Writers(server)
        for n in range(rounds):
            disk.fill(leave=(2 + 5 * n) * MEBIBYTE)
            writers.write_during(lambda: wait_until(lambda: any(w.failure for w in writers.all)))
            disk.fill()
            write_until_all_fail(writers, "No space left on device")
            assert writers.found() == writers.acknowledged()
            disk.make_room()
            writers.step()
        assert writers.found() == writers.acknowledged()
        server.process.kill()
    with disk.serve() as server:
        writers.connect(server)
        assert writers.found() == writers.acknowledged()


def test_a_job_that_fills_the_disk_gives_the_room_back(disk):
    with disk.serve() as server:
        bq = Warehouse(server)
        bq.query("CREATE TABLE t AS SELECT b'kept' AS noise")
        disk.fill(leave=8 * MEBIBYTE)
        error = refusal(bq.query, f"INSERT t {NOISE.format(1000)}")
        assert (error.reason, "No space left" in error.message) == ("resourcesExceeded", True)
        bq.query("INSERT t VALUES (b'too')")
        assert bq.rows("SELECT CAST(noise AS STRING) FROM t") == [["kept"], ["too"]]
        assert disk.free_bytes() > 7 * MEBIBYTE


def test_exports_and_spills_fail_alone_on_a_full_disk(disk):
    with disk.serve("--memory-limit", "100MB") as server:
        bq = Warehouse(server)
        bucket = Bucket(server)
        bq.query(f"CREATE TABLE t AS {NOISE.format(50)}")
        disk.fill(leave=2 * MEBIBYTE)
        for kind in ["CSV", "JSON", "AVRO", "PARQUET"]:
            options = f"uri = 'gs://{bucket.name}/*', format = '{kind}'"
            error = refusal(bq.query, f"EXPORT DATA OPTIONS ({options}) AS SELECT * FROM t")
            assert (error.status, "No space left" in error.message) == (400, True), error
        sort = f"SELECT COUNT(DISTINCT noise) FROM ({NOISE.format(3000)})"
        assert refusal(bq.query, sort).reason == "resourcesExceeded"
        assert bucket.names() == []
        # Rows of t that had not been checkpointed were spilled too, and keep their room.
        disk.make_room()
        assert bq.query("DELETE t WHERE TRUE")["numDmlAffectedRows"] == "50000"


@pytest.mark.unsanitized  # A slow read would meet the next attempt, and fail with it.
def test_a_checkpoint_that_fails_loses_nothing(tmp_path):
    """A limit on the size of files lets the log grow, and not the larger database file."""
    file = tmp_path / "warehouse.db"
    with Server("--data", tmp_path) as server:
        Warehouse(server).query(f"CREATE TABLE t AS {NOISE.format(1400)}")
    with Server("--data", tmp_path) as server:
        writers = Writers(server, [Update, LargeUpdate])
        limit = (file.stat().st_size, resource.RLIM_INFINITY)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limit)
        write_until_all_fail(writers, "File too large")
        assert (tmp_path / "warehouse.db.wal").stat().st_size > 64 * MEBIBYTE
        assert writers.found() == writers.acknowledged()
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (limit[1], limit[1]))
        writers.step()
        server.process.kill()
    with Server("--data", tmp_path) as server:
        writers.connect(server)
        assert writers.found() == writers.acknowledged()
