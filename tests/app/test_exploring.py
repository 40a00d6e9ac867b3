"""The workflows behind the People, Network and Insights pages, on the small case."""

from types import SimpleNamespace

import pytest

from app.workflows import insights, inventory, loading, network, people
from graphdb import embeddings, market, revision
from graphdb.errors import NearhireError
from graphdb.schema import COMPANY, MEMBER, SKILL

EVERYTHING = list(network.LAYERS)


@pytest.fixture
def home(workspace, small):
    loading.load(workspace, [small])
    return workspace


def routes(home, member, kind, goal):
    chains, _ = network.between(home, member, kind, goal)
    return [[person.id for person in chain.people] for chain in chains]


def test_a_profile_counts_nobody_who_opted_out(home):
    ana, bo = people.profile(home, "m1"), people.profile(home, "m2")
    assert ana.roles == [("Contoso", "Data Engineer", "2019-05-01", "2024-08-01", False)]
    assert ana.stated_skills == ["Python", "Spark", "SQL"]
    assert not {"uid", "embedding", "loaded_from"} & set(ana.properties)
    assert bo.connections == 3
    assert people.inferred_skills(home, "m2") == {"Python": 2, "SQL": 2, "Spark": 2}
    assert people.inferred_skills(home, "m8") == {}
    with pytest.raises(NearhireError, match="not available"):
        people.profile(home, "m6")


def test_people_they_may_know_are_not_reached_through_someone_who_opted_out(home):
    assert [(row["id"], row["note"]) for row in people.may_know(home, "m2")] == [
        ("m5", "1 mutual connection")
    ]
    assert people.may_know(home, "m9") == people.may_know(home, "m6") == people.may_know(home, "m8") == []


def test_nobody_is_similar_before_training(home):
    assert people.similar(home, "m1") == []


def test_a_picture_grows_by_clicks_and_keeps_to_its_layers(home):
    home.graph.write("MATCH (m:Member {id: 'm2'}) CREATE (m)-[:CONNECTED_TO]->(:Member {uid: 'theirs'})")
    first = network.around(home, "m2", ["Connections"])
    assert set(first.nodes) == {"Member:m2", "Member:m1", "Member:m3", "Member:007"}
    assert first.edges[frozenset({"Member:m1", "Member:m3"})].kind == "aside"
    assert not first.more

    opened = network.around(home, "m2", EVERYTHING, ["Member:m3", "Company:northwind", "Member:m1"])
    assert {"Job:j1", "Member:m5", "Skill:sql"} < set(opened.nodes)
    assert not {"Member:m6", "Job:j3"} & set(opened.nodes)
    assert opened.edges[frozenset({"Member:m1", "Company:contoso"})].kind == "ended"
    assert set(network.around(home, "m2", ["Schools"], ["Member:m3"]).nodes) == {
        "Member:m2",
        "School:tu berlin",
    }
    assert network.around(home, "m6", EVERYTHING).nodes == {}


def test_a_hub_is_drawn_a_page_at_a_time(home):
    home.graph.write(
        """MATCH (hub:Member {id: 'm8'}) UNWIND range(1, 5001) AS n
        CREATE (hub)-[:CONNECTED_TO]->
               (:Member:Nearhire {id: 'f' + n, uid: 'Member:f' + n, discoverable: n > 1})"""
    )
    first = network.around(home, "m8", EVERYTHING)
    [(click, more)] = first.more.items()
    assert (len(first.nodes), more.hidden) == (13, 4988)
    assert network.around(home, "m8", EVERYTHING, [click]).more[click].hidden == 4976
    full = network.around(home, "m8", EVERYTHING, [click] * 50)
    assert (len(full.nodes), full.more[click].hidden) == (150, 4851)
    assert insights.best_connected(home, 1)[0]["count"] == 5000


def test_paths_run_over_connections_between_discoverable_people(home):
    assert routes(home, "m5", MEMBER, "007") == [["m5", "m1", "m2", "007"]]
    assert routes(home, "007", COMPANY, "northwind") == [["007", "m2", "m3"]]
    assert routes(home, "m3", COMPANY, "northwind") == [["m3"]]
    assert routes(home, "m2", COMPANY, "contoso") == []  # m1 has left
    for start, goal in [("m2", "m9"), ("m2", "m6"), ("m6", "m2"), ("m2", "m2"), ("m2", "nobody")]:
        assert routes(home, start, MEMBER, goal) == []

    home.graph.write(
        """MATCH (m:Member {id: 'm9'}), (c:Company {id: 'northwind'})
        CREATE (m)-[:WORKED_AT {current: true}]->(c)"""
    )
    assert routes(home, "m3", MEMBER, "m9") == []  # colleagues need not know each other


def test_supply_and_demand_follow_the_data(home):
    before = insights.skill_market(home)
    assert (before.people, before.jobs) == (10, 3)
    assert before.skills.loc["spark"].tolist() == ["Spark", 3, 1]
    assert before.scarcest(1)["people_per_job"].tolist() == [1]

    home.graph.write("MATCH (m:Member {id: 'm5'}) SET m.discoverable = false")
    home.graph.write(revision.BUMP)
    assert insights.skill_market(home).skills.loc["spark", "people"] == 2


def test_a_pool_with_no_skills_has_an_empty_market(workspace):
    assert inventory.is_empty(workspace)
    assert insights.skill_market(workspace).scarcest(5).empty


def test_connectors_and_whereabouts(home):
    assert {row["id"]: row["count"] for row in insights.best_connected(home, 2)} == {"m1": 3, "m2": 3}
    talent = ["m1", "m2", "m6", "m9"]
    assert market.knowing(home.graph, talent, 2) == {"m3": 2, "007": 1}
    assert market.knowing(home.graph, talent, 5, "j1") == {"m3": 2}
    assert market.whereabouts(home.graph, ["m1", "m6"]) == [
        {"employers": [], "schools": ["TU Berlin"], "locations": ["Berlin"]}
    ]


def test_the_map_keeps_like_skills_together(home, monkeypatch):
    monkeypatch.setattr(
        insights.models, "require_published", lambda _: SimpleNamespace(version="v", fingerprint="")
    )
    vectors = {
        "python": [1, 0.1, 0],
        "sql": [1, 0, 0.1],
        "patient care": [0, 1, 0.1],
        "critical care": [0.1, 1, 0],
    }
    with home.publishing() as lease:
        embeddings.write(lease, SKILL, list(vectors), list(vectors.values()), "v")
        embeddings.write(lease, SKILL, ["spark"], [[1, 0, 0]], "older")
    x = insights.skill_map(home)["x"]
    assert set(x.index) == set(vectors)
    assert abs(x["python"] - x["sql"]) < abs(x["python"] - x["patient care"]) / 5
