"""On the user's own server, nothing of theirs is changed, however much it looks like nearhire's."""

import pytest

from app.workflows import loading, training
from app.workflows.refreshing import refresh
from etl.options import LoadOptions
from graphdb.bulk import writing
from tests.app.quickly import listed, quick

_ALIKE = """
    CREATE (m:Member {id: 'm1', uid: 'Member:m1', loaded_from: 'default', embedding: [1.0, 2.0]}),
           (j:Job {id: 'j1', uid: 'Job:j1', loaded_from: 'default', status: 'closed'}),
           (other:Member {id: 'theirs', discoverable: false}),
           (m)-[:APPLIED_TO]->(j)<-[:APPLIED_TO]-(other)-[:CO_APPLY {weight: 9}]->(m),
           (m)-[:TOP_JOB {rank: 1}]->(j)-[:TOP_CANDIDATE {rank: 1}]->(m)-[:MASTERS]->(:Skill {id: 'python'}),
           (:Model {id: 'old', current: true}), (:Weights {id: 'old'}), (:Load {id: 'x'}),
           (:Run {outcome: 'running'}), (:Revision {uid: 'Revision:graph', format: 99}),
           (:Lease {uid: 'Lease:writer', place: 'there', expires_at: datetime() + duration('P1D')})
"""
_INDEXES = {
    "their_vectors": "VECTOR INDEX their_vectors FOR (n:Member) ON n.embedding "
    "OPTIONS {indexConfig: {`vector.dimensions`: 2}}",
    "their_runs": "INDEX their_runs FOR (n:Run) ON n.outcome",
    "their_ids": "INDEX their_ids FOR (n:Member) ON n.id",
    "their_keys": "CONSTRAINT their_keys FOR (n:School) REQUIRE n.id IS UNIQUE",
}


def theirs(graph):
    return graph.read(
        """MATCH (n) WHERE NOT n:Nearhire
        RETURN labels(n), properties(n), COLLECT {
            MATCH (n)-[r]-(other) RETURN [type(r), properties(r), elementId(other)] ORDER BY elementId(r)
        } ORDER BY elementId(n)"""
    ), graph.read("SHOW INDEXES YIELD name, createStatement WHERE name IN $names", names=list(_INDEXES))


@pytest.fixture
def graph(workspace):
    yield workspace.graph
    for drop in ("INDEX their_runs", "INDEX their_ids", "CONSTRAINT their_keys"):
        workspace.graph.write(f"DROP {drop} IF EXISTS")


def test_their_nodes_relationships_and_indexes_survive(workspace, graph, small, tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "BATCH", 50)
    graph.write(_ALIKE)
    for ours in ("nearhire_member_id", "nearhire_school_id"):  # from earlier tests
        graph.write(f"DROP INDEX {ours} IF EXISTS")
    for index in _INDEXES.values():
        graph.write(f"CREATE {index}")
    before = theirs(graph)

    loading.load(workspace, [small])
    training.train(home := quick(workspace))
    assert "m1" in listed(home, "j1")
    (tmp_path / "members.csv").write_text("id\nm2\n")
    (tmp_path / "jobs.csv").write_text("id\nj2\n")
    loading.load(home, [tmp_path], LoadOptions(sync=True), lambda _: True)
    assert refresh(home).outcome == "rescored"
    loading.accept_unfinished(home)

    assert theirs(graph) == before
    assert len(before[1]) == len(_INDEXES)
