"""dremlin backup and dremlin restore."""

import http.client
import io
import shutil
import stat
import subprocess
import tarfile

import pytest

from bucket import Bucket
from command import failure, output
from reliability.writers import LargeUpdate, Update, Upload, Writers
from server import BINARY, Server
from sizes import sized
from team import new_token
from watching import wait_until


def value(sql, folder):
    return output("query", sql, "--format", "csv", "--data", folder).splitlines()[1]


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """The bytes of a backup of a folder that no server holds."""
    folder = tmp_path_factory.mktemp("original")
    output("query", "CREATE SCHEMA d; CREATE TABLE d.t AS SELECT 7 AS n", "--data", folder)
    return subprocess.check_output([BINARY, "backup", "-", "--data", folder])


@sized("backups", 1, 10)
def test_a_backup_amid_writes_has_all_that_was_acknowledged_and_nothing_half_done(
    tmp_path, backups
):
    bounds = []

    def back_up():
        for n in range(backups):
            before = writers.acknowledged()
            output("backup", tmp_path / f"{n}.tar", "--data", tmp_path / "data")
            bounds.append((before, writers.acknowledged()))

    with Server("--data", tmp_path / "data") as server:
        writers = Writers(server)
        writers.step()
        assert writers.write_during(back_up) == {}
        for n, (before, after) in enumerate(bounds):
            output("restore", tmp_path / f"{n}.tar", "--data", tmp_path / "restored")
            with Server("--data", tmp_path / "restored") as restored:
                writers.connect(restored)
                for writer in writers.all:
                    writer.acknowledged = writer.steps_found()
                    assert before[writer.name] <= writer.acknowledged <= after[writer.name] + 1
                writers.step()
            shutil.rmtree(tmp_path / "restored")
            (tmp_path / f"{n}.tar").unlink()


def test_a_slow_backup_is_of_the_instant_that_it_began(tmp_path):
    with Server("--data", tmp_path / "data") as server:
        writers = Writers(server, [Update, LargeUpdate, Upload])
        for _ in range(4):
            writers.step()
        then = writers.acknowledged()
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        connection.request("POST", "/dremlin/v1/backup")
        response = connection.getresponse()
        for _ in range(10):
            writers.step()
        (tmp_path / "slow.tar").write_bytes(response.read())
        connection.close()
        log = tmp_path / "data/warehouse.db.wal"
        wait_until(lambda: not log.exists() or log.stat().st_size < 64 << 20)
    output("restore", tmp_path / "slow.tar", "--data", tmp_path / "restored")
    with Server("--data", tmp_path / "restored") as server:
        writers.connect(server)
        assert writers.found() == then


def test_objects_keep_their_names_generations_and_metadata(tmp_path):
    data, file = tmp_path / "data", tmp_path / "backup.tar"
    (tmp_path / "mounted").mkdir()
    (tmp_path / "mounted/outside").write_text("not ours")
    with Server("--data", data, "--bucket", f"mounted={tmp_path / 'mounted'}") as server:
        bucket, empty = Bucket(server), Bucket(server)
        for name in ["a", "a/b", "../up", "é " * 80, "/".join(["deep"] * 150), "empty/"]:
            bucket.put(name, name.encode(), headers={"Content-Type": "text/x-kept"})
        (data / "buckets" / bucket.name / "link").symlink_to(tmp_path / "mounted/outside")
        before = bucket.list()["items"]
        output("backup", file, "--endpoint", server.url)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert b"not ours" not in file.read_bytes()
    with tarfile.open(file) as archive:
        assert archive.extractfile(f"buckets/{bucket.name}/a").read() == b"a"
    output("restore", file, "--data", tmp_path / "restored")
    with Server("--data", tmp_path / "restored") as server:
        unlinked = {"selfLink": None, "mediaLink": None}
        after = Bucket(server, bucket.name).list()["items"]
        assert [item | unlinked for item in after] == [item | unlinked for item in before]
        assert Bucket(server, empty.name).names() == []


def test_a_backup_passes_through_pipes(tmp_path, backup):
    subprocess.run([BINARY, "restore", "-", "--data", tmp_path], input=backup, check=True)
    assert value("SELECT n FROM d.t", tmp_path) == "7"


def with_member(backup, name):
    added = io.BytesIO()
    with tarfile.open(fileobj=added, mode="w", format=tarfile.PAX_FORMAT) as archive:
        member = tarfile.TarInfo(name)
        member.pax_headers = {"path": name}
        archive.addfile(member)
    return backup[:2048] + added.getvalue()[:1536] + backup[2048:]


DAMAGES = {
    "ends too soon": lambda backup: backup[:-2000],
    "checksum is wrong": lambda backup: backup[:50_000] + b"damage" + backup[50_006:],
    "format version 2": lambda backup: backup[:1536] + b"2" + backup[1537:],
    "header is missing": lambda backup: b"SELECT 1" * 100,
    "leads out of the data folder": lambda backup: with_member(backup, "../escaped"),
}


@pytest.mark.parametrize("cause", DAMAGES)
def test_a_bad_backup_is_refused_and_leaves_nothing(tmp_path, backup, cause):
    (tmp_path / "bad.tar").write_bytes(DAMAGES[cause](backup))
    assert cause in failure("restore", tmp_path / "bad.tar", "--data", tmp_path / "data")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["bad.tar", "data", "lock"]


def test_a_restore_replaces_no_data(tmp_path, backup):
    file, data = tmp_path / "backup.tar", tmp_path / "data"
    file.write_bytes(backup)
    with Server("--data", data) as server:
        output("query", "CREATE SCHEMA d; CREATE TABLE d.t AS SELECT 8 AS n", "--data", data)
        assert server.url in failure("restore", file, "--data", data)
    assert "is not empty" in failure("restore", file, "--data", data)
    assert value("SELECT n FROM d.t", data) == "8"


def test_a_restore_that_was_killed_is_not_served_and_can_be_repeated(tmp_path, backup):
    command = [BINARY, "restore", "-", "--data", tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as restore:
        restore.stdin.write(backup[:-3000])
        wait_until((tmp_path / "warehouse.db").exists)
        restore.kill()
    assert "restore that did not finish" in failure("query", "SELECT 1", "--data", tmp_path)
    subprocess.run(command, input=backup, check=True)
    assert value("SELECT n FROM d.t", tmp_path) == "7"


def test_a_backup_that_fails_keeps_the_earlier_file(tmp_path, server):
    file = tmp_path / "backup.tar"
    file.write_text("earlier")
    assert "in memory" in failure("backup", file, "--endpoint", server.url)
    assert "not a data folder" in failure("backup", file, "--data", tmp_path / "mistyped")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        (file.name, "earlier")
    ]


def test_only_an_admin_may_take_a_backup(tmp_path):
    tokens, file = tmp_path / "tokens.json", tmp_path / "backup.tar"
    editor = new_token(tokens, "ed@example.com", "editor")
    with Server("--data", tmp_path / "data", "--tokens", tokens, "--token", "sesame") as server:
        assert "admin" in failure("backup", file, "--endpoint", server.url, "--token", editor)
        output("backup", file, "--endpoint", server.url, "--token", "sesame")
    assert b"sesame" not in file.read_bytes()
