"""The cookbook's queries, taken from the page, on the trained small case."""

import json
import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "cookbook.md").read_text("utf-8")
RECIPES = dict(re.findall(r"^### (.+?)\n.*?```cypher\n(.*?)```", PAGE, re.MULTILINE | re.DOTALL))

ANSWERS = {
    "Whether the scores are up to date": ({}, "up_to_date", [[True]]),
    "Open jobs that need attention": ({}, "job_id applicants", [["j1", 0], ["j2", 0], ["j4", 1]]),
    "Applications and declines by month": (
        {},
        "month applications declines",
        [["2026-03-01", 2, 1], ["2026-12-01", 1, 0]],
    ),
    "Jobs that draw the same applicants": ({"job": "j4"}, "job_id applicants", [["j3", 1]]),
    "People with all of these skills": (
        {"skills": '["python", "spark"]'},
        "member_id",
        [["m1"], ["m3"], ["m5"]],
    ),
    "Skills that go with another": (
        {"skill": "spark"},
        "skill people",
        [["Python", 3], ["Airflow", 1], ["SQL", 1]],
    ),
    "Whom to ask for referrals": ({"job": "j1"}, "insider_id member_ids", [["m3", ["m1", "m2"]]]),
    "A company's former staff": ({"company": "contoso"}, "member_id left_on", [["m1", "2024-08-01"]]),
    "How much rests on the network": (
        {},
        "has_skills has_connections people",
        [[False, False, 1], [False, True, 2], [True, True, 7]],
    ),
}
"""Parameters, columns and rows, for the recipes that no model bears on."""
CHECKED_APART = {
    "The best three for every open job",
    "Matches that hold both ways",
    "People whom many jobs compete for",
    "Skills in short supply",
    "Open jobs like this one",
}


@pytest.fixture
def cook(run_cli, trained):
    def run(recipe, columns, **parameters):
        given = [part for name, value in parameters.items() for part in ("--param", f"{name}={value}")]
        result = run_cli("query", RECIPES.get(recipe, recipe), *given, "--format", "json", home=trained.home)
        assert result.code == 0, result.stderr
        return [[row[column] for column in columns.split()] for row in json.loads(result.stdout)]

    return run


def test_every_recipe_is_checked():
    assert set(RECIPES) == set(ANSWERS) | CHECKED_APART
    assert len(RECIPES) == PAGE.count("```cypher")


@pytest.mark.parametrize("recipe", ANSWERS)
def test_a_recipe_gives_the_known_answer(cook, recipe):
    parameters, columns, rows = ANSWERS[recipe]
    assert cook(recipe, columns, **parameters) == rows


def test_the_recipes_on_scores_agree_with_the_stored_lists(cook):
    lists = {job: cook("best_candidates", "member_id rank", job=job) for job in ("j1", "j2", "j4")}
    best = [[job, *entry] for job, entries in lists.items() for entry in entries[:3]]
    assert cook("The best three for every open job", "job_id member_id rank") == best

    mutual = [row for row in best if cook("best_jobs", "job_id", member=row[1])[0] == row[:1]]
    assert mutual and cook("Matches that hold both ways", "job_id member_id rank") == mutual

    listed = [member for entries in lists.values() for member, _ in entries]
    wanted = dict(cook("People whom many jobs compete for", "member_id jobs"))
    assert wanted == {member: listed.count(member) for member in listed}


def test_the_scarcest_skill_comes_first_and_an_opt_out_is_not_counted(cook):
    rows = cook("Skills in short supply", "skill jobs people")
    assert rows[0][1:] == [1, 1] and ["Spark", 1, 3] in rows[-2:]


def test_similar_jobs_are_other_open_ones(cook):
    found = dict(cook("Open jobs like this one", "job_id score", job="j1"))
    assert set(found) == {"j2", "j4"} and all(0 <= score <= 1 for score in found.values())
