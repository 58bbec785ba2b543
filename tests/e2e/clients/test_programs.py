"""The Node client's tests, and the examples of docs/gateways.md."""

import os
import re
import subprocess
import sys
from pathlib import Path

from gateways import gateways
from harness import SOURCE, TIMEOUT_S

INTERPRETERS = {"sh": ["bash", "-ec"], "python": [sys.executable, "-c"], "js": ["node", "-e"]}
WEATHER = """station,time,max_temp,precipitation
83936,1961-01-01T00:00,31.9,
83936,1961-01-01T12:00,,4.5
"""


def run(*command, **variables):
    result = subprocess.run(
        command,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_S,
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_node_client(isobar):
    with gateways(isobar, "--allow-writes") as server:
        tests = Path(__file__).with_name("hbase.test.cjs")
        assert "pass 8" in run("node", tests, REST_PORT=str(server.rest_port))


def test_the_manual_s_examples_print_what_it_says(isobar, tmp_path):
    (tmp_path / "weather.csv").write_text(WEATHER)
    isobar("load", "weather.csv")
    page = (SOURCE / "docs" / "gateways.md").read_text()
    examples = re.findall(r"```(\w+)\n([^`]*)```\n\n```text\n([^`]*)```", page)
    assert {language for language, _, _ in examples} == set(INTERPRETERS)
    with gateways(isobar, "--allow-writes") as server:
        ports = {"8080": server.rest_port, "9090": server.thrift_port}
        for language, program, output in examples:
            local = re.sub("8080|9090", lambda port: str(ports[port[0]]), program)
            assert run(*INTERPRETERS[language], local).strip() == output.strip()
