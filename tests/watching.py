"""Watches a server's process. Its processor time, unlike the clock, ignores a busy machine."""

import os
import re
import time
from pathlib import Path


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def cpu_seconds(server):
    """With that of its JavaScript workers."""
    ticks = 0
    children = Path(f"/proc/{server.process.pid}/task").glob("*/children")
    try:
        for pid in [server.process.pid, *" ".join(path.read_text() for path in children).split()]:
            fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
            ticks += sum(map(int, fields[11:15]))
    except (FileNotFoundError, ProcessLookupError):
        return cpu_seconds(server)
    return ticks / os.sysconf("SC_CLK_TCK")


def resident_bytes(server, measure="VmRSS"):
    """Now, or with "VmHWM" at the most. A process that has died has none."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    found = re.search(rf"{measure}:\s*(\d+)", status)
    return int(found[1]) * 1024 if found else 0


def mebibytes(server, measure="VmRSS"):
    return resident_bytes(server, measure) >> 20
