import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from perfectplay import InputError, chomp, coins
from perfectplay.teaching import mark_program, mark_programs
from perfectplay.teaching.marker import marker_for

CPP = Path(__file__).parent / "programs" / "coins.cpp"
needs_compiler = pytest.mark.skipif(not shutil.which("c++"), reason="There is no C++ compiler.")

ROW = "input(); c = list(map(int, input().split()))\n"
GREEDY = f"{ROW}print(sum([c.pop(0 if c[0] >= c[-1] else -1) for _ in c[:]][::2]))"
ODD_OR_EVEN = f"{ROW}print(max(sum(c[::2]), sum(c[1::2])))"
CLASSIC = Path(chomp.__file__).with_name("classic.py").read_text().partition("def ask_size")[0]
BITE = f"{CLASSIC}i, j = chomp(int(input()), int(input())).winnendezet()\n"


def python(source):
    return [sys.executable, "-IS", "-c", source]


def classic(game):
    return [sys.executable, "-IS", Path(game.__file__).with_name("classic.py")]


def test_a_program_that_counts_from_1(cli):
    command = shlex.join(python(f"{BITE}print(i + 1, j + 1)"))
    assert cli("chomp", "mark", "--program", command, "--from", "1").status == 0


def test_prompts_on_the_line_of_the_answer(tmp_path):
    (entry := tmp_path / "Ann Lee_1234_assignsubmission_file_").mkdir()
    (entry / "a.py").write_text(f"{BITE}print('Rows (1-10): Columns (1 to 10)?', i, j)")
    [grade] = mark_programs("chomp", tmp_path, [sys.executable, "-IS", "a.py"]).grades
    assert (grade.student, grade.mistakes) == ("Ann Lee", ())
    labelled = mark_program("coins", ["echo", "A: 1 B: 2"])
    assert {each.facts["fault"] for each in labelled.wrong} == {"unreadable"}


def test_a_right_program(cli):
    command = shlex.join(python(f"{BITE}print('Thinking'); print(i, j); print()"))
    answer = cli("chomp", "mark", "--program", command, "--json").json
    assert (answer["right"] > 30, answer["wrong"], answer["notes"]) == (True, [], [])


@pytest.mark.parametrize(
    ("game", "pattern"), [(chomp, r"bite is \((\d+),(\d+)\)"), (coins, r"gets \d+")]
)
def test_the_course_programs_go_on_to_play(game, pattern):
    assert mark_program(game.__name__.rpartition(".")[2], classic(game), answer=pattern).all_right


@pytest.mark.parametrize(
    ("game", "source", "smallest", "habit"),
    [
        ("coins", GREEDY, "4\n", "larger end"),
        ("coins", ODD_OR_EVEN, "6\n", "odd-or-even"),
        ("chomp", f"{BITE}print((j, i))", "1\n2\n", "swapped"),
        ("chomp", f"{BITE}print('row', i + 1, 'column', j + 1)", "1\n2\n", "from 1; first=1"),
    ],
)
def test_the_usual_faults_are_caught_and_named(game, source, smallest, habit):
    marks = mark_program(game, python(source))
    assert marks.wrong[0].facts["input"].startswith(smallest)
    assert [habit in note for note in marks.notes] == [True]


@pytest.mark.parametrize(
    ("game", "answer", "verdict"),
    [
        *(("coins", text, True) for text in ("2", "2.0", "Player 1 gets 2.", "V(1,2) = 2")),
        *(("coins", text, False) for text in ("1", "-2", "total: 2.5")),
        *(("coins", text, None) for text in ("", "2 1", "A: 1 B: 2", "two", "Player 2 gets 2")),
        *(("coins", t, True) for t in ("First: 2, second: 1", "The 1st player gets 2")),
        *(("coins", t, False) for t in ("first: 1 second: 2", "gets 2,000")),
        *(("chomp", text, True) for text in ("0 1", "0,1", "On 1x2, bite (0, 1).", "i=0 j=1")),
        *(("chomp", t, True) for t in ("Player 1 bites 0 1", "col 1, row 0", "(1,2): (0,1)")),
        *(("chomp", text, False) for text in ("1 0", "none", "-1 -1", "(0,1) (0,0)")),
        *(("chomp", text, None) for text in ("", "1 2 0 1 1", "You win!")),
    ],
)
def test_the_answer_on_a_line(game, answer, verdict):
    judge = marker_for(game).cases()[0].judge
    if verdict is None:
        with pytest.raises(InputError):
            judge(answer)
    else:
        assert (judge(answer) is None) == verdict


@pytest.mark.parametrize(
    ("source", "fault", "words"),
    [
        ("import time; time.sleep(60)", "timeout", "within 1 s"),
        ("import os, time; os.close(1); os.close(2); time.sleep(60)", "timeout", "within 1 s"),
        ("while True: print('x' * 999)", "flood", "4 MB"),
        ("import os\nwhile True: os.write(2, b'\\xff' * 999)", "flood", "4 MB"),
        ("print(2); 1 / 0", "crash", "ZeroDivisionError"),
        ("import os; os.kill(os.getpid(), 9)", "crash", "Killed"),
        ("pass", "unreadable", "no answer"),
    ],
)
def test_a_program_that_fails(cli, source, fault, words):
    command = shlex.join(python(source))
    outcome = cli("coins", "mark", "--program", command, "--timeout", 1, "--json")
    answer = json.loads(outcome.out)
    first = answer["wrong"][0]
    assert (outcome.status, answer["right"], answer["total"]) == (1, 0, 30)
    assert (first["input"], first["fault"], words in first["text"]) == ("2\n1 2\n", fault, True)


@pytest.mark.parametrize("leaves", [False, True])
@pytest.mark.parametrize("then", ["print(2)", "time.sleep(60)"])
def test_children_are_stopped(tmp_path, leaves, then):
    source = f"""import subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"],
                         start_new_session={leaves})
open({str(tmp_path / "pid")!r}, "w").write(str(child.pid))
{then}"""
    [wrong] = mark_program("coins", python(source), timeout=1.5).wrong
    assert wrong.facts["fault"] == ("children" if "print" in then else "timeout")
    pid = int((tmp_path / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_an_endless_prompt_does_not_hold_up_the_search():
    source = "while True: print('Your move: ' * 99, end='')"
    [wrong] = mark_program("coins", python(source), answer=r".*gets (\d+)").wrong
    assert wrong.facts["fault"] == "flood"


def test_half_a_number_is_no_match():
    source = f"""{ROW}import os, time
for part in b"gets 2", b"3\\n":
    time.sleep(0.1 if c == [1, 2] else 60)
    os.write(1, part)"""
    marks = mark_program("coins", python(source), answer=r"gets (\d+)", timeout=1)
    assert marks.wrong[0].facts["given"] == 23


@needs_compiler
def test_a_program_in_cpp(tmp_path):
    def compiled(*flags):
        subprocess.run(["c++", "-fwrapv", *flags, CPP, "-o", tmp_path / "a.out"], check=True)
        return [tmp_path / "a.out"]

    marks = mark_program("coins", compiled("-DTOTAL=int"))
    assert marks.right > 20
    assert marks.notes == ("Every wrong answer is for a total that does not fit 32 bits.",)
    # It never flushes and never ends, so its line comes only because it writes to a terminal.
    assert mark_program("coins", compiled("-DPLAYS"), answer=r"gets (\d+)").all_right


@needs_compiler
def test_a_folder_is_compiled(tmp_path):
    (tmp_path / "Ann Lee").mkdir()
    shutil.copy(CPP, tmp_path / "Ann Lee")
    (tmp_path / "bob.cpp").write_text("int main() { return x; }")
    ann, bob = mark_programs("coins", tmp_path).grades
    assert (ann[:3], bob[:3]) == (("Ann Lee", 30, 30), ("bob", 0, 30))
    assert "not declared" in bob.mistakes[0] or "undeclared" in bob.mistakes[0]


def test_a_folder_gives_a_gradebook(cli, tmp_path):
    (folder := tmp_path / "class").mkdir()
    for name, text in {"=ann.py": ODD_OR_EVEN, "bob.pdf": "", ".DS_Store": ""}.items():
        (folder / name).write_text(text)
    assert cli("coins", "mark", "--each", folder, "-o", tmp_path / "grades.csv").status == 1
    _, ann, bob = (tmp_path / "grades.csv").read_text().splitlines()
    right = mark_program("coins", python(ODD_OR_EVEN)).right
    assert (ann.startswith(f"'=ann,{right},30,"), bob.startswith("bob,0,30,")) == (True, True)
    own = mark_programs("coins", folder, [sys.executable, "-IS"])
    assert [grade.right for grade in own.grades] == [right, 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "nothing to mark"),
        (["--program", "./missing"], "Cannot run ./missing"),
        (["--program", ""], "empty"),
        (["--program", "a 'b"], "quotation"),
        (["--program", "python", "x.py"], "quotes"),
        (["--program", "a", "--answer", "("], "not a regular expression"),
        (["--program", "a", "--answer", r"\d*"], "before anything"),
        (["--program", "a", "--timeout", "nan"], "above 0"),
        (["--program", "a", "--coins", "1,2"], "goes with a table"),
        (["V.csv", "--timeout", "1"], "go with --program"),
        (["--each", "missing"], "Cannot read the folder"),
    ],
)
def test_refusals(cli, arguments, cause):
    assert cause in cli("coins", "mark", *arguments).refusal
