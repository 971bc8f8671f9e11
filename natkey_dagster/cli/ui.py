"""natkey ui"""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer

from natkey_dagster.cli.graph import update_graph
from natkey_dagster.cli.options import HomeOption
from natkey_dagster.errors import NatkeyError
from natkey_dagster.progress import say

LOOPBACK = "127.0.0.1"
SECONDS_TO_STOP = 20

Servers = dict[str, tuple[int, subprocess.Popen[bytes]]]
"""By name, each with its port."""


def ui(
    home: HomeOption = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="Dagster's port.")] = 3000,
    mlflow_port: Annotated[int, typer.Option(min=1, max=65535, help="MLflow's port.")] = 5000,
) -> None:
    """Serve Dagster's and MLflow's UIs for the home, on this machine only, until Ctrl-C."""
    from natkey_dagster.defs.instance import instance_folder
    from natkey_dagster.store.home import Home
    from natkey_dagster.store.run_history import UI_LOG
    from natkey_dagster.store.tracking import first_page, remember_ports, tracking_uri

    opened = Home.at(home).create()
    environment = os.environ | {
        "NATKEY_HOME": str(opened.root),
        "DAGSTER_HOME": str(instance_folder(opened)),
        "DAGSTER_DISABLE_TELEMETRY": "true",
        "MLFLOW_DISABLE_TELEMETRY": "true",
        "MLFLOW_ENABLE_AI_GATEWAY": "false",
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    }
    commands = {
        "Dagster": (port, ["dagster", "dev", "-m", "natkey_dagster.defs.definitions"]),
        "MLflow": (
            mlflow_port,
            ["mlflow", "server", "--workers", "1", "--backend-store-uri", tracking_uri(opened)],
        ),
    }
    for name, (number, _) in commands.items():
        if _answers(number):
            raise NatkeyError(f"Port {number}, for {name}, is in use. See --port, --mlflow-port.")
    say("Starting Dagster and MLflow. Ctrl-C stops them.")
    remember_ports(opened, port, mlflow_port)
    update_graph(opened)
    log = opened.root / UI_LOG
    log.write_bytes(b"")
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        output = stack.enter_context(log.open("a"))  # An erasure may empty it meanwhile.
        servers: Servers = {}
        stack.callback(_stop, servers)
        for name, (number, command) in commands.items():
            server = subprocess.Popen(
                [sys.executable, "-m", *command, "--host", LOOPBACK, "--port", str(number)],
                env=environment,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            servers[name] = (number, server)
        _watch(servers, {"MLflow": first_page(opened)}, log)


def _watch(servers: Servers, pages: dict[str, str], log: Path) -> None:
    """Announce each server once it answers, and fail when one ends."""
    starting = set(servers)
    while True:
        for name, (port, server) in servers.items():
            if server.poll() is not None:
                raise NatkeyError(f"{name} stopped. Its output is in {log}.")
            if name in starting and _answers(port):
                print(f"{name}: http://{LOOPBACK}:{port}{pages.get(name, '')}", flush=True)
                starting.remove(name)
        time.sleep(0.5)


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def _stop(servers: Servers) -> None:
    """Ask the servers to end, and then make sure of them and of the processes that they started."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)  # A terminal that closes sends more than one.
    for _, server in servers.values():
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGINT)
    for _, server in servers.values():
        with suppress(subprocess.TimeoutExpired):
            server.wait(SECONDS_TO_STOP)
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
