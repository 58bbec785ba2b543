"""Each test file gets a cluster of its own, and each test a fresh warehouse on it."""

import shutil
import tempfile
from pathlib import Path

import pytest

from cluster.hosts import Cluster, GatedJob


@pytest.fixture(scope="module")
def running_cluster():
    folder = Path(tempfile.mkdtemp(prefix="isobar-"))  # short, since it holds sockets
    cluster = Cluster(folder / "cluster")
    cluster.control("up")
    yield cluster
    cluster.control("down")
    shutil.rmtree(folder)


@pytest.fixture
def cluster(running_cluster, isobar):
    """Its `isobar` is the test's own, run on every host."""
    running_cluster.use(isobar)
    yield running_cluster
    running_cluster.reset()


@pytest.fixture
def job(tmp_path):
    return GatedJob(tmp_path)


@pytest.fixture(scope="session")
def weather(new_isobar):
    """A CSV file of several splits, and what the queries show once a single rank has loaded it."""
    alone = new_isobar()
    path = alone.root.parent / "weather.csv"
    path.write_text(alone("sample", "--stations", 8, "--years", 40, "--order", "shuffled"))
    alone("load", path, "--ranks", 1)
    return path, Cluster.answers(alone)
