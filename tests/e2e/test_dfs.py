"""hdfs-lite on one machine, through its commands."""

import os
import random
import resource
import shutil
import subprocess
import time

import pytest

CHUNK = 256 << 10


def cat(isobar, path):
    return isobar.run("dfs", "cat", path, text=False).stdout


def paths(isobar, *args):
    return [row["path"] for row in isobar.rows("dfs", "ls", *args)]


def containers(folder):
    return sorted(folder.rglob("*.h5*"))


def flip(path, offset):
    with open(path, "r+b") as file:
        file.seek(offset)
        byte = file.read(1)[0]
        file.seek(offset)
        file.write(bytes([byte ^ 1]))


@pytest.fixture
def tree(tmp_path):
    """A folder of awkward files, and their contents by name."""
    files = {
        "binary": random.Random(1).randbytes(2 * CHUNK + 5),
        "empty": b"",
        "deep/er/São Paulo, 1961.csv": b"82024;01/01/1961;27.5\r\n" * 20000,
        "exact": b"x" * CHUNK,
    }
    for name, content in files.items():
        (tmp_path / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "tree" / name).write_bytes(content)
    return files


def test_a_folder_comes_back_byte_for_byte(isobar, tree, tmp_path):
    os.mkfifo(tmp_path / "tree" / "pipe")
    isobar("dfs", "put", "tree/", "dfs:/raw")
    assert paths(isobar, "-r") == sorted(f"/raw/tree/{name}" for name in tree)
    assert cat(isobar, "/raw") == b"".join(tree[name] for name in sorted(tree))
    isobar("dfs", "get", "dfs:/raw/tree", "copy")
    assert {name: (tmp_path / "copy" / name).read_bytes() for name in tree} == tree
    isobar("dfs", "get", "/raw/tree/binary")
    assert (tmp_path / "binary").read_bytes() == tree["binary"]
    assert len(containers(isobar.root)) == 1


def test_ls_and_du_add_up_folders(isobar, tree):
    isobar("dfs", "put", "tree", "/")
    listed = {
        row["path"]: (row["type"], int(row["size"])) for row in isobar.rows("dfs", "ls", "tree")
    }
    assert listed["/tree/deep/"] == ("folder", 460000)
    assert listed["/tree/exact"] == ("file", CHUNK)
    assert len(listed) == 4
    *parts, total = isobar.rows("dfs", "du", "/tree")
    assert (total["files"], int(total["size"])) == ("4", sum(map(len, tree.values())))
    assert int(total["compressed"]) == sum(int(part["compressed"]) for part in parts)


def test_nothing_is_replaced_unasked(isobar, tmp_path):
    isobar("dfs", "put", "-", "/a", stdin="old")
    assert "--force" in isobar.fails("dfs", "put", "-", "/a", stdin="new")
    (tmp_path / "a").write_text("mine")
    assert "--force" in isobar.fails("dfs", "get", "/a")
    assert "is a file" in isobar.fails("dfs", "put", "a", "/a")
    assert "both a and ./a" in isobar.fails("dfs", "put", "a", "./a", "/b")
    assert ((tmp_path / "a").read_text(), cat(isobar, "/a")) == ("mine", b"old")
    isobar("dfs", "put", "-f", "-", "/a", stdin="new")
    isobar("dfs", "get", "-f", "/a")
    assert (tmp_path / "a").read_text() == "new"
    assert len(containers(isobar.root)) == 1


def test_mv_and_rm(isobar, tree):
    isobar("dfs", "put", "tree", "/")
    isobar("dfs", "mv", "/tree/exact", "/tree/empty", "/flat")
    isobar("dfs", "mv", "/tree/binary", "/flat")
    isobar("dfs", "mv", "/flat/binary", "/flat/noise")
    assert paths(isobar, "/flat") == ["/flat/empty", "/flat/exact", "/flat/noise"]
    assert "already exists" in isobar.fails("dfs", "mv", "/flat/empty", "/flat/exact")
    assert "-r" in isobar.fails("dfs", "rm", "/flat")
    assert "dfs:/absent" in isobar.fails("dfs", "rm", "/flat/noise", "/absent")
    assert "empty" in isobar.fails("dfs", "rm", "-r", "", status=2)
    assert cat(isobar, "/flat/noise") == tree["binary"]
    isobar("dfs", "rm", "-r", "/flat", "/tree")
    assert paths(isobar) == containers(isobar.root) == []


def test_reads_and_mistakes_create_no_warehouse(isobar):
    assert paths(isobar) == []
    assert "healthy" in isobar("dfs", "fsck", "--repair")
    isobar("status")
    assert "absent.csv" in isobar.fails("dfs", "put", "absent.csv", "/")
    assert "dfs:/x" in isobar.fails("dfs", "rm", "/x")
    assert "'..'" in isobar.fails("dfs", "cat", "/a/../b", status=2)
    assert not isobar.root.exists()


def test_a_write_that_fails_leaves_nothing(isobar, tree):
    isobar("dfs", "put", "tree/exact", "/")
    before = containers(isobar.root)
    with isobar.start(
        "dfs", "put", "-", "/big", stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as put:
        resource.prlimit(put.pid, resource.RLIMIT_FSIZE, (CHUNK, CHUNK))
        message = put.communicate(tree["binary"])[1].decode()
    assert put.returncode == 1
    assert message.count("\n") == 1
    assert "File too large" in message
    assert (paths(isobar), containers(isobar.root)) == (["/exact"], before)


def test_a_killed_put_is_cleared_up_by_the_next(isobar, tree):
    with isobar.start("dfs", "put", "-", "/doomed", stdin=subprocess.PIPE) as put:
        put.stdin.write(tree["binary"])
        put.stdin.flush()
        while not containers(isobar.root) and put.poll() is None:
            time.sleep(0.01)
        isobar("dfs", "put", "-", "/a", stdin="a")
        assert len(containers(isobar.root)) == 2
        put.kill()
    isobar("dfs", "put", "-", "/b", stdin="b")
    assert paths(isobar) == ["/a", "/b"]
    assert len(containers(isobar.root)) == 2


def test_damage_to_the_only_replica_is_an_error(isobar, tree, tmp_path):
    isobar("dfs", "put", "tree", "/")
    place = isobar.rows("dfs", "locate", "/tree/binary")[1]
    flip(place["container"], int(place["offset"]) + 1000)
    assert "dfs:/tree/binary" in isobar.fails("dfs", "get", "/tree/binary")
    assert sorted(os.listdir(tmp_path)) == ["tree", "warehouse"]
    assert "dfs:/tree/binary" in isobar.run("dfs", "fsck", "--repair", status=1).stdout

    isobar("dfs", "rm", "/tree/binary")
    isobar("dfs", "fsck", "--repair")
    assert "healthy" in isobar("dfs", "fsck")
    assert cat(isobar, "/tree/exact") == tree["exact"]


def test_replicas_on_three_disks(isobar, tree, tmp_path):
    isobar("init", "--data-dirs", "a,b,c/", "--replicas", 2)
    isobar("dfs", "put", "tree", "/")
    for _ in range(3):
        shutil.rmtree(containers(tmp_path)[0].parents[1])
        assert cat(isobar, "/tree/binary") == tree["binary"]
        status = isobar.json("status")
        assert status["storage"][0]["under_replicated"] == 1
        assert [node["state"] for node in status["nodes"]].count("lost") == 1
        assert "has lost its data folder" in isobar.run("dfs", "fsck", status=1).stdout
        isobar("dfs", "fsck", "--repair")
        assert "2 replicas: healthy" in isobar("dfs", "fsck")


def test_init_refuses_what_cannot_work(isobar, tmp_path):
    (tmp_path / "file").touch()
    assert "need data folders" in isobar.fails("init", "--replicas", 2, status=2)
    assert "twice" in isobar.fails("init", "--data-dirs", "a,a/", status=2)
    assert "$HOME" in isobar.fails("init", "--data-dirs", "a,~/b", status=2)
    assert "Not a directory" in isobar.fails("init", "--data-dirs", "file/data")
    assert "3 replicas need" in isobar("init", "--data-dirs", "a,b", "--replicas", 3)
    assert "3 replicas need" in isobar.fails("dfs", "put", "file", "/")


def test_warehouses_that_share_a_data_folder_keep_apart(isobar, new_isobar, tmp_path):
    other = new_isobar()
    for warehouse in (isobar, other):
        warehouse("init", "--data-dirs", tmp_path / "disk")
        warehouse("dfs", "put", "-", "/name", stdin=str(warehouse.root))
    other("dfs", "rm", "/name")
    other("dfs", "fsck", "--repair")
    assert isobar("dfs", "cat", "/name") == str(isobar.root)


def test_a_copied_warehouse_cannot_remove_the_originals_data(isobar, tmp_path):
    isobar("init", "--data-dirs", "disk")
    isobar("dfs", "put", "-", "/old", stdin="old")
    copy = shutil.copytree(isobar.root, tmp_path / "copy")
    isobar("dfs", "put", "-", "/new", stdin="new")
    assert "is a copy of" in isobar.fails("dfs", "put", "-", "/x", "--root", copy, stdin="x")
    assert "is a copy of" in isobar.fails("dfs", "rm", "/old", "--root", copy)
    assert isobar("dfs", "cat", "/old", "--root", copy) == "old"

    moved = isobar.root.rename(tmp_path / "moved")
    isobar("dfs", "put", "-", "/newer", "--root", moved, stdin="newer")
    assert isobar("dfs", "cat", "/old", "/new", "/newer", "--root", moved) == "oldnewnewer"


def test_a_repair_frees_the_space_of_removed_files(isobar, tmp_path):
    (tmp_path / "big").write_bytes(random.Random(2).randbytes(8 * CHUNK))
    (tmp_path / "small").write_text("stays")
    isobar("dfs", "put", "big", "small", "/")
    isobar("dfs", "rm", "/big")
    isobar("dfs", "fsck", "--repair")
    assert sum(path.stat().st_size for path in containers(isobar.root)) < 20000
    assert cat(isobar, "/small") == b"stays"


def test_an_exported_snapshot_outlives_the_store(isobar):
    isobar("shell", stdin="create 't', 'd'\nput 't', 'r', 'd:q', 'then'\nsnapshot 't', 's'\n")
    isobar("shell", stdin="put 't', 'r', 'd:q', 'later'\n")
    assert [(row["table"], row["state"]) for row in isobar.rows("status")] == [("t", "writable")]
    isobar("dfs", "export", "s", "dfs:/backup")
    assert "absent" in isobar.fails("dfs", "export", "absent", "dfs:/other")
    shutil.rmtree(isobar.root / "store")

    isobar("dfs", "put", "-", "/cut", stdin=cat(isobar, "/backup")[:-5])
    assert "dfs:/cut" in isobar.fails("dfs", "import", "/cut", "s")
    isobar("dfs", "import", "dfs:/backup", "s")
    assert "value=then" in isobar("shell", stdin="restore_snapshot 's'\nget 't', 'r'\n")


def test_a_loaded_source_is_pinned(isobar):
    isobar("load", "-", stdin=isobar("sample", "--stations", 1, "--years", 1))
    (path,) = paths(isobar, "-r")
    for change in (("rm", "-r", "/"), ("mv", path, "/moved"), ("put", "-f", "-", path)):
        assert "isobar unload" in isobar.fails("dfs", *change)
