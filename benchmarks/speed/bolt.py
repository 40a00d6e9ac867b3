"""Reading the graph, and writing embeddings and scores, beside plain use of the official driver."""

from itertools import islice

import numpy as np
import pandas as pd

from benchmarks.speed.harness import Row, apart, clock
from graphdb.schema import JOB, MEMBER, NODE_TYPES, STORED_LISTS

_BATCH, _SIZE, _LENGTHS = 10_000, 64, {JOB: 25, MEMBER: 10}


def rows(stage):
    """The server has answered both contenders once before either is timed."""
    with stage.home("bolt", stage.tables) as workspace:
        for _ in range(2):
            exported = apart(our_export, stage)
        yield Row("Export to tensors", "The driver, a row per edge", 10, exported, apart(plain_export, stage))
        written = {}
        for contender in plain_writing, our_writing:
            apart(contender, stage, 0.05)
            _clear(workspace.graph)
            written[contender] = apart(contender, stage, 1)
            _clear(workspace.graph)
        baseline = "The driver, plain `UNWIND` batches"
        yield Row("Writing embeddings and scores", baseline, 2, written[our_writing], written[plain_writing])


def our_export(stage):
    from app.cli import tune_collector
    from ml.store.export import export_snapshot

    tune_collector()
    graph = stage.workspace("bolt").graph
    with clock() as result:
        snapshot = export_snapshot(graph)
    result.facts["links"] = sum(map(len, snapshot.stated.values()))
    return result


def plain_export(stage):
    """The same texts, links and dates."""
    from ml.snapshot import STATED

    day = "duration.inDays(date('1970-01-01'), date(coalesce(r.connected_at, r.applied_at, r.start))).days"
    graph, rows, arrays = stage.workspace("bolt").graph, {}, {}
    with clock() as result, graph.session(fetch_size=-1) as session:
        for node in NODE_TYPES:
            text = "coalesce(n.titles, n.title, n.name), coalesce(n.summary, n.description), n.locations"
            found = session.run(f"MATCH (n:{node.label}) RETURN id(n) AS key, n.id, {text}").to_df()
            rows[node] = pd.Index(found["key"])
        for relation in STATED:
            found = session.run(f"MATCH (a)-[r:{relation.type}]->(b) RETURN id(a), id(b), {day}")
            source, target, days = np.array([tuple(record) for record in found], float).reshape(-1, 3).T
            ends = rows[relation.source].get_indexer(source), rows[relation.target].get_indexer(target)
            arrays[relation] = np.stack(ends), days
    result.facts["links"] = sum(len(days) for _, days in arrays.values())
    return result


def our_writing(stage, share):
    from app.cli import tune_collector
    from graphdb import embeddings
    from ml.store.write_back import Stored

    tune_collector()
    workspace = stage.workspace("bolt")
    ids, vectors, lists = _scores(workspace.graph, share)
    with workspace.publishing() as lease, clock() as result:
        stored = Stored.read(lease.graph, ids, "v")
        stored.write_embeddings(lease, vectors, 0)
        stored.write_lists(lease, lists, 0)
        embeddings.await_indexes(lease.graph)
    return result


def plain_writing(stage, share):
    from graphdb import embeddings

    graph = stage.workspace("bolt").graph
    ids, vectors, lists = _scores(graph, share)

    def write(cypher, rows):
        while batch := list(islice(rows, _BATCH)):
            graph.write(f"UNWIND $rows AS row {cypher}", rows=batch)

    with clock() as result:
        for node in NODE_TYPES:
            write(
                f"""MATCH (n:{node.label} {{id: row.id}}) SET n.embedding_version = 'v'
                WITH n, row CALL db.create.setNodeVectorProperty(n, 'embedding', row.vector)""",
                ({"id": id, "vector": v} for id, v in zip(ids[node], vectors[node].tolist(), strict=True)),
            )
            embeddings.create_index(graph, node, _SIZE)
        for relation in STORED_LISTS:
            owner, target = ("job", "member") if relation.source == JOB else ("member", "job")
            write(
                f"""MATCH (job:Job {{id: row.job_id}}), (member:Member {{id: row.member_id}})
                CREATE ({owner})-[:{relation.type} {{
                    rank: row.rank, score: row.score, csagnn_score: row.csagnn_score, too_far: row.too_far,
                    model_version: 'v', scored_at: datetime()
                }}]->({target})""",
                iter(lists[relation.source].to_dict("records")),
            )
        embeddings.await_indexes(graph)
    return result


def _scores(graph, share):
    """Random ones, for a share of the nodes. Vectors lie near a space of few dimensions, as real ones do."""
    rng, ids = np.random.default_rng(0), {}
    for node in NODE_TYPES:
        found = graph.read(f"MATCH (n:{node.label}) RETURN collect(n.id) AS ids")[0]["ids"]
        ids[node] = sorted(found)[: round(share * len(found))]
    axes = rng.normal(size=(12, _SIZE))
    vectors = {node: (rng.normal(size=(len(own), 12)) @ axes).astype(np.float32) for node, own in ids.items()}
    [listed] = graph.read(
        """RETURN COLLECT { MATCH (n:Job {status: 'open'}) RETURN n.id } AS job_id,
                  COLLECT { MATCH (n:Member {discoverable: true}) RETURN n.id } AS member_id"""
    )
    lists = {}
    for side, owner, target in (JOB, "job_id", "member_id"), (MEMBER, "member_id", "job_id"):
        owners, ranks = listed[owner][: round(share * len(listed[owner]))], range(1, _LENGTHS[side] + 1)
        frame = pd.MultiIndex.from_product([owners, ranks], names=[owner, "rank"]).to_frame(index=False)
        frame[target], frame["too_far"] = rng.choice(listed[target], len(frame)), 100
        lists[side] = frame.assign(score=rng.random(len(frame)), csagnn_score=rng.random(len(frame)))
    return ids, vectors, lists


def _clear(graph):
    for node in NODE_TYPES:
        graph.write(f"DROP INDEX {node.vector_index} IF EXISTS")
    with graph.session() as session:
        session.run("MATCH ()-[r:TOP_CANDIDATE|TOP_JOB]->() CALL (r) { DELETE r } IN TRANSACTIONS").consume()
        session.run(
            "MATCH (n) CALL (n) { REMOVE n.embedding, n.embedding_version } IN TRANSACTIONS"
        ).consume()
