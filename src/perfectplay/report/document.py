"""Putting the report together: its template, its data and its figures, and the PDF of them."""

import json
import logging
from collections.abc import Iterable, Mapping
from importlib import resources

from perfectplay.advice import Advice, Remedy
from perfectplay.chomp.position import BiteTable
from perfectplay.coins.row import Row, as_row
from perfectplay.draw.typesetting import has_glyphs, run_typst
from perfectplay.draw.typesetting import heading_text as heading_text
from perfectplay.errors import quoted
from perfectplay.report import chomp as chomp_data
from perfectplay.report import coins as coins_data

DEFAULT_TITLE = "Perfect play in Chomp and coins in a row"

_TEMPLATES = ("main.typ", "style.typ", "chomp.typ", "table.typ", "coins.typ")


def sources(
    bites: BiteTable,
    coins: Iterable[object] = coins_data.CLASSIC_ROW,
    *,
    title: str = DEFAULT_TITLE,
    author: str = "",
    computed_earlier: bool = False,
) -> dict[str, bytes]:
    """Return the report's source files by relative path, with `main.typ` among them.

    `bites` is the table of section 7, as `chomp.table` gives it, and `coins` the row of section 8.
    With `computed_earlier`, the report says that the table was not solved for it.
    """
    figures: dict[str, str] = {}
    data = {
        # These reach Typst as strings in JSON, so nothing in them can act as markup.
        "title": heading_text(title, "title"),
        "author": heading_text(author, "author"),
        "coins": coins_data.section(Row(as_row(coins)), figures),
        "chomp": chomp_data.sections(figures),
        "table": chomp_data.table_section(bites, computed_earlier, figures),
    }
    here = resources.files(__package__) / "templates"
    texts = {name: here.joinpath(name).read_text("utf-8") for name in _TEMPLATES}
    texts["data.json"] = json.dumps(data, ensure_ascii=False, indent=1) + "\n"
    listing = resources.files("perfectplay.chomp").joinpath("classic.py")
    texts["classic.py"] = listing.read_text("utf-8")
    texts |= {f"figures/{name}.svg": f"{drawing}\n" for name, drawing in figures.items()}
    return {name: text.encode() for name, text in texts.items()}


def typeset(files: Mapping[str, bytes]) -> bytes:
    """Return the PDF of what `sources` gave. The same files always give the same bytes."""
    data = json.loads(files["data.json"])
    for what in ("title", "author"):
        if not has_glyphs(data[what]):
            logging.getLogger("perfectplay").warning(
                Advice(
                    f"The built-in fonts lack some characters of the {what} {quoted(data[what])}, "
                    "which print as boxes",
                    Remedy("report.sources()", "gives files that Typst can set in your own fonts"),
                )
            )
    return run_typst(files)
