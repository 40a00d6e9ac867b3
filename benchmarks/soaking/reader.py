"""A user who keeps reading, through the workflows and named queries, while commands run and are killed."""

import random
from collections import Counter

import numpy as np
from neo4j.exceptions import DriverError, TransientError

from app.workflows import matching, query
from app.workflows.requests import Request
from graphdb.errors import NearhireError
from soaking.state import Fault, check_list

_PAUSE = 0.05


def read_until(done, workspace, states, stage, seed):
    """`states[stage.value]` is the state before the command that is running. Returns counts of the reads."""
    # A text's encoding depends, in its last bits, on the others in its batch.
    workspace.cache = workspace.home.parent / "reader-cache"
    owners = sorted(set.intersection(*(set(state.lists) for state in states if state.lists)))
    rng, counts = random.Random(seed), Counter()
    while not done.wait(_PAUSE):
        [(ask, check, label, _)] = rng.choices(_READS, [weight for *_, weight in _READS])
        owner, first = rng.choice([uid for uid in owners if uid.startswith(label)]), stage.value
        try:
            workspace.revive()
            answer = ask(workspace, owner.removeprefix(label))
        except NearhireError as error:
            if not _excused(error, states[first]):
                raise
            counts["told to wait"] += 1
        else:
            check(owner, answer, states[first : stage.value + 2])
            counts[ask.__name__] += 1
    return counts


def best_candidates(workspace, job):
    return _entries(_named(workspace, "best_candidates", job=job, top=99), "member_id")


def best_jobs(workspace, member):
    return _entries(_named(workspace, "best_jobs", member=member, top=99), "job_id")


def similar_members(workspace, member):
    return _named(workspace, "similar_members", member=member)


def match(workspace, job):
    return _entries(matching.for_job(workspace, job, Request()).rows, "member_id")


def _check_similar(owner, rows, states):
    def explains(embeddings):
        if owner not in embeddings:
            return not rows
        uids = [owner, *(f"Member:{row['member_id']}" for row in rows)]
        if len(rows) != 10 or not all(uid in embeddings for uid in uids):
            return False
        vectors = np.array([embeddings[uid] for uid in uids])
        own, *others = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.allclose(others @ own, [row["similarity"] for row in rows], atol=1e-4)

    if not any(explains(state.embeddings) for state in states):
        raise Fault(f"the {len(rows)} members similar to {owner} are not ten of one model's")


def _check_match(owner, entries, states):
    """It may have been ranked live, on half a load, so only some of its entries are known."""
    makers = [{state.model for state in states if entry in state.lists.get(owner, [])} for entry in entries]
    known = list(filter(None, makers))
    if len(entries) != Request.top or (known and not set.intersection(*known)):
        raise Fault(f"the {len(entries)} matches for {owner} are too few, or from two models")


def _named(workspace, name, **parameters):
    return query.ask(workspace, name, parameters, max_rows=99, seconds=120).rows


def _entries(rows, target):
    return [(row[target], row["score"], row["csagnn_score"]) for row in rows]


def _excused(error, state):
    """The server is down or going down, or there is no model yet."""
    down = isinstance(error.__cause__, DriverError | TransientError) or "did not start" in str(error)
    return down or "terminated" in str(error) or (not state.model and "No model" in str(error))


_READS = [
    (best_candidates, check_list, "Job:", 10),
    (best_jobs, check_list, "Member:", 10),
    (similar_members, _check_similar, "Member:", 6),
    (match, _check_match, "Job:", 1),
]
