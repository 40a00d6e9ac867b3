import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from app import cli
from etl.sample import simulate, write_sample
from etl.sample.draws import Urns
from etl.sample.files import TABLES
from etl.sample.sizes import SIZES
from etl.sample.vocabulary import ROLES
from graphdb.errors import NearhireError

ROLE_OF_TITLE = {
    title: number for number, role in enumerate(ROLES) for rung in role.ladder for title in rung.split("|")
}


@pytest.fixture(scope="module")
def tables():
    return simulate("small", 0)


def column(table, name, ids):
    return table.set_index("id")[name].reindex(ids).reset_index(drop=True)


def agreement(one, other):
    """The share of equal values among the pairs in which both are known."""
    return (one == other)[one.notna() & other.notna()].mean()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def check_sizes(tables, size):
    for name in ("members", "jobs", "connections", "applications"):
        assert len(tables[name]) == getattr(size, name)
    assert (tables["jobs"].status == "open").sum() == size.open_jobs
    skills = pd.concat([tables["member_skills"].skill, tables["job_skills"].skill])
    assert skills.str.casefold().str.replace(" ", "").nunique() == pytest.approx(size.skills, rel=0.02)


def check_keys(tables):
    members, jobs, connections = tables["members"], tables["jobs"], tables["connections"]
    assert members.id.is_unique and members.email.is_unique and jobs.id.is_unique
    for table in tables.values():
        for key, ids in [("member_id", members.id), ("other_id", members.id), ("job_id", jobs.id)]:
            assert key not in table or table[key].isin(ids).all()
        assert not table.duplicated().any()
    pairs = set(map(frozenset, zip(connections.member_id, connections.other_id, strict=True)))
    assert len(pairs) == len(connections) and all(len(pair) == 2 for pair in pairs)
    assert not tables["applications"].duplicated(["member_id", "job_id"]).any()


def check_dates(tables):
    jobs, applications, employment = tables["jobs"], tables["applications"], tables["employment"]
    assert (applications.applied_at > column(jobs, "posted_at", applications.job_id)).all()
    assert max(applications.applied_at.max(), tables["connections"].connected_at.max()) <= "2026-12-15"
    assert jobs.posted_at[jobs.status == "closed"].max() < jobs.posted_at[jobs.status == "open"].min()
    for periods in (employment.dropna(), tables["education"]):
        assert (periods.start < periods.end).all()
    following = employment.groupby("member_id").start.shift(-1)
    assert (employment.end <= following)[following.notna()].all()


@settings(max_examples=5, deadline=None, derandomize=True)
@given(seed=st.integers(0, 2**64))
def test_any_seed_gives_consistent_tables(seed):
    tables = simulate("small", seed)
    assert tuple(tables) == TABLES
    check_sizes(tables, SIZES["small"])
    check_keys(tables)
    check_dates(tables)


def test_paper_size_matches_the_paper():
    check_sizes(simulate("paper", 0), SIZES["paper"])


def test_same_seed_gives_same_bytes_in_another_process(tmp_path):
    write_sample("small", 3, tmp_path / "here")
    write_sample("small", 4, tmp_path / "other")
    code = "import pathlib, etl.sample; etl.sample.write_sample('small', 3, pathlib.Path('there'))"
    subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": "1"}, check=True
    )
    assert contents(tmp_path / "here") == contents(tmp_path / "there") != contents(tmp_path / "other")


def test_connections_are_alike_but_not_all(tables):
    members, connections = tables["members"], tables["connections"]
    members = members.assign(role=members.titles.map(ROLE_OF_TITLE))
    for name, low, high in [("role", 0.3, 0.7), ("industry", 0.6, 0.9)]:
        ends = (column(members, name, connections[end]) for end in ("member_id", "other_id"))
        assert low < agreement(*ends) < high
    degree = pd.concat([connections.member_id, connections.other_id]).value_counts()
    assert degree.max() > 5 * degree.median()


def test_network_tells_the_role_of_an_empty_profile(tables):
    members, connections = tables["members"], tables["connections"]
    empty = members.id[members.titles.isna()]
    assert 0.15 < len(empty) / len(members) < 0.25
    for name in ("member_skills", "employment", "education"):
        assert not tables[name].member_id.isin(empty).any()

    def commonest(titles, owners):
        return titles.map(ROLE_OF_TITLE).groupby(owners).agg(lambda roles: roles.mode().min()).reindex(empty)

    owners = pd.concat([connections.member_id, connections.other_id], ignore_index=True)
    contacts = pd.concat([connections.other_id, connections.member_id])
    applied = tables["applications"].query("label == 1").reset_index()
    known = commonest(column(members, "titles", contacts), owners)
    wanted = commonest(column(tables["jobs"], "title", applied.job_id), applied.member_id)
    assert agreement(known, wanted) > 0.4


def test_applications_fit_better_than_declines(tables):
    applications = tables["applications"]
    held = column(tables["members"], "titles", applications.member_id).map(ROLE_OF_TITLE)
    offered = column(tables["jobs"], "title", applications.job_id).map(ROLE_OF_TITLE)
    yes = applications.label == 1
    assert 0.55 < yes.mean() < 0.85
    assert agreement(held[~yes], offered[~yes]) + 0.1 < agreement(held[yes], offered[yes]) < 0.95


def test_some_jobs_are_new_and_some_members_opt_out(tables):
    open_jobs = tables["jobs"].query("status == 'open'")
    assert 0.3 < open_jobs.id.isin(tables["applications"].job_id).mean() < 0.7
    assert 0 < (tables["members"].discoverable == "false").mean() < 0.05


def test_text_is_varied_and_addresses_are_reserved(tables):
    descriptions = tables["jobs"].description
    assert descriptions.is_unique
    assert descriptions.str.split().str.len().between(30, 80).mean() > 0.9
    assert tables["members"].email.str.fullmatch(r"[a-z.]+\d+@example\.com").all()


def test_urns_respect_membership_and_weight():
    urns, rng = Urns([2, 0, 2, 0, 2], [1, 5, 3, 0, 0]), np.random.default_rng(0)
    assert set(urns.draw(rng, [0] * 100)) == {1}
    assert np.bincount(urns.draw(rng, [2] * 10_000)) / 10_000 == pytest.approx([0.25, 0, 0.75], abs=0.02)
    assert set(urns.draw(rng, [1, 7] * 100)) == {0, 1, 2}


@pytest.mark.parametrize("name", ["members.csv", "jobs.xlsx"])
def test_existing_tables_are_left_alone(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(NearhireError, match=f"already holds {name}"):
        write_sample("small", 0, tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


@pytest.mark.parametrize(
    ("size", "seed", "remedy"), [("huge", 0, "small, paper, 10x"), ("small", -1, "from 0")]
)
def test_bad_arguments_write_nothing(tmp_path, size, seed, remedy):
    with pytest.raises(NearhireError, match=remedy):
        write_sample(size, seed, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_command_overwrites_when_asked(tmp_path, tables):
    (tmp_path / "members.csv").write_text("mine")
    result = CliRunner().invoke(cli.cli, ["sample", "--out", str(tmp_path), "--overwrite"])
    assert result.exit_code == 0
    assert {path.stem: len(pd.read_csv(path)) for path in tmp_path.iterdir()} == {
        name: len(table) for name, table in tables.items()
    }
