"""The capped metapaths against their plain definition."""

from collections import Counter
from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from graphdb.metapaths import CAP, derive
from graphdb.schema import CO_APPLIED, CO_APPLY

applications = st.lists(st.tuples(st.integers(0, 11), st.integers(0, 5)), max_size=50)
seeded = settings(derandomize=True, max_examples=60, deadline=None)


def derived(pairs, cap=CAP):
    members, jobs = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    return {
        relation: {(int(a), int(b)): int(weight) for a, b, weight in zip(*found, strict=True)}
        for relation, found in derive(members, jobs, cap).items()
    }


def plain(pairs):
    def sharing(links):
        return Counter((a, b) for (a, x), (b, y) in combinations(sorted(set(links)), 2) if x == y)

    return {CO_APPLY: sharing(pairs), CO_APPLIED: sharing((job, member) for member, job in pairs)}


@seeded
@given(applications)
def test_below_the_cap_it_is_the_plain_definition(pairs):
    assert derived(pairs, cap=11) == plain(pairs)


@seeded
@given(applications, st.integers(1, 4))
def test_the_cap_holds_and_the_weights_stay_true(pairs, cap):
    for relation, edges in derived(pairs, cap).items():
        assert edges.items() <= plain(pairs)[relation].items()
        assert max(Counter(node for edge in edges for node in edge).values(), default=0) <= cap


@seeded
@given(applications, st.integers(1, 4))
def test_only_the_order_of_the_numbers_matters(pairs, cap):
    spread = derived([(member * 7 + 3, job * 7 + 3) for member, job in reversed(pairs)], cap)
    back = {name: {(a // 7, b // 7): w for (a, b), w in edges.items()} for name, edges in spread.items()}
    assert back == derived(pairs, cap)


def test_a_crowded_job_stays_linear_and_leaves_nobody_out():
    edges = derived([(member, 0) for member in range(5_000)])[CO_APPLY]
    degrees = Counter(node for edge in edges for node in edge)
    assert len(edges) <= 5_000 * CAP / 2
    assert len(degrees) == 5_000
    assert min(degrees.values()) >= CAP / 2
