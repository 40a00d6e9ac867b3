"""The graph changes around training."""

import pytest

from app.workflows import explaining, loading, matching, models, postings, shortlisting, training
from app.workflows.requests import PoolName, Request
from graphdb.errors import NearhireError
from graphdb.schema import APPLIED_TO, DECLINED, MEMBER
from ml.store.export import export_snapshot
from tests.app.quickly import listed, quick, scores


def test_neither_a_name_nor_a_hidden_member_changes_any_score(loaded, update):
    training.train(loaded)
    before = scores(loaded)
    update("members", "id,name,email,titles\nm1,Nurse Python,a@example.com,\nm6,,,Chief Nurse\n")
    update("connections", "member_id,other_id\nm6,m4\n")
    update("applications", "member_id,job_id\nm6,j1\nm6,j3\n")
    training.train(loaded)
    assert scores(loaded) == before != []


def test_retraining_at_another_size_rebuilds_the_index_and_replaces_every_list(loaded):
    training.train(loaded)
    loaded.graph.write("MATCH (job:Job {id: 'j2'}) SET job.status = 'closed'")
    version = training.train(quick(loaded, size=12)).version
    found = loaded.graph.read(
        "CALL db.index.vector.queryNodes($i, 99, $v)", i=MEMBER.vector_index, v=[1.0] * 12
    )
    assert len(found) == 11
    entries = loaded.graph.read(
        "MATCH (:Job)-[r:TOP_CANDIDATE|TOP_JOB]-() RETURN DISTINCT r.model_version AS v"
    )
    assert entries == [{"v": version}]
    assert not loaded.graph.read("MATCH (:Job {id: 'j2'})-[r:TOP_CANDIDATE|TOP_JOB]-() RETURN r")


def test_matching_follows_the_graph_without_retraining(loaded, update):
    with pytest.raises(NearhireError, match="nearhire train"):
        listed(loaded, "j1")
    training.train(loaded)
    loaded.graph.write("MATCH (member:Member {id: 'm8'}) SET member.discoverable = false")
    assert "m8" not in listed(loaded, "j1")

    update("members", "id,titles,discoverable\nnew,Data Engineer,\nm3,,false\n")
    update("applications", "member_id,job_id,label\nm1,j1,0\n007,j1,1\n")
    assert models.published(loaded).stale
    assert listed(loaded, "j1")[0] == "new"
    assert not {"m3", "m1", "007"} & set(listed(loaded, "j1"))
    assert not {"m3", "m1"} & set(listed(loaded, "j1", pool=PoolName.all))


def test_shortlists_count_as_answers(loaded, update):
    update("shortlists", "job_id,member_id,stage\nj1,m1,saved\nj4,m5,rejected\nj3,m9,saved\n")
    snapshot = export_snapshot(loaded.graph)

    def pairs(relation):
        ids = [snapshot.nodes[node]["id"].to_numpy() for node in (relation.source, relation.target)]
        return {
            (ids[0][member], ids[1][job])
            for member, job in zip(*snapshot.matrix(relation).nonzero(), strict=True)
        }

    assert pairs(APPLIED_TO) == {("m1", "j3"), ("m5", "j3"), ("m1", "j1")}
    assert pairs(DECLINED) == {("m9", "j3"), ("m5", "j4")}


def test_export_gives_the_whole_graph_or_an_industry_and_no_foreign_node(loaded):
    loaded.graph.write("MATCH (m:Member {id: '7'}) CREATE (m)-[:CONNECTED_TO]->(:Member {id: 'theirs'})")
    whole, health = training.export_graph(loaded), training.export_graph(loaded, industry="Healthcare")
    assert (whole["Member"].num_nodes, whole["CONNECTED_TO"].num_edges) == (11, 2 * 8)  # m6's two are hidden
    assert (list(health["Member"].id), list(health["Job"].id)) == (["7", "NA"], ["j2"])
    assert health["CONNECTED_TO"].edge_index.tolist() == [[0, 1], [1, 0]]
    assert health.validate()


def test_each_node_keeps_its_own_text_and_only_listed_columns_are_read(workspace, tmp_path):
    (tmp_path / "members.csv").write_text(
        "id,titles,hobby,licence\n4,Chef,golf,A\n2,Nurse,golf,B\n6,Pilot,golf,\n"
    )
    loading.load(workspace, [tmp_path])
    members = export_snapshot(workspace.graph, ["licence"]).nodes[MEMBER]
    assert dict(zip(members["id"], members["text"], strict=True)) == {
        "2": "Nurse\nB",
        "4": "Chef\nA",
        "6": "Pilot",
    }


def test_a_rejection_that_is_taken_back_stops_counting(loaded):
    shortlisting.reject(loaded, "j1", "m1", "")
    training.train(loaded)
    assert "m1" not in listed(loaded, "j1", top=99)
    shortlisting.remove(loaded, "j1", "m1")
    assert listed(loaded, "j1", top=99)[0] == "m1"


def test_a_description_is_matched_in_a_graph_that_has_no_job_yet(workspace, small):
    loading.load(workspace, [small.parent / "linkedin-export"])
    home = quick(workspace)
    training.train(home)
    models.matcher(home).warm_up()
    posting = postings.from_text(home, "Nurse\nCompany: Northwind")
    first = matching.for_job(home, posting, Request()).rows[0]
    assert (first["titles"], first["csagnn_score"]) == (["Nurse"], None)
    assert matching.for_member(home, first["member_id"], Request()).rows == []
    explained = explaining.explain_match(home, posting, first["member_id"], Request())
    assert explained.introductions[0].people[0].name == "Mika Sol"
    with pytest.raises(NearhireError, match="no job to learn from"):
        matching.for_job(home, posting, Request(model="csagnn"))
