"""`isobar shell`, `isobar check` and `isobar hfile`.

A file in tests/shell is a series of cases on one warehouse, with blank lines between them. A case
is commands, a line `----`, and what they print.
"""

import os
import pty
import re
import select
import termios
import time

import pytest

from harness import PROGRAM, SOURCE

CASE_FILES = sorted((SOURCE / "tests" / "shell").glob("*.txt"))
UPKEEP = ["", "flush", "major_compact"]
WRITE = re.compile(r"^(?:put|delete|deleteall|incr|append) ('[^']+').*[^,\n]$", re.MULTILINE)
SETUP = "create 't', 'f'\nput 't', 'r', 'f:q', 'v', 1\n"


def shell(isobar, script):
    return re.sub(r"Took \d+\.\d{4} seconds\n", "", isobar("shell", stdin=script))


def with_upkeep(script, command):
    return WRITE.sub(rf"\g<0>\n{command} \1", script) if command else script


def printed_cells(script, output):
    """Row, column and value. A get does not print its row, so that comes from the script."""
    got = iter(re.findall(r"^get '[^']+', '?([^',\n]+)", script, re.MULTILINE))
    row = None
    for line in output.splitlines():
        if line == "COLUMN  CELL":
            row = next(got)
        elif cell := re.fullmatch(r" (\S+) column=(\S+), timestamp=\d+, value=(.*)", line):
            yield "\t".join(cell.groups())
        elif cell := re.fullmatch(r" (\S+) timestamp=\d+, value=(.*)", line):
            yield "\t".join([row, *cell.groups()])


@pytest.mark.parametrize("upkeep", UPKEEP)
def test_cases_from_hbase(isobar, expected, upkeep):
    scripts = sorted((expected / "hbase-shell").glob("*.hbase"))
    assert scripts
    for path in scripts:
        script = with_upkeep(path.read_text(), upkeep)
        assert upkeep in script
        cells = list(printed_cells(script, shell(isobar, script)))
        assert cells == path.with_suffix(".expect").read_text().splitlines(), path.name


@pytest.mark.parametrize("upkeep", UPKEEP)
@pytest.mark.parametrize("path", CASE_FILES, ids=lambda path: path.stem)
def test_own_cases(isobar, path, upkeep):
    for case in path.read_text().split("\n\n"):
        script, output = case.split("\n----")
        assert shell(isobar, with_upkeep(script, upkeep)).strip() == output.strip(), script


def nested(depth):
    return "scan 't', FILTER => \"" + "(" * depth + "PageFilter(1)" + ")" * depth + '"'


REFUSALS = {
    "scna 't'": "did you mean scan?",
    "put 't', 'r' 'f:q'": "expected a comma or the end of the command at: 'f:q'",
    "put 't', 'r', 'f:q', 'v": "ends before a closing quote",
    "put 't', 'r', 'f:q'": "The value is missing\nUsage: put 'table'",
    "put 't', 'r', 'f:q', 'v', 'w'": "Unexpected argument 'w'",
    "put 't', 007, 'f:q', 'v'": "quotes around it",
    "put 't', 'r', 'f:q', \"#{x}\"": "does not evaluate",
    "put 't', 'r', 'f:q', 'v', {TTL => 5}": "Unknown option TTL",
    "put t, 'r', 'f:q', 'v'": "expected a quoted string",
    "put 'u', 'r', 'f:q', 'v'": "ERROR: Unknown table u!",
    "put 't', 'r', 'g:q', 'v'": "ERROR: Unknown column family! Valid column names: f:*",
    f"put 't', '{'k' * 32768}', 'f:q', 'v'": "32767",
    f"put 't', 'r', 'f:q', '{'v' * (10 << 20)}'": "10 MiB",
    "deleteall 't', {ROWPREFIXFILTER => ''}": "truncate deletes every row",
    "deleteall 't', 'r', ':q'": "family",
    "incr 't', 'r', 'f:q'": "Field is not a long",
    "create 't', 'f'": "ERROR: Table already exists: t!",
    "create 'u', {NAME => 'f', VERSION => 3}": "Unknown attribute VERSION",
    "create 'u', {NAME => 'f', KEEP_DELETED_CELLS => true}": "not supported",
    "alter 't', {NAME => 'g'}, {NAME => 'f', VERSIONS => 0}": "VERSIONS must be",
    "alter 't', {NAME => 'f', TTL => '1 YEAR'}": "TTL must be",
    "drop 't'": "ERROR: Table t is enabled. Disable it first.",
    "scan 't', {STARTRO => 'a'}": "Unknown option STARTRO",
    "scan 't', " + "[" * 65: "nested past the limit of 64",
    "scan 't', FILTER => 'NoFilter()'": "no filter named NoFilter",
    "scan 't', FILTER => 'PageFilter(1) and PageFilter(2)'": "AND or OR, in capitals",
    "scan 't', FILTER => \"RowFilter(=, 'r')\"": "RowFilter(operator, 'comparator:value')",
    "scan 't', FILTER => \"RowFilter(<, 'substring:r')\"": "only binary and binaryprefix",
    "scan 't', FILTER => \"RowFilter(=, 'regexstring:(')\"": "missing closing parenthesis",
    nested(65): "nested past the limit of 64",
}


def test_a_script_stops_at_its_first_error_which_changes_nothing(isobar):
    shell(isobar, SETUP)
    state = f"list\ndescribe 't'\n{nested(64)}\n"
    before = shell(isobar, state)
    assert "value=v" in before
    for command, reason in REFUSALS.items():
        message = isobar.fails("shell", stdin=f'list\n\n{command}\ntruncate_preserve "t"\n')
        assert message.startswith("stdin, line 3: ERROR: "), command[:80]
        assert reason in message, command[:80]
    assert shell(isobar, state) == before


def test_a_runaway_regular_expression_is_stopped(isobar):
    shell(isobar, SETUP + f"put 't', 'r', 'f:q', '{'a' * 60}!'")
    script = "scan 't', FILTER => \"ValueFilter(=, 'regexstring:^(a|aa)+$')\""
    assert "match limit exceeded" in isobar.fails("shell", stdin=script)


@pytest.mark.parametrize(("start", "newline"), [("\ufeff", "\r\n"), ("", "\r")])
def test_scripts_as_other_systems_save_them(isobar, tmp_path, start, newline):
    path = tmp_path / "saved.hbase"
    path.write_bytes((start + SETUP + "get 't', 'r'\nscna").replace("\n", newline).encode())
    result = isobar.run("shell", path, status=1)
    assert " f:q timestamp=1, value=v\n" in result.stdout
    assert result.stderr.startswith(f"{path}, line 4: ")


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        ("SPLITS => ['m', \"\\0\"]", [r"\x00", "m"]),
        ("SPLITS_FILE => 'splits.txt'", ["g", "t"]),
        ("NUMREGIONS => 3, SPLITALGO => 'HexStringSplit'", ["55555555", "aaaaaaaa"]),
        ("NUMREGIONS => 2, SPLITALGO => 'DecimalStringSplit'", ["50000000"]),
        ("NUMREGIONS => 2, SPLITALGO => 'UniformSplit'", [r"\x80" + r"\x00" * 7]),
    ],
)
def test_split_keys(isobar, tmp_path, options, keys):
    (tmp_path / "splits.txt").write_bytes(b"g\r\nt\r\n\r\n")
    output = shell(isobar, f"create 't', 'f', {options}\ntruncate_preserve 't'\nlist_regions 't'")
    assert re.findall(r"^ +\d+ \| (\S*) ", output, re.MULTILINE) == ["", *keys]


def test_a_raw_scan_shows_markers(isobar):
    output = shell(isobar, SETUP + "deleteall 't', 'r', 'f:q', 5\nscan 't', RAW => true")
    assert " r column=f:q, timestamp=5, type=DeleteColumn\n" in output


def test_deleting_by_prefix_covers_many_batches(isobar):
    puts = "".join(f"put 't', 'p{n}', 'f:q', 1\n" for n in range(1001))
    script = SETUP + puts + "deleteall 't', {ROWPREFIXFILTER => 'p'}\ncount 't'"
    assert shell(isobar, script).endswith("\n1 row(s)\n")


def test_help_explains_every_command(isobar):
    names = re.findall(r"^  (\w+) ", shell(isobar, "help"), re.MULTILINE)
    assert {"create", "scan", "get_counter", "restore_snapshot"} < set(names)
    output = shell(isobar, "".join(f"help '{name}'\n" for name in names))
    assert re.findall(r"^\w+", output, re.MULTILINE) == names
    manual = (SOURCE / "docs" / "shell.md").read_text()
    assert [name for name in names if f"`{name}" not in manual] == []
    assert not isobar.root.exists()


def test_weather_tables_are_readable_and_read_only(isobar, real_data):
    isobar("load", *(real_data / "inmet-bdmep-full").glob("*83936*"))
    output = shell(isobar, "scan 'observations', {ROWPREFIXFILTER => '83936#1961-01'}")
    assert re.search(
        r"^ 83936#1961-01-01#0000 column=measurements:max_temp, timestamp=\d+, value=31.9$",
        output,
        re.MULTILINE,
    )
    assert output.count(" column=") == len(isobar.rows("scan", "83936#1961-01"))
    for command in [
        "put 'daily', 'r', 'measurements:x', 1",
        "truncate 'daily'",
        "disable 'daily'",
        "alter 'daily', READONLY => false",
    ]:
        assert "reject" in isobar.fails("shell", stdin=command)


def test_check_names_a_damaged_file_and_hfile_dumps_a_sound_one(isobar):
    assert "no warehouse" in isobar.fails("check")
    shell(isobar, SETUP + "put 't', 'needle', 'f:q', 'thread'\nflush 't'")
    assert isobar("check").endswith("no damage.\n")
    (path,) = (isobar.root / "store").rglob("*.hfile")
    assert "thread" not in isobar("hfile", path)
    assert "thread" in isobar("hfile", "--cells", path)

    damaged = bytearray(path.read_bytes())
    damaged[len(damaged) // 3] ^= 1
    path.write_bytes(damaged)
    result = isobar.run("check", status=1)
    assert path.name in result.stderr
    assert result.stdout.endswith("1 damaged.\n")
    assert path.name in isobar.fails("hfile", "--cells", path)


class Terminal:
    """The shell on a pseudo-terminal."""

    def __init__(self, isobar):
        self.pid, self.fd = pty.fork()
        if not self.pid:
            os.execve(PROGRAM, [PROGRAM, "shell"], isobar.env | {"HOME": str(isobar.root.parent)})
        self.type("", "isobar> ")

    def type(self, keys, awaited):
        os.write(self.fd, keys.encode())
        seen = ""
        while not re.search(awaited, seen, re.DOTALL):
            assert select.select([self.fd], [], [], 20)[0], seen
            seen += os.read(self.fd, 4096).decode()
        # libedit shows its prompt just before it takes over the terminal, which until then would
        # act on a control key itself.
        while termios.tcgetattr(self.fd)[3] & termios.ICANON:
            time.sleep(0.001)

    def leave(self):
        os.write(self.fd, b"\x04")
        assert os.waitpid(self.pid, 0)[1] == 0
        os.close(self.fd)


def test_a_terminal_completes_remembers_and_outlives_errors(isobar):
    shell(isobar, "create 'readings', 'f'\nput 'readings', 'r', 'f:q', 'v', 1")
    terminal = Terminal(isobar)
    terminal.type("scan 'nothing'; truncate 'readings'\n", "Unknown table nothing!.*isobar> ")
    terminal.type("drop 'unfinished\n", r"\.\.\.> ")
    terminal.type("x", "x")
    terminal.type("\x03", "isobar> ")
    terminal.type("sca\t'rea\t, {ROWP\t=> 'r'}\n", r" r {30}column=f:q.*isobar> ")
    terminal.leave()

    terminal = Terminal(isobar)
    terminal.type("\x10\n", r"ROWPREFIXFILTER.*1 row\(s\).*isobar> ")
    terminal.leave()


@pytest.mark.parametrize("page", ["shell.md", "filters.md"])
def test_the_manual_s_examples_run(isobar, tmp_path, page):
    (tmp_path / "one.csv").write_text("station,time,max_temp\n83936,1961-01-01T00:00,31.9\n")
    isobar("load", "one.csv")
    text = (SOURCE / "docs" / page).read_text()
    examples = re.findall(r"```ruby\n(.*?)```(?:\n\n```text\n(.*?)```)?", text, re.DOTALL)
    assert examples
    for script, output in examples:
        assert shell(isobar, script).endswith(output)
