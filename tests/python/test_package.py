"""The Python package. Each test runs it under `dremlin exec`, which would catch a stray call."""

import sys
import textwrap
import tomllib

from command import output
from server import BINARY, ROOT

ENVIRONMENT = {"PYTHONPATH": str(ROOT / "python"), "DREMLIN_BINARY": BINARY}


def python(*arguments):
    return output("exec", "--in-memory", "--", sys.executable, *arguments, env=ENVIRONMENT)


def test_the_fixture_gives_each_test_a_project_and_ready_clients(tmp_path):
    tests = """
        import pytest

        projects = []

        @pytest.mark.parametrize("n", [1, 2])
        def test_load_and_read(dremlin_project, n):
            client = dremlin_project.bigquery()
            assert not any(list(earlier.bigquery().list_datasets()) for earlier in projects)
            projects.append(dremlin_project)
            client.create_dataset("d")
            bucket = dremlin_project.storage().create_bucket(dremlin_project.id)
            bucket.blob("n.csv").upload_from_string(f"{n}\\n")
            client.query_and_wait(
                f"LOAD DATA INTO d.t (n INT64) FROM FILES (format='CSV', uris=['gs://{bucket.name}/*'])"
            )
            assert client.query("SELECT n FROM d.t").to_dataframe().n.tolist() == [n]
            stream = f"projects/{dremlin_project.id}/datasets/d/tables/t/streams/_default"
            assert dremlin_project.bigquery_write().get_write_stream(name=stream).location == "us"
    """
    (tmp_path / "test_user.py").write_text(textwrap.dedent(tests))
    settings = tomllib.loads((ROOT / "python/pyproject.toml").read_text())
    plugin = settings["project"]["entry-points"]["pytest11"]["dremlin"]
    assert "2 passed" in python("-m", "pytest", "-p", plugin, tmp_path)


def test_a_server_keeps_its_folder_and_says_why_it_cannot_start(tmp_path):
    program = """
        import sys
        from dremlin import Server, StartError

        with Server(data=sys.argv[1]) as server:
            server.project("shop").bigquery().create_dataset("kept")
            for options in [{"data": sys.argv[1]}, {"binary": "/no/dremlin"}]:
                try:
                    Server(**options)
                except StartError as error:
                    print(error)
        client = Server(data=sys.argv[1]).project("shop").bigquery()
        print([dataset.dataset_id for dataset in client.list_datasets()])
    """
    in_use, missing, datasets = python("-c", textwrap.dedent(program), tmp_path).splitlines()
    assert "is in use by the server" in in_use
    assert "set DREMLIN_BINARY" in missing
    assert datasets == "['kept']"
    assert not (tmp_path / "server.json").exists()
