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


def mebibytes(server, measure="VmRSS"):
    """Resident now, or with "VmHWM" at the most."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(rf"{measure}:\s*(\d+)", status)[1]) // 1024
