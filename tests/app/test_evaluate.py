"""`nearhire evaluate` and `--model`, through the command line on real Neo4j."""

import csv
import io
import json
import re
import subprocess
import sys

import pytest
from streamlit.testing.v1 import AppTest

from app.explorer import session
from app.workflows import evaluating, loading, training
from app.workspace import Workspace
from ml.config import MatchingConfig
from ml.recommenders.registry import MODELS

MARKUP = "<img src=x onerror=alert(1)>"
BRIEF = "max_rounds = 1\nround_steps = 2\n"


@pytest.fixture
def home(workspace, small):
    """The small case, with small encoders and short schedules."""
    with (workspace.home / "settings.toml").open("a") as settings:
        settings.write(f'[matching.text]\ntitle_encoder = "{MatchingConfig().text.token_encoder}"\n')
        settings.write(f"[matching.whin]\n{BRIEF}[matching.csagnn]\n{BRIEF}")
    loading.load(workspace, [small])
    return Workspace(workspace.home)


@pytest.fixture
def history(home, tmp_path):
    """Adds enough undated applications to split, in an industry whose name is markup."""
    tables = {
        "members": ["id,name,titles,industry", *(f"person-{n},Zebulon {n},Cook,{MARKUP}" for n in range(30))],
        "jobs": ["id,title,industry", *(f"k{n},Cook {n},{MARKUP}" for n in range(8))],
        "applications": [
            "member_id,job_id",
            *(f"person-{n},k{(n + k) % 8}" for n in range(30) for k in (0, 1, 3)),
        ],
    }
    for table, lines in tables.items():
        (tmp_path / f"{table}.csv").write_text("\n".join(lines))
    loading.load(home, [tmp_path / f"{table}.csv" for table in tables])


@pytest.fixture
def ask(run_cli):
    def run(*arguments):
        result = run_cli(*arguments, "--format", "json")
        assert result.code == 0, result.stderr
        return json.loads(result.stdout)

    return run


def published(graph):
    """The models, every embedding and every stored score."""
    nodes = "MATCH (n) WHERE n:Model OR n.embedding IS NOT NULL RETURN properties(n) ORDER BY elementId(n)"
    scores = "MATCH ()-[r:TOP_CANDIDATE|TOP_JOB]->() RETURN elementId(r), properties(r) ORDER BY elementId(r)"
    return graph.read(nodes), graph.read(scores)


def explorer_page(home):
    session.serve_from(home)
    page = AppTest.from_string("from app.explorer.pages import evaluation; evaluation.show()").run()
    assert not page.exception
    return page


def test_evaluate_reports_and_leaves_what_is_published_as_it_was(home, history, ask, run_cli, tmp_path):
    training.train(home)
    before = published(home.graph)
    assert all(before)
    assert "nearhire evaluate" in explorer_page(home).info[0].value

    models = [f"--model={name}" for name in ("ranker", "itemknn", "emb-ihl")]
    rows = ask("evaluate", *models, "--by-industry", "--out", tmp_path / "copy.html")
    assert {row["industry"] for row in rows} == {None, MARKUP}
    found = {(r["model"], r["group"], r["metric"]): r for r in rows if not r["industry"]}
    assert found["itemknn", "all", "auc"]["value"] > 0.5
    assert found["ranker", "thin profiles", "ndcg@10"]["value"] > 0
    assert "no date" in found["emb-ihl", None, None]["reason"]

    report = evaluating.report_file(home).read_text()
    assert report == (tmp_path / "copy.html").read_text()
    body = report.partition("<body>")[2]
    assert "Plotly.newPlot" in body and "no date" in body and "too few dates" in body
    assert "&lt;img" in body and not re.search(r"<img|person-|Zebulon|src=\"", body)
    assert explorer_page(home).get("iframe")[0].proto.srcdoc.count("Model comparison") == 2

    table = run_cli(
        "evaluate", "--protocol=per-job", "--model=itemknn", "--sweep=neighbours=1,9", "--model=emb-uhl"
    )
    assert re.search(r"ndcg@100.*itemknn:neighbours=9.*not run.*emb-uhl", table.stdout, re.DOTALL)
    printed = run_cli(
        "evaluate", "--protocol=random", "--model=pop", "--task=matching", "--task=skills", "--format=csv"
    )
    figures = list(csv.DictReader(io.StringIO(printed.stdout)))
    assert {(row["metric"], row["seeds"]) for row in figures} == {
        (m, "3") for m in ("auc", "accuracy", "f1", "ap")
    }
    assert "Skill completion. Predicting members' skills needs at least 20" in printed.stderr

    exported = run_cli(
        "export", "matches", "--for=members", "--model=lightgcn:max_rounds=1", "--out", tmp_path / "m.csv"
    )
    assert exported.code == 0, exported.stderr

    stored = ask("match", "--job=j1")
    assert ask("match", "--job=j1", "--model=pop") != stored
    assert published(home.graph) == before


def test_any_model_matches_within_the_pool_with_nothing_trained(home, ask, run_cli, tmp_path):
    def listed(*arguments, column="member_id"):
        return [row[column] for row in ask("match", "--top=50", *arguments)]

    near = listed("--job=j1", "--model=emb")
    assert {"m1", "m3"} < set(near[:3]) and not {"m5", "m6"} & set(near)
    assert set(listed("--job=j1", "--model=emb:filter=off")) - set(near) >= {"m5", "m9"}
    assert listed("--job=j4", "--model=emb-ih", "--pool=applicants") == ["m5"]
    assert sorted(listed("--member=m3", "--model=pop", column="job_id")) == ["j1", "j2", "j4"]
    (text := tmp_path / "job.txt").write_text("Registered Nurse\nFor our ward.")
    assert listed("--text", text, "--model=emb")[0] == "7"
    assert "order means nothing" in run_cli("match", "--job=j1", "--model=itemknn").stderr

    out = tmp_path / "matches.csv"
    assert run_cli("export", "matches", "--for=jobs", "--model=emb", "--top=50", "--out", out).code == 0
    exported = list(csv.DictReader(io.StringIO(out.read_text())))
    assert [row["member_id"] for row in exported if row["job_id"] == "j1"] == near
    assert {row["job_id"] for row in exported} == {"j1", "j2", "j4"}

    for arguments, message in {
        ("match", "--text", text, "--model=lightgcn"): "lightgcn ranks only for jobs in the graph",
        ("match", "--job=j1", "--model=hgt"): "hgt cannot run. It needs at least 20 applications",
        ("match", "--job=j1", "--model=bert"): "There is no model 'bert'",
        ("explain", "--job=j1", "--member=m1", "--model=emb"): "Only ranker and csagnn can be explained",
        ("evaluate",): "needs at least 20 applications, and found 3",
        ("evaluate", "--protocol=per-job", "--for=members"): "goes with --for jobs",
    }.items():
        result = run_cli(*arguments)
        assert (result.code, result.stdout) == (1, "") and message in result.stderr
    assert not home.graph.read("MATCH (model:Model) RETURN model")


def test_the_models_are_listed_without_torch():
    script = (
        "import sys; from app.cli import cli; cli(standalone_mode=False); assert 'torch' not in sys.modules"
    )
    command = [sys.executable, "-c", script, "evaluate", "--list", "--format=json"]
    listed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert [row["model"] for row in listed] == list(MODELS)
