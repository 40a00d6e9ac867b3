"""Résumés and postings in each format."""

import json

import docx
import pypdf
import pytest
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from app.workflows import postings
from etl.contacts import scrubbed
from etl.report import BadRows
from graphdb.errors import NearhireError

RESUME = """ANA RIBEIRO
Data Engineer
Hauptstr. 5, 10115 Berlin, Germany | ana@example.com | +49 30 1234 5678 | linkedin.com/in/ana-r
Date of birth: 1 May 1990
Summary
Ana builds pipelines with Airflow.
Experience
Senior Data Engineer, Contoso, 03/2019 - 05/2024
- Worked with the product manager
Skills
Languages: Python, SQL (advanced)
Beekeeping
References
Bo Lindqvist, bo@example.com"""

POSTING = {
    "@type": "JobPosting",
    "identifier": {"@type": "PropertyValue", "value": 17},
    "title": "Data Engineer",
    "description": "&lt;p&gt;Build &lt;b&gt;pipelines&lt;/b&gt;.&lt;/p&gt;&lt;li&gt;SQL&lt;/li&gt;",
    "datePosted": "2026-03-04",
    "hiringOrganization": {"name": "Northwind"},
    "jobLocation": [{"address": {"addressLocality": "Berlin", "addressCountry": {"name": "DE"}}}],
    "jobLocationType": "TELECOMMUTE",
    "skills": "Python, dbt",
}


def write(file, text):
    if file.suffix == ".pdf":
        write_pdf(file, text)
    elif file.suffix == ".docx":
        document, (first, *lines, last) = docx.Document(), text.splitlines()
        document.sections[0].header.paragraphs[0].text = first
        for line in lines:
            document.add_paragraph(line)
        document.add_table(1, 1).cell(0, 0).text = last
        document.save(file)
    else:
        file.write_text(text, "utf-16")
    return file


def write_pdf(file, text):
    def named(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    pdf, content = pypdf.PdfWriter(), DecodedStreamObject()
    page = pdf.add_blank_page(600, 800)
    font = named(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    page.update(named(Resources=named(Font=named(F=font))))
    lines = "".join(f"({line}) Tj 0 -14 Td " for line in text.splitlines())
    content.set_data(f"BT /F 10 Tf 40 760 Td {lines} ET".encode())
    page.replace_contents(content)
    pdf.write(file)


@pytest.mark.parametrize("suffix", ["txt", "pdf", "docx"])
def test_a_resume(checked, tmp_path, suffix):
    tables, _ = checked(write(tmp_path / f"ana.{suffix}", RESUME))
    [member] = tables["members"]
    assert member.pop("id").startswith("ana-ribeiro-")
    assert member.pop("summary").splitlines() == [
        "builds pipelines with Airflow.",
        "Senior Data Engineer, Contoso, 03/2019 - 05/2024",
        "- Worked with the product manager",
        "Languages: Python, SQL (advanced)",
        "Beekeeping",
    ]
    assert member == {
        "name": "Ana Ribeiro",
        "email": "ana@example.com",
        "profile_url": "linkedin.com/in/ana-r",
        "titles": "Data Engineer\x1fSenior Data Engineer",
        "locations": "Berlin, Germany",
    }
    assert [skill[":to"] for skill in tables["member_skills"]] == ["Python", "SQL", "Beekeeping"]


def test_a_resume_joins_its_member_and_gives_the_skills_in_its_prose(load, rows, tmp_path):
    load(members="id,email|m1,ana@example.com")
    load(write(tmp_path / "cv.txt", RESUME))
    skills = rows("MATCH ({id: 'm1'})-[:MASTERS {source: 'extracted'}]->(s) RETURN s.name")
    assert skills == [("Airflow",), ("Beekeeping",), ("Python",), ("SQL",)]
    assert load(tmp_path).counts == []


def test_namesakes_and_nameless_resumes_stay_apart(checked, tmp_path):
    for folder, text in enumerate(
        ["Lea Brandt\nNurse", "Lea Brandt\nEngineer", "Registered Nurse\nWound care."]
    ):
        (tmp_path / str(folder)).mkdir()
        write(tmp_path / str(folder) / "cv.txt", text)
    assert [member.get("name") for member in checked(tmp_path)[0]["members"]] == ["Lea Brandt"] * 2 + [None]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Call (555) 123-4567 or 030 1234567, e-mail: a@example.com", "Call or ,"),
        ("See https://example.com/x and github.com/ruby", "See and"),
        ("Ruby Chen writes Ruby. CHEN's ASP.NET/C#", "writes Ruby. ASP.NET/C#"),
        (
            "01.03.2019 - 01.05.2021, 2015-2019, 60 000 - 80 000",
            "01.03.2019 - 01.05.2021, 2015-2019, 60 000 - 80 000",
        ),
    ],
)
def test_contact_details_leave_the_text(text, left):
    assert scrubbed(text, "Ruby Chen") == left


def test_a_scan_is_refused_by_name(checked, tmp_path):
    write(tmp_path / "ana.txt", RESUME)
    write(tmp_path / "scan.pdf", "")
    with pytest.raises(BadRows, match=r"scan.pdf: it holds no text.*OCR"):
        checked(tmp_path)
    tables, report = checked(tmp_path, skip_bad_rows=True, sync=True)
    assert len(tables["members"]) == 1
    assert "Removed nothing from members" in report.notes[0]


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.doc", "a.txt", "missing.txt"])
def test_a_bad_description_file_is_named(tmp_path, name):
    if "missing" not in name:
        (tmp_path / name).write_bytes(b"\x89PNG\x00\x00")
    with pytest.raises(NearhireError, match=f"Cannot read .*{name}: "):
        postings.from_file(None, tmp_path / name)


def test_what_a_text_is(checked, tmp_path):
    write(tmp_path / "Head Cook.txt", "Head Cook\nCompany: Acme\nLocation: Oslo\nRequirements:\nHACCP")
    notes = write(tmp_path / "notes.txt", "Ring the agency")
    tables, report = checked(tmp_path)
    job = {"id": "head-cook", "title": "Head Cook", "company": "Acme", "locations": "Oslo"}
    assert tables == {"jobs": [job | {"description": "Requirements:\nHACCP"}]}
    assert "notes.txt: ignored" in report.notes[0]
    assert list(checked(notes, documents="postings")[0]) == ["jobs"]


def test_an_empty_resume_makes_no_member(checked, tmp_path):
    with pytest.raises(BadRows, match="no name, title or text"):
        checked(write(tmp_path / "a.json", '{"basics": {}}'))


def test_json_resume(checked, tmp_path):
    resume = {
        "basics": {
            "name": "Bo Lind",
            "label": "Nurse",
            "summary": "Bo is calm.",
            "location": {"city": "Oslo"},
        },
        "work": [
            {"name": "City Clinic", "position": "ICU Nurse", "startDate": "2020-01", "highlights": ["Nights"]}
        ],
        "education": [{"institution": "OsloMet", "studyType": "BSc", "endDate": "soon"}],
        "skills": [{"name": "Triage", "keywords": ["CPR"]}],
    }
    (tmp_path / "bo.json").write_text(json.dumps(resume))
    tables, report = checked(tmp_path, skip_bad_rows=True)
    [member] = tables["members"]
    assert (member["titles"], member["summary"], member["locations"]) == (
        "Nurse\x1fICU Nurse",
        "is calm.\nNights",
        "Oslo",
    )
    assert tables["employment"] == [
        {":from": member["id"], ":to": "City Clinic", "title": "ICU Nurse", "start": "2020-01-01"}
    ]
    assert [skill[":to"] for skill in tables["member_skills"]] == ["Triage", "CPR"]
    assert "bo.json, column 'end', value 'soon'" in str(*report.faults)


@pytest.mark.parametrize(
    ("name", "frame"),
    [("a.json", '{"@graph": [%s]}'), ("a.html", '<script type="application/ld+json">%s</script>')],
)
def test_job_posting(checked, tmp_path, name, frame):
    (tmp_path / name).write_text(frame % json.dumps(POSTING))
    tables, _ = checked(tmp_path)
    assert tables["jobs"] == [
        {
            "id": "17",
            "title": "Data Engineer",
            "description": "Build pipelines.\nSQL\nPython, dbt",
            "company": "Northwind",
            "locations": "Berlin, DE\x1fRemote",
            "posted_at": "2026-03-04T00:00:00Z",
        }
    ]
    assert [skill[":to"] for skill in tables["job_skills"]] == ["Python", "dbt"]
