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
from perfectplay.errors import InputError, quoted
from perfectplay.report import chomp as chomp_data
from perfectplay.report import coins as coins_data

DEFAULT_TITLE = "Perfect play in Chomp and coins in a row"
_SHORT_TITLES = {"chomp": "Perfect play in Chomp", "coins": "Perfect play in coins in a row"}

_TEMPLATES = ("main.typ", "style.typ", "references.typ", "programs.typ")
# For each game, its own templates and the name that its course program has among the sources.
_PARTS = {
    "chomp": (("chomp.typ", "table.typ"), "classic.py"),
    "coins": (("coins.typ",), "coins_classic.py"),
}


def sources(
    bites: BiteTable | None,
    coins: Iterable[object] = coins_data.CLASSIC_ROW,
    *,
    title: str = DEFAULT_TITLE,
    author: str = "",
    computed_earlier: bool = False,
    only: str | None = None,
) -> dict[str, bytes]:
    """Return the report's source files by relative path, with `main.typ` among them.

    `bites` is the table of winning bites, as `chomp.table` gives it, and `coins` the row. With
    `computed_earlier`, the report says that the table was not solved for it. `only` is "chomp" or
    "coins", for a report on one game; one on coins needs no `bites`.
    """
    if only is not None and only not in _PARTS:
        raise InputError(f"A short report is on {' or '.join(_PARTS)}.")
    games = list(_PARTS) if only is None else [only]
    title = _SHORT_TITLES[only] if only and title == DEFAULT_TITLE else title
    figures: dict[str, str] = {}
    data: dict[str, object] = {
        # These reach Typst as strings in JSON, so nothing in them can act as markup.
        "title": heading_text(title, "title"),
        "author": heading_text(author, "author"),
    }
    if "coins" in games:
        data["coins"] = coins_data.section(Row(as_row(coins)), figures)
    if "chomp" in games:
        if not bites:
            raise InputError("A report on Chomp needs a table of winning bites.")
        data["chomp"] = chomp_data.sections(figures)
        data["table"] = chomp_data.table_section(bites, computed_earlier, figures)
    here = resources.files(__package__) / "templates"
    files = {name: here / name for name in _TEMPLATES}
    for game in games:
        templates, listing = _PARTS[game]
        files |= {name: here / name for name in templates}
        files[listing] = resources.files(f"perfectplay.{game}") / "classic.py"
    texts = {name: file.read_text("utf-8") for name, file in files.items()}
    texts["data.json"] = json.dumps(data, ensure_ascii=False, indent=1) + "\n"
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
