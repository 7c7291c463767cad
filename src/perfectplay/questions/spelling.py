"""What typed answers have in common, whatever the question.

Only words that are known to say nothing are dropped, so that "not right" is never read as "right".
"""

import re

from perfectplay.tables.lines import clean

_EMPTY_WORDS = (
    r"(?:the )?(?:first player|player ?(?:1|one))(?:'s)?|(?:de )?(?:eerste speler|speler ?1)"
    r"|השחקן הראשון|i(?= [a-z])|it's|the|a|it|is|my|answer|should|would|will|must|best|optimal"
    r"|move|takes?|picks?|chooses?|plays?|go|starts?|begin|with|from|on|at"
    r"|ik|de|het|een|antwoord|beste|zet|neem|pakt?|kies|aan|van|met|תשובה|התשובה|היא|הוא|את|לקחת"
)
_REASON = re.compile(r"(?<=\S)[ ,;:(-]+(?:because|since|want|omdat|כי) .*", re.IGNORECASE | re.S)
_BETWEEN_ANSWERS = re.compile(r"(?i);| (?:or|and|of|en|או) |(?<=\))[ ,/&]*(?=\()")

_BITE = r"(?:winning |winnende )?(?:bites?|moves?|solutions?|hap|zet)"
_SAYS_NONE = (
    rf"(?:there (?:is|are) |there's |er is )?(?:none|no|geen)(?: {_BITE}| winning \w+)?"
    r"(?: exists?| wins| possible| mogelijk)?|there isn't (?:one|any)|does not exist|bestaat niet"
    r"|nil|null|∅|\(?-1(?:, ?-1)?\)?|אין(?: \w+ מנצחת?| כזו| כזה)?|(?:ה?מצב )?מפסיד|הפסד"
    r"|(?:(?:the position|this position|this|it) is |it's |de stand is )?(?:a |een )?"
    r"(?:lost|losing|loses?|loss|verloren|verliezende?|p(?=.position))(?:.position| stand)?"
)
_NONE = re.compile(rf"\(?(?:{_SAYS_NONE})(?:[ ,:;(-]+(?:{_SAYS_NONE}))?\)?")


def plain(text: str) -> str:
    """Return a typed answer in small letters, with single spaces and no quotes or full stop."""
    return " ".join(clean(text).casefold().split()).rstrip(".!").strip("'\"״").rstrip(".!")


def bare(text: str, words: str) -> str:
    """Return `plain` text without words that say nothing, or that match the pattern `words`."""
    rest = re.sub(rf"\b(?:{words}|{_EMPTY_WORDS})\b", " ", plain(text))
    return " ".join(rest.split()).strip(" :,=")


def without_reason(text: str) -> str:
    """Return an answer without the "because ..." that follows it."""
    return _REASON.sub("", text)


def several(text: str) -> list[str]:
    """Cut `text` wherever one answer may end and another start."""
    return [part for part in _BETWEEN_ANSWERS.split(text) if part.strip()]


def says_none(text: str) -> bool:
    """Whether `text` says that no move wins. A dash does not: Moodle writes it for no answer."""
    return bool(_NONE.fullmatch(plain(text)))
