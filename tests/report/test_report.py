import errno
import inspect
import json
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import typst

from perfectplay.chomp import build, classic, explain, table
from perfectplay.report import sources, typeset

SMALL = ("report", "--table", "4x5")
MARKUP = '#panic("x") *b* _i_ $x$ <l> @r \\ ] ` // "q" -- O\'Neil & Zoë'


@pytest.fixture(scope="module")
def files():
    return sources(table(8, 10), title=MARKUP, author=MARKUP)


def test_the_sections_come_in_order_and_typeset_without_warnings(files, tmp_path):
    (tmp_path / "figures").mkdir()
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    document = typst.Compiler(tmp_path / "main.typ", ignore_system_fonts=True)
    assert document.compile_with_warnings()[1] == []
    headings = json.loads(document.query("heading.where(level: 1)", field="body"))
    topics = [
        "rules",
        "2×3",
        "strategy for 2×",
        "The L",
        "3×3",
        "Squares",
        "table",
        "Coins",
        "References",
        "course",
    ]
    for topic, heading in zip(topics, headings, strict=True):
        assert topic in json.dumps(heading, ensure_ascii=False)


def test_the_facts(files):
    data = json.loads(files["data.json"])
    small, large = data["chomp"]["spaces"].values()
    assert (small["states"], small["bites"], small["wins"]) == (9, 21, [[1, 2]])
    assert (large["states"], large["bites"], large["wins"]) == (12, 32, [[1, 1]])
    assert [step["rows"] for step in data["chomp"]["games"]["rules"]] == [
        [4, 4, 4],
        [4, 1, 1],
        [1, 1, 1],
        [1],
    ]
    assert data["table"]["bites"][3][6] == [[2, 3]]
    assert data["table"]["several"] == [{"bar": [8, 10], "bites": [[3, 8], [4, 5]]}]
    assert "it gets 5 and not 11" in data["coins"]["greedy"]
    assert [data["coins"][key] for key in ("fused", "margin", "first")] == [["-5", "1"], "6", "11"]


def test_the_proofs_are_those_of_the_terminal_and_the_listing_is_live(files):
    arguments = json.loads(files["data.json"])["chomp"]["arguments"].values()
    for argument, position in zip(arguments, ["2x5", "5,1,1", "5x5", "3x4"], strict=True):
        assert argument["proof"] in explain(position).text
    assert files["classic.py"].decode() == inspect.getsource(classic)


def test_title_and_author_stay_plain_text(files):
    metadata = ElementTree.fromstring(
        re.search(rb"(?s)<x:xmpmeta.*</x:xmpmeta>", typeset(files))[0]
    )
    for field in ("title", "creator"):
        assert metadata.findtext(f".//{{*}}{field}//{{*}}li") == MARKUP


def test_characters_that_cannot_be_printed(cli, tmp_path):
    done = cli(*SMALL, "-o", tmp_path / "r.pdf", "--author", "李雷", "--title", "Zoë\n\x01Ωλ")
    assert done.status == 0
    assert "lack some characters of the author" in done.err
    assert "of the title" not in done.err
    broken = sources(table(1, 1), author="a\udcffb")
    assert json.loads(broken["data.json"])["author"] == "a\ufffdb"


@pytest.mark.parametrize("coins", [[5], [1, 2], [0.1, -0.3, 0.2], range(20)])
def test_other_rows(coins):
    files = sources(table(1, 1), coins)
    data = json.loads(files["data.json"])["coins"]
    assert data["first"] == data["diagonals"][-1][0][2]
    assert ("goes wrong" in data["greedy"]) == (data["counterexample"] is None)
    assert typeset(files).startswith(b"%PDF")


def test_the_same_options_give_the_same_bytes_and_so_does_the_source(cli, tmp_path):
    folder = tmp_path / "source"
    assert cli(*SMALL, "--coins", "4 -1 7", "-o", folder / "r.pdf", "--source", folder).status == 0
    command = [sys.executable, "-m", "perfectplay", *SMALL, "--coins", "4,-1,7"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"TZ": "Asia/Tokyo"}, check=True)
    pdf = (folder / "r.pdf").read_bytes()
    assert pdf == (tmp_path / "report.pdf").read_bytes()
    assert pdf == typst.compile(folder / "main.typ", ignore_system_fonts=True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--table", "abc"], "'abc'"),
        (["--table", "3x1000"], "too large to read"),
        (["--coins", "1 x 2"], "'x'"),
        (["--coins", "1 " * 21], "at most 20 coins"),
        (["--coins", "1 " + "9" * 30], "24 characters"),
        (["--title", "t" * 301], "at most 300 characters"),
        (["-o", "report.docx"], "must end in .pdf"),
        (["-o", "missing/report.pdf"], "no such folder"),
    ],
)
def test_bad_options(cli, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in cli("report", *options).refusal
    assert not list(tmp_path.iterdir())


def test_a_failed_write_leaves_the_old_report(cli, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    old = tmp_path / "report.pdf"
    old.write_text("earlier")
    assert "Cannot make the folder" in cli(*SMALL, "-o", old, "--source", old).refusal
    monkeypatch.setattr(os, "fsync", full_disk)
    assert "no space left" in cli(*SMALL, "-o", old).refusal
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(old, "earlier")]


@pytest.mark.parametrize(
    ("options", "box", "earlier"), [([], [23, 23], True), (["--table", "5x6"], [5, 6], False)]
)
def test_a_table_from_the_records_says_so(cli, tmp_path, options, box, earlier):
    assert cli("report", "-o", tmp_path / "r.pdf", "--source", tmp_path, *options).status == 0
    shown = json.loads((tmp_path / "data.json").read_text("utf-8"))["table"]
    assert (shown["box"], shown["earlier"]) == (box, earlier)
    assert any([10, 42, 3] in line["several"] for line in shown["long"])


@pytest.mark.parametrize(("box", "shown"), [((5, 6), [6, 6]), ((30, 3), [3, 23])])
def test_the_table_is_by_default_what_a_tablebase_holds(cli, tmp_path, box, shown):
    build(*box, tmp_path / "tb")
    options = ["-o", tmp_path / "a.pdf", "--source", tmp_path, "--tablebase", tmp_path / "tb"]
    assert cli("report", *options).status == 0
    assert json.loads((tmp_path / "data.json").read_text("utf-8"))["table"]["box"] == shown
