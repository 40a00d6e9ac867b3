"""When two names mean the same skill, company or school."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from etl.skills import builtin
from graphdb.schema import COMPANY, SCHOOL, SKILL, NodeType

_TYPED = str.maketrans("\u2018\u2019\u2013\u2014", "''--", " ")
"""Undoes a word processor's apostrophes and dashes, and drops spaces."""

_LEGAL_FORMS = (
    "inc incorporated corp corporation co llc llp lp ltd limited plc pty pvt pte "
    "gmbh mbh ag kg kgaa ug se sa sas sarl srl spa sl bv nv ab oy oyj asa aps a/s ltda kk"
)
_LEGAL_SUFFIX = re.compile(rf"(?:[ ,]+(?:& ?)?(?:{'|'.join(_LEGAL_FORMS.split())})){{1,4}}$")
_QUALIFIED = re.compile(r"(.+)\((.+)\)")
_QUALIFIERS = ("computerprogramming", "programminglanguage", "software")


def id_for(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name).casefold()
    return " ".join(unicodedata.normalize("NFC", folded).split())


@lru_cache(2**17)
def spelling(name: str) -> str:
    """Without case or spacing. Punctuation counts, or C, C++ and C# would be one skill."""
    return id_for(name).translate(_TYPED)


_USUAL = {spelling(alias): spelling(name) for alias, name in builtin.NAMES.items()}


def is_built_in(skill: str) -> bool:
    return spelling(skill) in _USUAL


def _skill(name: str) -> str:
    """`Postgres` is PostgreSQL, `Go (Programming Language)` Go, and `Amazon Web Services (AWS)` AWS."""
    written = spelling(name)
    if qualified := _QUALIFIED.fullmatch(written):
        skill, qualifier = (_USUAL.get(part, part) for part in qualified.groups())
        if qualifier in (skill, *_QUALIFIERS):
            return skill
    return _USUAL.get(written, written)


def _organisation(name: str) -> str:
    """`Contoso, Inc.` and `The Contoso Co` are Contoso."""
    bare = _LEGAL_SUFFIX.sub("", id_for(name).replace(".", "")).removeprefix("the ")
    return spelling(bare.replace(",", "")) or spelling(name)


USUAL_SPELLING: dict[NodeType, Callable[[str], str]] = {
    SKILL: _skill,
    COMPANY: _organisation,
    SCHOOL: _organisation,
}
"""Equal for the names of one thing."""
