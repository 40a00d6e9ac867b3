"""The words of a location: how they are spelled for look-up, and those that no gazetteer explains."""

import re
import string
from contextlib import suppress

from anyascii import anyascii

ANYWHERE = re.compile(
    r"\b(remote\w*|remoto|anywhere|worldwide|global|international|nationwide|virtual|online|home|homeoffice"
    r"|wfh|teletravail|flexible|various|multiple|other|any|none|unknown|tbd|^na$"
    r"|europe|europa|eu|emea|asia|apac|(?<!south )africa|(?<!of )americas?|latam"
    r"|midlands|midwest)\b"
)
"""Text with one of these ties nobody to a place."""

_FILLER = """
    greater area metro metropolitan region bay coast valley city town county district province state suburb
    downtown centre center central north south east west northern southern eastern western upstate
    hybrid onsite on site office hq based near of the and shi sheng raum grossraum
"""
FILLER = frozenset(_FILLER.split())
"""Words to pass over, unless they are part of a longer name."""

_BAY_AREA = "san francisco, oakland, san jose"
ALIASES = {
    "bay area": _BAY_AREA,
    "britain": "united kingdom",
    "czech republic": "czechia",
    "dfw": "dallas, fort worth",
    "great britain": "united kingdom",
    "holland": "netherlands",
    "hong kong sar": "hong kong",
    "korea": "south korea",
    "norcal": "california",
    "san francisco bay area": _BAY_AREA,
    "sf bay area": _BAY_AREA,
    "silicon valley": "palo alto, san jose",
    "socal": "california",
    "twin cities": "minneapolis",
    "uae": "united arab emirates",
    "uk": "united kingdom",
}
"""Each stands for the likeliest reading of every name in its list."""

_INITIAL = re.compile(r"(?<=\b[a-z])\.")
_PUNCTUATION = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))


def fold(text: str) -> str:
    """Lower-case ASCII words: `Zürich` is `zurich`, `D.C.` is `dc` and `Saint-Denis` is `st denis`."""
    text = (text if text.isascii() else anyascii(text)).lower()
    if "." in text:
        text = _INITIAL.sub("", text)
    return " ".join(text.encode().translate(_PUNCTUATION, b"'`").decode().split()).replace("saint ", "st ")


def mend(text: str) -> str:
    """Undo UTF-8 that was read as Windows-1252, as in `ZÃ¼rich`."""
    with suppress(UnicodeError):
        return text.encode("cp1252").decode()
    return text
