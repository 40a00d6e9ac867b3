"""`--sync`, the only way that a load removes a record."""

import pytest

from etl.report import BadRows

MEMBERS = "MATCH (m:Member) RETURN m.id, m.loaded_from"


def test_only_this_source_and_the_tables_supplied(load, rows):
    load(members="id|a|b|both", jobs="id|j1", connections="member_id,other_id|a,both", source="ats")
    load(members="id|both|c", source="referrals")
    assert load(members="id|a", source="ats").counts == []

    load(members="id|a", source="ats", sync=True)
    assert rows(MEMBERS) == [("a", "ats"), ("both", "referrals"), ("c", "referrals")]
    assert rows("MATCH (j:Job), ()-[r:CONNECTED_TO]->() RETURN count(j), count(r)") == [(1, 1)]


def test_a_sync_gives_the_graph_of_a_fresh_load(load, small, tmp_path, graph, contents):
    for file in small.iterdir():
        kept = [line for line in file.read_text("utf-8").splitlines() if not line.startswith(("m1,", "m9,"))]
        text = "\n".join(line for line in kept if not line.endswith((",m1", ",m9")))
        (tmp_path / file.name).write_text(text, "utf-8")
    load(tmp_path)
    fresh = contents(graph)

    load(small)
    foreseen = load(tmp_path, sync=True, dry_run=True).counts
    assert contents(graph) != fresh
    assert load(tmp_path, sync=True).counts == foreseen
    assert contents(graph) == fresh


def test_a_member_who_goes_takes_relationships_and_metapaths_along(load, rows):
    load(members="id|a|b", jobs="id|j1|j2", applications="member_id,job_id|a,j1|a,j2|b,j1")
    removed = {count.type: count.removed for count in load(members="id|b", sync=True).counts}
    assert removed == {"Member": 1, "APPLIED_TO": 2, "CO_APPLY": 1, "CO_APPLIED": 1}
    assert rows("MATCH (a)-[r]->(b) RETURN a.id, type(r), b.id") == [("b", "APPLIED_TO", "j1")]


def test_a_skill_stays_while_it_is_listed_or_used(load, rows):
    load(members="id|a", skills="name|Listed|Used|Neither", member_skills="member_id,skill|a,Used")
    load(skills="name|Listed", sync=True)
    assert rows("MATCH (s:Skill) RETURN s.name") == [("Listed",), ("Used",)]


def test_a_row_may_not_refer_to_a_member_who_goes(load):
    load(members="id|a|b")
    with pytest.raises(BadRows, match="value 'b'"):
        load(members="id|a", connections="member_id,other_id|a,b", sync=True)


def test_a_skipped_row_is_not_removed(load, rows):
    load(members="id|a|b")
    report = load(members="id,discoverable|a,|b,maybe", sync=True, skip_bad_rows=True)
    assert len(rows(MEMBERS)) == 2
    assert "Removed nothing from members" in report.notes[0]


def test_a_large_removal_needs_a_yes(load, run_cli, files, rows):
    load(members="id|" + "|".join(map(str, range(20))))
    refused = run_cli("load", files(members="id|1"), "--sync")
    assert refused.code == 1
    assert "19 of 20 members" in refused.stderr
    assert len(rows(MEMBERS)) == 20
    assert run_cli("load", files(members="id|1"), "--sync", "--yes").code == 0
    assert len(rows(MEMBERS)) == 1
