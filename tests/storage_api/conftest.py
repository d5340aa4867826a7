"""Gives the tests the environment of a `dremlin exec`, so that Google's clients run unmodified."""

import json
import os
import subprocess
import sys

import pytest

from server import BINARY

SHOW_ENVIRONMENT = "import json, os; print(json.dumps(dict(os.environ)), flush=True); input()"


@pytest.fixture(scope="session")
def environment_of_exec(server):
    command = [BINARY, "exec", "--endpoint", server.url, "--", sys.executable, "-c"]
    with subprocess.Popen(
        [*command, SHOW_ENVIRONMENT], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        yield json.loads(process.stdout.readline())
        process.communicate("\n", timeout=60)


@pytest.fixture(autouse=True)
def under_exec(environment_of_exec, monkeypatch):
    for name in os.environ.keys() - environment_of_exec.keys() - {"PYTEST_CURRENT_TEST"}:
        monkeypatch.delenv(name)
    for name, value in environment_of_exec.items():
        monkeypatch.setenv(name, value)
