"""Runs `isobar serve` on a free loopback port."""

import http.client
import json
import re
import socket
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import Isobar

TIMEOUT_S = 30


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    def json(self) -> dict:
        return json.loads(self.text)


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    port: int

    def request(self, path: str, method: str = "GET", **options: object) -> Reply:
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, TIMEOUT_S)) as connection:
            connection.request(method, path, **options)
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read().decode())

    def get(self, path: str) -> Reply:
        """A request that must succeed."""
        reply = self.request(path)
        assert reply.status == 200, reply.text
        return reply

    def heap_mib(self) -> float:
        """Resident memory, apart from mapped files."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"RssAnon:\s+(\d+)", status)[1]) / 1024

    def send(self, text: str) -> socket.socket:
        """Opens a connection and sends any text, for the caller to read and close."""
        connection = socket.create_connection(("127.0.0.1", self.port), TIMEOUT_S)
        connection.sendall(text.encode())
        return connection


@contextmanager
def serving(isobar: Isobar, *args: str, status: int = 0) -> Iterator[Server]:
    """The server must end with `status` on SIGTERM, if it has not already."""
    with isobar.start("serve", "--port", "0", *args, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://\S+:(\d+)", process.stdout.readline())
            yield Server(process, address[0], int(address[1]))
            process.terminate()
            assert process.wait(TIMEOUT_S) == status
        finally:
            process.kill()
