"""hdfs-lite on three hosts, each with a data folder that only it can see."""

import json
import os
import random
import shutil
import subprocess

import pytest

from cluster.hosts import HOSTS
from harness import SOURCE


@pytest.fixture
def archived(cluster, isobar, weather):
    """Loads the weather on all hosts with two replicas, and returns its path in hdfs-lite."""
    cluster.isobar("init", "--data-dirs", cluster.data, "--replicas", 2)
    cluster.isobar("load", weather[0])
    (file,) = isobar.rows("dfs", "ls", "-r")
    return file["path"]


def assert_survives_and_heals(cluster, isobar, weather, archived, finding):
    source, answers = weather
    assert cluster.isobar("dfs", "cat", archived).stdout == source.read_bytes()
    shutil.rmtree(isobar.root / "store")
    cluster.isobar("rebuild")
    assert cluster.answers(isobar) == answers
    assert finding in cluster.isobar("dfs", "fsck", status=1).stdout.decode()
    cluster.isobar("dfs", "fsck", "--repair")
    assert b"healthy" in cluster.isobar("dfs", "fsck").stdout


def test_three_hosts_load_what_one_rank_does(cluster, isobar, weather, archived):
    assert cluster.answers(isobar) == weather[1]
    assert not list(isobar.root.rglob("*.h5"))
    copies = [path.name for host in HOSTS for path in cluster.containers(host)]
    assert all(copies.count(name) == 2 for name in copies)
    nodes = json.loads(cluster.isobar("status", "--output", "json").stdout)["nodes"]
    assert [(node["node"], node["state"], node["containers"]) for node in nodes] == [
        (host, "up", len(cluster.containers(host))) for host in HOSTS
    ]
    assert "unload" in cluster.isobar("dfs", "rm", archived, status=1).stderr


def test_any_host_may_lose_its_folder(cluster, isobar, weather, archived):
    for host in HOSTS:
        assert cluster.containers(host)
        cluster.control("wipe", host)
        assert_survives_and_heals(cluster, isobar, weather, archived, f"{host} has lost")


def test_any_host_may_have_corrupt_replicas(cluster, isobar, weather, archived):
    for host in HOSTS:
        for path in cluster.containers(host):
            with open(path, "r+b") as replica:
                replica.seek(path.stat().st_size // 2)
                replica.write(b"rot")
        assert_survives_and_heals(cluster, isobar, weather, archived, f"{host}: ")


def test_the_other_hosts_take_over_from_one_that_is_gone(cluster, weather, archived):
    def without_n3(*args):
        return cluster.control("shell", "mpirun", "--host", "n1,n2", "isobar", "dfs", *args)

    cluster.control("wipe", "n3")
    without_n3("fsck", "--repair")
    cluster.control("wipe", "n1")
    assert without_n3("cat", archived) == weather[0].read_text()


def test_with_all_replicas_gone_the_error_names_the_file(cluster, isobar, weather, archived):
    for host in HOSTS:
        cluster.control("wipe", host)
    assert f"dfs:{archived}" in cluster.isobar("dfs", "cat", archived, status=1).stderr
    assert f"dfs:{archived}" in cluster.isobar("rebuild", status=1).stderr
    assert f"dfs:{archived}" in cluster.isobar("dfs", "fsck", "--repair", status=1).stdout.decode()
    assert cluster.answers(isobar) == weather[1]


def test_any_bytes_cross_the_network_and_rm_frees_every_host(cluster, tmp_path):
    noise = random.Random(1).randbytes(5 << 20)
    (tmp_path / "noise").write_bytes(noise)
    cluster.isobar("init", "--data-dirs", cluster.data, "--replicas", 3)
    cluster.isobar("dfs", "put", "noise", "/")
    cluster.control("wipe", "n1")
    assert cluster.isobar("dfs", "cat", "/noise").stdout == noise
    cluster.isobar("dfs", "get", "/noise", "copy")
    assert (tmp_path / "copy").read_bytes() == noise
    cluster.isobar("dfs", "rm", "/noise")
    assert not any(cluster.containers(host) for host in HOSTS)


def test_h5py_reads_a_container_as_the_manual_says(isobar, weather, tmp_path):
    manual = (SOURCE / "docs" / "hdfs-lite.md").read_text()
    script = manual.split("```python\n")[1].split("```")[0]
    files = {"a.csv": weather[0].read_bytes()[:900000], "b": b"\xff", "c": os.urandom(300000)}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    isobar("dfs", "put", *files, "/raw")
    (container,) = isobar.root.rglob("*.h5")
    python = os.environ["ISOBAR_H5PY"] + "/bin/python"
    for name, content in files.items():
        assert subprocess.check_output([python, "-c", script, container, f"/raw/{name}"]) == content
