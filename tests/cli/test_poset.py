"""The `poset` commands."""

import pytest


def test_solve_gives_json(cli):
    assert cli("poset", "solve", "--box", "3x3x3", "--json").json == {
        "mover_wins": True,
        "winning_moves": ["1,1,1"],
        "positions": 979,
        "losing": 150,
    }
    lost = cli("poset", "solve", "--divisors", 720, "--after", 15, "--grundy", "--json").json
    assert (lost["mover_wins"], lost["winning_moves"], lost["grundy"]) == (False, [], 0)
    complete = cli("poset", "solve", "--subsets", 4, "--largest", 2, "--json").json
    assert complete["winning_moves"] == ["1", "2", "3", "4"]


def test_a_file_and_its_notes(cli, tmp_path):
    path = tmp_path / "edges.csv"
    path.write_text("source,target\na,b\nb,c\n")
    solved = cli("poset", "solve", "--graph", path, "--json")
    assert solved.json["winning_moves"] == ["b"]
    assert solved.json["notes"] == solved.err.splitlines()
    assert "--no-header" in solved.err
    piped = cli("poset", "solve", "--file", "-", "--after", "c", "--json", stdin="a b\nb c\n")
    assert piped.json["winning_moves"] == ["a"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "Give one poset"),
        (["--box", "2x2", "--divisors", "6"], "Give one poset"),
        (["--box", "2x2", "--largest", "1"], "needs --subsets"),
        (["--box", "2x2", "--header"], "need one"),
        (["--box", "2x"], "such as 3x3x3"),
        (["--divisors", "-4"], "at least 1"),
        (["--subsets", "many"], "whole number"),
        (["--graph", "missing.txt"], "Cannot read missing.txt"),
        (["--box", "2x2", "--after", "1,1", "--after", "1,1"], "Move 2: 1,1 has been taken"),
        (["--box", "2x2x2", "--jobs", "0"], "jobs"),
    ],
)
def test_bad_input(cli, arguments, words):
    assert words in cli("poset", "solve", *arguments).refusal


@pytest.mark.parametrize("command", ["solve", "play", "explain", "count", "table"])
def test_chomp_points_here(cli, command):
    assert "`poset solve --box 3x3x3`" in cli("chomp", command, "3x3x3").refusal


def test_a_game_with_a_slip_a_hint_and_an_undo(cli):
    played = cli("poset", "play", "--divisors", 6, stdin="5\n1\n2\n")
    assert played.err.splitlines() == [
        "5 is not a divisor of 6.",
        "1 is the poison, and taking it is not a move.",
    ]
    assert played.out.endswith("it is your turn. The computer wins.\n")
    won = cli("poset", "play", "--box", "1x2x2", "--no-hint", stdin="h\n0 1 1\nu\n0,1,1\n0,0,1\n")
    assert "A winning move is 0,1,1." in won.out
    assert won.out.endswith("You win!\n")


@pytest.mark.parametrize("name", ["h", "q", "u"])
def test_a_vertex_may_share_its_name_with_a_command(cli, name):
    assert cli("poset", "play", "graph", name, stdin=f"{name}\n").out.endswith("You win!\n")
    assert cli("poset", "play", "graph", name, stdin="quit\n").out.endswith("unfinished.\n")


def test_explain(cli):
    told = cli("poset", "explain", "--divisors", 6, "--json").json
    assert told["answers"] == [{"reply": "2", "answer": "3"}, {"reply": "3", "answer": "2"}]
    assert "--all gives the rest" in cli("poset", "explain", "--box", "30x30").out


def test_draw(cli, tmp_path):
    path = tmp_path / "drawing.svg"
    for more, marks in ([], 2), (["--blank"], 0):
        assert cli("poset", "draw", "--divisors", 720, "-o", path, *more).status == 0
        assert path.read_text().count('class="winning"') == marks
    assert "--blank draws it" in cli("poset", "draw", "--box", "9x9x9", "-o", path).refusal
    assert "too large to draw" in cli("poset", "draw", "--subsets", 40, "-o", path).refusal
    assert cli("poset", "draw", "2x2x2", "-o", tmp_path / "box.pdf").status == 0
