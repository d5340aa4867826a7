"""Times Dremlin beside plain DuckDB and two emulators, and checks every answer."""

import argparse
import os
import re
import secrets
import shlex
import signal
import sys
import tempfile
from pathlib import Path

from bench import report
from bench.results import OURS, PLAIN, Result, Run, amount
from bench.servers import EMULATORS, ROOT, Dremlin
from bench.session import Session
from bench.systems import DuckDb, Refused, System
from bench.workloads import FIXED_IN_SIZE, WORKLOADS


def parse_arguments() -> argparse.Namespace:
    listing = "\n".join(f"  {name:<12}{work.__doc__}" for name, work in WORKLOADS.items())
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description=__doc__,
        epilog=f"workloads (by default, all but the last):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", choices=WORKLOADS, metavar="WORKLOAD", help="one of those below")
    add("--only", default="", metavar="REGEX", help="time only the work whose name matches")
    add("--scale", type=float, default=1, help="multiplies the size of every large input")
    add("--repeat", type=int, default=3, help="timed turns after the first; 0 times the first")
    add("--seed", type=int, default=secrets.randbelow(10**6), help="repeats a run's inputs")
    add("--no-emulators", action="store_true", help="time only Dremlin and DuckDB")
    add("--cpu", action="store_true", help="count processor time, as on a busy machine")
    add("--growth", action="store_true", help="compare time and memory with ten times the size")
    add("--json", type=Path, metavar="FILE", help="also save every timing")
    add("--from", type=Path, metavar="FILE", dest="saved", help="run nothing; use saved timings")
    add("--publish", action="store_true", help="write the results into docs/performance.md")
    return parser.parse_args()


def machine() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    cores = len(os.sched_getaffinity(0))
    return f"{cores} cores ({[*models, os.uname().machine][0]}) with {memory:.0f} GiB"


def versions(kinds: list[type[System]]) -> str:
    pins = "".join(path.read_text() for path in sorted(ROOT.glob("bench/emulators/*/req*.txt")))
    pins = (ROOT / "bench/requirements.txt").read_text() + pins
    found = [(k.name, re.search(rf"(?mi)^{k.name}(\[.*])?==(.*)", pins)) for k in kinds]
    return "Beside " + ", ".join(f"{name} {pin[2]}" for name, pin in found if pin)


def command() -> str:
    """Without the options that only say where the results go."""
    typed = shlex.join(["./dev", "bench", *sys.argv[1:]])
    return re.sub(r" --publish| --json[ =]('[^']*'|\S+)", "", typed)


def show_progress(result: Result) -> None:
    cells = [f"{name} {report.figure(result, name)}" for name in result.samples | result.faults]
    cells += [f"peak {amount(result.peak_bytes, 'B')}"] * bool(result.peak_bytes)
    print(f"{result.name:<36}", *(f"{cell:<26}" for cell in cells), file=sys.stderr)
    for name, fault in result.faults.items():
        print(f"    {name}: {' '.join(fault.split())[:200]}", file=sys.stderr)


def run_workloads(
    options: argparse.Namespace, kinds: list[type[System]], scale: float
) -> list[Result]:
    results = []

    def record(result: Result) -> None:
        results.append(result)
        show_progress(result)

    usual = [name for name in WORKLOADS if not (options.growth and name in FIXED_IN_SIZE)]
    for name in options.names or usual:
        with tempfile.TemporaryDirectory(prefix="dremlin-bench-") as folder:
            files = Path(folder, "files")
            files.mkdir()
            settings = (options.seed, scale, options.repeat, options.only, options.cpu)
            try:
                WORKLOADS[name](Session(name, kinds, files, *settings, record))
            except (Refused, OSError) as fault:
                record(Result(name, f"setting up {name}", faults={OURS: str(fault)}))
    return results


def measure(options: argparse.Namespace) -> Run:
    kinds: list[type[System]] = [Dremlin, DuckDb]
    if not (options.no_emulators or options.growth):
        kinds += EMULATORS
    print(f"Seed {options.seed}", file=sys.stderr)
    run = Run(command(), options.seed, machine(), versions(kinds))
    run.results = run_workloads(options, kinds, options.scale)
    if options.growth:
        run.tenfold = run_workloads(options, kinds, options.scale * 10)
    return run


def main() -> int:
    options = parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that servers and files go too.
    run = Run.read(options.saved) if options.saved else measure(options)
    if options.json:
        run.save(options.json)
    print("", *report.sections(run).values(), sep="\n\n")
    if options.publish:
        report.publish(run)
    return int(any({OURS, PLAIN} & r.faults.keys() for r in run.results + run.tenfold))


if __name__ == "__main__":
    sys.exit(main())
