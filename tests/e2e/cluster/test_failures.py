"""Whatever goes wrong in mid-job, it ends within a minute and a rerun takes up its work."""

import os
import re
import signal

from cluster.hosts import HOSTS, finish, reused_splits


def start_and_hold(cluster, job):
    process = cluster.start("job", *job.arguments)
    job.wait_at_gate(process, len(HOSTS))
    return process


def assert_fails_then_resumes(cluster, job, process, cause):
    failed = finish(process, status=None)
    assert failed.returncode != 0
    assert re.search(cause, failed.stderr), failed.stderr
    assert not job.has_output()

    for host in HOSTS:
        cluster.control("mend", host)
    job.open_gate()
    before = job.mapped()
    reused = reused_splits(cluster.isobar("job", *job.arguments).stderr)
    job.assert_output()
    assert reused >= job.FREE_SPLITS
    assert job.mapped() - before == job.SPLITS - reused


def test_a_killed_rank(cluster, job):
    process = start_and_hold(cluster, job)
    os.kill(job.rank_on("n2"), signal.SIGKILL)
    assert_fails_then_resumes(cluster, job, process, r"n2\s+exited on signal 9")


def test_a_crashed_host(cluster, job):
    process = start_and_hold(cluster, job)
    cluster.control("crash", "n3")
    assert_fails_then_resumes(cluster, job, process, r"(?s)(lost communication|failed).*n3")


def test_a_cut_link(cluster, job):
    process = start_and_hold(cluster, job)
    cluster.control("cut", "n2")
    assert_fails_then_resumes(cluster, job, process, r"lost (communication|contact)(?s:.*)n2")


def test_a_full_scratch_disk(cluster, job):
    process = start_and_hold(cluster, job)
    cluster.control("fill", "n2")
    job.open_gate()
    assert_fails_then_resumes(cluster, job, process, r"scratch.*No space left")


def test_a_failing_stream_command(cluster, job):
    process = start_and_hold(cluster, job)
    (job.folder / "fail-n3").touch()
    assert_fails_then_resumes(cluster, job, process, r"(?s)(?=.*status 7)(?=.*the mapper broke)")
