import ast
import json
from pathlib import Path
from xml.etree import ElementTree

from perfectplay import chomp, coins, teaching

NOTEBOOK = Path(__file__).parents[1] / "docs" / "example.ipynb"


def shown(value):
    """The words of what a notebook shows for `value`, which must be well-formed markup."""
    show = getattr(value, "_repr_svg_", None) or value._repr_html_
    return " ".join(ElementTree.fromstring(f"<div>{show()}</div>").itertext())


def test_every_cell_of_the_example_runs_and_shows_its_result():
    names, results = {}, []
    for cell in json.loads(NOTEBOOK.read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            *steps, last = ast.parse("".join(cell["source"])).body
            exec(compile(ast.Module(steps, []), NOTEBOOK.name, "exec"), names)
            results.append(shown(eval(ast.unparse(last), names)))
    assert len(results) > 8
    for words in ("wins by (3,8) or (4,5)", "4x7: (2,3)", "V(1,4) = 11", "gets 11", "inherits"):
        assert any(words in result for result in results), words


def test_the_odd_cases():
    assert "loses" in shown(chomp.solve([1]))
    assert "wins by (1,999)" in shown(chomp.solve("2x1000"))
    assert "either end" in shown(coins.solve([2, 2]))
    assert "<b>" in shown(teaching.Marks(0, notes=("<b>",)))
    # None makes a notebook fall back on plain text.
    assert (chomp.table(2, 200)._repr_svg_(), coins.Table(range(41))._repr_svg_()) == (None, None)
