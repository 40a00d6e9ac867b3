import json

import pytest


def rows(result):
    assert result.code == 0, result.stderr
    return json.loads(result.stdout)


def test_no_argument_lists_the_named_queries(run_cli):
    assert {row["name"]: row["parameters"] for row in rows(run_cli("query", "--format", "json"))} == {
        "best_candidates": ["job", "top"],
        "best_jobs": ["member", "top"],
        "referral_paths": ["job", "member"],
        "runs": ["top"],
        "shown_lists": ["top"],
        "similar_members": ["member", "top"],
        "skill_gaps": ["job", "member"],
    }


def test_ids_stay_text_and_numbers_are_numbers(run_cli):
    given = {
        "job": "7",
        "code": "007",
        "top": "5",
        "min": "-0.5",
        "s": '"5"',
        "l": "[1]",
        "t": "a=b",
        "n": "NaN",
    }
    cypher = "RETURN " + ", ".join(f"${name} AS {name}" for name in given)
    options = [f"--param={name}={value}" for name, value in given.items()]
    assert rows(run_cli("query", cypher, *options, "--format", "json")) == [
        {"job": "7", "code": "007", "top": 5, "min": -0.5, "s": "5", "l": [1], "t": "a=b", "n": "NaN"}
    ]


def test_a_named_query_tells_007_from_7(run_cli, graph):
    graph.write(
        """UNWIND ['007', '7'] AS id
        CREATE (:Job:Nearhire {id: id})-[:TOP_CANDIDATE {rank: 1}]->(:Member:Nearhire {id: 'for ' + id})"""
    )
    for job in ("007", "7"):
        result = run_cli("query", "best_candidates", "--param", f"job={job}", "--format", "json")
        assert [row["member_id"] for row in rows(result)] == [f"for {job}"]


def test_nodes_relationships_and_paths_print(run_cli, graph):
    graph.write(
        """CREATE (:Member:Nearhire {id: 'm', uid: 'Member:m', embedding: [0.5]})
        -[:APPLIED_TO {applied_at: date('2024-02-29')}]->(:Job {id: 'j'})<-[:POSTED]-(:Company {id: 'c'})"""
    )
    assert rows(run_cli("query", "MATCH p = (m:Member)-[r]->()<--() RETURN m, r, p", "--format", "json")) == [
        {
            "m": {"labels": ["Member"], "id": "m"},
            "r": {"type": "APPLIED_TO", "applied_at": "2024-02-29"},
            "p": "(Member m)-[APPLIED_TO]->(Job j)<-[POSTED]-(Company c)",
        }
    ]


def test_a_cut_result_says_so_on_standard_error(run_cli):
    result = run_cli("query", "UNWIND [1, 2, 3] AS i RETURN i", "--max-rows", 2, "--format", "csv")
    assert result.stdout == "i\n1\n2\n"
    assert "first 2 rows" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["best_people"], "best_candidates"),
        (["best_jobs"], "--param member=ID"),
        (["best_jobs", "--param", "member=m", "--param", "top=many"], "whole number"),
        (["RETURN $x", "--param", "x"], "NAME=VALUE"),
        (["RETURN $x"], "Expected parameter"),
        (["MATCH (n RETURN n"], "Invalid input"),
    ],
)
def test_a_mistake_is_one_message(run_cli, arguments, message):
    result = run_cli("query", *arguments)
    assert result.code != 0
    assert message in result.stderr
    assert not result.stdout
