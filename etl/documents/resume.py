"""A résumé in free text. Only what its layout makes plain becomes a column; the rest is the summary."""

import re
from collections import defaultdict
from collections.abc import Iterator

from etl import contacts
from etl.documents import labels, letterhead
from etl.documents.person import Person
from etl.rules import EXTRACTED
from etl.sheet import Record
from etl.tables import MEMBER_SKILLS, MEMBERS, Table

_HEADINGS = {
    "experience": r"experience|employment|(employment|work|career) history|berufserfahrung",
    "skills": r"skills?( (and|&) \w+)?|competenc(i?es)|technologies|tools|kenntnisse",
    "contact": r"contact( \w+)?|personal (details|information|data)",
    "references": r"references|referees",
    "other": r"summary|profile|objective|about( me)?|education( (and|&) \w+)?|training|qualifications"
    r"|projects|certifi\w+|licen[cs]es( (and|&) \w+)?|courses|languages|interests|hobbies|awards"
    r"|achievements|publications|volunteer\w*( work)?|activities|ausbildung|sprachen",
}
_QUALIFIER = r"(?:(?:professional|work|relevant|technical|key|core|clinical|career) )?"
_HEADING = re.compile(
    rf"(?i){_QUALIFIER}(?:{'|'.join(f'(?P<{k}>{v})' for k, v in _HEADINGS.items())}) ?(?::(.*))?"
)
_PRIVATE = re.compile(
    r"(?i)[-*• ]*((tele)?phone|tel\.?|mobile|(date|place) of birth|dob|born|age|gender|sex|pronouns"
    r"|nationality|citizenship|marital status|religion) ?:"
)
_TOP = 8
"""The most lines in a letterhead."""
_ROLE_GAP = re.compile(r"[,|@()\t]| at |\s[-\u2013\u2014]\s|\b\w*\.? ?(?:19|20)\d\d\b")
_ITEM_GAP = re.compile(r"[,;|•·\t]| and ")


def looks_like_one(lines: list[str]) -> bool:
    sections = _sections(lines).keys() & {"experience", "skills"}
    return bool(sections or any(map(contacts.EMAIL.search, lines[:_TOP])))


def read(text: str) -> dict[Table, list[Record]]:
    lines = [line for line in labels.lines(text) if not _PRIVATE.match(line)]
    name = labels.take("(?:full )?name", lines)
    address = labels.take("(?:home )?address", lines)
    place = labels.take("location|based in|city", lines[:_TOP]) or letterhead.town(address or "")
    sections = _sections(lines)
    sections.pop("references", None)
    own = "\n".join(line for section in sections.values() for line in section)

    top = sections.pop("top", [])
    head = letterhead.read([*top[:_TOP], *sections.pop("contact", [])], name)
    email = contacts.EMAIL.search(own)
    member = Person(
        head.name,
        email[0] if email else None,
        contacts.URL.findall(own),
        [*head.titles, *_titles(sections.get("experience", []))],
        (place or "").partition("|")[0].strip() or head.place,
        "\n".join([*head.prose, *top[_TOP:], *(line for section in sections.values() for line in section)]),
    ).row()
    listed = _skills(contacts.scrubbed("\n".join(sections.get("skills", []))).splitlines())
    skills: list[Record] = [
        {"member_id": member["id"], "skill": skill, "source": EXTRACTED} for skill in listed
    ]
    return {MEMBERS: [member], MEMBER_SKILLS: skills}


def _sections(lines: list[str]) -> dict[str, list[str]]:
    """`Skills: a, b` is a section of one line, and `Languages: C, Go` among the skills is no heading."""
    sections, current = defaultdict(list), "top"
    for line in lines:
        heading = _HEADING.fullmatch(line)
        if not heading:
            sections[current].append(line)
            continue
        kind, rest = next(name for name in _HEADINGS if heading[name]), (heading.groups()[-1] or "").strip()
        if not rest:
            current = kind
        elif current == "skills" and kind != "references":
            sections[current].append(line)
        else:
            sections[kind].append(rest)
    return dict(sections)


def _titles(lines: list[str]) -> Iterator[str]:
    """From lines such as `Data Engineer, Contoso, 2019 to 2024`, and not from the bullets under them."""
    for line in lines:
        if line[0].isalnum() and not line.endswith("."):
            pieces = (piece.strip(" :-\u2013") for piece in _ROLE_GAP.split(line))
            yield from [piece for piece in pieces if _is_title(piece)][:1]


def _is_title(piece: str) -> bool:
    """`Head of Sales` or `Senior data engineer`, and not `Worked with the product manager`."""
    found = list(letterhead.OCCUPATION.finditer(piece))
    if not found or len(piece.split()) > 5 or not piece[0].isupper():
        return False
    return piece.split()[-1][0].isupper() or (len(piece.split()) <= 3 and found[-1].end() == len(piece))


def _skills(lines: list[str]) -> Iterator[str]:
    """The items of a list, up to the first line that is prose or an unknown heading."""
    for line in lines:
        bare = re.sub(r"\([^()]*\)", "", line.rpartition(":")[2])
        items = list(filter(None, (item.strip(" -*\u2013").rstrip(".") for item in _ITEM_GAP.split(bare))))
        shouted = len(items) == 1 and line.isupper() and len(line) > 7
        if shouted or any(len(item.split()) > 4 or len(item) > 50 for item in items):
            return
        yield from (item for item in items if re.search(r"[^\W\d]", item))
