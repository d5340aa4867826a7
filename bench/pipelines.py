"""A Dataform project, by `dremlin pipeline` and by Dataform's own command line on bqemulator."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from bench.session import Session, query
from bench.systems import DATASET, Bqemulator, Dremlin, Refused, RestServer, Rows, Sql, System

ROOT = Path(__file__).resolve().parent.parent
PROJECT = "bench-project"
CHAINS = 20
STEPS = 8  # With its first table and its assertion, a chain has ten actions.
ROWS = 100


def chain_files(chain: int) -> dict[str, str]:
    """Tables and views in turn, each of which adds 1 to the values of the one before."""
    first = f"SELECT id, id + {chain} AS n FROM UNNEST(GENERATE_ARRAY(1, {ROWS})) AS id"
    files = {f"c{chain}_0": f'config {{ type: "table" }}\n{first}'}
    for step in range(1, STEPS + 1):
        kind = "view" if step % 2 else "table"
        files[f"c{chain}_{step}"] = (
            f'config {{ type: "{kind}", description: "Step {step}" }}\n'
            f'SELECT id, SUM(n) + 1 AS n FROM ${{ref("c{chain}_{step - 1}")}} GROUP BY id'
        )
    files[f"c{chain}_check"] = (
        f'config {{ type: "assertion" }}\nSELECT id FROM ${{ref("c{chain}_{STEPS}")}} WHERE n < 0'
    )
    return files


def write_project(folder: Path, chains: int, packages: Path) -> None:
    (folder / "definitions").mkdir()
    for chain in range(chains):
        for name, text in chain_files(chain).items():
            (folder / "definitions" / f"{name}.sqlx").write_text(text)
    (folder / "workflow_settings.yaml").write_text(
        f"defaultProject: {PROJECT}\ndefaultLocation: US\n"
        f"defaultDataset: {DATASET}\ndefaultAssertionDataset: {DATASET}\n"
    )
    # With the package in the project, Dataform installs nothing as it compiles.
    shutil.copytree(packages / "@dataform/core", folder / "node_modules/@dataform/core")
    (folder / "package.json").write_text("{}")
    credentials = {"projectId": PROJECT, "location": "US"}
    (folder / ".df-credentials.json").write_text(json.dumps(credentials))


def pipeline(session: Session) -> None:
    """Compiling and running a Dataform project of 200 actions."""
    chains = min(max(round(CHAINS * session.scale), 1), CHAINS)
    binary = os.environ.get("DREMLIN_BINARY", "build/dremlin")
    prefix = subprocess.check_output([ROOT / "dev", "prefix", "tests/clients/dataform"], text=True)
    packages = Path(prefix.strip())

    with tempfile.TemporaryDirectory() as folder, session.running(Dremlin, Bqemulator) as systems:
        write_project(Path(folder), chains, packages)

        def run(system: System) -> Rows:
            assert isinstance(system, RestServer)
            server = ["--endpoint", f"127.0.0.1:{system.connection.port}", "--project", PROJECT]
            command = [binary, "pipeline", "run", folder, *server]
            if isinstance(system, Bqemulator):
                dataform = str(packages / ".bin/dataform")
                command = [binary, "exec", *server, "--", dataform, "run", folder]
            done = subprocess.run(command, capture_output=True, text=True)
            if done.returncode != 0:
                raise Refused((done.stdout + done.stderr)[-500:])
            return []

        last = f"{DATASET}.c{chains - 1}_{STEPS}"
        session.measure(
            f"pipeline of {chains * (STEPS + 2)} actions",
            systems,
            run,
            [[ROWS * (ROWS + 1) // 2 + ROWS * (chains - 1 + STEPS)]],
            before=lambda system: system.rows(Sql(f"DROP TABLE IF EXISTS {last}")),
            answer=query(Sql(f"SELECT SUM(n) FROM {last}")),
        )
