"""Starts ROS processes on a domain of their own, and ends them."""

import contextlib
import os
import random
import signal
import socket
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from ament_index_python.packages import get_package_prefix

# ROS's own tools claim a domain id by holding the port this far above it, so they respect our claim too.
FIRST_CLAIM_PORT = 22119


def installed(path: str) -> str:
    return str(Path(get_package_prefix("lawnpath")) / path)


def node_command(executable: str, *ros_arguments: str) -> list[str]:
    return [installed(f"lib/lawnpath/{executable}"), "--ros-args", *ros_arguments]


@contextlib.contextmanager
def own_domain() -> Iterator[int]:
    """Puts this process's future nodes and children on an unclaimed domain, on loopback."""
    with socket.socket() as claim:
        for domain in random.sample(range(1, 102), 101):
            with contextlib.suppress(OSError):
                claim.bind(("127.0.0.1", FIRST_CLAIM_PORT + domain))
                break
        else:
            raise RuntimeError("every ROS domain id is taken")
        os.environ.update(ROS_DOMAIN_ID=str(domain), ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST")
        yield domain


@contextlib.contextmanager
def running(command: Sequence[str], log: IO[bytes]) -> Iterator[subprocess.Popen[bytes]]:
    """Runs a command in a process group of its own, so that what it starts ends with it."""
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGINT)
            process.wait(10)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
