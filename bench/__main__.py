"""Times Dremlin beside plain DuckDB and bqemulator, and checks every answer."""

import argparse
import dataclasses
import json
import os
import platform
import sys
from pathlib import Path

from bench.files import external
from bench.functions import functions
from bench.idioms import idioms
from bench.javascript import javascript
from bench.latency import cycle, small, startup
from bench.legacy import legacy
from bench.pipelines import pipeline
from bench.scans import load
from bench.session import Result, Session
from bench.storage_api import read, write
from bench.systems import Bqemulator, Dremlin, DuckDb, Refused, System
from bench.tables import merge, partitions

USUAL = [startup, small, cycle, load]
WORKLOADS = {
    work.__name__: work
    for work in [
        *USUAL,
        partitions,
        merge,
        external,
        functions,
        idioms,
        javascript,
        legacy,
        pipeline,
        read,
        write,
    ]
}


def parse_arguments() -> argparse.Namespace:
    listing = "\n".join(f"  {name:<12}{work.__doc__}" for name, work in WORKLOADS.items())
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description=__doc__,
        epilog=f"workloads (by default, the first {len(USUAL)}):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "names",
        nargs="*",
        choices=[*WORKLOADS, "all"],
        metavar="WORKLOAD",
        help="one of those below, or all",
    )
    parser.add_argument("--scale", type=float, default=1, help="multiplies every count of rows")
    parser.add_argument("--repeat", type=int, default=5, help="timed runs; quick work gets more")
    parser.add_argument("--on-disk", action="store_true", help="keep tables in files")
    parser.add_argument("--no-bqemulator", action="store_true", help="leave bqemulator out")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also save every timing")
    return parser.parse_args()


def cell(result: Result, system: str) -> str:
    """The median time; for the others, also as a multiple of Dremlin's."""
    seconds, ours = result.median(system), result.median(Dremlin.name)
    if seconds is None:
        return "failed" if system in result.faults else ""
    text = f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
    return f"{text} ({seconds / ours:.2f}x)" if ours and system != Dremlin.name else text


def print_row(name: str, cells: list[str]) -> None:
    print(f"| {name:<32} | {' | '.join(text.rjust(20) for text in cells)} |", flush=True)


def main() -> int:
    options = parse_arguments()
    kinds: list[type[System]] = [Dremlin, DuckDb]
    if not options.no_bqemulator:
        kinds.append(Bqemulator)
    results: list[Result] = []

    def report(result: Result) -> None:
        results.append(result)
        print_row(result.name, [cell(result, kind.name) for kind in kinds])

    place = "on disk" if options.on_disk else "in memory"
    print(f"Medians on {os.cpu_count()} {platform.machine()} cores, {place}.\n")
    print_row("", [kind.name for kind in kinds])
    print_row("-" * 32, ["-" * 19 + ":"] * len(kinds))
    session = Session(kinds, options.scale, options.repeat, options.on_disk, report)
    names = list(WORKLOADS) if "all" in options.names else options.names
    for work in [WORKLOADS[name] for name in names] or USUAL:
        try:
            work(session)
        except Refused as fault:
            results.append(Result(work.__name__, faults={"Setting up": str(fault)}))

    faults = [(system, r.name, fault) for r in results for system, fault in r.faults.items()]
    for system, name, message in faults:
        print(f"{system} failed in '{name}': {message}", file=sys.stderr)
    if options.json:
        options.json.write_text(json.dumps([dataclasses.asdict(r) for r in results], indent=1))
    return int(any(system != Bqemulator.name for system, _, _ in faults))


if __name__ == "__main__":
    sys.exit(main())
