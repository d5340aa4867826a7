"""The pinned programs that only some tests need. ./dev installs each on first use."""

import functools
import subprocess
from pathlib import Path

from server import ROOT


@functools.cache
def _programs(name):
    prefix = subprocess.check_output([ROOT / "dev", "prefix", name], text=True)
    return Path(prefix.strip()) / "bin"


def cloud_sdk():
    """The folder that holds bq, gsutil and gcloud."""
    return _programs("cloud-sdk")


def python_of(folder):
    """A Python of its own, with FOLDER/requirements.txt. FOLDER starts at the checkout's root."""
    return _programs(folder) / "python"


def node_modules_of(folder):
    """The node_modules of FOLDER/package-lock.json. Its programs are in .bin."""
    return _programs(folder).parent


def program_of(folder, name):
    """A program that FOLDER/environment.yml installs."""
    return _programs(folder) / name
