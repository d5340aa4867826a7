"""Dataform's own command line and `dremlin pipeline` leave the same warehouse."""

import functools
import json
import shutil
from pathlib import Path

import pytest

from command import Terminal, output
from environments import node_modules_of
from server import Project, Server

LIBRARY = Path(__file__).with_name("library")
FIRST_SLIPS = """CREATE SCHEMA desk OPTIONS (location = 'EU');
    CREATE TABLE desk.slips (loan_id INT64, branch STRING, title STRING, lent_on DATE, due_on DATE);
    INSERT desk.slips VALUES (1, 'north', 'Emma', '2026-03-01', '2026-03-21'),
      (2, 'south', 'Ulysses', '2026-03-02', '2026-03-09')"""
LATER_SLIPS = """UPDATE desk.slips SET due_on = due_on + 10 WHERE TRUE;
    INSERT desk.slips VALUES (3, 'south', 'Beloved', '2026-03-03', '2026-03-30')"""
INCIDENTAL = {"creationTime", "lastModifiedTime", "etag", "selfLink", "lastRefreshTime"}


def without_incidentals(value):
    if not isinstance(value, dict):
        return value
    return {key: without_incidentals(item) for key, item in value.items() if key not in INCIDENTAL}


def contents(project):
    """Every dataset, table and routine, and each table's rows."""
    found = {}
    for dataset in project.call("GET", "/datasets").get("datasets", []):
        name = dataset["datasetReference"]["datasetId"]
        path = f"/datasets/{name}"
        found[name] = project.call("GET", path)
        for routine in project.call("GET", f"{path}/routines").get("routines", []):
            found[f"{name}.{routine['routineReference']['routineId']}()"] = routine
        for listed in project.call("GET", f"{path}/tables").get("tables", []):
            table = listed["tableReference"]["tableId"]
            rows = sorted(project.rows(f"SELECT * FROM {name}.{table}"), key=repr)
            found[f"{name}.{table}"] = project.call("GET", f"{path}/tables/{table}") | {
                "rows": rows
            }
    return without_incidentals(found)


def dataform(packages, server, project, *arguments):
    program = packages / ".bin/dataform"
    return output("exec", "--endpoint", server.url, "--project", project, "--", program, *arguments)


def test_version_3_builds_the_same_tables(tmp_path):
    packages = node_modules_of("tests/clients/dataform")
    folder = shutil.copytree(LIBRARY, tmp_path / "library")
    shutil.copytree(packages / "@dataform/core", folder / "node_modules/@dataform/core")
    (folder / "package.json").write_text("{}")
    (folder / ".df-credentials.json").write_text('{"projectId": "library", "location": "EU"}')
    with Server("--in-memory") as ours, Server("--in-memory") as theirs:
        graph = dataform(packages, theirs, "library", "compile", folder, "--json")
        for copy in (LIBRARY, folder):
            assert json.loads(output("pipeline", "compile", copy, "--json")) == json.loads(graph)

        built, reference = Project(ours, "library"), Project(theirs, "library")
        for slips in (FIRST_SLIPS, LATER_SLIPS):
            built.query(slips, location="EU")
            reference.query(slips, location="EU")
            output("pipeline", "run", LIBRARY, "--dry-run", "--endpoint", ours.url)
            output("pipeline", "run", LIBRARY, "--endpoint", ours.url)
            dataform(packages, theirs, "library", "run", folder)
            assert contents(built) == contents(reference)

        tables = contents(built)
        assert tables["lending.appended"]["rows"] == [["1", "20"], ["2", "7"], ["3", "27"]]
        assert [row[2] for row in tables["lending.merged"]["rows"]] == ["20", "17", "27"]
        assert tables["lending.loans"]["labels"] == {"team": "desk"}
        assert "passed" in output("pipeline", "test", LIBRARY, "--endpoint", ours.url)
        assert "passed" in dataform(packages, theirs, "library", "test", folder)
        dataform(packages, theirs, "library", "run", folder, "--dry-run")


@pytest.mark.clients
def test_the_commands_of_2021(server, tmp_path, monkeypatch):
    packages = node_modules_of("tests/clients/dataform-2021")
    project, folder = Project(server, "of-2021"), tmp_path / "walks"
    settings = tmp_path / ".dataform/settings.json"
    settings.parent.mkdir()
    settings.write_text('{"allowAnonymousAnalytics": false, "anonymousUserId": "none"}')

    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)  # One of its packages writes a log there.
    old = functools.partial(dataform, packages, server, project.id)

    old(
        "init",
        "bigquery",
        folder,
        "--default-database",
        project.id,
        "--include-schedules",
        "--skip-install=true",
    )
    shutil.copytree(packages, folder / "node_modules", symlinks=True)
    key = tmp_path / "key.json"
    under_exec = ["exec", "--endpoint", server.url, "--project", project.id, "--"]
    output(*under_exec, "sh", "-c", f'cp "$GOOGLE_APPLICATION_CREDENTIALS" {key}')
    with Terminal(
        *under_exec, packages / ".bin/dataform", "init-creds", "bigquery", folder
    ) as terminal:
        for prompt, answer in [
            (r"\[1, 2, 3\]:", "1"),
            (r"\[1/2\]:", "2"),
            ("private key file:", f"{key}\n"),
        ]:
            terminal.expect(prompt)
            terminal.type(answer)
        terminal.expect("successfully written")
    (folder / "includes/docs.js").write_text('module.exports = { km: "How far" };')
    (folder / "definitions/walks.sqlx").write_text(
        'config { type: "table", columns: { km: docs.km } }\nSELECT km FROM UNNEST([3, 4]) AS km'
    )
    (folder / "definitions/total.sqlx").write_text(
        'config { type: "view", description: "All" }\nSELECT SUM(km) AS km FROM ${ref("walks")}'
    )

    assert "Compiled 2 action(s)" in old("compile", folder)
    old("run", folder, "--dry-run")
    assert contents(project) == {}
    old("run", folder)
    reference = contents(project)
    assert reference["dataform.total"]["rows"] == [["7"]]
    assert reference["dataform.walks"]["schema"]["fields"][0]["description"] == "How far"

    graph = json.loads(output("pipeline", "compile", folder, "--json"))
    assert graph["dataformCoreVersion"] == "1.20.2"
    project.query("DROP SCHEMA dataform CASCADE")
    output("pipeline", "run", folder, "--endpoint", server.url)
    assert contents(project) == reference
