import gzip

import pytest

from command import Terminal, failure, output, run
from server import ROOT, refusal


@pytest.fixture
def load(project):
    return ("load", "--endpoint", project.server.url, "--project", project.id)


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        data = text.encode()
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return tmp_path / name

    return write_file


def test_the_example(tmp_path):
    done = run("load", "shop.orders", ROOT / "examples/orders.csv", "--data", tmp_path)
    assert done.stderr.startswith("Loaded 40 rows into shop.orders")
    report = ROOT / "examples/top_cities.sql"
    lines = output("query", "--file", report, "--format", "csv", "--data", tmp_path).splitlines()
    assert lines[0] == "city,orders,revenue"
    assert sum(int(line.split(",")[1]) for line in lines[1:]) == 40


def test_append_and_replace(load, project, write):
    output(*load, "d.t", write("a.csv", "word,other\nx,y\n"))
    output(*load, "d.t", "-", stdin="word,other\nz,w\n")
    assert project.rows("SELECT word FROM t ORDER BY 1") == [["x"], ["z"]]
    output(*load, "d.t", write("b.jsonl.gz", '{"n": 1}\n'), "--replace")
    assert project.rows("SELECT * FROM t") == [["1"]]


def test_options(load, project, write):
    file = write("a.txt", "03/04/2026|NA\n")
    options = ["--schema", "day:DATE,n:int64", "--delimiter", "|", "--null-marker", "NA"]
    output(*load, "d.t", file, *options, "--date-format", "DD/MM/YYYY", "--skip-leading-rows", 0)
    assert project.rows("SELECT * FROM t") == [["2026-04-03", None]]


def test_several_files_load_all_or_not_at_all(load, project, write):
    good = [write("a.csv", "n\n1\n"), write("b.csv.gz", "n\n2\n")]
    output(*load, "d.t", *good)
    bad = write("bad.csv", "n\n3\nfour\n")
    for files in [[*good, bad], [bad]]:
        message = failure(*load, "d.t", *files)
        assert str(bad) in message and "four" in message
    assert project.rows("SELECT SUM(n) FROM t") == [["3"]]
    assert "items" not in project.server.call("GET", f"/storage/v1/b?project={project.id}")


def test_a_failed_load_leaves_no_new_dataset(load, project, write):
    failure(*load, "fresh.t", write("a.csv", "n\nx\n"), "--schema", "n:INT64")
    assert refusal(project.call, "GET", "/datasets/fresh").status == 404


def test_bad_arguments(load, write, tmp_path):
    file = write("a.csv", "n\n1\n")
    assert "DATASET.TABLE" in failure(*load, "t", file)
    assert "none.csv: No such file" in failure(*load, "d.t", file, tmp_path / "none.csv")
    assert "is a folder" in failure(*load, "d.t", tmp_path)
    assert "different formats" in failure(*load, "d.t", file, write("b.json", "{}"))


def test_objects_of_a_mounted_bucket(write, tmp_path):
    write("a.csv", "n\n1\n")
    write("b.csv", "n\n2\n")
    done = run("load", "d.t", "gs://here/*.csv", "--in-memory", "--bucket", f"here={tmp_path}")
    assert done.stderr.startswith("Loaded 2 rows")


def test_progress_shows_on_a_terminal(load):
    with Terminal(*load, "d.t", "-") as terminal:
        while b"Reading" not in terminal.unread:
            terminal.type("1\n")
            terminal.expect("\n")
        terminal.type("\x04")
        assert "\r\x1b[K" in terminal.expect("Loaded")
