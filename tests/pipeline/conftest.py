import json

import pytest

from command import run


class Pipeline:
    """A Dataform project in a folder, whose tables go to the dataset `d` of a test's project."""

    def __init__(self, folder, project):
        self.folder = folder
        self.project = project
        settings = f"defaultProject: {project.id}\ndefaultLocation: US\ndefaultDataset: d\n"
        self.write("workflow_settings.yaml", settings + "defaultAssertionDataset: checks\n")

    def write(self, path, text):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text)

    def define(self, name, config, sql=""):
        self.write(f"definitions/{name}.sqlx", f"config {{ {config} }}\n{sql}\n")

    def command(self, verb, *options):
        return run("pipeline", verb, self.folder, "--endpoint", self.project.server.url, *options)

    def steps(self, *options, verb="run"):
        """The steps of a run, by the last part of their names."""
        done = self.command(verb, "--json", *options)
        assert done.stdout, done.stderr
        record = json.loads(done.stdout)
        assert (done.returncode == 0) == (record["state"] == "SUCCEEDED"), done.stderr
        return {step["id"].split(".")[-1]: step for step in record["actions"]}

    def build(self, *options):
        """Runs it, and returns the names of the actions that ran."""
        done = self.steps(*options)
        assert {step["state"] for step in done.values()} <= {"SUCCEEDED", "UNCHANGED"}, done
        return {name for name, step in done.items() if step["state"] == "SUCCEEDED"}


@pytest.fixture
def pipeline(tmp_path, project):
    return Pipeline(tmp_path / "project", project)
