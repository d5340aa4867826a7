"""The demo's warehouse, and the commands of docs/tutorials on it."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from command import failure, output
from environments import cloud_sdk
from server import BINARY, ROOT


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The environment of a user whose demo is filled."""
    environment = {"XDG_DATA_HOME": str(tmp_path_factory.mktemp("demo"))}
    output("demo", "--fill-only", env=environment)
    return environment


def follow(tutorial, environment, folder, *programs):
    """Runs each sh block. A text block right after one is what it must print."""
    page = (ROOT / "docs/tutorials" / f"{tutorial}.md").read_text()
    steps = re.findall(r"```sh\n(.*?)```(?:\s*```text\n(.*?)```)?", page, re.DOTALL)
    assert any(printed for _, printed in steps)
    path = os.pathsep.join(map(str, [Path(BINARY).parent, *programs, os.environ["PATH"]]))
    for commands, printed in steps:
        done = subprocess.run(
            ["bash", "-ec", commands],
            cwd=folder,
            env=os.environ | environment | {"PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, commands + done.stdout + done.stderr
        assert not printed or done.stdout == printed


@pytest.mark.parametrize("tutorial", ["load-autodetect", "external-data", "dataform", "fugue"])
def test_tutorial(tutorial, demo, tmp_path):
    follow(tutorial, demo, tmp_path)


@pytest.mark.clients
def test_tutorial_with_googles_tools(demo, tmp_path):
    follow("campaign-finance", demo, tmp_path, cloud_sdk())


def test_the_demo_is_apart_from_the_users_data(demo):
    count = "SELECT COUNT(*) AS n FROM campaign.transactions"
    assert output("query", "--demo", "--format", "csv", count, env=demo) == "n\n20000\n"
    assert "Not found" in failure("query", count, env=demo)


def test_a_second_start_keeps_changes(demo):
    output("query", "--demo", "DROP TABLE campaign.raw_party_codes", env=demo)
    output("demo", "--fill-only", env=demo)
    assert "Not found" in failure("query", "--demo", "FROM campaign.raw_party_codes", env=demo)


def test_an_unfilled_demo_says_what_to_do():
    assert "Run 'dremlin demo' first" in failure("query", "--demo", "SELECT 1")
