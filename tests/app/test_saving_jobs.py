"""Saving one job does not make every recruiter wait while the graph is read again."""

from dataclasses import replace

import pytest

from app.workflows import explaining, jobs, matching, models, postings, training
from app.workflows.refreshing import refresh
from app.workflows.requests import PoolName, Request
from tests.app.quickly import listed


def test_a_saved_job_is_ranked_at_once_and_other_lists_stay(loaded, update, monkeypatch):
    training.train(loaded)
    posting = postings.from_text(loaded, "Pipeline Builder\nCompany: Northwind\n\nYou know Spark and SQL.")
    pasted, others = (matching.for_job(loaded, job, Request()).rows for job in (posting, "j1"))
    reads, read = [], models.material
    monkeypatch.setattr(models, "material", lambda *a, **k: reads.append(a) or read(*a, **k))

    id = jobs.save(loaded, jobs.read(loaded, posting))
    jobs.set_closed(loaded, jobs.read(loaded, "j4"), True)
    saved = matching.for_job(loaded, id, Request()).rows
    assert [(r["job_id"], r["member_id"]) for r in saved] == [(id, r["member_id"]) for r in pasted]
    why = explaining.explain_match(loaded, id, saved[0]["member_id"], Request()).why
    assert why.score == pytest.approx(saved[0]["score"], abs=1e-4)
    assert listed(loaded, id, pool=PoolName.applicants) == []
    assert matching.for_job(loaded, "j1", Request()).rows == others
    assert listed(loaded, "j1", top=99)[0] == others[0]["member_id"]
    assert reads == []

    # What the edits do bear on follows them: a member's list, and the edited job's own.
    assert id in [row["job_id"] for row in matching.for_member(loaded, "m1", Request()).rows]
    nursing = replace(jobs.read(loaded, "j2"), id="j1", sources=("default",))
    jobs.save(loaded, nursing, dropped_skills=jobs.read(loaded, "j1").skills)
    assert listed(loaded, "j1")[0] in ("7", "NA")
    assert refresh(loaded).outcome == "rescored"

    # Any other change between two edits counts as before.
    jobs.set_closed(loaded, jobs.read(loaded, "j4"), False)
    update("members", "id,titles\nnew,Pipeline Builder\n")
    jobs.set_closed(loaded, jobs.read(loaded, "j4"), True)
    assert "new" in listed(loaded, id)
