import signal
import subprocess
import sys
import time

import httpx
import psutil

from tests.servers import free_ports, wait_until


def test_both_servers_answer_on_loopback_only_and_stop_with_the_terminal(tmp_path):
    dagster, mlflow = free_ports(2)
    ports = ["--port", str(dagster), "--mlflow-port", str(mlflow)]
    with subprocess.Popen(
        [sys.executable, "-m", "natkey_dagster", "ui", *ports], cwd=tmp_path
    ) as ui:
        try:
            web = httpx.Client(trust_env=False, timeout=60)
            question = {"query": "{ assetNodes { assetKey { path } } }"}
            answer = wait_until(
                lambda: web.post(f"http://127.0.0.1:{dagster}/graphql", json=question)
            )
            assert '["key_predictions"]' in answer.text
            assert wait_until(lambda: web.get(f"http://127.0.0.1:{mlflow}/health")).text == "OK"
            servers = psutil.Process(ui.pid).children(recursive=True)
            pids = {server.pid for server in servers}
            sockets = [each for each in psutil.net_connections() if each.pid in pids]
            assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
        finally:
            ui.send_signal(signal.SIGHUP)
            time.sleep(0.1)
            ui.send_signal(signal.SIGHUP)  # One comes from the shell, and one from the terminal.
    assert ui.returncode == 0
    wait_until(
        lambda: not any(each.is_running() and each.status() != "zombie" for each in servers), 30
    )
