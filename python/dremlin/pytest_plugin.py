"""Fixtures that give each test an empty project on a server that the whole run shares."""

from collections.abc import Iterator

import pytest

from dremlin import Project, Server


@pytest.fixture(scope="session")
def dremlin_server() -> Iterator[Server]:
    """A server in memory. Override this fixture to start it in another way."""
    with Server() as server:
        yield server


@pytest.fixture
def dremlin_project(dremlin_server: Server) -> Iterator[Project]:
    """A project of the test's own, whose datasets are deleted afterwards."""
    project = dremlin_server.project()
    yield project
    client = project.bigquery()
    for dataset in list(client.list_datasets(include_all=True)):
        client.delete_dataset(dataset, delete_contents=True, not_found_ok=True)
    client.close()
