"""Runs the formatters and linters. clang-tidy skips a file whose content has passed before."""

import argparse
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def sources(*patterns: str) -> list[str]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "--", *patterns]
    names = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    return [name for name in names if (ROOT / name).exists()]


def passes(*command: str) -> bool:
    return subprocess.run(command, cwd=ROOT, check=False).returncode == 0


def console_passes(script: str) -> bool:
    return passes("npm", "--prefix", "console", "--silent", "run", script)


def project_inputs(build: Path) -> dict[Path, set[Path]]:
    """For each object file, the files of this project that it was compiled from."""
    inputs: dict[Path, set[Path]] = {}
    current: set[Path] = set()
    for line in subprocess.check_output(["ninja", "-t", "deps"], cwd=build, text=True).splitlines():
        if line.startswith(" "):
            path = Path(os.path.normpath(build / line.strip()))
            if path.is_relative_to(ROOT):
                current.add(path)
        elif line:
            current = inputs.setdefault(build / line.partition(":")[0], set())
    return inputs


def clang_tidy(build: Path, cache: Path, folders: list[Path]) -> bool:
    inputs = project_inputs(build)
    cache.mkdir(parents=True, exist_ok=True)

    def check(unit: dict[str, str]) -> bool:
        files = [ROOT / ".clang-tidy", ROOT / "environment.yml", Path(unit["file"])]
        files += sorted(inputs[build / unit["output"]])
        passed = cache / hashlib.sha256(b"\0".join(map(Path.read_bytes, files))).hexdigest()
        if not passed.exists():
            command = ["clang-tidy", "--quiet", "-p", str(build), unit["file"]]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode:
                print(done.stdout or done.stderr, flush=True)
                return False
            passed.touch()
        return True

    units = json.loads((build / "compile_commands.json").read_text())
    chosen = [u for u in units if any(Path(u["file"]).is_relative_to(f) for f in folders)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(check, chosen)))


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--format", action="store_true", help="rewrite files instead of checking")
    parser.add_argument("build", type=Path, nargs="?")
    parser.add_argument("cache", type=Path, nargs="?")
    parser.add_argument("folders", type=Path, nargs="*", default=[ROOT], help="for slow checks")
    options = parser.parse_args()
    cpp = sources("*.cc", "*.h")
    if options.format:
        passes("ruff", "check", "--quiet", "--select", "I", "--fix")
        if (ROOT / "console/node_modules").exists():
            console_passes("format")
        return passes("clang-format", "-i", *cpp) and passes("ruff", "format", "--quiet")
    results = [
        passes("clang-format", "--dry-run", "--Werror", *cpp),
        passes("ruff", "format", "--quiet", "--check"),
        passes("ruff", "check", "--quiet"),
        passes("mypy", *sources("*.py", ":!tests/")),
        clang_tidy(options.build, options.cache, [folder.resolve() for folder in options.folders]),
    ]
    if any((ROOT / "console").is_relative_to(folder.resolve()) for folder in options.folders):
        results.append(console_passes("lint"))
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
