"""Tries one answer in a fork of the test, so that whatever it does affects nothing else."""

from __future__ import annotations

import contextlib
import posix
import resource
import sys
from _signal import SIG_DFL, SIGALRM, SIGKILL, alarm, signal  # type: ignore[import-not-found]
from collections.abc import Callable
from select import poll
from typing import Any

SECONDS = 5
BYTES = 1 << 30
# Files, processes and connections are shared with the test.
FORBIDDEN = (
    *("os.chmod", "os.chown", "os.exec", "os.fork", "os.kill", "os.link", "os.mkdir"),
    *("os.posix_spawn", "os.remove", "os.rename", "os.rmdir", "os.symlink", "os.system"),
    *("os.truncate", "os.utime", "shutil.", "socket.connect", "socket.send", "subprocess."),
)
WRITING = posix.O_WRONLY | posix.O_RDWR | posix.O_CREAT | posix.O_TRUNC


def holds_in_fork(holds: Callable[[Any], bool], answer: Any) -> bool:
    """Call a function in a fork. Tests often replace the functions of `os`, and seldom `posix`'s."""
    positions = file_positions()
    reading, writing = posix.pipe()
    child = posix.fork()
    if child == 0:
        try:
            confine()
            posix.write(writing, b"1" if holds(answer) else b"0")
        finally:
            posix._exit(0)
    posix.close(writing)
    waiting = poll()
    waiting.register(reading)
    result = posix.read(reading, 1) if waiting.poll(SECONDS * 1000) else b""
    posix.close(reading)
    # The test may reap children itself.
    with contextlib.suppress(OSError):
        posix.kill(child, SIGKILL)
        posix.waitpid(child, 0)
    for file, position in positions.items():
        with contextlib.suppress(OSError):
            posix.lseek(file, position, 0)
    return result == b"1"


def file_positions() -> dict[int, int]:
    positions = {}
    for name in posix.listdir("/dev/fd"):
        with contextlib.suppress(OSError):
            positions[int(name)] = posix.lseek(int(name), 0, 1)
    return positions


def confine() -> None:
    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        if event.startswith(FORBIDDEN) or event == "open" and arguments[2] & WRITING:
            raise PermissionError(event)

    signal(SIGALRM, SIG_DFL)
    alarm(SECONDS + 1)
    with contextlib.suppress(OSError, ValueError):
        pages = posix.read(posix.open("/proc/self/statm", posix.O_RDONLY), 64).split()[0]
        limit = int(pages) * resource.getpagesize() + BYTES
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
    sys.addaudithook(refuse)
