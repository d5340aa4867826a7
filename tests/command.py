"""Runs the real binary's commands, through pipes or on a terminal."""

import os
import pty
import re
import select
import subprocess
import termios

from server import BINARY


def run(*arguments, stdin="", env=None):
    command = [BINARY, *map(str, arguments)]
    environment = os.environ | (env or {})
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, env=environment, timeout=120
    )


def output(*arguments, **options):
    """The standard output of a command that must succeed."""
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def failure(*arguments, **options):
    """The standard error of a command that must fail with status 1 and print no result."""
    done = run(*arguments, **options)
    assert (done.returncode, done.stdout) == (1, ""), done.stderr
    return done.stderr


class Terminal:
    """A command whose controlling terminal is 80 columns wide."""

    def __init__(self, *arguments):
        self.screen, keyboard = pty.openpty()
        termios.tcsetwinsize(keyboard, (24, 80))
        self.process = subprocess.Popen(
            ["setsid", "--ctty", BINARY, *map(str, arguments)],
            stdin=keyboard,
            stdout=keyboard,
            stderr=keyboard,
            env=os.environ | {"TERM": "xterm"},
        )
        os.close(keyboard)
        self.unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(timeout=60)
        os.close(self.screen)

    def type(self, keys):
        os.write(self.screen, keys.encode())

    def expect(self, pattern):
        """Reads until the pattern shows, and returns the text through it."""
        while not (found := re.search(pattern.encode(), self.unread)):
            assert select.select([self.screen], [], [], 60)[0], self.unread.decode()
            self.unread += os.read(self.screen, 65536)
        text, self.unread = self.unread[: found.end()], self.unread[found.end() :]
        return text.decode()
