"""What the general jobs write."""

import gzip
import random
import subprocess
from collections import Counter

import pytest

from harness import BUILD, SOURCE


def parts(folder):
    return b"".join(path.read_bytes() for path in sorted(folder.iterdir()))


def joined(lines):
    return b"".join(line + b"\n" for line in lines)


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    """Some 5 MB of words, in which one line and one word are far commoner than the rest."""
    dice = random.Random(1)
    words = [dice.randbytes(dice.randint(1, 9)).replace(b"\n", b"") for _ in range(5000)]
    lines = [b" ".join(dice.choices(words, k=dice.randint(0, 12))) for _ in range(100_000)]
    lines += [b"the same the"] * 100_000
    dice.shuffle(lines)
    path = tmp_path_factory.mktemp("text") / "text"
    path.write_bytes(b"first\n" + joined(lines) + b"no line end")
    return path


@pytest.mark.parametrize(("ranks", "memory"), [(1, "512M"), (2, "512M"), (2, "1M"), (5, "2M")])
def test_sort_and_wordcount(isobar, text, tmp_path, ranks, memory):
    options = ("--ranks", ranks, "--memory", memory)
    said = isobar.run("job", "sort", text, "sorted", *options).stderr
    assert f"on {ranks} rank" in said
    assert ("spills" in said) == (memory != "512M")
    assert parts(tmp_path / "sorted") == joined(sorted(text.read_bytes().split(b"\n")))

    isobar("job", "wordcount", text, "counts", *options)
    counts = sorted(Counter(text.read_bytes().split()).items())
    assert parts(tmp_path / "counts") == joined(b"%s\t%d" % pair for pair in counts)
    assert {path.suffix for path in (isobar.root / "jobs").iterdir()} == {".job"}


def test_grep_keeps_the_order_of_a_folder(isobar, tmp_path):
    (tmp_path / "in").mkdir()
    lines = [b"%d S\xc3\xa3o" % i for i in range(300_000)]
    (tmp_path / "in/a.gz").write_bytes(gzip.compress(joined(lines), 1))
    (tmp_path / "in/b").write_bytes(b"\xef\xbb\xbf7 S\xc3\x83O\r\n\xff7 sao\n")
    isobar("job", "grep", "in", "kept", r"^\d*7 são$", "-i", "--ranks", 2)
    assert parts(tmp_path / "kept") == joined([*lines[7::10], b"7 S\xc3\x83O\r"])
    isobar("job", "grep", "in", "rest", "S", "-v")
    assert parts(tmp_path / "rest") == b"\xff7 sao\n"
    assert "bad pattern" in isobar.fails("job", "grep", "in", "bad", "(", status=2)


def test_stream_gives_values_in_input_order_and_counts(isobar, tmp_path):
    (tmp_path / "in").write_bytes(b"".join(b"%d %d\r\n" % (i % 10, i) for i in range(200_000)))
    mapper = "echo reporter:counter:my,mappers,1 >&2; tr ' ' '\\t'"
    reducer = "awk '$2 < last[$1] {exit 3} {last[$1] = $2} END {for (k in last) print k, last[k]}'"
    commands = ("--mapper", mapper, "--reducer", reducer, "--reducers", 3, "--split", "256K")
    said = isobar.run("job", "stream", "in", "out", *commands, "--ranks", 2).stderr
    assert " 8  my: mappers" in said
    assert len(list((tmp_path / "out").iterdir())) == 3
    assert sorted(parts(tmp_path / "out").splitlines()) == [
        b"%d 19999%d" % (i, i) for i in range(10)
    ]
    isobar("job", "stream", "in", "head", "--mapper", "head -1")
    assert parts(tmp_path / "head") == b"0 0\t\n"


@pytest.mark.parametrize("folder", ["out", "dfs:/out"])
def test_output_is_replaced_only_when_asked(isobar, tmp_path, folder):
    isobar("job", "sort", "-", folder, stdin="b\na\n")
    assert "already exists" in isobar.fails("job", "sort", "-", folder, stdin="c\n")
    isobar("job", "wordcount", folder, folder, "--overwrite", "--ranks", 2)
    isobar("job", "sort", folder, "copy")
    assert parts(tmp_path / "copy") == b"a\t1\nb\t1\n"


def test_overwrite_spares_other_files(isobar, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/thesis").write_text("precious")
    assert "thesis" in isobar.fails("job", "sort", "-", "mine", "--overwrite", stdin="a\n")
    assert (tmp_path / "mine/thesis").read_text() == "precious"


def test_empty_missing_and_overlong_input(isobar, tmp_path):
    (tmp_path / "empty").touch()
    isobar("job", "sort", "empty", "out")
    assert parts(tmp_path / "out") == b""
    (tmp_path / "long").write_bytes(b"a\n" * 3 + b"x" * (1 << 20) + b"\n" + b"y" * (20 << 20))
    for ranks in (1, 3):
        said = isobar.fails("job", "sort", "long", "never", "--ranks", ranks)
        assert said == "isobar: long: line 5 is longer than the limit of 1 MiB\n"
        said = isobar.fails("job", "sort", "absent", "never", "--ranks", ranks)
        assert said.count("\n") == 1
        assert "absent" in said
    assert not list(tmp_path.glob("*never*"))


def test_importtsv_and_a_table_as_input(isobar, tmp_path):
    columns = ("--columns", "d:name,HBASE_ROW_KEY,a:n", "--separator", ",")
    rows = "".join(f"town {i},k{i:05},{i}\r\n" for i in range(20_000))
    (tmp_path / "in").write_text("\ufeffname,key,n\r\n" + rows + "back\\slash,k00011,\n\n,,\n")
    isobar("job", "importtsv", "in", "towns", *columns, "--header", "--ranks", 2)
    isobar("job", "grep", "table:towns", "some", ".", "--start", "k00010", "--stop", "k00012")
    assert parts(tmp_path / "some").decode().splitlines() == [
        "k00010\ta:n\t10",
        "k00010\td:name\ttown 10",
        "k00011\ta:n\t11",
        "k00011\td:name\tback\\x5Cslash",
    ]

    bad = "new,k00001,1\nx,,2\nx,k,3,4\n"
    said = isobar.fails("job", "importtsv", "-", "towns", *columns, stdin=bad)
    assert "stdin: line 2: it has no row key" in said
    assert "new" not in isobar("get", "k00001", "--table", "towns")
    said = isobar.run("job", "importtsv", "-", "towns", *columns, "--skip-bad-lines", stdin=bad)
    assert " 2  bad lines" in said.stderr
    assert "new" in isobar("get", "k00001", "--table", "towns")
    said = isobar.fails("job", "importtsv", "-", "towns", *columns[:2], "--header", stdin=bad)
    assert "line 2: it is all one field, so --separator may be wrong" in said
    other = ("--columns", "HBASE_ROW_KEY,z:q")
    assert "no family z" in isobar.fails("job", "importtsv", "in", "towns", *other)


def test_the_example_builds_against_the_installed_library(tmp_path):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE).stdout

    cache = (BUILD / "CMakeCache.txt").read_text()
    sanitizers = cache.partition("ISOBAR_SANITIZE:STRING=")[2].partition("\n")[0]
    flags = f"-DCMAKE_C_FLAGS={'-fsanitize=' + sanitizers if sanitizers else ''}"
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "usr")
    example = SOURCE / "examples/line_lengths"
    run("cmake", "-S", example, "-B", "build", f"-DCMAKE_PREFIX_PATH={tmp_path}/usr", flags)
    run("cmake", "--build", "build")
    (tmp_path / "in").write_text("ab\ncd\n" + "x" * 300 + "\n\n")
    assert run("build/line_lengths", "2", "in", "in") == b"0\t2\n2\t4\n300\t2\n"
