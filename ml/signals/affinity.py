"""Ties to the hiring company and the job's applicants, through employers, schools, places and industry."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from graphdb.schema import MEMBER, POSTED, STUDIED_AT, WORKED_AT
from ml.matrices import damped, flipped, incidence
from ml.signals.evidence import Evidence, Signal, remembered
from ml.snapshot import Jobs


def signals(evidence: Evidence, jobs: Jobs) -> Iterator[Signal]:
    snapshot, applicants = evidence.snapshot, evidence.applicants(jobs)
    staff = jobs.company @ flipped(evidence.employed)
    yield Signal("company.worked_there", snapshot.matrix(WORKED_AT), jobs.company)
    yield Signal("company.works_there", evidence.employed, jobs.company)
    yield Signal(
        "company.applied_before",
        evidence.applied @ flipped(snapshot.matrix(POSTED)),
        jobs.company,
        source=True,
    )
    for name, groups in _groups(evidence).items():
        own, within = damped(groups, rows=1), damped(groups, columns=1)
        yield Signal(f"peers.same_{name}", own, applicants @ within, source=True)
        yield Signal(f"peers.count_{name}", groups, applicants @ groups)
        yield Signal(f"peers.share_{name}", groups, damped(applicants, rows=1) @ groups)
        if name in ("employer", "school"):
            yield Signal(f"company.same_{name}", own, staff @ within)
    industries = pd.Index(snapshot.nodes[MEMBER]["industry"].unique()).difference([""])
    yield Signal(
        "industry.same", *(_one_hot(t["industry"], industries) for t in (snapshot.nodes[MEMBER], jobs.table))
    )


@remembered
def _groups(evidence: Evidence) -> dict[str, sparse.csr_array]:
    """[members, groups] for each way that members belong together."""
    places = evidence.snapshot.nodes[MEMBER]["locations"].explode().dropna()
    codes, distinct = pd.factorize(places.astype(str).str.casefold())
    return {
        "employer": evidence.snapshot.matrix(WORKED_AT),
        "school": evidence.snapshot.matrix(STUDIED_AT),
        "place": incidence(places.index, codes, (evidence.snapshot.count(MEMBER), len(distinct))),
    }


def _one_hot(values: pd.Series, known: pd.Index) -> sparse.csr_array:
    codes = known.get_indexer(values)
    return incidence(np.flatnonzero(codes >= 0), codes[codes >= 0], (len(values), len(known)))
