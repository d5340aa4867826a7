import os

import pytest

from server import Project, Server


@pytest.fixture(scope="session", autouse=True)
def away_from_the_users_own_dremlin(tmp_path_factory):
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))
    for name in ["DREMLIN_ENDPOINT", "DREMLIN_PROJECT", "DREMLIN_TOKEN"]:
        os.environ.pop(name, None)


@pytest.fixture(scope="session")
def server():
    with Server("--in-memory") as running:
        yield running


@pytest.fixture
def project(server):
    return Project(server)
