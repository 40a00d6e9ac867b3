"""One thing, one node; and the published vocabularies, here as a few invented rows in their layouts."""

import pandas as pd
import pytest

from etl.vocabulary import resolved
from graphdb.schema import COMPANY, SCHOOL, SKILL


@pytest.mark.parametrize(
    ("node", "things"),
    [
        (SKILL, "Postgres|PostgreSQL|postgre sql / C / C++ / C#|C Sharp / .NET / NET"),
        (SKILL, "Go|Go (Programming Language) / Go (game) / AWS|Amazon Web Services (AWS)"),
        (COMPANY, "Contoso|Contoso, Inc.|CONTOSO GmbH & Co. KG|The Contoso Corp|Contoso S.A. / Contoso Labs"),
        (COMPANY, "Visa / Vi / Cisco / Cis / SAS / Inc."),
        (SCHOOL, "The Open University|open  university / TU Berlin|T.U. Berlin / FU Berlin"),
    ],
)
def test_names_of_one_thing(node, things):
    groups = [thing.split("|") for thing in things.split(" / ")]
    names = pd.Series([name for group in groups for name in group])
    ids, nodes = resolved(node, names, pd.DataFrame(columns=["id", "name"], dtype="str"))
    assert [list(group) for _, group in names.groupby(ids, sort=False)] == groups
    assert resolved(node, names[::-1], nodes)[0].sort_index().equals(ids)


def test_onet(checked, tmp_path):
    (tmp_path / "Occupation Data.txt").write_text("O*NET-SOC Code\tTitle\n")
    (tmp_path / "Technology Skills.txt").write_text(
        "O*NET-SOC Code\tExample\tCommodity Code\tCommodity Title\tHot Technology\n"
        "1\tHive weight log HWL\t2\tApiary software\tN\n2\tSmoker\t3\tTools\tN\n3\tSmoker\t3\tTools\tN\n"
    )
    assert checked(tmp_path)[0]["skills"] == [
        {"name": "Hive weight log", "aliases": "HWL", "description": "Apiary software", "exact_case": "true"},
        {"name": "Smoker", "description": "Tools", "exact_case": "true"},
    ]


def test_esco(checked, tmp_path):
    header = "conceptType,conceptUri,preferredLabel,altLabels,skillType\n"
    (tmp_path / "occupations_en.csv").write_text(f"{header}Occupation,u1,beekeeper,\n")
    (tmp_path / "skills_en.csv").write_text(
        f'{header}KnowledgeSkillCompetence,u2,keep bees,"tend hives\nPython"\n'
    )
    assert checked(tmp_path)[0] == {
        "skills": [{"name": "keep bees", "aliases": "tend hives", "esco_uri": "u2"}]
    }
