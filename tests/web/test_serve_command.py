import re
import socket
import subprocess
import sys

import httpx

SERVE = [sys.executable, "-m", "turnsmith", "serve", "--no-browser"]


def test_it_serves_a_house_rule_on_loopback(tmp_path, pytestconfig):
    rule = pytestconfig.rootpath / "examples" / "pig.py"
    command = [*SERVE, "--port", "0", "--data", tmp_path, "--rule", rule]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                assert [client.get(path).status_code for path in ("/", "/openapi.json")] == [200, 200]
                assert client.get("/api/host").json()["phones"] is False
                assert client.post("/api/tables", json={"scenario": {"system": "pig.py"}}).status_code == 201
        finally:
            process.terminate()


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        done = subprocess.run([*SERVE, "--port", port, "--data", tmp_path], capture_output=True, text=True)
    assert done.returncode == 2
    assert f"Port {port} cannot be used" in done.stderr and "Traceback" not in done.stderr
