"""Running Typst from memory, and making users' text fit for it."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal, cast

from perfectplay.errors import TooLargeError

if TYPE_CHECKING:
    import typst

MAX_HEADING = 300


@cache
def _fonts(system: bool) -> "typst.Fonts":
    """Return the fonts that are built into Typst, with the machine's own if `system`."""
    import typst

    return typst.Fonts(include_system_fonts=system)


def run_typst(
    files: Mapping[str, bytes],
    form: Literal["pdf", "png"] = "pdf",
    ppi: float | None = None,
    archival: bool = False,
    system_fonts: bool = False,
    tagged: bool = True,
) -> bytes:
    """Compile `main.typ` among `files`, from memory. `archival` asks for strict PDF/A.

    A PDF that is `tagged` tells a screen reader its structure, and with many tables is far larger.
    """
    import typst

    # The package takes a dictionary of files too, though its type hints do not say so.
    sources = cast(bytes, dict(files))
    fonts = _fonts(system_fonts)
    standards: typst.PDFStandards = ["a-2b"] if archival else []
    return typst.compile(
        sources, font_paths=fonts, format=form, ppi=ppi, pdf_standards=standards, pdf_tags=tagged
    )


def as_pngs(drawings: Sequence[str], ppi: float) -> list[bytes]:
    """Turn SVG `drawings` into PNG files, all in one run."""
    files = {f"{number}.svg": drawing.encode() for number, drawing in enumerate(drawings)}
    pages = (f'#page(width: auto, height: auto, margin: 0pt, image("{name}"))' for name in files)
    made: bytes | list[bytes] = run_typst(
        {"main.typ": "\n".join(pages).encode(), **files}, "png", ppi
    )
    return made if isinstance(made, list) else [made]


def heading_text(text: str, what: str) -> str:
    """Return a user's text as one line that a PDF can hold. `what` names it in a refusal."""
    if len(text) > MAX_HEADING:
        raise TooLargeError(f"The {what} can have at most {MAX_HEADING} characters.")
    # A byte that was not valid text reaches us as a lone surrogate, which no file can hold.
    text = re.sub("[\ud800-\udfff\ufffe\uffff]", "\N{REPLACEMENT CHARACTER}", text)
    return re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text).strip()


def has_glyphs(text: str, system_fonts: bool = False) -> bool:
    """Whether the built-in fonts, and with `system_fonts` the machine's, can print all `text`."""
    from typst import TypstError

    if text.isascii():
        return True
    probe = b'#set document(date: datetime(year: 2000, month: 1, day: 1))\n#read("text")'
    files = {"main.typ": probe, "text": text.encode()}
    try:
        # An ordinary PDF takes a missing glyph in silence, but PDF/A forbids it.
        run_typst(files, archival=True, system_fonts=system_fonts)
    except TypstError:
        return False
    return True
