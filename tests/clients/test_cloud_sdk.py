"""The real bq, gsutil and gcloud under `dremlin exec`. Each command takes about a second."""

import gzip
import json
import os
import random
import shlex

import pytest

from command import run
from environments import cloud_sdk

slow = pytest.mark.clients

PETS = "Rex,dog,7\nTom,cat,3\nAda,dog,2\n"
COLUMNS = "name:STRING,kind:STRING,age:INTEGER"
LETTERS = """
bigquery.defineFunction('letters', ['name'], [{name: 'letter', type: 'string'}],
  (row, emit) => [...row.name].forEach(letter => emit({letter})));
"""


class Shell:
    """Runs command lines in a folder and a project of their own."""

    def __init__(self, project):
        self.project = project
        self.env = {"PATH": f"{cloud_sdk()}{os.pathsep}{os.environ['PATH']}"}

    def attempt(self, line):
        where = ("--endpoint", self.project.server.url, "--project", self.project.id)
        return run("exec", *where, "--", *shlex.split(line), env=self.env)

    def __call__(self, line):
        done = self.attempt(line)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def failure(self, line):
        done = self.attempt(line)
        assert done.returncode != 0, done.stdout
        return " ".join((done.stdout + done.stderr).split())

    def json(self, bq_arguments):
        return json.loads(self(f"bq --quiet --format=json {bq_arguments}"))


@pytest.fixture
def sh(project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets.csv").write_text(PETS)
    return Shell(project)


@pytest.fixture
def bucket(project):
    project.server.call("POST", f"/storage/v1/b?project={project.id}", {"name": project.id})
    return f"gs://{project.id}"


def test_bq_loads_a_file_and_queries_it_in_legacy_sql(sh):
    sh(f"bq load d.pets pets.csv {COLUMNS}")
    assert sh.json("query 'SELECT TOP(kind, 1) AS kind, COUNT(*) AS n FROM [d.pets]'") == [
        {"kind": "dog", "n": "2"}
    ]


@slow
def test_bq_makes_lists_copies_and_removes(sh):
    assert f"Dataset '{sh.project.id}:zoo' successfully created" in sh("bq mk -d zoo")
    assert "already exists" in sh.failure("bq mk -d zoo")
    sh(f"bq mk -t zoo.pets {COLUMNS}")
    sh("bq load zoo.pets pets.csv")
    sh("bq cp zoo.pets zoo.copy")
    sh("bq mk --view 'SELECT name FROM [zoo.copy] WHERE age % 2 = 0' zoo.even")
    listed = [(t["tableReference"]["tableId"], t["type"]) for t in sh.json("ls zoo")]
    assert listed == [("copy", "TABLE"), ("even", "VIEW"), ("pets", "TABLE")]
    assert sh.json("show zoo.copy")["numRows"] == "3"
    assert "|- age: integer" in sh("bq show zoo.pets")
    assert sh("bq --format=csv head -n 2 zoo.copy") == "name,kind,age\nRex,dog,7\nTom,cat,3\n"
    assert sh.json("query 'SELECT * FROM zoo.even'") == [{"name": "Ada"}]
    assert sh("bq ls -j").count("SUCCESS") == 3
    sh("bq rm -f zoo.copy")
    assert "Not found: Table" in sh.failure("bq show zoo.copy")
    sh("bq rm -r -f zoo")
    assert sh("bq ls").split()[2:] == ["d"]


@slow
def test_bq_queries_in_both_dialects(sh, tmp_path):
    sh.project.query("CREATE TABLE pets AS SELECT 'Bob' AS name")
    (tmp_path / "letters.js").write_text(LETTERS)
    sh(
        "bq query --udf_resource=letters.js --destination_table=d.letters --allow_large_results "
        "'SELECT letter FROM letters([d.pets])'"
    )
    assert sh.project.rows("SELECT * FROM letters") == [["B"], ["o"], ["b"]]
    assert sh.json(
        "query --nouse_legacy_sql --parameter=n:INT64:2 --destination_table=d.letters --replace "
        "'SELECT [@n] AS numbers, TIMESTAMP_SECONDS(60) AS moment'"
    ) == [{"numbers": ["2"], "moment": "1970-01-01 00:01:00"}]
    assert sh.json("query '#standardSQL\nSELECT n FROM d.letters, UNNEST(numbers) n'") == [
        {"n": "2"}
    ]
    assert sh.json("query --rpc 'SELECT 1 / 0 AS n'") == [{"n": None}]
    assert "will process 5 bytes" in sh("bq query --dry_run 'SELECT name FROM d.pets'")
    assert "read as legacy SQL" in sh.failure("bq query 'SELECT name FROM `d.pets`'")


@slow
def test_bq_links_loads_and_extracts_files_in_a_bucket(sh, bucket, tmp_path):
    sh(f"gsutil cp pets.csv {bucket}/pets-1.csv")
    definition = sh(f"bq mkdef --source_format=CSV {bucket}/pets-*.csv {COLUMNS}")
    (tmp_path / "pets.json").write_text(definition)
    sh("bq mk --external_table_definition=pets.json -t d.linked")
    total = "'SELECT SUM(age) AS years FROM {}'"
    assert sh.json(f"query {total.format('[d.linked]')}") == [{"years": "12"}]
    assert sh.json(f"query --external_table_definition=p::pets.json {total.format('p')}") == [
        {"years": "12"}
    ]
    sh(f"bq load d.loaded {bucket}/pets-1.csv {COLUMNS}")
    sh(f"bq extract --compression=GZIP d.loaded {bucket}/out.csv.gz")
    sh(f"gsutil cp {bucket}/out.csv.gz .")
    assert gzip.decompress((tmp_path / "out.csv.gz").read_bytes()).decode() == (
        "name,kind,age\n" + PETS
    )


@slow
@pytest.mark.parametrize(
    ("tool", "make", "remove"),
    [("gsutil", "mb", "rb"), ("gcloud storage", "buckets create", "buckets delete")],
)
def test_a_bucket_is_made_filled_read_and_removed(sh, tmp_path, tool, make, remove):
    bucket = f"gs://{sh.project.id}"
    large = random.Random(1).randbytes(9_000_000)  # gsutil uploads this in a resumable session.
    (tmp_path / "large.bin").write_bytes(large)
    (tmp_path / "back").mkdir()
    sh(f"{tool} {make} {bucket}")
    sh(f"{tool} cp pets.csv large.bin {bucket}/in/")
    sh(f"{tool} cp {bucket}/in/pets.csv {bucket}/copy.csv")
    assert sh(f"{tool} ls {bucket}").split() == [f"{bucket}/copy.csv", f"{bucket}/in/"]
    assert sh(f"{tool} cat {bucket}/copy.csv") == PETS
    sh(f"{tool} cp {bucket}/in/* back")
    assert (tmp_path / "back/large.bin").read_bytes() == large
    assert (tmp_path / "back/pets.csv").read_text() == PETS
    assert "empty" in sh.failure(f"{tool} {remove} {bucket}").lower()
    sh(f"{tool} rm {bucket}/**")
    sh(f"{tool} {remove} {bucket}")
    assert "404" in sh.failure(f"{tool} ls {bucket}")


@slow
def test_gcloud_is_signed_in_and_its_project_takes_effect(sh):
    assert "@" in sh("gcloud auth list --filter=status:ACTIVE --format=value(account)")
    other = f"{sh.project.id}-other"
    made = sh(f"sh -ec 'gcloud --quiet config set project {other}; bq mk -d moved'")
    assert f"'{other}:moved' successfully created" in made
