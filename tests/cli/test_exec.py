import json
import os
import signal
import socketserver
import ssl
import subprocess
import sys
import threading

import pytest

from command import Terminal, output, run
from server import BINARY, Server

EXEC = ("exec", "--in-memory", "--")
NO_EARLIER_PROXY = dict.fromkeys(["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"], "")

# Prints the status and the body of a request that goes by the proxy.
FETCH = """
import http.client, os, sys
proxy = http.client.HTTPSConnection(os.environ["https_proxy"].removeprefix("http://"))
proxy.set_tunnel(sys.argv[1])
proxy.request("GET", sys.argv[2])
response = proxy.getresponse()
print(response.status, response.read().decode())
"""

# Sends a word through a tunnel, and prints all that comes back.
TUNNEL = """
import os, socket, sys
proxy = socket.create_connection(("127.0.0.1", int(os.environ["https_proxy"].split(":")[2])))
proxy.sendall(f"CONNECT {sys.argv[1]} HTTP/1.1\\r\\n\\r\\nping".encode())
proxy.shutdown(socket.SHUT_WR)
print(proxy.makefile().read(), end="")
"""


@pytest.fixture
def remote():
    """A local stand-in for a remote host or an earlier proxy, which answers in upper case."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            while self.server.is_proxy and (line := self.rfile.readline().strip()):
                self.server.heard.append(line.decode())
            if self.server.is_proxy:
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            self.wfile.write(self.rfile.read().upper())

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as listening:
        listening.is_proxy, listening.heard = False, []
        listening.address = f"127.0.0.1:{listening.server_address[1]}"
        threading.Thread(target=listening.serve_forever, args=[0.01]).start()
        yield listening
        listening.shutdown()


def is_running(pid):
    return os.path.exists(f"/proc/{int(pid)}")


def environment(**given):
    program = "import json, os; print(json.dumps(dict(os.environ)))"
    return json.loads(output(*EXEC, sys.executable, "-c", program, env=given))


@pytest.mark.parametrize(("script", "status"), [("exit 7", 7), ("kill -KILL $$", 137), (":", 0)])
def test_exit_status(script, status):
    assert run(*EXEC, "sh", "-c", script).returncode == status


def test_a_missing_command():
    done = run(*EXEC, "no-such-command")
    assert (done.returncode, "no-such-command" in done.stderr) == (127, True)


def test_arguments_and_input_reach_the_command_untouched():
    arguments = ["--data", "[a,b]", "", "--", "query", "-h"]
    printed = output(*EXEC, "sh", "-c", 'cat; printf "<%s>" "$@"', "sh", *arguments, stdin="in")
    assert printed == "in" + "".join(f"<{argument}>" for argument in arguments)


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGINT, signal.SIGUSR1])
def test_signals_are_passed_on_and_nothing_is_left(sent, tmp_path):
    script = f"trap 'exit 9' {int(sent)}; sleep 600 & echo $!; wait"
    command = [BINARY, *EXEC, "sh", "-c", script]
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as process:
        orphan = process.stdout.readline()
        process.send_signal(sent)
        assert process.wait(timeout=60) == 9
    assert not is_running(orphan)
    assert list(tmp_path.iterdir()) == []


def test_ctrl_c_reaches_the_command_and_spares_the_server():
    script = f"trap '{BINARY} query --format csv \"SELECT 41 + 1\"; exit' INT; echo ready; read x"
    with Terminal(*EXEC, "sh", "-c", script) as terminal:
        terminal.expect("ready")
        terminal.type("\x03")
        assert "42" in terminal.expect(r"f0_\s+\d+")


def test_the_users_google_settings_are_set_aside(tmp_path):
    given = environment(
        CLOUDSDK_CONFIG=str(tmp_path),
        CLOUDSDK_PROXY_ADDRESS="elsewhere",
        STORAGE_EMULATOR_HOST="elsewhere",
        http_proxy="elsewhere",
        no_proxy=".googleapis.com,inside.example,com,*.com,storage.googleapis.com:443",
    )
    assert "elsewhere" not in given.values()
    assert given["no_proxy"] == "127.0.0.1,localhost,inside.example"
    assert given["CLOUDSDK_CONFIG"].startswith(os.environ["XDG_STATE_HOME"])
    assert list(tmp_path.iterdir()) == []


def test_the_authority_is_constrained_and_joins_the_users_roots(tmp_path):
    (tmp_path / "mine.pem").write_text("# my own roots\n")
    env = {"REQUESTS_CA_BUNDLE": str(tmp_path / "mine.pem")}
    bundle = output(*EXEC, "sh", "-c", 'cat "$SSL_CERT_FILE"', env=env)
    assert "# my own roots" in bundle
    authority = ssl.PEM_cert_to_DER_cert(bundle[: bundle.index(ssl.PEM_FOOTER)] + ssl.PEM_FOOTER)
    critical_name_constraints = bytes.fromhex("0603551d1e0101ff")
    assert b"\x82\x0egoogleapis.com" in authority.partition(critical_name_constraints)[2]


def test_other_hosts_are_tunnelled(remote):
    printed = output(*EXEC, sys.executable, "-c", TUNNEL, remote.address, env=NO_EARLIER_PROXY)
    assert printed == "HTTP/1.1 200 Connection established\n\nPING"


def test_an_earlier_proxy_gets_other_hosts_but_never_googles(remote):
    remote.is_proxy = True
    env = {"https_proxy": f"http://me:p%40ss@{remote.address}", "no_proxy": "", "NO_PROXY": ""}
    for host in ["compute.googleapis.com", "PubSub.GoogleAPIs.com"]:
        assert output(*EXEC, sys.executable, "-c", FETCH, host, "/", env=env).startswith("404")
    assert remote.heard == []
    assert output(*EXEC, sys.executable, "-c", TUNNEL, "a.example:443", env=env).endswith("PING")
    assert remote.heard[0] == "CONNECT a.example:443 HTTP/1.1"
    assert "Proxy-Authorization: Basic bWU6cEBzcw==" in remote.heard


def test_it_uses_the_server_that_holds_the_folder_with_its_token(tmp_path):
    (tmp_path / "buckets/files").mkdir(parents=True)
    (tmp_path / "buckets/files/a.txt").write_text("hello")
    fetch = (sys.executable, "-c", FETCH, "storage.googleapis.com", "/files/a.txt")
    with Server("--data", tmp_path, "--token", "sesame") as server:
        assert output("exec", "--data", tmp_path, "--", *fetch) == "200 hello\n"
        assert output("exec", "--endpoint", server.url, "--", *fetch).startswith("401")


def test_it_takes_over_the_folder_when_that_server_stops(tmp_path):
    (tmp_path / "buckets/files").mkdir(parents=True)
    program = f"print(flush=True); input()\n{FETCH}"
    fetch = [sys.executable, "-c", program, "storage.googleapis.com", "/storage/v1/b/files"]
    with Server("--data", tmp_path):
        command = [BINARY, "exec", "--data", tmp_path, "--", *fetch]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        process.stdout.readline()
    assert process.communicate(b"\n", timeout=60)[0].startswith(b"200")
