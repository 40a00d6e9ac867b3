import time

import pytest

from graphdb import readonly
from graphdb.errors import NearhireError


def run(graph, cypher, max_rows=100, seconds=30):
    return readonly.run(graph, cypher, {}, max_rows=max_rows, seconds=seconds)


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (:Member)",
        "MATCH (n) SET n.name = 'x' RETURN n",
        "CALL { MATCH (n) DETACH DELETE n } RETURN 1",
        "CREATE INDEX FOR (n:Member) ON n.name",
        "SHOW USERS",
        "SHOW SETTINGS",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-99999999'",
        "CALL dbms.listConfig()",
        "call `db`.`info`",
        "load /* a comment */ csv FROM 'file:///none.csv' AS line RETURN line",
        "UNWIND [[1]] AS l RETURN [i IN l | COUNT { load/**/csv FROM 'file:///no.csv' AS r RETURN r }] AS x",
        "UNWIND [[1]] AS l RETURN [i IN l | COLLECT { CALL `db` . info() YIELD id RETURN id }] AS x",
    ],
)
def test_anything_but_reading_the_graph_is_refused(graph, cypher):
    with pytest.raises(NearhireError, match="Refused"):
        run(graph, cypher)


@pytest.mark.parametrize("cypher", ["PROFILE CREATE (:Member)", "RETURN 1; CREATE (:Member)"])
def test_a_query_cannot_escape_its_explain(graph, cypher):
    with pytest.raises(NearhireError):
        run(graph, cypher)
    assert graph.read("MATCH (n) RETURN n") == []


@pytest.mark.parametrize(
    "cypher",
    [
        "RETURN 'CREATE and LOAD CSV are only words here' AS text;",
        "// a comment\nCALL db.labels() YIELD label RETURN count(label)",
        "UNWIND [date()] AS day RETURN date.truncate('month', day), duration.between(day, day)",
        "SHOW INDEXES",
    ],
)
def test_reading_is_allowed(graph, cypher):
    assert run(graph, cypher).rows


def test_the_row_cap_says_when_it_cut_and_reads_no_further(graph):
    assert not run(graph, "UNWIND range(1, 3) AS i RETURN i", max_rows=3).cut
    started = time.monotonic()
    answer = run(graph, "UNWIND range(1, 2000000000) AS i RETURN i", max_rows=2)
    assert answer == ([{"i": 1}, {"i": 2}], True)
    assert time.monotonic() - started < 10


def test_a_slow_query_is_stopped(graph):
    with pytest.raises(NearhireError, match="ran over 1 s"):
        run(graph, "UNWIND range(1, 100000) AS i UNWIND range(1, 100000) AS j RETURN max(i + j)", seconds=1)


def test_a_greedy_query_is_stopped_and_the_server_lives(graph):
    wide = "UNWIND range(1, 100000000) AS i RETURN size(collect(range(1, 1000) + i))"
    with pytest.raises(NearhireError, match="memory"):
        run(graph, wide)
    assert run(graph, "RETURN 1 AS one").rows == [{"one": 1}]
