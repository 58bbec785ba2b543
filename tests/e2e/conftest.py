"""Fixtures of the end-to-end tests.

scripts/test runs the test files of this folder. A subfolder is a longer suite, which a script of
its own runs.
"""

import os
from pathlib import Path

import pytest

from harness import BUILD, Isobar


def folder_or_skip(variable, reason):
    if not os.environ.get(variable):
        pytest.skip(f"{reason} ({variable} is not set)")
    return Path(os.environ[variable]).resolve()


@pytest.fixture
def isobar(tmp_path):
    """The command, on a warehouse that does not exist yet. It runs in `tmp_path`."""
    return Isobar(tmp_path / "warehouse")


@pytest.fixture(scope="session")
def new_isobar(tmp_path_factory):
    """Makes another `isobar`: for comparisons, and for fixtures that outlive one test."""
    return lambda: Isobar(tmp_path_factory.mktemp("isobar") / "warehouse")


@pytest.fixture(scope="session")
def build_dir():
    return BUILD


@pytest.fixture(scope="session")
def real_data():
    """The folder of agencies' files."""
    return folder_or_skip("ISOBAR_TEST_DATA", "needs agencies' real files") / "data"


@pytest.fixture(scope="session")
def expected(real_data):
    """The folder of published figures and other programs' results."""
    return real_data.parent / "expected"


@pytest.fixture(scope="session")
def peer_python():
    """A Python that has DuckDB and Polars."""
    return folder_or_skip("ISOBAR_PEERS", "needs DuckDB, which micromamba installs") / "bin/python"
