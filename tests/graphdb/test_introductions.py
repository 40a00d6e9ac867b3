from collections.abc import Iterable
from datetime import date
from itertools import combinations, pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from graphdb import introductions as search
from graphdb.connection import Graph
from graphdb.introductions import introductions
from graphdb.schema import JOB
from graphdb.ties import Role

NOW = "9999-12-31"


def build(
    graph: Graph, connections: Iterable[str], insiders: Iterable[str], hidden: Iterable[str] = ()
) -> None:
    """Job j1 at Northwind, and members named in pairs such as `a-b`."""
    pairs = [pair.split("-") for pair in connections]
    graph.write("MATCH (n:Nearhire) DETACH DELETE n")
    graph.write(
        """
        CREATE (:Company:Nearhire {uid: 'Company:Northwind', id: 'Northwind', name: 'Northwind'})
               -[:POSTED]->(:Job:Nearhire {uid: 'Job:j1', id: 'j1'})
        FOREACH (id IN $ids | CREATE (:Member:Nearhire
            {uid: 'Member:' + id, id: id, name: toUpper(id), discoverable: NOT id IN $hidden}))
        WITH 1 AS done UNWIND $pairs AS pair
        MATCH (a:Nearhire {uid: 'Member:' + pair[0]}), (b:Nearhire {uid: 'Member:' + pair[1]})
        CREATE (a)-[:CONNECTED_TO]->(b)
        """,
        ids=sorted({*insiders, *(id for pair in pairs for id in pair)}),
        pairs=pairs,
        hidden=list(hidden),
    )
    attach(graph, insiders, "WORKED_AT", "Northwind", current=True)


def attach(graph: Graph, members: Iterable[str], relation: str, name: str, **properties: object) -> None:
    label = {"WORKED_AT": "Company", "STUDIED_AT": "School"}[relation]
    graph.write(
        f"""
        MERGE (place:{label}:Nearhire {{uid: '{label}:' + $name, id: $name, name: $name}})
        WITH place UNWIND $members AS id MATCH (member:Nearhire {{uid: 'Member:' + id}})
        CREATE (member)-[r:{relation}]->(place) SET r = $properties
        """,
        members=list(members),
        name=name,
        properties=properties,
    )


def paths(graph: Graph, member: str, limit: int = 3) -> list[str]:
    found = introductions(graph, JOB.uid("j1"), [member], limit)[member]
    return ["-".join(person.id for person in introduction.people) for introduction in found]


def test_the_small_case(graph):
    build(
        graph, ["m1-m2", "m2-m3", "007-m2", "m1-m3", "m4-7", "m6-m2", "m6-m9", "m5-m1"], ["m3", "m6"], ["m6"]
    )
    found = introductions(graph, JOB.uid("j1"), ["m2", "m4", "m6", "m9", "m3", "nobody"])
    [introduction] = found.pop("m2")
    assert [(person.id, person.name) for person in introduction.people] == [("m3", "M3"), ("m2", "M2")]
    assert [tie.sentence for tie in introduction.ties] == ["1 mutual connection"]
    assert found == {"m4": [], "m6": [], "m9": [], "m3": [], "nobody": []}
    assert paths(graph, "m5") == ["m3-m1-m5"]
    assert introductions(graph, JOB.uid("no such job"), ["m2"]) == {"m2": []}


def test_ties_rank_the_insiders(graph):
    insiders = ["after", "colleague", "classmate", "undated"]
    build(graph, [f"{insider}-m" for insider in insiders], insiders)
    attach(graph, ["m"], "WORKED_AT", "Contoso", start=date(2015, 1, 1), end=date(2019, 1, 1))
    attach(graph, ["colleague"], "WORKED_AT", "Contoso", start=date(2018, 1, 1), end=date(2021, 1, 1))
    attach(graph, ["after"], "WORKED_AT", "Contoso", start=date(2020, 1, 1), end=date(2021, 1, 1))
    attach(graph, ["undated"], "WORKED_AT", "Contoso")
    attach(graph, ["m", "classmate", "colleague"], "STUDIED_AT", "TU Berlin")
    assert [
        (i.people[0].id, i.ties[0].sentence) for i in introductions(graph, JOB.uid("j1"), ["m"], 4)["m"]
    ] == [
        ("colleague", "worked together at Contoso; both studied at TU Berlin"),
        ("undated", "both worked at Contoso"),
        ("classmate", "both studied at TU Berlin"),
        ("after", "connected"),
    ]
    assert paths(graph, "m", 1) == ["colleague-m"]


def test_shorter_first_then_the_strongest_path_of_each_insider(graph):
    build(graph, ["a-m", "b-x", "x-m", "b-y", "y-m", "c-z", "z-x", "d-w", "w-z"], "abcd")
    attach(graph, "bym", "WORKED_AT", "Contoso", current=True)
    assert paths(graph, "m", 9) == ["a-m", "b-y-m", "c-z-x-m"]


def test_a_former_employee_is_no_insider(graph):
    build(graph, ["a-m"], [])
    attach(graph, "a", "WORKED_AT", "Northwind", current=False)
    assert paths(graph, "m") == []


def test_nodes_of_other_applications_are_not_read(graph):
    build(graph, ["a-m", "b-x"], "ab")
    graph.write(
        """
        MATCH (p:Member:Nearhire), (company:Company:Nearhire)
        MERGE (foreign:Member {id: 'foreign'})-[:WORKED_AT {current: true}]->(company)
        MERGE (foreign)-[:CONNECTED_TO]->(p)
        """
    )
    try:
        [introduction] = introductions(graph, JOB.uid("j1"), ["m"])["m"]
        assert introduction.ties[0].mutual_connections == 0
    finally:
        graph.write("MATCH (foreign:Member {id: 'foreign'}) DETACH DELETE foreign")


def test_a_hub_past_the_budget_keeps_its_best_introduction(graph, monkeypatch):
    monkeypatch.setattr(search, "MEMBER_BUDGET", 10)
    crowd = [f"x{number}" for number in range(200)]
    build(graph, [f"{x}-{end}" for x in crowd for end in "am"] + ["b-x150"], "ab")
    attach(graph, ["m", "x199"], "WORKED_AT", "Contoso", current=True)
    assert paths(graph, "m") == ["a-x199-m", "b-x150-m"]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (("2015", "2019"), ("2018", NOW), True),
        (("2015", "2019"), ("2020", None), False),
        ((None, NOW), (None, NOW), True),
        ((None, NOW), ("2015", "2019"), None),
        ((None, "2017"), ("2015", "2019"), True),
        ((None, None), ("2015", "2019"), None),
    ],
)
def test_overlap_with_missing_dates(one, other, expected):
    one, other = Role("c", "Contoso", *one), Role("c", "Contoso", *other)
    assert one.overlaps(other) is other.overlaps(one) is expected


PEOPLE = "abcdefg"
SOME = st.sets(st.sampled_from(PEOPLE), max_size=3)


@settings(
    derandomize=True,
    deadline=None,
    max_examples=30,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    pairs=st.sets(st.sampled_from(list(combinations(PEOPLE, 2))), min_size=4, max_size=11),
    insiders=SOME,
    hidden=SOME,
)
def test_agrees_with_a_breadth_first_search(graph, pairs, insiders, hidden):
    build(graph, map("-".join, pairs), insiders, hidden)
    contacts = {p: {q for q in PEOPLE if {(p, q), (q, p)} & pairs and not {p, q} & hidden} for p in PEOPLE}
    for member, found in introductions(graph, JOB.uid("j1"), list(PEOPLE), limit=3).items():
        hops, frontier = {member: 0}, {member}
        for distance in (1, 2, 3):
            reached = {q for p in frontier for q in contacts[p]} - hops.keys()
            hops |= dict.fromkeys(reached, distance)
            frontier = reached - insiders
        assert {i.people[0].id: len(i.ties) for i in found} == {p: hops[p] for p in insiders if hops.get(p)}
        assert found == sorted(found, key=lambda i: (len(i.ties), -i.strength))
        for introduction in found:
            assert introduction.people[-1].id == member
            for (a, b), tie in zip(pairwise(introduction.people), introduction.ties, strict=True):
                assert b.id in contacts[a.id]
                assert tie.mutual_connections == len(contacts[a.id] & contacts[b.id])
