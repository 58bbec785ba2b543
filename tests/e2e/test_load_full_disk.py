"""A disk that fills at any point of a load. The disk is a tmpfs in a private mount namespace."""

import shutil
import subprocess

import pytest

from archive import WEATHER_TABLES, contents, inmet_text, load, write
from harness import PROGRAM, TIMEOUT_S

TABLES = (*WEATHER_TABLES, "set_aside")
UNSHARE = ["unshare", "--map-root-user", "--mount"]
# Puts a copy of the warehouse on a disk with $1 KiB free, runs the rest, and keeps what results.
ON_SMALL_DISK = """
    set -e
    cp -a warehouse before
    mount -t tmpfs -o "size=$(($(du -sk before | cut -f1) + $1))k" tmpfs warehouse
    cp -a before/. warehouse
    shift
    trap 'cp -a warehouse after; umount warehouse; rm -r warehouse before; mv after warehouse' EXIT
    "$@"
"""


@pytest.fixture(autouse=True)
def _needs_mounts(tmp_path):
    trial = [*UNSHARE, "mount", "-t", "tmpfs", "tmpfs", tmp_path]
    if subprocess.run(trial, capture_output=True, check=False).returncode:
        pytest.skip("needs a mount namespace")


@pytest.mark.parametrize(("ranks", "path"), [(1, "new.csv"), (2, "new.csv"), (1, "-")])
def test_a_full_disk_leaves_the_warehouse_as_it_was(isobar, new_isobar, tmp_path, ranks, path):
    load(isobar, inmet_text("90001"))
    before = contents(isobar, TABLES)
    new = write(isobar, "new.csv", isobar("sample", "--stations", 3, "--years", 4))
    roomy = new_isobar()
    shutil.copytree(isobar.root, roomy.root)
    roomy("load", new)

    failures = 0
    for free_kib in (int(50 * 1.6**step) - 50 for step in range(12)):
        command = [PROGRAM, "load", path, "--ranks", str(ranks)]
        done = subprocess.run(
            [*UNSHARE, "sh", "-c", ON_SMALL_DISK, "sh", str(free_kib), *command],
            input=new.read_text() if path == "-" else "",
            cwd=tmp_path,
            env=isobar.env,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_S,
            check=False,
        )
        if done.returncode == 0:
            break
        failures += 1
        assert done.returncode == 1, done.stderr
        [message] = done.stderr.splitlines()
        assert "No space left on device" in message
        assert contents(isobar, TABLES) == before
        assert len(isobar.rows("sources")) == 1

    assert failures >= 4
    assert contents(isobar, TABLES) == contents(roomy, TABLES)
