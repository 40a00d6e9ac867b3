"""Contact details: as evidence of who someone is, and as text to leave out."""

import hashlib
import re
from urllib.parse import unquote

from anyascii import anyascii

from etl.skills import builtin

EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
URL = re.compile(r"(?i)(?:https?://|\bwww\.|\b[\w.-]{1,63}\.(?:com|org|io|dev|me)/)[^\s|,;<>()\]]+")
_PHONE = re.compile(
    r"(?<![\w/.,])(?<!\d )(?!\d\d[./-](?:\d\d[./-])?(?:19|20)\d\d\b)"  # not within a number, and not a date
    r"(?:(?:\+ ?|\(?00?)[1-9](?:[ ()./-]{0,3}\d){7,14}|(?:1[ .-])?\(?\d{3}\)?[ .-]?\d{3}[ .-]\d{4})\b"
)
_LABELS = re.compile(
    r"(?i)\b(?:e-?mail|(?:tele)?phone|tel|mobile|cell|linkedin|github|web(?:site)?)\.? ?: *(?=\0)"
)


def email_key(email: str) -> str | None:
    """Equal for one mailbox. None for a placeholder such as `n/a`."""
    email = email.lower().removeprefix("mailto:")
    return email if EMAIL.fullmatch(email) else None


def url_key(url: str) -> str | None:
    """Equal for one profile, whatever its scheme, country prefix, case, tracking or last slash."""
    url = re.sub(r"^(https?://)?(www\.|\w\w\.(?=linkedin\.))?", "", unquote(url).strip().lower())
    url = re.sub(r"(/in/[^/?#]+).*", r"\1", url).partition("#")[0].rstrip("/")
    return url if re.fullmatch(r"[^/ ]+\.[^/ ]+/(?!in$).+", url) else None


def slug(name: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", anyascii(name).lower()))[:80]


def made_id(name: str | None, evidence: str) -> str:
    """For a person whom no system has given an id. Namesakes differ by the `evidence`."""
    return f"{slug(name or '') or 'member'}-{hashlib.sha256(evidence.encode()).hexdigest()[:8]}"


def scrubbed(text: str, name: str | None = None) -> str:
    """Without contact details, or the parts of `name`. A Ruby keeps her skill."""
    for pattern in (EMAIL, URL, _PHONE):
        text = pattern.sub("\0", text)
    text = _LABELS.sub("", text).replace("\0", "")
    if name := (name or "").partition(",")[0].strip():
        parts = (part.title() for part in re.findall(r"\w[\w'\u2019]+", name))
        shown = [form for part in parts if part not in builtin.NAMES for form in (part, part.upper())]
        forms = "|".join([f"(?i:{re.escape(name)})", *map(re.escape, shown)])
        text = re.sub(rf"\b(?:{forms})(?:['\u2019]s)?\b", "", text)
    return "\n".join(" ".join(line.split()) for line in text.splitlines() if re.search(r"\w", line))
