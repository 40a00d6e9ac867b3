"""Cheap scores for every pair. Each is a dot product of a member's row and a job's, so one form serves
lists for jobs, lists for members and jobs that are not in the graph.

A new signal is one line in its family's file; a new family is one file and one entry here.
"""

from ml.signals import activity, affinity, collaborative, history, network, profile
from ml.signals.evidence import Evidence, Signal
from ml.snapshot import Jobs

_FAMILIES = (profile, history, collaborative, network, affinity, activity)


def signals(evidence: Evidence, jobs: Jobs) -> list[Signal]:
    """The signals that this data can give for these jobs."""
    return [signal for family in _FAMILIES for signal in family.signals(evidence, jobs) if signal.present]
