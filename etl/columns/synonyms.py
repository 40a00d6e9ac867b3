"""What exports call the tables and their columns. Case, spacing and punctuation do not count."""

from etl import tables
from etl.headers import plain, squeezed
from etl.tables import Table

_FILES = {
    tables.MEMBERS: "candidates applicants people",
    tables.JOBS: "requisitions vacancies openings postings",
    tables.APPLICATIONS: "submissions",
    tables.MEMBER_SKILLS: "candidate_skills applicant_skills",
    tables.EMPLOYMENT: "work_history work_experience",
}

_MEMBER, _JOB = "member candidate applicant person", "job requisition req vacancy posting position"
_ID = "id number no ref reference code"
_PLACE = "locations location city"

_WORDS = {
    tables.MEMBERS: {
        "id": _ID,
        "name": "name",
        "titles": "titles title jobtitle position role",
        "summary": "summary profile about bio",
        "locations": _PLACE,
        "industry": "industry sector",
        "profile_url": "url",
        "email": "email",
    },
    tables.JOBS: {
        "id": _ID,
        "title": "title name position role",
        "description": "description text",
        "company": "company companyname employer organisation organization",
        "locations": f"{_PLACE} office",
        "industry": "industry sector",
        "posted_at": "postedat createdat createddate datecreated",
        "status": "status",
    },
    tables.APPLICATIONS: {"applied_at": "date createdat"},
    tables.CONNECTIONS: {"other_id": "connectionid contactid", "connected_at": "connectedon date"},
    tables.MEMBER_SKILLS: {"skill": "skillname"},
    tables.JOB_SKILLS: {"skill": "skillname"},
    tables.EMPLOYMENT: {"company": "companyname employer", "title": "jobtitle position role"},
    tables.EDUCATION: {"school": "schoolname institution university", "degree": "degreename qualification"},
}
"""Clear in a file of one table, and in any file when they follow a word for the entity: `Job Location`."""

_ANYWHERE = {
    "name": "fullname name",
    "titles": "currenttitle currentjobtitle currentposition headline",
    "summary": "resumetext cvtext",
    "email": "email emailaddress primaryemail",
    "profile_url": "profileurl linkedin linkedinurl linkedinprofile",
    "discoverable": "discoverable",
    "company": "client clientname hiringcompany",
    "posted_at": "postedat posted postedon dateposted posteddate postingdate opendate dateopened",
    "applied_at": "appliedat applied appliedon applieddate dateapplied applicationdate submittedat",
    "start": "startdate startedon",
    "end": "enddate finishedon",
    "current": "iscurrent",
}

NAME_PARTS = ("firstname givenname forename", "lastname familyname surname")
BESIDE = {
    tables.MEMBER_SKILLS: (tables.MEMBERS, "skill", "candidateskills applicantskills keyskills skills"),
    tables.JOB_SKILLS: (tables.JOBS, "skill", "jobskills requiredskills skills"),
    tables.EMPLOYMENT: (tables.MEMBERS, "company", "currentcompany currentemployer"),
}
"""Links that exports give as a column of their member or job: whose, the column it fills, and its headers."""


def table_named(name: str) -> Table | None:
    """`Member Skills 2026` is member_skills, though it also holds the word skills."""
    name = f"_{plain(name)}_"
    for words in ({table: table.name for table in tables.TABLES}, _FILES):
        found = {word: table for table in words for word in words[table].split() if f"_{word}_" in name}
        if found:
            return found[max(found, key=len)]
    return None


def headers(table: Table, column: str, alone: bool) -> list[str]:
    """The squeezed headers that mean `column`, the surest first. `alone` is for a file of just this table."""
    if column in ("member_id", "job_id"):
        return headers(tables.MEMBERS if column == "member_id" else tables.JOBS, "id", alone=False)
    words = _WORDS.get(table, {}).get(column, "").split()
    entity = {tables.MEMBERS: _MEMBER, tables.JOBS: _JOB}.get(table, "").split()
    anywhere = [prefix + word for word in words for prefix in entity]
    if table not in tables.VOCABULARIES:
        anywhere += _ANYWHERE.get(column, "").split()
    return [squeezed(column), *anywhere, *words] if alone else anywhere
