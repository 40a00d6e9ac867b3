"""Skills in a text, found as whole words in one pass, the longest name first."""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import pandas as pd

from etl import vocabulary
from etl.skills import builtin
from graphdb.bulk.records import SEPARATOR
from graphdb.schema import SKILL

COLUMNS = (*vocabulary.CALLED, "exact_case")
"""What the finder needs of each skill."""

_TOKEN = re.compile(r"(?:(?<![\w.])\.)?\w+(?:[.&]\w+)*(?:\+\+|[+#](?!\w))?|\n|[^\w\s]")
"""A word, which `.NET`, `C++`, `Node.js` and `R&D` each are; a line break; or a mark."""
_QUALIFIER = re.compile(r" \(.*\)$")
_FUNCTION_WORDS = {
    "a",
    "an",
    "and",
    "for",
    "i",
    "in",
    "of",
    "on",
    "or",
    "that",
    "the",
    "to",
    "we",
    "with",
    "you",
}
_INSIDE_A_NAME = {"-", "/"}
_SENTENCE_ENDS = {*".!?\n•*-"}
_BETWEEN_ITEMS = {*",;/|&()·•*-\n", "and", "or"}
_CUES_BEFORE = {"in", "with", "using", "use", "uses", "know", "knows", "write", "writes", ":"}
_CUES_AFTER = {"developer", "developers", "engineer", "programmer", "programming", "code", "experience"}


class Doubt(Enum):
    """What it takes for a name in the text to count."""

    NONE = auto()
    WORD = auto()
    """`Spark`, `Excel`: a capital that no start of a sentence explains, or the same as for a short name."""
    SHORT = auto()
    """`C`, `Go`: a capital, and a place in a list of skills or beside a cue such as `written in`."""


class _Hit(NamedTuple):
    start: int
    end: int
    id: str
    doubt: Doubt


class Finder:
    def __init__(self, skills: pd.DataFrame) -> None:
        """Looks for `skills`, which have an id and `COLUMNS`, and for the built-in ones."""
        usual = pd.Series(list(builtin.NAMES.values()), dtype="str")
        ids, self.skills = vocabulary.resolved(SKILL, usual, skills)
        """With the built-in ones that were not among them."""
        self._names: dict[str, tuple[str, Doubt]] = {}
        self._beginnings: set[str] = set()

        own = skills.dropna(subset="name").sort_values("id", ascending=False).fillna("")
        own = own[["id", "name", "aliases", "exact_case"]].to_numpy().tolist()
        for id, name, aliases, exact_case in own:
            for alias in (*filter(None, aliases.split(SEPARATOR)), _QUALIFIER.sub("", name)):
                self._learn(alias, id, ordinary=exact_case == "true")
        for id, name, _, exact_case in own:
            self._learn(name, id, ordinary=exact_case == "true")
        for name, id in zip(builtin.NAMES, ids, strict=True):
            own_id, _ = self._names.get(" ".join(_words(name)), (id, None))
            self._learn(name, own_id, ordinary=name in builtin.ORDINARY, vetted=True)

    def find(self, text: str) -> list[str]:
        """The ids of the skills in `text`, in the order of their first mention."""
        tokens = _tokens(text)
        folded = [token.casefold() for token in tokens]
        hits = [hit for hit in self._hits(folded) if hit.doubt is Doubt.NONE or _could_be(hit, tokens)]
        found = (hit.id for i, hit in enumerate(hits) if _counts(hit, hits[max(i - 1, 0) : i + 2], folded))
        return list(dict.fromkeys(found))

    def _learn(self, name: str, id: str, ordinary: bool, vetted: bool = False) -> None:
        if not any(map(str.isalpha, name)) or name.lower() in _FUNCTION_WORDS:  # tags such as 2101 or `the`
            return
        words, doubt = _words(name), Doubt.NONE
        if len(words) == 1 and name.isalpha() and name.lower() != name.upper():
            if len(name) <= 2 and (ordinary or not vetted):
                doubt = Doubt.SHORT
            elif ordinary or (len(name) == 3 and not vetted):
                doubt = Doubt.WORD
        self._names[" ".join(words)] = id, doubt
        self._names.setdefault("".join(words), (id, doubt))  # PowerBI
        self._beginnings.update(" ".join(words[:count]) for count in range(1, len(words)))

    def _hits(self, folded: list[str]) -> Iterator[_Hit]:
        taken = 0
        for start, phrase in enumerate(folded):
            end, longest = start + 1, None
            while start >= taken:
                if phrase in self._names:
                    longest = _Hit(start, end, *self._names[phrase])
                if phrase not in self._beginnings:
                    break
                end += end < len(folded) and folded[end] in _INSIDE_A_NAME
                if end == len(folded):
                    break
                phrase, end = f"{phrase} {folded[end]}", end + 1
            if longest:
                taken = longest.end
                yield longest


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text))


def _words(name: str) -> list[str]:
    return [token.casefold() for token in _tokens(name) if token not in _INSIDE_A_NAME]


def _could_be(hit: _Hit, tokens: list[str]) -> bool:
    """Neither `go` nor `C-level` is a skill."""
    beside = tokens[hit.end : hit.end + 1]
    return tokens[hit.start][0].isupper() and not (hit.doubt is Doubt.SHORT and beside == ["-"])


def _counts(hit: _Hit, near: list[_Hit], folded: list[str]) -> bool:
    if hit.doubt is Doubt.NONE:
        return True
    before = folded[hit.start - 1] if hit.start else "\n"
    after = folded[hit.end] if hit.end < len(folded) else "\n"
    if before in _CUES_BEFORE or after in _CUES_AFTER:
        return True
    if hit.doubt is Doubt.WORD and before not in _SENTENCE_ENDS:
        return True
    if before in _SENTENCE_ENDS and after.isalpha() and after not in _BETWEEN_ITEMS:  # Go the extra mile
        return False
    gaps = (folded[min(hit.end, other.end) : max(hit.start, other.start)] for other in near if other != hit)
    return any(_BETWEEN_ITEMS.issuperset(gap) for gap in gaps)
