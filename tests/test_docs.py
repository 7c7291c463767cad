import doctest
import re
from pathlib import Path

import pytest

from perfectplay.cli.main import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "results" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner()
    for page in PAGES:
        # A closing fence is not part of an example's output.
        text = page.read_text("utf-8").replace("```", "")
        runner.run(doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0))
    assert runner.tries > 10
    assert runner.failures == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("group", [[], ["chomp"], ["coins"]])
def test_the_list_of_commands_is_not_cut_short(cli, monkeypatch, group):
    monkeypatch.setenv("COLUMNS", "80")
    commands = cli(*group, "--help").out.partition("Commands:")[2]
    assert len(commands.splitlines()) > 5
    assert "..." not in commands


def test_every_command_said_to_take_a_tablebase_does(cli):
    text = (ROOT / "docs" / "tablebases.md").read_text("utf-8")
    names = re.findall(r"`(\w+)`", text.partition("`--tablebase D` works on")[2].partition(".")[0])
    assert len(names) > 5
    for name in names:
        command = [name] if name in COMMANDS else ["chomp", name]
        assert "--tablebase" in cli(*command, "--help").out
