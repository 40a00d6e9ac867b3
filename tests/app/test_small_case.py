"""The small case under default settings, through the command line."""

import csv
import json
import math
import subprocess
import sys

import neo4j
import py2neo
import pytest

from graphdb.schema import NODE_TYPES


@pytest.fixture
def ask(run_cli, trained):
    def run(*arguments):
        result = run_cli(*arguments, "--format", "json", home=trained.home)
        assert result.code == 0, result.stderr
        return json.loads(result.stdout)

    return run


def members(rows):
    return [row["member_id"] for row in rows]


def test_another_client_reads_embeddings_and_scores_with_plain_cypher(trained):
    address = trained.graph.address
    with neo4j.GraphDatabase.driver(address.uri, auth=(address.user, address.password)) as driver:
        for node in NODE_TYPES:
            vectors = [
                row[0] for row in driver.execute_query(f"MATCH (n:{node.label}) RETURN n.embedding")[0]
            ]
            assert all(len(vector) == 64 and all(map(math.isfinite, vector)) for vector in vectors)
            found = driver.execute_query(
                "CALL db.index.vector.queryNodes($index, 99, $vector)",
                index=node.vector_index,
                vector=vectors[0],
            )
            assert len(found.records) == len(vectors)
        for relation in ("TOP_CANDIDATE", "TOP_JOB"):
            entries = [row[0] for row in driver.execute_query(f"MATCH ()-[r:{relation}]->() RETURN r")[0]]
            assert entries
            assert all(
                {"rank", "score", "csagnn_score", "model_version", "scored_at"} <= set(e) for e in entries
            )


def test_py2neo_reads_the_stored_scores(ask, trained):
    address = trained.graph.address
    client = py2neo.Graph(address.uri, auth=(address.user, address.password))
    job = client.nodes.match("Job", id="j1").first()
    entries = sorted(client.match((job, None), "TOP_CANDIDATE"), key=lambda entry: entry["rank"])
    assert [(entry.end_node["id"], entry["score"]) for entry in entries] == [
        (row["member_id"], row["score"]) for row in ask("match", "--job", "j1", "--top", 25)
    ]
    assert entries[0]["scored_at"].year > 2000 and len(entries[0].end_node["embedding"]) == 64
    client.service.connector.close()


def test_connections_rank_people_whose_profiles_are_empty(ask):
    data, nursing = members(ask("match", "--job", "j1")), members(ask("match", "--job", "j2"))
    assert data.index("m2") < data.index("m4")
    assert nursing.index("m4") < nursing.index("m2")


def test_the_location_filter_keeps_commuters_and_unknowns_and_counts_the_rest(ask, run_cli, trained):
    rows = {row["member_id"]: row for row in ask("match", "--job", "j1")}
    assert {"007", "m3", "m8"} <= set(rows) and "m5" not in rows
    assert [id for id, row in rows.items() if row["works_there"]] == ["m3"]
    assert "removed 2 people" in run_cli("match", "--job", "j1", home=trained.home).stderr
    assert "m5" in members(ask("match", "--job", "j1", "--anywhere"))


def test_a_remote_job_with_no_stated_skills(ask):
    new, everyone = (members(ask("match", "--job", "j4", "--pool", pool)) for pool in ("new", "all"))
    assert new[0] == "m9"
    assert members(ask("match", "--job", "j4", "--pool", "applicants")) == ["m5"]
    assert set(everyone) - set(new) == {"m5"}
    assert [row["job_id"] for row in ask("match", "--member", "m5", "--pool", "applicants")] == ["j4"]


@pytest.mark.parametrize("model", ["ranker", "csagnn"])
@pytest.mark.parametrize("owners", ["jobs", "members"])
def test_no_list_holds_a_hidden_member_or_a_closed_job(run_cli, trained, tmp_path, owners, model):
    out = tmp_path / "matches.csv"
    run_cli(
        "export", "matches", "--for", owners, "--top", 99, "--model", model, "--out", out, home=trained.home
    )
    rows = list(csv.DictReader(out.read_text().splitlines()))
    assert list(rows[0]) == ["job_id", "member_id", "rank", "score"]
    assert {row["job_id"] for row in rows} == {"j1", "j2", "j4"}
    assert set(members(rows)) == {"m1", "m2", "m3", "007", "7", "NA", "m4", "m8", "m9"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["match", "--job", "j3"], "closed"),
        (["match", "--member", "m6"], "not discoverable"),
        (["explain", "--job", "j1", "--member", "m6"], "not discoverable"),
        (["match", "--job", "j9"], "no job with the id 'j9'"),
        (["match"], "one of --job"),
    ],
)
def test_what_cannot_be_matched_is_refused(run_cli, trained, arguments, message):
    result = run_cli(*arguments, home=trained.home)
    assert (result.code, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.parametrize("query", [("--job", "j1"), ("--member", "m1")])
def test_a_stored_list_equals_the_live_one_and_the_named_query(ask, query):
    stored, live = ask("match", *query), ask("match", *query, "--top", 99)
    name = "best_candidates" if query[0] == "--job" else "best_jobs"
    named = ask("query", name, "--param", f"{query[0][2:]}={query[1]}", "--param", "top=10")
    for column in ("score", "csagnn_score"):
        assert [row[column] for row in stored] == pytest.approx([row[column] for row in live], abs=1e-4)
        assert [row[column] for row in stored] == [row[column] for row in named]


def test_a_stored_list_needs_no_torch(trained):
    script = (
        "import atexit, sys, app.cli; atexit.register(lambda: print('torch' in sys.modules)); app.cli.main()"
    )
    arguments = ["--home", trained.home, "match", "--job", "j1"]
    printed = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True
    ).stdout
    assert "Ana Ribeiro" in printed and printed.endswith("False\n")


def test_the_explanation_names_connections_and_an_introduction(ask):
    (why,) = ask("explain", "--job", "j1", "--member", "m2")
    listed = next(row for row in ask("match", "--job", "j1") if row["member_id"] == "m2")
    assert sum(why["contributions"].values()) == pytest.approx(listed["score"], abs=1e-4)
    assert set(why["connections"]["effects"]) == {"m1", "m3", "007"}
    assert why["connections"]["score_without_these"] < why["score"] / 2
    assert "Spark" in why["skills"]["inferred"] and not why["skills"]["met"]
    assert [person["id"] for person in why["introductions"][0]["people"]] == ["m3", "m2"]
    assert "m6" not in json.dumps(why) and "Ivo" not in json.dumps(why)


def test_an_applicant_is_explained_by_the_score_among_applicants(ask):
    (listed,) = ask("match", "--job", "j4", "--pool", "applicants")
    assert ask("explain", "--job", "j4", "--member", "m5")[0]["score"] == pytest.approx(
        listed["score"], abs=1e-4
    )


def test_a_description_that_is_not_in_the_graph(ask, tmp_path):
    file = tmp_path / "job.txt"
    file.write_text("Krankenpfleger\nNight shifts on a ward, with patient care.", "utf-8-sig")
    assert set(members(ask("match", "--text", file, "--top", 2))) == {"7", "NA"}
    assert members(ask("match", "--text", file, "--location", "Oslo")) == ["m9", "m8"]


def test_a_description_that_names_its_company_gets_introductions(ask, tmp_path):
    file = tmp_path / "job.txt"
    file.write_text("Pipeline Builder\nCompany: northwind\n\nYou know Spark and SQL.")
    rows = {row["member_id"]: row for row in ask("match", "--text", file)}
    assert rows["m3"]["works_there"] and rows["m2"]["introducers"] == ["Chidi Okafor"]
    assert rows["007"]["introducers"] == ["Chidi Okafor > Bo Lindqvist"]
    (why,) = ask("explain", "--text", file, "--member", "007")
    assert why["score"] == pytest.approx(rows["007"]["score"], abs=1e-4)
    assert [person["id"] for person in why["introductions"][0]["people"]] == ["m3", "m2", "007"]
