"""Runs the built `isobar` as a user would."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ISOBAR_BUILD", SOURCE / "build")).resolve()
PROGRAM = BUILD / "bin" / "isobar"
TIMEOUT_S = 120

Argument = str | int | float | Path


class Isobar:
    """The command, bound to one warehouse. It runs in the folder that holds the warehouse."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.env = os.environ | {"ISOBAR_ROOT": str(root)}

    def start(self, *args: Argument, **options: object) -> subprocess.Popen:
        """Starts a command, for the caller to end. The options are those of Popen."""
        return subprocess.Popen(
            [PROGRAM, *map(str, args)], env=self.env, cwd=self.root.parent, **options
        )

    def run(
        self, *args: Argument, stdin: str | bytes = b"", status: int | None = 0, text: bool = True
    ) -> subprocess.CompletedProcess:
        """Runs a command, which must exit with `status` unless that is None."""
        pipe = subprocess.PIPE
        with self.start(*args, stdin=pipe, stdout=pipe, stderr=pipe) as process:
            try:
                out, err = process.communicate(
                    stdin.encode() if isinstance(stdin, str) else stdin, TIMEOUT_S
                )
            finally:
                process.kill()
        message = err.decode(errors="replace")
        assert status in (None, process.returncode), (
            f"isobar {' '.join(map(str, args))} exited with {process.returncode}:\n{message}"
        )
        return subprocess.CompletedProcess(
            args, process.returncode, out.decode() if text else out, message
        )

    def __call__(self, *args: Argument, stdin: str | bytes = b"") -> str:
        """The stdout of a command that must succeed."""
        return self.run(*args, stdin=stdin).stdout

    def fails(self, *args: Argument, stdin: str | bytes = b"", status: int = 1) -> str:
        """The stderr of a command that must fail."""
        return self.run(*args, stdin=stdin, status=status).stderr

    def rows(self, *args: Argument) -> list[dict[str, str]]:
        """The CSV output of a read command."""
        return list(csv.DictReader(io.StringIO(self(*args, "--output", "csv"))))

    def json(self, *args: Argument) -> dict:
        """The JSON output of a read command."""
        return json.loads(self(*args, "--output", "json"))
