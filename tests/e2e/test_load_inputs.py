"""Folders, pipes and packed files read the same as the plain files in them."""

import bz2
import gzip
import io
import lzma
import os
import subprocess
import tarfile
import threading
import zipfile

import pytest

from archive import INMET_HEADER, contents, inmet_text, load, refusal, series, write

TEXT = inmet_text(count=400).encode()


def zstd(data):
    return subprocess.run(["zstd", "-q"], input=data, stdout=subprocess.PIPE, check=True).stdout


def zipped(members, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def tarred(name, data):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return out.getvalue()


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def rain(amount):
    return f"{INMET_HEADER}83000;01/01/2001;1200;{amount};;;;\n"


PACKED = {
    "gzip": gzip.compress(TEXT),
    "two gzips and padding": gzip.compress(TEXT[:999]) + gzip.compress(TEXT[999:]) + bytes(99),
    "zstd": zstd(TEXT),
    "xz": lzma.compress(TEXT),
    "bzip2": bz2.compress(TEXT),
    "zip": zipped({"2001/": "", "2001/São Luís.CSV": TEXT, "__MACOSX/._a": "\0", ".hidden": "x"}),
    "gzip in tar.gz": gzip.compress(tarred("./a.csv.gz", gzip.compress(TEXT))),
    "UTF-16 in zip": zipped({"a.txt": TEXT.decode().encode("utf-16")}),
    "UTF-16, big-endian": b"\xfe\xff" + TEXT.decode().encode("utf-16-be"),
}
STORED = zipped({"a.csv": TEXT}, zipfile.ZIP_STORED)
REFUSED = {
    "gzip checksum": (flipped(PACKED["gzip"], -6), "damaged"),
    "gzip cut": (PACKED["gzip"][:-20], "cut short"),
    "text after gzip": (PACKED["gzip"] + TEXT, "damaged"),
    "zstd checksum": (flipped(PACKED["zstd"], -2), "damaged"),
    "zstd cut": (PACKED["zstd"][:-20], "cut short"),
    "xz cut": (PACKED["xz"][:-20], "cut short"),
    "zip checksum": (flipped(STORED, 999), "damaged"),
    "zip without its directory": (PACKED["zip"].partition(b"PK\1\2")[0], "cut short"),
    "password": (flipped(flipped(STORED, 6), STORED.index(b"PK\1\2") + 8), "password"),
    "zip of nothing": (zipped({".hidden": "x"}), "no files"),
    "workbook": (zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "save it as CSV"),
    "UTF-16 cut": (PACKED["UTF-16, big-endian"][:-1], "cut short"),
    "expansion": (zstd(bytes(20 << 20)), "1000 times"),
    "nesting": (gzip.compress(zstd(gzip.compress(zstd(PACKED["xz"])))), "4 layers"),
}


@pytest.fixture(scope="module")
def plain(new_isobar):
    isobar = new_isobar()
    load(isobar, TEXT)
    assert len(series(isobar, "83000", "precipitation")) == 400
    return contents(isobar)


@pytest.mark.parametrize("packing", PACKED)
def test_packing_is_recognised_by_content(isobar, plain, packing):
    load(isobar, PACKED[packing], name="download")
    assert contents(isobar) == plain
    assert list(isobar.root.glob("tmp/**/input-*")) == []


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_packed_file_is_refused(isobar, case):
    content, cause = REFUSED[case]
    message = refusal(isobar, content, name="download")
    assert "download" in message
    assert cause in message
    assert list(isobar.root.glob("tmp/**/input-*")) == []


def test_a_damaged_member_can_be_skipped(isobar, plain):
    members = {"São Luís.csv": TEXT, "b.csv.gz": gzip.compress(rain(9).encode())[:-3]}
    assert "a.zip/b.csv.gz" in load(isobar, zipped(members), "--skip-bad-files", name="a.zip")
    assert contents(isobar) == plain
    assert [source["name"] for source in isobar.rows("sources")] == ["a.zip/São Luís.csv"]


@pytest.mark.parametrize("ranks", [1, 2])
def test_stdin(isobar, plain, ranks):
    isobar("load", "-", "--ranks", ranks, stdin=PACKED["gzip"])
    assert contents(isobar) == plain


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_pipe_from_the_shell(isobar, plain, ranks):
    """As in `isobar load <(curl ...)`."""
    source, sink = os.pipe()
    with isobar.start("load", f"/dev/fd/{source}", "--ranks", ranks, pass_fds=[source]) as process:
        os.close(source)
        with open(sink, "wb") as pipe:
            pipe.write(TEXT)
    assert process.returncode == 0
    assert contents(isobar) == plain


def test_a_named_pipe(isobar, plain, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[TEXT], daemon=True).start()
    isobar("load", "pipe")
    assert contents(isobar) == plain


@pytest.mark.parametrize("content", [TEXT, PACKED["zip"]], ids=["plain", "zip"])
def test_a_folder_in_hdfs_lite(isobar, plain, content):
    isobar("dfs", "put", write(isobar, "download", content), "/raw/2001")
    isobar("load", "dfs:/raw")
    assert contents(isobar) == plain
    assert "dfs:/elsewhere" in isobar.fails("load", "dfs:/elsewhere")


@pytest.mark.parametrize("holder", ["folder", "zip"])
def test_files_load_in_byte_order_of_path(isobar, holder):
    in_order = ["B.csv", "a.csv", "a/z.csv", "a0.csv", "é.csv"]
    members = {name: rain(in_order.index(name)) for name in reversed(in_order)}
    if holder == "zip":
        write(isobar, "in", zipped(members))
    else:
        for name, text in members.items():
            write(isobar, f"in/{name}", text)
    isobar("load", "in")
    assert [source["name"] for source in isobar.rows("sources")] == [f"in/{n}" for n in in_order]
    assert series(isobar, "83000", "precipitation") == {"2001-01-01T12:00": 4}


def test_a_folder_is_read_without_its_clutter_and_the_warehouse(isobar, plain, tmp_path):
    write(isobar, "2001/a.csv", TEXT)
    for clutter in (".DS_Store", ".git/HEAD", "2001/Thumbs.db", "__MACOSX/a.csv"):
        write(isobar, clutter, "\0")
    (tmp_path / "2001/loop").symlink_to(tmp_path)
    isobar("load", ".")
    isobar("load", ".")
    assert contents(isobar) == plain


def test_what_is_no_file_is_refused(isobar, tmp_path):
    (tmp_path / "vacant").mkdir()
    assert "vacant: there are no files" in isobar.fails("load", "vacant")
    assert "is a device" in isobar.fails("load", "/dev/null")
    (tmp_path / "vacant/link").symlink_to("gone")
    assert "vacant/link: cannot read" in isobar.fails("load", "vacant")


def test_a_station_id_in_the_file_name_survives_packing(isobar):
    row = b"2014 01 01 00    63    48 10111   220    41     7 -9999     6\n"
    load(isobar, tarred("2014/071470-99999-2014.gz", gzip.compress(row)), name="isd.tar")
    assert [row["station"] for row in isobar.rows("stations")] == ["071470-99999"]
