"""A server that is killed if one test makes it take too much memory or processor time."""

import contextlib
import threading

from server import Project, Server
from watching import cpu_seconds, resident_bytes

MEGABYTE = 2**20
MAX_RESIDENT_BYTES = 1536 * MEGABYTE
# Many times what the slowest case takes, so that only work which runs away reaches it.
MAX_PROCESSOR_SECONDS = 20


class CappedServer(Server):
    def __init__(self):
        super().__init__("--in-memory", "--quiet", "--memory-limit", "256MB")

    @contextlib.contextmanager
    def capped(self):
        """Yields what the block has used so far. Afterwards, the server must still work."""
        used = {"seconds": 0.0, "bytes": 0}
        start = cpu_seconds(self)
        is_over = threading.Event()

        def watch():
            while not is_over.wait(0.02):
                used["seconds"] = cpu_seconds(self) - start
                used["bytes"] = max(used["bytes"], resident_bytes(self))
                if used["seconds"] > MAX_PROCESSOR_SECONDS or used["bytes"] > MAX_RESIDENT_BYTES:
                    return self.process.kill()

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield used
        finally:
            is_over.set()
            watcher.join()
        assert self.process.poll() is None, f"the server died or was killed, having used {used}"
        script = "CREATE TABLE t AS SELECT 1 AS n; SELECT SUM(n) FROM t"
        assert Project(self).rows(script) == [["1"]]
