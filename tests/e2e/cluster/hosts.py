"""The hosts of scripts/cluster, and a job that can be held in mid-run."""

import hashlib
import re
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from harness import PROGRAM, SOURCE, Argument, Isobar

HOSTS = ("n1", "n2", "n3")
TIMEOUT_S = 60


def wait_until(condition: Callable[[], object], process: subprocess.Popen) -> None:
    deadline = time.monotonic() + TIMEOUT_S
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


def finish(process: subprocess.Popen, status: int | None = 0) -> subprocess.CompletedProcess:
    out, err = process.communicate(timeout=TIMEOUT_S)
    message = err.decode(errors="replace")
    assert status in (None, process.returncode), f"{process.args}: {out[-2000:]!r}\n{message}"
    return subprocess.CompletedProcess(process.args, process.returncode, out, message)


def reused_splits(summary: str) -> int:
    found = re.search(r"reused (\d+) of \d+ splits", summary)
    return int(found[1]) if found else 0


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.data = folder / "local" / "data"  # as each host sees its own
        self.use(Isobar(folder.parent / "warehouse"))

    def use(self, isobar: Isobar) -> None:
        self.cwd = isobar.root.parent
        self.env = isobar.env | {"ISOBAR_CLUSTER": str(self.folder), "ISOBAR_PEER_TIMEOUT": "8"}

    def spawn(self, *args: Argument) -> subprocess.Popen:
        command = [SOURCE / "scripts" / "cluster", *map(str, args)]
        streams = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        }
        return subprocess.Popen(command, env=self.env, cwd=self.cwd, **streams)

    def control(self, *args: Argument) -> str:
        return finish(self.spawn(*args)).stdout.decode()

    def start(self, *args: Argument) -> subprocess.Popen:
        return self.spawn("mpirun", PROGRAM, *args)

    def isobar(self, *args: Argument, status: int = 0) -> subprocess.CompletedProcess:
        """Runs a command with a rank on each host. Its stdout is bytes."""
        return finish(self.start(*args), status)

    def containers(self, host: str) -> list[Path]:
        return sorted((self.folder / "disks" / host / "data").rglob("*.h5*"))

    def reset(self) -> None:
        for host in HOSTS:
            self.control("mend", host)
            self.control("wipe", host)

    @staticmethod
    def answers(isobar: Isobar) -> dict[str, str]:
        """A digest of all that queries show, at each resolution."""
        stations = [row["station"] for row in isobar.rows("stations")]
        assert stations
        outputs = {
            by: isobar("query", *stations, "--by", by, "--output", "csv")
            for by in ("observation", "day", "month", "year")
        }
        return {by: hashlib.sha256(text.encode()).hexdigest() for by, text in outputs.items()}


class GatedJob:
    """A streaming job that counts lines by their first word. Its mappers note each split that they
    finish. Once FREE_SPLITS are done, the rest wait until the gate is opened."""

    SPLITS, FREE_SPLITS = 12, 6

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "in").mkdir()
        self.expected: Counter[str] = Counter()
        for split in range(self.SPLITS):
            words = [f"w{(split * 31 + line * line) % 97}" for line in range(3000)]
            self.expected.update(words)
            lines = (
                f"{word}\t{hashlib.sha384(str((split, n)).encode()).hexdigest()}\n"
                for n, word in enumerate(words)
            )
            (folder / "in" / f"{split:02}").write_text("".join(lines))
        (folder / "done").touch()
        (folder / "mapper").write_text(f"""
            cd '{folder}'
            echo $PPID > "rank-$(hostname)"
            while [ ! -e open ] && [ "$(wc -l < done)" -ge {self.FREE_SPLITS} ]; do
                touch "waiting-$(hostname)"
                [ ! -e "fail-$(hostname)" ] || {{ echo 'the mapper broke' >&2; exit 7; }}
                sleep 0.1
            done
            kill -0 $PPID && cat || exit
            hostname >> done
        """)
        self.arguments = (
            *("stream", folder / "in", folder / "out", "--checkpoint", 0.0001),
            *("--mapper", f". {folder}/mapper", "--reducer", "cut -f1 | uniq -c"),
        )

    def mapped(self) -> int:
        return len((self.folder / "done").read_text().split())

    def wait_at_gate(self, process: subprocess.Popen, hosts: int) -> None:
        wait_until(lambda: len(list(self.folder.glob("waiting-*"))) >= hosts, process)

    def rank_on(self, host: str) -> int:
        return int((self.folder / f"rank-{host}").read_text())

    def open_gate(self) -> None:
        (self.folder / "open").touch()

    def has_output(self) -> bool:
        return (self.folder / "out").exists()

    def assert_output(self) -> None:
        parts = sorted((self.folder / "out").glob("part-*"))
        counts = [line.split() for part in parts for line in part.read_text().splitlines()]
        assert sorted((word, int(count)) for count, word in counts) == sorted(self.expected.items())
