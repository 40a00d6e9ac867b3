"""Later loads: what they change, and what they must leave."""

from datetime import date

import pandas as pd
import pytest

from etl.tables import CONNECTIONS
from graphdb import revision
from graphdb.bulk import reading
from graphdb.bulk.records import FROM, TO

PAIRS = "MATCH (m)-[r:APPLIED_TO|DECLINED]->(j) RETURN m.id, type(r)"
SKILLS = "MATCH (s:Skill) RETURN s.id, s.name, COUNT { (s)<-[:MASTERS]-() }"


def test_a_blank_or_missing_cell_keeps_what_is_stored(load, graph, rows):
    load(members="id,name,discoverable,team|m1,Ann,no,ops", jobs="id,status|j1,closed")
    graph.write("MATCH (m:Member) SET m.embedding = [1.0]")
    token = revision.current(graph)
    report = load(members="id,name,discoverable|m1,Anna,", jobs="id|j1")
    assert report.counts == [("Member", 0, 1, 0)]
    assert rows("MATCH (m:Member), (j:Job) RETURN m.name, m.discoverable, m.team, m.embedding, j.status") == [
        ("Anna", False, "ops", [1.0], "closed")
    ]
    assert revision.current(graph) != token


@pytest.mark.parametrize(
    ("update", "left"),
    [
        ({"jobs": "id,status|j1,closed"}, ["m1j2", "m2j2"]),
        ({"members": "id,discoverable|m1,false"}, ["m2j1", "m2j2"]),
        ({"applications": "member_id,job_id,label|m1,j1,0"}, ["m1j2", "m2j1", "m2j2"]),
        ({"members": "id,name|m1,Ann", "jobs": "id,title|j1,Cook"}, ["m1j1", "m1j2", "m2j1", "m2j2"]),
    ],
)
def test_stored_lists_lose_what_is_ruled_out(load, graph, rows, update, left):
    load(members="id|m1|m2", jobs="id|j1|j2")
    graph.write("MATCH (m:Member), (j:Job) CREATE (m)-[:TOP_JOB]->(j)-[:TOP_CANDIDATE]->(m)")
    load(**update)
    listed = rows("MATCH (m:Member)-[:TOP_JOB|TOP_CANDIDATE]-(j) RETURN m.id + j.id, count(*)")
    assert listed == [(pair, 2) for pair in left]


def test_the_latest_application_counts_and_the_metapaths_follow(load, rows):
    header, shared = "member_id,job_id,applied_at,label", "MATCH (a)-[:CO_APPLY]->(b) RETURN a.id, b.id"
    load(members="id|m1|m2", jobs="id|j1", applications=f"{header}|m1,j1,2026-02,0|m1,j1,2026-01,1|m2,j1,,")
    assert rows(PAIRS) == [("m1", "DECLINED"), ("m2", "APPLIED_TO")]
    assert load(applications=f"{header}|m1,j1,2026-01,1|m1,j1,,").counts == []

    load(applications=f"{header}|m1,j1,2026-03,")
    assert rows(PAIRS) == [("m1", "APPLIED_TO"), ("m2", "APPLIED_TO")]
    assert rows(shared) == [("m1", "m2")]

    load(applications=f"{header}|m2,j1,,0")
    assert rows(shared) == []


def test_two_roles_are_two_relationships_and_one_can_end(load, rows):
    header = "member_id,company,title,start,end,current"
    load(members="id|m1", employment=f"{header}|m1,Acme,Cook,2020,,|m1,ACME,Chef,2022,,|m1,Acme,,,,yes")
    assert load(employment=f"{header}|m1,Acme,Cook,2020,2022,|m1,Acme,,,,").counts == [("WORKED_AT", 0, 1, 0)]
    assert rows("MATCH ()-[r:WORKED_AT]->({name: 'Acme'}) RETURN r.title, r.end, r.current") == [
        ("Chef", None, True),
        ("Cook", date(2022, 1, 1), False),
        (None, None, True),
    ]


def test_a_job_has_one_poster(load, rows):
    load(jobs="id,company|j1,Acme|j2,Acme")
    load(jobs="id,company|j1,Contoso|j2,")
    assert rows("MATCH (c)-[:POSTED]->(j) RETURN c.name, j.id") == [("Acme", "j2"), ("Contoso", "j1")]


def test_names_merge_across_case_and_spacing_only(load, rows):
    load(members="id|m1|m2", member_skills="member_id,skill|m1,Power BI|m1,C|m1,C++|m1,C#|m1,.NET|m1,NET")
    load(member_skills="member_id,skill|m2,powerbi|m2,POWER  BI|m2,c++")
    expected = {"Power BI": 2, "C": 1, "C++": 2, "C#": 1, ".NET": 1, "NET": 1}
    assert {name: members for _, name, members in rows(SKILLS)} == expected


def test_a_vocabulary_table_names_new_and_existing_nodes(load, rows):
    load(members="id|m1|m2", member_skills="member_id,skill|m1,python")
    tables = {
        "skills": "id,name,aliases|S1,Python,|S2,PostgreSQL,Postgres;pg|,Go,golang",
        "member_skills": "member_id,skill|m2,S1|m1,postgres|m2,S2|m2,Golang",
    }
    load(**tables)
    assert rows(SKILLS) == [("S2", "PostgreSQL", 2), ("go", "Go", 1), ("python", "Python", 2)]
    assert load(**tables).counts == []


def test_a_stated_skill_is_not_marked_as_extracted(load, rows):
    load(members="id|m1", member_skills="member_id,skill,source|m1,A,extracted|m1,B,|m1,C,extracted")
    load(member_skills="member_id,skill,source|m1,A,|m1,B,extracted")
    assert rows("MATCH ()-[r:MASTERS]->(s) RETURN s.name, r.source") == [
        ("A", None),
        ("B", None),
        ("C", "extracted"),
    ]


def test_an_old_file_does_not_undo_later_work_on_a_shortlist(load, graph, rows):
    shortlists = "job_id,member_id,stage,updated_at|j1,m1,new,2020-01-01"
    load(members="id|m1", jobs="id|j1", shortlists=shortlists)
    graph.write("MATCH ()-[r:SHORTLISTED]->() SET r.stage = 'offer', r.updated_at = datetime()")
    assert load(shortlists=shortlists).counts == []
    assert rows("MATCH (:Job)-[r:SHORTLISTED]->(:Member) RETURN r.stage") == [("offer",)]


@pytest.mark.parametrize("hub", [1, 100])
def test_only_the_named_pairs_are_read_around_a_hub_too(load, graph, monkeypatch, hub):
    monkeypatch.setattr(reading, "HUB", hub)
    header = "member_id,other_id,connected_at"
    load(members="id|a|b|c|d|e|f", connections=f"{header}|a,b,1969-12-31T23:59:59|a,c,|a,d,2020|a,e,|b,c,")
    named = pd.DataFrame({FROM: ["a", "a", "a", "nobody"], TO: ["b", "c", "f", "b"]})
    found = reading.Stored(graph).between(CONNECTIONS.shape, ["connected_at"], named)
    assert sorted(found.fillna("").to_numpy().tolist()) == [
        ["a", "b", "1969-12-31T23:59:59Z"],
        ["a", "c", ""],
    ]
    assert load(connections=f"{header}|c,a,2021|a,d,2020|a,f,").counts == [("CONNECTED_TO", 1, 1, 0)]
