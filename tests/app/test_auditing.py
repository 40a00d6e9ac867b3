import json

import pandas as pd

from app.workflows import auditing, loading, training
from etl.options import LoadOptions
from etl.sample import write_sample
from etl.sample.sizes import SIZES, Size
from tests.app.quickly import quick

MARKUP = "<img src=x onerror=alert(1)>"


def test_it_reports_no_bias_in_the_sample_and_finds_the_one_planted_in_its_network(
    workspace, tmp_path, monkeypatch, run_cli
):
    monkeypatch.setitem(SIZES, "tiny", Size(500, 100, 60, 400, 4_000, 300, 24, 4, 1))
    write_sample("tiny", 0, tmp_path / "plain", demographics=True)
    write_sample("tiny", 0, tmp_path / "biased", bias=True)
    file, home = tmp_path / "plain" / "demographics.csv", quick(workspace)
    loading.load(home, [tmp_path / "plain"])
    training.train(home)

    plain = auditing.audit(home, file, top=10, jobs=60)
    assert plain.gaps.empty and plain.verdict.startswith("No group") and not plain.leakage["finding"].any()
    assert {"small group", "unknown"} < set(plain.rates["finding"])
    chosen = plain.rates.query("attribute == 'origin' and measure == 'selected' and network == 'on'")
    assert chosen["rate"].between(5 / 490, 20 / 490).all() and chosen["people"].sum() == plain.people

    loading.load(home, [tmp_path / "biased" / "connections.csv"], LoadOptions(sync=True), lambda _: True)
    groups = pd.read_csv(file).replace("newcomer", MARKUP)
    groups.assign(name=groups["member_id"]).to_csv(file, index=False)
    result = run_cli("audit", file, "--out", report := tmp_path / "report.html", "--format", "json")
    assert result.code == 0 and "Left out 'name'" in result.stderr
    rows = pd.DataFrame(json.loads(result.stdout))
    gaps = rows[rows["finding"].str.startswith("gap")]
    assert "gap from the network" in set(gaps.query("attribute == 'origin'")["finding"])
    assert set(gaps["network"]) == {"on"} and "gender" not in set(gaps["attribute"])

    page = report.read_text()
    assert "not a legal audit" in page and MARKUP not in page and "&lt;img src=x" in page
    stored = [home.graph.read("MATCH (n) RETURN properties(n)"), *map(bytes_of, home.home.rglob("*"))]
    assert "onerror" not in str(stored)


def bytes_of(path):
    return path.read_bytes() if path.is_file() else b""
