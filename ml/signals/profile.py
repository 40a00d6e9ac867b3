"""The job against the member's own profile. These need no history."""

from collections.abc import Iterator

from graphdb.schema import MASTERS
from ml.matrices import damped
from ml.signals.evidence import Evidence, Signal
from ml.snapshot import Jobs


def signals(evidence: Evidence, jobs: Jobs) -> Iterator[Signal]:
    member, job = evidence.member_views, evidence.job_views(jobs)
    yield Signal("title.meaning", member["title"], job["title"], source=True)
    yield Signal("title.spelling", member["spelling"], job["spelling"])
    yield Signal("text.words", member["text"], job["text"], source=True)
    yield Signal("skills.overlap", member["skills"], job["skills"], source=True)
    yield Signal("skills.met", evidence.snapshot.matrix(MASTERS), damped(job["skills"], rows=1))
