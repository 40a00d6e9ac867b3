"""Skills from text: what is found, and how the links follow the graph."""

import pandas as pd
import pytest

from app.workflows import postings
from app.workflows.requests import Posting
from etl.skills.finder import COLUMNS, Finder

OWN = [
    {"id": "2101", "name": "2101"},
    {"id": "it", "name": "it"},
    {"id": "beekeeping", "name": "Beekeeping", "aliases": "apiculture"},
    {"id": "canvas", "name": "Canvas", "exact_case": "true"},
    {"id": "S1", "name": "Haskell (computer programming)"},
    {"id": "디자이너", "name": "디자이너"},
]
LINKS = "MATCH (x)-[r:MASTERS|REQUIRES]->(s) RETURN x.id, s.name, r.source"


@pytest.fixture(scope="module")
def finder() -> Finder:
    return Finder(pd.DataFrame(OWN, columns=list(COLUMNS)).astype("str"))


@pytest.mark.parametrize(
    ("text", "skills"),
    [
        ("A good communicator who likes to go running", ""),
        ("Knows SQL and Java", "sql,java"),
        ("JavaScript", "javascript"),
        ("Firmware in C and C++.", "c,c++"),
        ("C/C++, C# and .NET; ASP.NET, Node.js", "c,c++,c#,.net,asp.net,node.js"),
        ("Python, R, Go", "python,r,go"),
        ("Go developer", "go"),
        ("Python. Go the extra mile in C-level R&D at a Series C firm, with John R. Smith", "python"),
        ("Excel at teamwork, react quickly and spark joy", ""),
        ("Own our Spark cluster", "spark"),
        ("Postgres, k8s, PowerBI and machine-learning", "postgresql,kubernetes,power bi,machine learning"),
        ("React Native on SQL Server, no SQL", "react native,sql server,sql"),
        ("A vending machine, learning fast", ""),
        ("Room 2101 is where it happens", ""),
        ("APICULTURE, haskell, 디자이너", "beekeeping,S1,디자이너"),
        ("Paints on canvas", ""),
        ("Teaches through Canvas", "canvas"),
    ],
)
def test_what_is_found(finder, text, skills):
    assert ",".join(finder.find(text)) == skills


def test_links_follow_the_text_and_give_way_to_stated_ones(load, rows):
    tables = {"members": "id,summary|m1,Knows SQL and Java", "jobs": "id,title|j1,Java developer"}
    load(**tables)
    assert rows(LINKS) == [
        ("j1", "Java", "extracted"),
        ("m1", "Java", "extracted"),
        ("m1", "SQL", "extracted"),
    ]
    assert load(**tables).counts == []

    load(members="id,summary|m1,Knows SQL and beekeeping", job_skills="job_id,skill|j1,java")
    assert rows(LINKS) == [("j1", "Java", None), ("m1", "SQL", "extracted")]

    load(skills="name|Beekeeping")
    assert ("m1", "Beekeeping", "extracted") in rows(LINKS)

    load(skills="name", job_skills="job_id,skill", sync=True)
    assert rows(LINKS) == [("j1", "Java", "extracted"), ("m1", "SQL", "extracted")]
    assert rows("MATCH (s:Skill) RETURN s.name") == [("Java",), ("SQL",)]


def test_a_pasted_description_gets_the_graphs_nodes(load, workspace, tmp_path):
    load(skills="id,name|S1,PostgreSQL", companies="name|Contoso")
    text = "# Data Engineer\n**Location:** Berlin; Remote\nCompany: Contoso, Inc.\n\nPostgres and Terraform."
    assert postings.from_text(workspace, text) == Posting(
        "Data Engineer", "Postgres and Terraform.", ("Berlin", "Remote"), ("S1",), ("contoso",)
    )
    assert postings.from_text(workspace, text, ["Oslo"]).locations == ("Oslo",)

    (tmp_path / "job.json").write_text('{"@type": "JobPosting", "title": "Postgres DBA"}')
    assert postings.from_file(workspace, tmp_path / "job.json") == Posting("Postgres DBA", skills=("S1",))
