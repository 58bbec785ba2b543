"""How ranks start, die and resume."""

import os
import pty
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import PROGRAM

LINES = [f"{i * 7919 % 250_000:07}\t" for i in range(250_000)]
SPLITS = 9
OPTIONS = ("--split", "256K", "--checkpoint", 0.0001, "--reducers", 6)


@pytest.fixture(autouse=True)
def _input(tmp_path):
    (tmp_path / "in").write_text("\n".join(LINES) + "\n")


def output(folder):
    return sorted(line for part in folder.iterdir() for line in part.read_text().splitlines())


def calls(tmp_path, role):
    return len((tmp_path / role).read_text().split()) if (tmp_path / role).exists() else 0


def tally(role, at_fifth=":"):
    """Like cat, but notes its rank's process. From the fifth on, a folder `trap` sets it off."""
    log = f"{role[0]}''{role[1:]}"  # in disguise, or the job would take it for an edited script
    note = f"echo $PPID >> {log}; [ $(wc -l < {log}) -lt 5 ]"
    return f"{note} || [ ! -d trap ] || {{ {at_fifth}; }}; cat"


def stream(mapper, reducer):
    return ("job", "stream", "in", "out", "--mapper", mapper, "--reducer", reducer, *OPTIONS)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("role", ["maps", "reduces"])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("echo no database >&2; exit 7", "exited with status 7: no database"),
        ("kill -9 $PPID", "was killed"),
        ("kill -USR1 $PPID", "stopped by a signal"),
    ],
)
def test_a_rerun_on_other_ranks_repeats_no_finished_work(isobar, tmp_path, role, fault, cause):
    command = stream(*(tally(each, fault if each == role else ":") for each in ("maps", "reduces")))
    (tmp_path / "trap").mkdir()
    said = isobar.fails(*command, "--ranks", 2)
    assert cause in said
    assert said.count("isobar:") == 1
    assert "-----" not in said
    assert not (tmp_path / "out").exists()

    (tmp_path / "trap").rmdir()
    assert "Resumed an earlier run" in isobar.run(*command, "--ranks", 3).stderr
    assert output(tmp_path / "out") == sorted(LINES)
    # Each of the two ranks may have been in the middle of one task.
    assert calls(tmp_path, "maps") <= SPLITS + 2 * (role == "maps")
    assert calls(tmp_path, "reduces") <= 6 + 2 * (role == "reduces")


@pytest.mark.parametrize("change", ["input", "script", "fresh", "spill", "part"])
def test_changed_or_damaged_work_is_not_reused(isobar, tmp_path, change):
    (tmp_path / "map.sh").write_text("cat\n")
    (tmp_path / "trap").mkdir()
    command = stream("sh map.sh", tally("reduces", "exit 1"))
    isobar.fails(*command, "--ranks", 1)
    (tmp_path / "trap").rmdir()

    expected = LINES
    if change == "input":
        before = (tmp_path / "in").stat()
        expected = ["changed\t", *LINES[1:]]
        (tmp_path / "in").write_text("\n".join(expected) + "\n")
        os.utime(tmp_path / "in", ns=(before.st_atime_ns, before.st_mtime_ns))
    elif change == "script":
        (tmp_path / "map.sh").write_text("tr 0 x\n")
        expected = [line.replace("0", "x") for line in LINES]
    elif change != "fresh":
        pattern = "warehouse/jobs/*.spills/*" if change == "spill" else ".out.partial/*/part-*"
        with min(tmp_path.glob(pattern)).open("r+b") as damaged:
            damaged.seek(1000)
            damaged.write(b"damage")
    said = isobar.run(*command, "--ranks", 1, *["--fresh"] * (change == "fresh")).stderr
    assert output(tmp_path / "out") == sorted(expected)
    reused = {"spill": "8 of 9 splits and 4 of 6", "part": "9 of 9 splits and 3 of 6"}
    assert reused[change] in said if change in reused else "Resumed" not in said


@pytest.mark.parametrize("victim", ["launcher", "mpirun"])
def test_killing_the_launcher_or_mpirun_ends_every_rank(isobar, tmp_path, victim):
    command = stream("echo $PPID >> maps; while echo; do sleep 0.1; done", "cat")
    with isobar.start(*command, "--ranks", 2, stderr=subprocess.PIPE) as launcher:
        try:
            wait_until(lambda: calls(tmp_path, "maps") == 2)
            children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children")
            mpirun = int(children.read_text())
            assert "another job is writing" in isobar.fails("job", "sort", "in", "out")
            os.kill(mpirun if victim == "mpirun" else launcher.pid, signal.SIGKILL)
            assert launcher.wait(30) == (1 if victim == "mpirun" else -signal.SIGKILL)
        finally:
            launcher.kill()
    processes = [mpirun, *(tmp_path / "maps").read_text().split()]
    wait_until(lambda: not any(map(is_running, processes)))


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("fault", ["exit 7", "kill -9 $PPID; wait", "head -c 2M /dev/zero; wait"])
def test_nothing_that_a_command_started_outlives_a_failure(isobar, tmp_path, fault, ranks):
    mapper = f"read line; sleep 50 & echo $! $$ >> pids; {fault}"
    started = time.monotonic()
    assert isobar.run(*stream(mapper, "cat"), "--ranks", ranks, status=None).returncode
    wait_until(lambda: not any(map(is_running, (tmp_path / "pids").read_text().split())))
    assert time.monotonic() - started < 30


@pytest.mark.parametrize("mapper", ["my-map", "~/my-map", '"$HOME"/my-map', "sh 'my map'", "$MAP"])
def test_a_command_that_changed_out_of_sight_is_run_again(isobar, tmp_path, mapper):
    def define(body):
        isobar.env["MAP"] = body
        for name in ("my-map", "my map"):
            (home / name).write_text(f"#!/bin/sh\n{body}\n")
            (home / name).chmod(0o755)

    home = tmp_path if " " in mapper else tmp_path / "home"
    home.mkdir(exist_ok=True)
    isobar.env |= {"HOME": str(home), "PATH": f"{home}:{isobar.env['PATH']}"}
    command = (*stream(mapper, "[ -d ready ] && cat"), "--ranks", 1)
    define("cat")
    isobar.fails(*command)
    (tmp_path / "ready").mkdir()
    define("tr 0 x")
    isobar(*command)
    assert output(tmp_path / "out") == sorted(line.replace("0", "x") for line in LINES)


def test_all_ranks_read_one_moment_of_a_table_that_is_being_written(isobar, tmp_path):
    rows = "abcdef"
    isobar("shell", stdin=f"create 't', 'd', SPLITS => {list(rows[1:])}\n")
    puts = (f"put 't', '{row}', 'd:n', '{n}'\n" for n in range(20_000) for row in rows)
    (tmp_path / "puts").write_text("".join(puts))
    with isobar.start("shell", "puts", stdout=subprocess.DEVNULL) as writer:
        try:
            wait_until(lambda: "d:n" in isobar("get", "f", "--table", "t"))
            isobar("job", "stream", "table:t", "out", "--mapper", "sleep 0.1; cat", "--ranks", 3)
            assert writer.poll() is None
        finally:
            writer.kill()
    rounds = [int(line.split()[2]) for line in output(tmp_path / "out")]
    assert len(rounds) == len(rows)
    assert rounds == sorted(rounds, reverse=True)
    assert rounds[0] - rounds[-1] <= 1


def test_work_is_kept_while_a_replica_is_away(isobar, tmp_path):
    isobar("dfs", "put", "in", "/in")
    isobar("init", "--data-dirs", "disk")
    isobar("dfs", "put", "-", "/in/last", stdin="last\t\n")
    mapper = "[ -d away ] || mv disk away; cat"
    command = ("job", "stream", "dfs:/in", "out", "--mapper", mapper, *OPTIONS, "--ranks", 1)
    assert "dfs:/in/last" in isobar.fails(*command)
    (tmp_path / "disk").symlink_to("away")
    assert "Resumed an earlier run" in isobar.run(*command).stderr
    assert output(tmp_path / "out") == [*sorted(LINES), "last\t"]


def test_a_scratch_folder_that_takes_no_more(isobar, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    command = ("job", "sort", "in", "out", "--memory", "4M", "--scratch", "scratch")
    with isobar.start(*command, preexec_fn=limit_files, stderr=subprocess.PIPE) as process:
        assert b"cannot spill" in process.stderr.read()
    assert process.returncode == 1
    isobar(*command)
    assert output(tmp_path / "out") == sorted(LINES)
    assert not list((tmp_path / "scratch").iterdir())


def test_ranks_get_the_users_arguments_and_descriptors(isobar, tmp_path):
    with (tmp_path / "in").open() as source:
        pipe = subprocess.Popen(["cat"], stdin=source, stdout=subprocess.PIPE)
    with pipe:
        fd = pipe.stdout.fileno()
        command = ("job", "grep", f"/dev/fd/{fd}", "it's $x", ":", "-v", "--ranks", 2)
        assert isobar.start(*command, pass_fds=[fd]).wait(60) == 0
    assert output(tmp_path / "it's $x") == sorted(LINES)


def test_the_users_mpirun(isobar, tmp_path):
    mpirun = [shutil.which("mpirun"), "--allow-run-as-root", "--oversubscribe", "-q", "-np", "3"]
    command = [*mpirun, PROGRAM, "job", "sort", "in", "out"]
    options = {"cwd": tmp_path, "env": isobar.env, "capture_output": True, "text": True}
    assert subprocess.run(command, check=True, **options).stderr.count("on 3 ranks") == 1
    assert output(tmp_path / "out") == sorted(LINES)
    again = subprocess.run(command, check=False, **options)
    assert (again.returncode, again.stderr.count("\n")) == (1, 1)


def test_without_mpirun_one_rank_does_the_work(isobar, tmp_path):
    isobar.env["PATH"] = "/nonexistent"
    said = isobar.run("job", "sort", "in", "out", "--ranks", 2).stderr
    assert "using one rank" in said
    assert output(tmp_path / "out") == sorted(LINES)


def test_a_terminal_shows_progress_and_idle_ranks_rest(isobar):
    isobar.env["TERM"] = "xterm"
    ours, theirs = pty.openpty()
    # Each rank's share of a core while the mapper sleeps, from the ticks of mpirun's children.
    ticks = "for p in $(cat /proc/$M/task/*/children); do cut -d' ' -f14,15 /proc/$p/stat; done"
    mapper = f"M=$(cut -d' ' -f4 /proc/$PPID/stat); {ticks}; sleep 1; echo then; {ticks}"
    command = ("job", "stream", "in", "out", "--mapper", f"({mapper}) > ticks", "--ranks", 3)
    assert isobar.start(*command, stderr=theirs).wait(60) == 0
    os.close(theirs)
    assert b"\rmap    [" in os.read(ours, 1 << 16)
    os.close(ours)
    before, after = (isobar.root.parent / "ticks").read_text().split("then")
    used = sum(map(int, after.split())) - sum(map(int, before.split()))
    assert used < os.sysconf("SC_CLK_TCK") / 3
