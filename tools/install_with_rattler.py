"""Creates a conda prefix from an environment file, on a machine that has no conda installer."""

import asyncio
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve


async def create(environment_file: Path, prefix: Path) -> None:
    _, _, dependencies = environment_file.read_text().partition("dependencies:")
    specs = [line.removeprefix("  - ") for line in dependencies.splitlines() if line]
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(create(Path(sys.argv[1]), Path(sys.argv[2])))
