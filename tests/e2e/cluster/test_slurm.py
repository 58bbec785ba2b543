"""The scripts of slurm/, on two nodes of a real Slurm."""

import fcntl

from cluster.hosts import finish, reused_splits, wait_until
from harness import SOURCE


def submit(cluster, script, *args):
    options = ("--wait", "--nodelist=n2,n3", "--ntasks-per-node=1", "--output=log")
    return cluster.spawn("shell", "sbatch", *options, SOURCE / "slurm" / script, *args)


def job_id(cluster):
    return cluster.control("shell", "squeue", "--noheader", "--format=%i").strip()


def log(cluster):
    return (cluster.cwd / "log").read_text()


def complete(cluster, process):
    assert finish(process, status=None).returncode == 0, log(cluster)


def test_a_load_onto_the_nodes_own_disks(cluster, isobar, weather):
    isobar_srun = ("salloc", "--nodelist=n2,n3", "--nodes=2", "isobar-srun")
    cluster.control("shell", *isobar_srun, "init", "--data-dirs", cluster.data, "--replicas", 2)
    script = SOURCE / "slurm" / "load.sbatch"
    complete(
        cluster, cluster.spawn("shell", "sbatch", "-W", "-olog", "-wn2,n3", script, weather[0])
    )
    assert cluster.answers(isobar) == weather[1]
    assert len(cluster.containers("n2")) == len(cluster.containers("n3")) > 0
    assert "healthy" in cluster.control("shell", *isobar_srun, "dfs", "fsck")


def test_a_load_that_is_requeued_before_its_commit(cluster, isobar, weather):
    isobar("init")
    with open(isobar.root / "dfs" / "lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)  # holds the commit back
        process = submit(cluster, "load.sbatch", weather[0])
        wait_until(lambda: list(isobar.root.rglob("*.h5")), process)
        cluster.control("shell", "scontrol", "requeue", job_id(cluster))
        wait_until(lambda: "REQUEUE" in log(cluster), process)
        wait_until(lambda: "PENDING" in cluster.control("shell", "squeue", "-o%T"), process)
        assert isobar.rows("dfs", "ls") == []
    complete(cluster, process)
    assert cluster.answers(isobar) == weather[1]


def test_a_job_near_its_time_limit_stops_requeues_and_carries_on(cluster, job):
    process = submit(cluster, "job.sbatch", *job.arguments)
    job.wait_at_gate(process, 2)
    cluster.control("shell", "scancel", "--batch", "--signal=USR1", job_id(cluster))
    wait_until(lambda: "requeueing" in log(cluster), process)
    assert "stopped" in log(cluster)
    job.open_gate()
    complete(cluster, process)
    job.assert_output()
    assert reused_splits(log(cluster)) >= job.FREE_SPLITS


def test_a_failed_job_fails_its_sbatch(cluster):
    finish(submit(cluster, "load.sbatch", "absent.csv"), status=1)
    assert "absent.csv" in log(cluster)
