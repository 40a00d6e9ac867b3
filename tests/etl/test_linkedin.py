"""LinkedIn archives, and people who come from several sources."""

import shutil

import pytest

from graphdb.errors import NearhireError

MIKA, OMAR = "https://example.com/in/mika-sol", "https://example.com/in/omar-saleh"
ROLES = "MATCH (m)-[r:WORKED_AT {current: true}]->(c) RETURN m.name, c.name, toString(r.start)"


def test_an_archive(checked, cases):
    tables, report = checked(cases / "linkedin-export")
    owner, *others = tables["members"]
    assert owner | {"id": ""} == {
        "id": "",
        "name": "Mika Sol",
        "titles": "Engineering Manager\x1fDeveloper",
        "summary": "Leads a data team.",
        "industry": "Software Development",
        "locations": "Berlin, Germany",
    }
    assert [member["name"] for member in others] == ["Lea Brandt", "Omar Saleh, PhD", "Lea Brandt"]
    assert [link["connected_at"][:10] for link in tables["connections"]] == [
        "2023-01-05",
        "2021-03-17",
        "2019-11-30",
    ]
    assert [note.partition(": ")[2] for note in report.notes] == ["left out the rows with no name (1)."]


@pytest.mark.parametrize("wrapped", [False, True])
def test_zipped_or_not(checked, cases, tmp_path, wrapped):
    folder = cases / "linkedin-export"
    shutil.make_archive(tmp_path / "export", "zip", *((cases, folder.name) if wrapped else (folder,)))
    assert checked(tmp_path / "export.zip")[0] == checked(folder)[0]


@pytest.mark.parametrize(("kept", "members"), [("Connections.csv", 4), ("Profile.csv", 1)])
def test_an_archive_that_lacks_files_loads_what_is_there(checked, cases, tmp_path, kept, members):
    shutil.copy(cases / "linkedin-export" / kept, tmp_path)
    assert len(checked(tmp_path)[0]["members"]) == members


def test_colleagues_pool_into_one_network(load, cases, rows):
    load(cases / "linkedin-export", owner=MIKA)
    load(cases / "linkedin-colleague", owner=OMAR)
    assert rows("RETURN COUNT { (:Member) }, COUNT { ()-[:CONNECTED_TO]->() }") == [(5, 5)]
    assert rows(ROLES) == [
        ("Lea Brandt", "City Clinic", None),
        ("Lea Brandt", "Northwind", None),
        ("Mika Sol", "Northwind", "2020-01-01"),
        ("Omar Saleh, PhD", "Contoso", None),
        ("Tove Aas", "Contoso", None),
    ]
    assert rows("MATCH (m {name: 'Mika Sol'}) RETURN m.titles") == [(["Engineering Manager", "Developer"],)]
    assert load(cases / "linkedin-colleague", owner=OMAR).counts == []


def test_without_owners_the_likely_duplicates_are_named(checked, cases):
    archives = cases / "linkedin-export", cases / "linkedin-colleague"
    note = checked(*archives)[1].notes[-1]
    assert "Mika Sol (" in note and "Omar Saleh, PhD (" in note and "Lea" not in note
    with pytest.raises(NearhireError, match="its own --owner"):
        checked(*archives, owner=MIKA)


def test_people_merge_on_email_or_url_and_keep_both_ids(load, rows):
    header = "id,name,email,profile_url,discoverable"
    load(members=f"{header}|a,Ann,ann@example.com,,no|b,Bo,,linkedin.com/in/bö,|c,Cy,,,", jobs="id|j1")
    others = f"{header}|1,Ann,ANN@example.com,,|2,Bo,,https://de.linkedin.com/in/B%C3%B6/?trk=x,|3,Cy,,,"
    load(members=others, source="ats")
    load(applications="member_id,job_id|2,j1")
    assert rows(
        "MATCH (m:Member) RETURN m.id, m.other_ids, m.discoverable, COUNT { (m)-[:APPLIED_TO]->() }"
    ) == [
        ("3", None, True, 0),
        ("a", ["1"], False, 0),
        ("b", ["2"], True, 1),
        ("c", None, True, 0),
    ]
    assert load(members=others, source="ats", sync=True).counts == []


def test_a_shared_address_or_a_placeholder_merges_nobody(checked, files):
    first = files(members="id,email|a,jobs@example.com|b,jobs@example.com|c,n/a")
    second = files(members="id,email|1,jobs@example.com|2,n/a")
    assert len({member["id"] for member in checked(first, second)[0]["members"]}) == 5


def test_other_files_in_an_archives_folder_load_too(checked, cases, files):
    folder = files(jobs="id|j1", messages="FROM,TO|a,b")
    shutil.copy(cases / "linkedin-export" / "Connections.csv", folder)
    (folder / "cv.txt").write_text("Ann Lee\nNurse")
    tables, _ = checked(folder)
    assert (len(tables["members"]), len(tables["jobs"])) == (5, 1)
