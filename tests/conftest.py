import pytest

from server import Project, Server


@pytest.fixture(scope="session")
def server():
    with Server("--in-memory") as running:
        yield running


@pytest.fixture
def project(server):
    return Project(server)
