"""Putting the report together: its template, its data and its figures, and the PDF of them."""

import json
import logging
import re
from collections.abc import Iterable, Mapping
from importlib import resources

from perfectplay.advice import Advice, Remedy
from perfectplay.chomp.position import BiteTable
from perfectplay.coins.row import Row, as_row
from perfectplay.draw.export import run_typst
from perfectplay.errors import TooLargeError, quoted
from perfectplay.report import chomp as chomp_data
from perfectplay.report import coins as coins_data

DEFAULT_TITLE = "Perfect play in Chomp and coins in a row"
MAX_HEADING = 300

_TEMPLATES = ("main.typ", "style.typ", "chomp.typ", "table.typ", "coins.typ")


def heading_text(text: str, what: str) -> str:
    """Return a user's text as one line that a PDF can hold. `what` names it in a refusal."""
    if len(text) > MAX_HEADING:
        raise TooLargeError(f"The {what} can have at most {MAX_HEADING} characters.")
    # A byte that was not valid text reaches us as a lone surrogate, which no file can hold.
    text = re.sub("[\ud800-\udfff\ufffe\uffff]", "\N{REPLACEMENT CHARACTER}", text)
    return re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text).strip()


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
        if not _has_glyphs(data[what]):
            logging.getLogger("perfectplay").warning(
                Advice(
                    f"The built-in fonts lack some characters of the {what} {quoted(data[what])}, "
                    "which print as boxes",
                    Remedy("report.sources()", "gives files that Typst can set in your own fonts"),
                )
            )
    return run_typst(files)


def _has_glyphs(text: str) -> bool:
    """Whether the built-in fonts can print all of `text`."""
    from typst import TypstError

    if text.isascii():
        return True
    probe = b'#set document(date: datetime(year: 2000, month: 1, day: 1))\n#read("text")'
    try:
        # An ordinary PDF takes a missing glyph in silence, but PDF/A forbids it.
        run_typst({"main.typ": probe, "text": text.encode()}, archival=True)
    except TypstError:
        return False
    return True
