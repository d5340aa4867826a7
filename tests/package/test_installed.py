"""Every part of the program that needs a library or a data file, from each kind of install."""

import datetime
import json
import re
import textwrap
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import orc

from server import ROOT

pytestmark = pytest.mark.package


def value(machine, sql):
    [row] = json.loads(machine.output("dremlin", "query", "--format", "json", sql))
    [only] = row.values()
    return only


def python(machine, code):
    command = ["dremlin", "exec", "--in-memory", "--", "python", "-c", textwrap.dedent(code)]
    return machine.output(*command)


def program_folder(machine):
    [notices] = machine.home.rglob("THIRD_PARTY_NOTICES.txt")
    return notices.parent


def test_the_readmes_example(machine):
    readme = (ROOT / "README.md").read_text()
    commands = re.findall(r"^(?:\./dev run|dremlin) ((?:load|query) .*examples/.*)$", readme, re.M)
    printed = [machine.output("dremlin", *command.split()) for command in commands]
    assert "Nairobi" in printed[1]


def test_googles_clients(machine):
    command = ["dremlin", "exec", "--in-memory", "--", "python", "examples/load_and_query.py"]
    assert "ordered_on DATE" in machine.output(*command)


@pytest.mark.parametrize(("kind", "write"), [("parquet", pq.write_table), ("orc", orc.write_table)])
def test_columnar_files(machine, kind, write):
    moments = pa.array([datetime.datetime(2024, 1, 2, 12)], pa.timestamp("us"))
    write(pa.table({"at_noon": moments}), machine.home / f"a.{kind}")
    machine.output("dremlin", "load", f"files.{kind}", f"a.{kind}")
    assert value(machine, f"SELECT FORMAT('%t', TIME(at_noon)) FROM files.{kind}") == "12:00:00"


def test_workbooks(machine):
    cell = '<row><c t="str"><v>{}</v></c></row>'
    members = {
        "workbook.xml": '<workbook xmlns:r="r"><sheets><sheet name="S" r:id="a"/></sheets>'
        "</workbook>",
        "_rels/workbook.xml.rels": '<Relationships><Relationship Id="a" Target="s.xml"/>'
        "</Relationships>",
        "s.xml": f"<worksheet><sheetData>{cell.format('tree')}{cell.format('elm')}</sheetData>"
        "</worksheet>",
    }
    with zipfile.ZipFile(machine.home / "a.xlsx", "w") as workbook:
        for name, xml in members.items():
            workbook.writestr(f"xl/{name}", xml)
    machine.output("dremlin", "load", "files.workbook", "a.xlsx")
    assert value(machine, "SELECT tree FROM files.workbook") == "elm"


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("ST_CONTAINS(ST_GEOGFROMTEXT('POLYGON((0 0,2 0,1 2,0 0))'), ST_GEOGPOINT(1, 1))", "true"),
        ("DATETIME(TIMESTAMP '2024-07-01 00:00:00+00', 'Asia/Kathmandu')", "2024-07-01 05:45:00"),
        ("COLLATE('É', 'und:ci') = 'é'", "true"),
        ("NET.REG_DOMAIN('a.b.co.uk')", "b.co.uk"),
    ],
    ids=["geography", "time zones", "collation", "public suffixes"],
)
def test_functions(machine, expression, text):
    assert value(machine, f"SELECT FORMAT('%t', {expression})") == text


def test_javascript(machine):
    sql = """CREATE TEMP FUNCTION f(x FLOAT64) RETURNS STRING LANGUAGE js
        AS 'return x.toLocaleString("de-DE")'; SELECT f(1234.5)"""
    assert value(machine, sql) == "1.234,5"


def test_grpc(machine):
    code = """
        from google.cloud import bigquery, bigquery_storage
        rows = bigquery.Client().query("SELECT 7 AS n").result()
        reader = bigquery_storage.BigQueryReadClient()
        table = rows._table.to_bqstorage()
        wanted = {"table": table, "data_format": "ARROW"}
        session = reader.create_read_session(parent="projects/local", read_session=wanted)
        print(reader.read_rows(session.streams[0].name).to_arrow(session).to_pylist())
    """
    assert python(machine, code) == "[{'n': 7}]\n"


def test_a_pipeline(machine):
    machine.output("dremlin", "pipeline", "init", "shop")
    machine.output("dremlin", "pipeline", "run", "shop")
    assert value(machine, "SELECT COUNT(*) > 0 FROM dataform.city_ranking") is True


def test_the_console_and_its_demo(machine):
    code = r"""
        import os, re, urllib.request
        def get(path):
            return urllib.request.urlopen(os.environ["DREMLIN_ENDPOINT"] + path).read().decode()
        for path in re.findall(r'(?:src|href)="(/[^"]+)"', get("/")):
            print(path.rpartition(".")[2], bool(get(path)))
    """
    assert {"js True", "css True"} <= set(python(machine, code).splitlines())
    machine.output("dremlin", "demo", "--fill-only")


def test_the_shell_knows_the_terminal(machine):
    code = r"""
        import os, pty, sys, termios
        child, screen = pty.fork()
        if child == 0:
            os.execvpe("dremlin", ["dremlin", "query"], os.environ | {"TERM": "xterm-256color"})
        shown = b""
        while b"dremlin> " not in shown:
            shown += os.read(screen, 1000)
        # A terminal that still edits lines itself would swallow the key.
        while termios.tcgetattr(screen)[3] & termios.ICANON:
            pass
        os.write(screen, b"\x04")
        os.wait()
        sys.stdout.buffer.write(shown)
    """
    assert "terminal" not in python(machine, code)


def test_every_module_finds_its_libraries(machine):
    modules = list(program_folder(machine).glob("lib/libdremlin_*.so"))
    assert modules
    for module in modules:
        assert "not found" not in machine.output(machine.loader, "--list", module)


def test_the_python_package_finds_its_own_program(machine, way):
    if way == "archive":
        pytest.skip("the archive has no Python package")
    code = """
        import dremlin, os
        os.environ["PATH"] = ""
        with dremlin.Server() as server:
            print(server.project().bigquery().query("SELECT 7 AS n").to_arrow().to_pylist())
    """
    assert machine.output("python", "-c", textwrap.dedent(code)) == "[{'n': 7}]\n"


def test_no_file_names_the_toolchain(machine):
    files = [path for path in program_folder(machine).rglob("*") if path.is_file()]
    assert [f.name for f in files if re.search(rb"/(toolchain|s2)-\d{5}", f.read_bytes())] == []


def test_the_notices_name_what_is_shipped_and_nothing_else(machine):
    notices = (program_folder(machine) / "THIRD_PARTY_NOTICES.txt").read_text()
    named = set(re.findall(r"^={100}\n(\S+)", notices, re.MULTILINE))
    libraries = {"libduckdb", "nodejs", "s2geometry", "tzdata", "ncurses"}
    compiled_in = {"nlohmann_json", "libboost-headers", "preact", "@dataform/core"}
    assert libraries | compiled_in <= named
    assert not named & {"gtest", "readline", "esbuild", "typescript"}
