import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

from perfectplay.coins import Table, classic


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=6))
def test_it_fills_just_the_rows_of_even_length(pairs):
    row = [coin for pair in pairs for coin in pair]
    table = Table(row)
    even = [((i, j), table[i, j]) for i, j in table.order() if (j - i) % 2]
    assert list(classic.fill([0, *row]).items()) == even


def test_a_game_with_slips_of_the_hand():
    typed = "3\n4\n3 10 2\n3 10 2 1\nx\nl\n"
    done = subprocess.run(
        [sys.executable, "-IS", classic.__file__], input=typed, capture_output=True, text=True
    )
    assert "The first player gets 11." in done.stdout
    assert done.stdout.endswith("The computer has 11, and you have 5.\n")
    assert len(done.stderr.splitlines()) == 3
