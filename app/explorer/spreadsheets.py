"""A shortlist as a file. In both formats, text such as `=1+1` stays text."""

import io

import xlsxwriter

from app.cli.output import write_csv
from app.explorer import session
from graphdb.cards import Card
from graphdb.shortlists import Entry

Line = dict[str, str]


def line(entry: Entry, card: Card) -> Line:
    identity = {"Member id": card.id, "Email": entry.email, "Profile": entry.profile_url}
    cells = {
        "Name": session.shown_name(card.id, card.name),
        **({} if session.blind() else identity),
        "Title": "; ".join(card.titles),
        "Employer": "; ".join(card.employers),
        "Location": "; ".join(card.locations),
        "Stage": entry.stage,
        "Reason": entry.reason,
        "Note": entry.note,
        "Approached on": entry.approached_on,
        "Skills met": "; ".join(card.met),
        "Skills missing": "; ".join(card.missing),
        "Can introduce": "; ".join(session.shown_name(one.id, one.name) for one in card.introducers),
    }
    return {column: cell or "" for column, cell in cells.items()}


def as_csv(lines: list[Line]) -> bytes:
    file = io.StringIO(newline="")
    write_csv(lines, file)
    return file.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def as_excel(lines: list[Line]) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Shortlist")
        for row, cells in enumerate([list(lines[0]), *(list(line.values()) for line in lines)]):
            for column, cell in enumerate(cells):
                sheet.write_string(row, column, cell)
        sheet.set_row(0, cell_format=book.add_format({"bold": True}))
        sheet.freeze_panes(1, 1)
        sheet.autofit()
    return file.getvalue()
