"""The archive that LinkedIn gives its members, or just its Connections.csv."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import pandas as pd

from etl import contacts, formats, limits, tables
from etl.cells import as_list, cleaned
from etl.headers import squeezed
from etl.limits import File
from etl.options import LoadOptions
from etl.report import Report
from etl.sheet import Sheet
from etl.sources.table_files import text_of
from graphdb.errors import NearhireError

_FILES = {
    "connections.csv": (
        "First Name",
        "Last Name",
        "URL",
        "Email Address",
        "Company",
        "Position",
        "Connected On",
    ),
    "profile.csv": ("First Name", "Last Name", "Headline", "Summary", "Industry", "Geo Location"),
    "positions.csv": ("Company Name", "Title", "Description", "Started On", "Finished On"),
    "education.csv": ("School Name", "Degree Name", "Start Date", "End Date"),
    "skills.csv": ("Name",),
    "email addresses.csv": ("Email Address", "Primary"),
}
"""The columns that are read. A file's header is the row with the first, and any other may be missing."""
_SIGNS = {"connections.csv": "connectedon", "profile.csv": "headline"}
_OWNER = ", its owner"


def takes(path: File) -> bool:
    for file in limits.children(path) if path.is_dir() else [path]:
        if (sign := _SIGNS.get(file.name.lower())) and file.is_file():
            start = squeezed(limits.start_of(file))
            if sign in start and "firstname" in start:
                return True
    return False


def sheets(path: File, options: LoadOptions, report: Report) -> Iterator[Sheet]:
    found = {file.name.lower(): file for file in (limits.children(path) if path.is_dir() else [path])}
    files = {name: _read(found.get(name), columns, options, report) for name, columns in _FILES.items()}

    def sheet(table: tables.Table, file: str, headers: dict[str, str], **more: str | pd.Series) -> Sheet:
        """The rows that have the first of `headers`."""
        cells = files[file][list(headers.values())].set_axis(list(headers), axis=1)
        cells = cells.assign(**more).dropna(subset=next(iter(headers)))
        return Sheet(table, str(found.get(file, path)), cells, headers)

    owner = _owner(files, options)
    me = str(owner["id"])
    people = _connections(files["connections.csv"], me)
    if nameless := len(files["connections.csv"]) - len(people):
        report.notes.append(f"{found['connections.csv']}: left out the rows with no name ({nameless:,}).")
    people = files["connections.csv"] = people[people["id"] != me].drop_duplicates("id")
    ended = files["positions.csv"]["Finished On"].notna()

    yield Sheet.of(tables.MEMBERS, f"{path}{_OWNER}", [owner])
    if "positions.csv" in found:
        role = {"company": "Company Name", "title": "Title", "start": "Started On", "end": "Finished On"}
        yield sheet(tables.EMPLOYMENT, "positions.csv", role, member_id=me, current=(~ended).astype("str"))
    if "education.csv" in found:
        degree = {"school": "School Name", "degree": "Degree Name", "start": "Start Date", "end": "End Date"}
        yield sheet(tables.EDUCATION, "education.csv", degree, member_id=me)
    if "skills.csv" in found:
        yield sheet(tables.MEMBER_SKILLS, "skills.csv", {"skill": "Name"}, member_id=me)
    if "connections.csv" in found:
        ids, file = people["id"], "connections.csv"
        person = {"name": "Name", "email": "Email Address", "profile_url": "URL", "titles": "Titles"}
        yield replace(sheet(tables.MEMBERS, file, person, id=ids), second_hand=True)
        yield sheet(
            tables.CONNECTIONS, file, {"other_id": "id", "connected_at": "Connected On"}, member_id=me
        )
        role = {"company": "Company", "title": "Position"}
        yield sheet(tables.EMPLOYMENT, file, role, member_id=ids, current="true")


def strays(path: File) -> list[File]:
    """What has been put into the archive's folder beside its own files, such as a résumé or jobs.csv."""
    ours = {f"{table.name}.csv" for table in tables.TABLES} - _FILES.keys()
    files = [file for file in limits.children(path) if file.is_file()] if path.is_dir() else []
    return [file for file in files if file.suffix.lower() != ".csv" or file.name.lower() in ours]


def require_one_owner(sheets: Iterable[Sheet], options: LoadOptions) -> None:
    archives = sum(sheet.origin.endswith(_OWNER) for sheet in sheets)
    if options.owner and archives != 1:
        raise NearhireError(
            f"--owner is the owner of one LinkedIn archive, and this load has {archives}. "
            "Load each archive with its own --owner."
        )


def _read(file: File | None, columns: tuple[str, ...], options: LoadOptions, report: Report) -> pd.DataFrame:
    if not file:
        return pd.DataFrame(columns=list(columns), dtype="str")
    return (
        formats.named_columns(text_of(file, options, report), columns, file.name)
        .apply(cleaned)
        .dropna(how="all")
    )


def _names(people: pd.DataFrame) -> pd.Series:
    return cleaned(people["First Name"].fillna("") + " " + people["Last Name"].fillna(""))


def _owner(files: dict[str, pd.DataFrame], options: LoadOptions) -> dict[str, str | None]:
    profiles, roles = files["profile.csv"].head(1), files["positions.csv"]
    profile: dict[str, str] = next(
        iter(profiles.assign(Name=_names(profiles)).fillna("").to_dict("records")), {}
    )
    addresses = files["email addresses.csv"].sort_values("Primary", ascending=False)
    name, email = profile.get("Name"), next(iter(addresses["Email Address"].dropna()), None)
    id = contacts.url_key(options.owner or "")
    if options.owner and not id:
        raise NearhireError(f"--owner '{options.owner}' is not a profile URL such as linkedin.com/in/NAME.")
    # The archive lists the oldest connection last, so a later download gives the same id.
    evidence = email or files["connections.csv"][["First Name", "Connected On"]].tail(1).to_csv(index=False)
    titles = [profile.get("Headline", ""), *roles["Title"].dropna()]
    return {
        "id": id
        or contacts.made_id(name, evidence + ("" if len(files["connections.csv"]) else str(profile))),
        "name": name,
        "titles": as_list(contacts.scrubbed(title) for title in titles),
        "summary": contacts.scrubbed(
            "\n".join([profile.get("Summary", ""), *roles["Description"].dropna()]), name
        ),
        "industry": profile.get("Industry"),
        "locations": profile.get("Geo Location"),
        "email": email,
        "profile_url": options.owner,
    }


def _connections(people: pd.DataFrame, owner: str) -> pd.DataFrame:
    """Those with a name. Older archives have no URLs, and then a person is known to this archive alone."""
    people = people.assign(Name=_names(people)).dropna(subset="Name")
    cells = people[["Name", "URL", "Email Address", "Connected On", "Position"]].fillna("").to_numpy()
    ids = [
        contacts.url_key(url) or contacts.made_id(name, contacts.email_key(email) or owner + since)
        for name, url, email, since, _ in cells
    ]
    titles = [as_list([contacts.scrubbed(position)]) for *_, position in cells]
    return people.assign(id=ids, Titles=titles).astype("str")
