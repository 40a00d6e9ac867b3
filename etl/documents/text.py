"""The text of a PDF, Word, HTML or plain file."""

import io
import logging
import re

import docx
import pypdf
from bs4 import BeautifulSoup

from etl import formats, limits
from etl.cells import MAX_CELL
from etl.limits import File

WEB_PAGES = (".html", ".htm")
SUFFIXES = (".pdf", ".docx", ".txt", ".md", *WEB_PAGES)
UNSUPPORTED = (".doc", ".rtf", ".odt", ".pages")

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # or it prints each flaw that it works around


def read(file: File, encoding: str | None = None) -> str:
    """Raises ValueError, with cause and remedy, for a file that has no text to give."""
    suffix = file.suffix.lower()
    if suffix in UNSUPPORTED:
        raise ValueError(f"{suffix} is not a format that nearhire reads. Save it as PDF or .docx")
    data = limits.read(file, limits.DOCUMENT_BYTES)
    if suffix in (".pdf", ".docx"):
        try:
            text = _pdf(data) if suffix == ".pdf" else _word(data)
        except limits.Exceeded:
            raise
        except Exception as error:  # on a damaged file these parsers raise nearly anything
            raise ValueError(f"it is damaged or locked ({error}). Save it again, with no password") from error
    else:
        text, _ = formats.decode(data, encoding)
        if "\x00" in text:
            raise ValueError("it is not text. Save it as PDF, .docx or UTF-8 text")
        text = from_html(text) if suffix in WEB_PAGES else text
    if not re.search(r"\w", text):
        raise ValueError("it holds no text. If it is a scan, run text recognition (OCR) on it first")
    if len(text) > MAX_CELL:
        raise ValueError(f"it has over {MAX_CELL:,} characters. Shorten it")
    return "\n".join(text.splitlines())


def from_html(markup: str) -> str:
    """A line for each block."""
    page = BeautifulSoup(f"<div>{markup}</div>", "html.parser")
    for hidden in page(["head", "nav", "footer"]):
        hidden.decompose()
    for block in page(["p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6"]):
        block.insert(0, "\n")
        block.append("\n")
    return "\n".join(filter(None, (" ".join(line.split()) for line in page.get_text().splitlines())))


def _pdf(data: bytes) -> str:
    pages = pypdf.PdfReader(io.BytesIO(data)).pages
    if len(pages) > limits.PAGES:
        raise limits.Exceeded(f"it has over {limits.PAGES} pages. Give each document a file of its own")
    return "\n".join(page.extract_text() for page in pages)


def _word(data: bytes) -> str:
    """Page headers first, where many keep the name. Tables and text boxes hold paragraphs too."""
    limits.archive(io.BytesIO(data), 4 * limits.DOCUMENT_BYTES)
    document = docx.Document(io.BytesIO(data))
    headers = [link.target_part for link in document.part.rels.values() if link.reltype.endswith("/header")]
    shown = ".//*[local-name() = 'p'][not(ancestor::*[local-name() = 'Fallback'])]"
    parts = (*headers, document.part)
    return "\n".join(paragraph.text or "" for part in parts for paragraph in part.element.xpath(shown))
