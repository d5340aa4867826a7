"""Every data folder that a release has written opens whole, and takes writes."""

import json
import subprocess
import time
from pathlib import Path

import pytest

from bucket import Bucket
from environments import program_of
from reliability.writers import BufferedStream, CommittedStream, Writers
from server import Server, refusal
from warehouse import Warehouse

ARCHIVES = sorted((Path(__file__).parent / "kept_folders").glob("*.tar.xz"))
assert ARCHIVES
WRITES = """
    INSERT types SELECT * REPLACE (k + 100 AS k) FROM types;
    UPDATE long SET k = 0 WHERE k = 2;
    DELETE by_day WHERE day = '2020-01-01';
    ALTER TABLE altered ADD COLUMN later INT64;
    INSERT never_written VALUES (1)"""
WRITTEN = """SELECT (SELECT COUNT(*) FROM types), (SELECT MIN(k) FROM long),
    (SELECT COUNT(*) FROM by_day), (SELECT COUNT(later) FROM altered),
    (SELECT k FROM never_written)"""


class KeptFolder:
    def __init__(self, archive, top):
        subprocess.run(["tar", "-xf", archive, "-C", top], check=True)
        self.folder = top / "data"
        self.answers = json.loads((top / "answers.json").read_text())

    def serve(self, days_later):
        """A server whose clock says that the folder is that old."""
        seconds = self.answers["made"] + 60 + days_later * 86_400 - int(time.time())
        library = program_of("tests/reliability", "../lib/faketime/libfaketimeMT.so.1")
        settings = [f"FAKETIME={seconds:+}", "DONT_FAKE_MONOTONIC=1", "NO_FAKE_STAT=1"]
        return Server("--data", self.folder, launcher=["env", f"LD_PRELOAD={library}", *settings])


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.name)
def kept(request, tmp_path):
    return KeptFolder(request.param, tmp_path)


def part_of(now, then):
    """Without the members that later releases have added."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: part_of(now[name], then[name]) for name in now.keys() & then.keys()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(part_of, now, then))
    return now


def check_rows(bq, answers):
    assert {sql: bq.rows(sql) for sql in answers} == answers


@pytest.mark.unsanitized  # libfaketime and ASan call each other as they start.
def test_it_has_all_that_it_had(kept):
    with kept.serve(days_later=0) as server:
        bq = Warehouse(server, "kept")
        for path, then in kept.answers["resources"].items():
            now = json.loads(json.dumps(server.call("GET", path)).replace(server.url, "URL"))
            assert part_of(now, then) == then, path
        check_rows(bq, kept.answers["lasting"] | kept.answers["passing"])
        assert Bucket(server, "kept").read("../up") == b"k,s\n1,one\n"
        assert bq.rows("SELECT s FROM d.legacy", useLegacySql=True) == [["after"]]
        assert server.call("POST", "/dremlin/v1/pipelines/starter:compile")["actions"]

        bq.query(f"CREATE TABLE back CLONE dropped FOR SYSTEM_TIME AS OF {kept.answers['then']}")
        assert bq.rows("UNDROP SCHEMA gone; SELECT * FROM back, gone.t") == [["7", "8"]]
        for writer in [CommittedStream(), BufferedStream()]:
            writer.connect(bq)
            writer.stream = kept.answers["streams"][writer.name]
            writer.write(2)
            assert writer.steps_found() == 2


@pytest.mark.unsanitized
def test_years_later_it_has_what_does_not_expire_and_takes_writes(kept):
    with kept.serve(days_later=3_000) as server:
        bq = Warehouse(server, "kept")
        check_rows(bq, kept.answers["lasting"])
        assert refusal(bq.rows, "SELECT * FROM Loose.Brief").status == 404
        assert bq.rows("SELECT * FROM by_arrival") == []
        bq.query(WRITES)
        writers = Writers(server)
        writers.step()
    with kept.serve(days_later=3_001) as server:
        assert Warehouse(server, "kept").rows(WRITTEN) == [["12", "0", "2001", "0", "1"]]
        writers.connect(server)
        assert writers.found() == writers.acknowledged()
