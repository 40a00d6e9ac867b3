"""A résumé in the JSON Resume format."""

from typing import Any

from etl.documents.nested import items, text, texts
from etl.documents.person import Person
from etl.sheet import Record
from etl.tables import EDUCATION, EMPLOYMENT, MEMBER_SKILLS, MEMBERS, Table


def read(data: Any) -> dict[Table, list[Record]]:
    """Empty for any other JSON."""
    if not (isinstance(data, dict) and isinstance(data.get("basics"), dict)):
        return {}
    basics, work = data["basics"], items(data, "work")
    prose = [
        line
        for part in (basics, *work, *items(data, "projects"))
        for key in ("summary", "description", "highlights")
        for line in texts(part, key)
    ]
    member = Person(
        text(basics, "name"),
        text(basics, "email"),
        [*texts(basics, "profiles", "url"), *texts(basics, "url")],
        [*texts(basics, "label"), *texts(work, "position")],
        ", ".join(filter(None, (text(basics, "location", key) for key in ("city", "region", "countryCode")))),
        "\n".join([*prose, *texts(data, "education", "area"), *texts(data, "certificates", "name")]),
    ).row()

    def dated(entry: Any, **cells: str | None) -> Record:
        period = {"start": text(entry, "startDate"), "end": text(entry, "endDate")}
        return {"member_id": member["id"], **cells, **period}

    skills = [*texts(data, "skills", "name"), *texts(data, "skills", "keywords")]
    return {
        MEMBERS: [member],
        MEMBER_SKILLS: [{"member_id": member["id"], "skill": skill} for skill in skills],
        EMPLOYMENT: [
            dated(role, company=company, title=text(role, "position"))
            for role in work
            if (company := text(role, "name") or text(role, "company"))
        ],
        EDUCATION: [
            dated(course, school=school, degree=text(course, "studyType"))
            for course in items(data, "education")
            if (school := text(course, "institution"))
        ],
    }
