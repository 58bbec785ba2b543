"""After kill -9 of any process at any moment, a load is there whole or not at all."""

import contextlib
import itertools
import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from archive import WEATHER_TABLES, contents, inmet_text, load, write
from harness import PROGRAM, TIMEOUT_S


class Trial:
    """A command that changes a warehouse, with what it holds before and after."""

    def __init__(self, isobar, *command):
        self.isobar, self.command = isobar, command
        self.kept = isobar.root.with_name("kept")
        shutil.copytree(isobar.root, self.kept)
        self.before = self.state()
        start = time.monotonic()
        isobar(*command)
        self.duration_s = time.monotonic() - start
        self.after = self.state()
        assert self.before != self.after

    def state(self):
        sources = [source["name"] for source in self.isobar.rows("sources")]
        return sources, contents(self.isobar, (*WEATHER_TABLES, "set_aside"))

    def reset(self):
        shutil.rmtree(self.isobar.root)
        shutil.copytree(self.kept, self.isobar.root)

    def recover(self):
        """Checks what a killed command left, and returns whether it had committed."""
        found = self.state()
        assert found in (self.before, self.after)
        committed = found == self.after
        if not committed or self.command[0] == "load":
            self.isobar(*self.command)
        assert self.state() == self.after
        self.isobar("check")
        self.isobar("dfs", "fsck")
        self.isobar("rebuild", "--ranks", 1)  # reads the archive
        assert self.state() == self.after
        return committed


@pytest.fixture
def filled(isobar):
    load(isobar, inmet_text("90001", first="1961-06-01"), name="old.csv")
    write(isobar, "new.csv", isobar("sample", "--stations", 4, "--years", 3) + "cut;sho")
    return isobar


def processes_in(session):
    """The live processes of a session that this test started."""
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, _, _, its_session = stat.read_text().rpartition(")")[2].split()[:4]
            if int(its_session) == session and state != "Z":
                found.append(int(stat.parent.name))
    return found


def kill(pid):
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


def wait_for_session(leader):
    deadline = time.monotonic() + 30
    while (left := processes_in(leader.pid)) and time.monotonic() < deadline:
        time.sleep(0.02)
    for pid in left:
        kill(pid)
    leader.wait()
    assert not left, "the others hung"


@pytest.mark.parametrize("ranks", [2, 5])
def test_any_process_killed_at_a_random_moment(filled, ranks):
    trial = Trial(filled, "load", "new.csv", "--ranks", ranks)
    rng = random.Random(ranks)
    interrupted = 0
    for _ in range(12):
        trial.reset()
        leader = filled.start(*trial.command, start_new_session=True, stderr=subprocess.DEVNULL)
        # The ranks start in the first half, and work in the second.
        time.sleep(trial.duration_s * rng.triangular(0, 1, 0.8))
        if victims := processes_in(leader.pid):
            kill(rng.choice(victims))
        wait_for_session(leader)
        committed = trial.recover()
        assert committed or leader.returncode != 0
        interrupted += not committed
    assert interrupted


@pytest.mark.parametrize(
    "call", ["fsync,fdatasync", "rename,renameat,renameat2", "unlink,unlinkat"]
)
@pytest.mark.parametrize("command", ["load", "unload"])
def test_killed_at_each_step_of_the_commit(filled, tmp_path, command, call):
    if command == "unload":
        filled("load", "new.csv")
    trial = Trial(filled, command, "new.csv", "--ranks", 1)
    for nth in itertools.count(1):
        trial.reset()
        strace = ["strace", "-fo", os.devnull, "-e", f"inject={call}:signal=KILL:when={nth}"]
        done = subprocess.run(
            [*strace, PROGRAM, *map(str, trial.command)],
            cwd=tmp_path,
            env=filled.env,
            capture_output=True,
            timeout=TIMEOUT_S,
            check=False,
        )
        if done.returncode == 0:
            break
        assert done.returncode == -signal.SIGKILL, done.stderr
        trial.recover()
    assert nth > 1 or call.startswith("unlink")


def test_loads_at_the_same_time_both_arrive(isobar, new_isobar):
    paths = [
        write(isobar, f"{year}.csv", inmet_text(count=365, first=f"{year}-01-01"))
        for year in range(2001, 2004)
    ]
    loads = [isobar.start("load", path) for path in paths]
    assert [process.wait(TIMEOUT_S) for process in loads] == [0, 0, 0]
    together = new_isobar()
    together("load", *paths)
    assert contents(isobar) == contents(together)
