"""Time introductions on 33,000 members with 1.9 million connections, in a throw-away Neo4j."""

import tempfile
import time
from pathlib import Path

import numpy as np

from graphdb.connection import Graph
from graphdb.introductions import introductions
from graphdb.schema import index_statements
from graphdb.server import LocalServer

MEMBERS, CONNECTIONS, COMPANIES, BATCH = 33_000, 1_900_000, 2_000, 25


def build(graph: Graph, random: np.random.Generator) -> None:
    """Low numbers are the hubs and the large companies. Each company has posted the job of its own number."""
    for statement in index_statements():
        graph.write(statement)
    graph.write(
        """UNWIND range(0, $count - 1) AS n
        CREATE (:Company:Nearhire {uid: 'Company:' + n, id: '' + n})
               -[:POSTED]->(:Job:Nearhire {uid: 'Job:' + n, id: '' + n})""",
        count=COMPANIES,
    )
    graph.write(
        """UNWIND range(0, size($employers) - 1) AS n
        MATCH (now:Nearhire {uid: 'Company:' + $employers[n][0]})
        MATCH (before:Nearhire {uid: 'Company:' + $employers[n][1]})
        CREATE (m:Member:Nearhire {uid: 'Member:' + n, id: '' + n, discoverable: n % 50 <> 49}),
               (m)-[:WORKED_AT {current: true, start: date('2020-01-01')}]->(now),
               (m)-[:WORKED_AT {current: false, start: date('2015-01'), end: date('2019-12')}]->(before)""",
        employers=skewed(random, COMPANIES, 1.0, MEMBERS).tolist(),
    )
    pairs = np.unique(np.sort(skewed(random, MEMBERS, 0.5, CONNECTIONS), axis=1), axis=0)
    for batch in np.array_split(pairs[pairs[:, 0] != pairs[:, 1]], 80):
        graph.write(
            """UNWIND $pairs AS pair
            MATCH (a:Nearhire {uid: 'Member:' + pair[0]}) MATCH (b:Nearhire {uid: 'Member:' + pair[1]})
            CREATE (a)-[:CONNECTED_TO]->(b)""",
            pairs=batch.tolist(),
        )
    print(f"{len(pairs):,} connections, at most {np.bincount(pairs.ravel()).max():,} for one member")


def skewed(random: np.random.Generator, count: int, exponent: float, pairs: int) -> np.ndarray:
    weights = np.arange(1, count + 1) ** -exponent
    return random.choice(count, (pairs, 2), p=weights / weights.sum())


def measure(graph: Graph, random: np.random.Generator) -> None:
    groups = {"typical": random.choice(MEMBERS, BATCH, replace=False), "hubs": np.arange(BATCH)}
    for job in ("0", "40", "1500"):
        [staff] = graph.read(
            "MATCH (:Nearhire {uid: $uid})<-[:WORKED_AT {current: true}]-() RETURN count(*) AS n",
            uid=f"Company:{job}",
        )
        for name, members in groups.items():
            seconds = []
            for _ in range(5):
                start = time.perf_counter()
                found = introductions(graph, f"Job:{job}", [str(member) for member in members])
                seconds.append(time.perf_counter() - start)
            print(
                f"{staff['n']:5} insiders, {name:7}: {1000 * np.median(seconds) / BATCH:4.0f} ms a member, "
                f"{sum(map(len, found.values()))} introductions"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        server, random = LocalServer(Path(folder)), np.random.default_rng(0)
        try:
            graph = Graph(server.start())
            build(graph, random)
            measure(graph, random)
            graph.close()
        finally:
            server.stop()
