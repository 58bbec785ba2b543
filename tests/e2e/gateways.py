"""Runs `isobar serve` with both HBase gateways, on free loopback ports."""

import http.client
import json
import re
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from harness import Isobar
from serving import TIMEOUT_S, serving

JSON = {"Content-Type": "application/json"}


@dataclass
class Gateways:
    process: subprocess.Popen
    rest_port: int
    thrift_port: int

    def rest(
        self, method: str, path: str, body: object = None, headers: dict[str, str] = JSON
    ) -> http.client.HTTPResponse:
        """One request, whose body may be a dict. The reply's body is in its `data`."""
        with closing(http.client.HTTPConnection("127.0.0.1", self.rest_port, TIMEOUT_S)) as link:
            link.request(
                method, path, json.dumps(body) if isinstance(body, dict) else body, headers
            )
            reply = link.getresponse()
            reply.data = reply.read()
            return reply

    def peak_memory_mib(self) -> int:
        with open(f"/proc/{self.process.pid}/status") as status:
            return int(re.search(r"VmHWM:\s+(\d+)", status.read())[1]) >> 10


@contextmanager
def gateways(isobar: Isobar, *args: str, status: int = 0) -> Iterator[Gateways]:
    with serving(isobar, "--rest-port", "0", "--thrift-port", "0", *args, status=status) as server:
        ports = [int(server.process.stdout.readline().rsplit(":", 1)[1]) for _ in range(2)]
        yield Gateways(server.process, *ports)
