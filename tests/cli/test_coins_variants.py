import json
import re
import subprocess
import sys

import pytest
from coins.plain_rules import EVERY, flags, named, solved

ROW = (3, 10, -2, 1, 7)


@pytest.mark.parametrize("rules", EVERY[1::4], ids=named)
def test_every_command_follows_the_options(cli, rules):
    first, best = solved(ROW, rules)
    for command in ("solve", "explain"):
        answer = cli("coins", command, *ROW, "--json", *flags(rules)).json
        assert (answer["first"], answer["second"], answer["best"]) == (first, 19 - first, [*best])
    assert cli("coins", "table", *ROW, "--json", *flags(rules)).json["table"][0][4] == first
    last_move = cli("coins", "solve", *ROW, "--line", *flags(rules)).out.split()
    assert last_move[-2:] == [str(first), str(19 - first)]


@pytest.mark.parametrize(
    ("option", "text"),
    [("--each-line", "3 10 2 1\n1 2 7\n"), ("--cases", "2\n4\n3 10 2 1\n3\n1 2 7\n")],
)
def test_several_rows(cli, option, text):
    out = cli("coins", "solve", "--file", "-", option, "--take", 2, "--json", stdin=text).out
    assert [json.loads(line)["first"] for line in out.splitlines()] == [13, 9]


def test_the_answer_names_the_rules_and_the_coins(cli):
    out = cli("coins", "solve", *ROW, "--circle", "--take", 2, "--first", "greedy").out
    assert out.splitlines() == [
        "Coins in a circle: 3 10 -2 1 7",
        "First player (greedy): 11",
        "Second player: 8",
        "The first player wins.",
        "Greedy first move: places 1-2 (3 + 10)",
    ]
    assert cli("coins", "solve", *[0] * 30, "--circle").out.endswith("place 10 (0) or 20 more\n")


def test_json_is_a_format_of_the_table(cli):
    table = "coins", "table", *ROW, "--cell", "1,5"
    assert cli(*table, "--json").json == cli(*table, "--format", "json").json
    assert "not both" in cli("coins", "table", *ROW, "--json", "--format", "csv").refusal


def test_play_in_a_circle(cli):
    moves = "l\n2-3\nundo\n5\nl 3\nhint\nl 2\nl\n"
    played = cli("coins", "play", 3, 10, 2, 1, 8, 4, "--circle", "--take", 2, stdin=moves)
    assert "Places: 1  2 3 4 5 6" in played.out
    assert "You take the 10 + 2 in places 2-3." in played.out
    assert played.out.endswith("You win, 20 to 8.\n")
    assert [line[:17] for line in played.err.splitlines()] == [
        "'l' is not a move",
        "A move here takes",
    ]


def test_the_computer_takes_the_greedy_seat(cli):
    opened = cli("coins", "play", 3, 10, 2, 1, "--first", "greedy", stdin="l\nl\n").out
    assert opened.index("The computer takes the 3") < opened.index("Your move")
    assert opened.endswith("You win, 11 to 5.\n")
    hinted = cli("coins", "play", 1, 2, 9, 1, 3, "--against", "greedy").out
    assert f"ends: you {solved((1, 2, 9, 1, 3), {'against': 'greedy'})[0]}," in hinted


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        *((f"{each} --circle --ends left", "no left end") for each in ("solve", "play", "table")),
        *((f"solve --take {each}", "whole number from 1") for each in (0, -1, 1.5, "all")),
        ("play --first greedy --against greedy", "no move to choose"),
        ("play --against greedy --computer-first", "second player"),
        ("play --first greedy --level easy", "greedy player"),
        ("table --ends left --cell 1,2", "no cell"),
        ("table --circle --cell 2,1", "no cell"),
    ],
)
def test_what_has_no_meaning_is_refused(cli, words, cause):
    assert cause in cli("coins", *words.split(), *ROW).refusal


@pytest.mark.parametrize("rules", ["--circle", "--ends=left", "--against=greedy"])
def test_a_drawing_has_the_cells_of_its_variant(cli, tmp_path, rules):
    assert cli("coins", "draw", *ROW, "--take=2", rules, "-o", tmp_path / "V.svg").status == 0
    drawing = (tmp_path / "V.svg").read_text("utf-8")
    table = cli("coins", "table", *ROW, "--take=2", rules, "--json").json["table"]
    cells = [
        f"<title>V({i},{j}) = {value}</title>"
        for i, row in enumerate(table, 1)
        for j, value in enumerate(row, 1)
        if value is not None
    ]
    assert all(cell in drawing for cell in cells)
    assert drawing.count("<title>V(") == len(cells)


@pytest.mark.parametrize(
    ("count", "rules", "unused"),
    [
        (8, "take=2, circle=True", "numpy"),
        (2500, "take=2", "numba"),
        (2500, "against='greedy'", "numba"),
    ],
)
def test_nothing_waits_for_more_than_it_needs(count, rules, unused):
    solving = f"import sys, perfectplay; perfectplay.coins.solve(range({count}), {rules})"
    subprocess.run(
        [sys.executable, "-c", f"{solving}; assert '{unused}' not in sys.modules"], check=True
    )


def test_a_circle_is_drawn_with_the_place_of_each_coin(cli, tmp_path):
    drawing = tmp_path / "ring.svg"
    assert cli("coins", "draw", *ROW, "--circle", "--view=row", "-o", drawing).status == 0
    texts = re.findall(r"<text[^>]*>([^<]*)", drawing.read_text("utf-8"))
    assert list(map(int, texts)) == [each for at, coin in enumerate(ROW, 1) for each in (coin, at)]
