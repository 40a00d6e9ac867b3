import pytest

from graphdb import readonly
from graphdb.queries import NAMED
from graphdb.schema import MEMBER, index_statements

MARKET = """
CREATE (ada:Member:Nearhire {id: 'ada', name: 'Ada'}), (bo:Member:Nearhire {id: 'bo'}),
       (cy:Member:Nearhire {id: 'cy'}), (di:Member:Nearhire {id: 'di'}), (ed:Member:Nearhire {id: 'ed'}),
       (left:Member:Nearhire {id: 'left'}), (declined:Member:Nearhire {id: 'declined'}),
       (hidden:Member:Nearhire {id: 'hidden', discoverable: false}), (foreign:Member {id: 'foreign'}),
       (job:Job:Nearhire {id: 'j', status: 'open'}), (closed:Job:Nearhire {id: 'closed', status: 'closed'}),
       (firm:Company:Nearhire {name: 'Northwind'}), (firm)-[:POSTED]->(job), (declined)-[:DECLINED]->(job),
       (sql:Skill:Nearhire {name: 'SQL'}), (go:Skill:Nearhire {name: 'Go'}), (r:Skill:Nearhire {name: 'R'}),
       (ada)-[:MASTERS]->(sql), (bo)-[:MASTERS]->(go), (hidden)-[:MASTERS]->(r),
       (left)-[:WORKED_AT {current: false}]->(firm)
FOREACH (skill IN [sql, go, r] | CREATE (job)-[:REQUIRES]->(skill))
FOREACH (insider IN [cy, cy, di, ed, hidden, foreign] | CREATE (insider)-[:WORKED_AT {current: true}]->(firm))
FOREACH (other IN [bo, cy, hidden, foreign, left] | CREATE (ada)-[:CONNECTED_TO]->(other))
FOREACH (other IN [cy, hidden, foreign] | CREATE (other)-[:CONNECTED_TO]->(ed))
CREATE (di)-[:CONNECTED_TO]->(bo), (declined)-[:CONNECTED_TO]->(ed)
WITH job, closed, [hidden, declined, foreign, bo, ada] AS ranked
UNWIND range(5, 1, -1) AS rank
WITH job, closed, rank, ranked[rank - 1] AS member
CREATE (job)-[:TOP_CANDIDATE {rank: rank}]->(member), (closed)-[:TOP_CANDIDATE {rank: rank}]->(member),
       (member)-[:TOP_JOB {rank: 1}]->(closed), (member)-[:TOP_JOB {rank: 2}]->(job)
"""


@pytest.fixture
def ask(graph):
    for statement in [*index_statements(), MARKET]:
        graph.write(statement)

    def ask(name, *columns, **parameters):
        query = NAMED[name]
        rows = readonly.run(graph, query.cypher, query.bind(parameters), max_rows=100, seconds=30).rows
        return [tuple(row[column] for column in columns) for row in rows]

    return ask


def test_best_candidates(ask):
    assert ask("best_candidates", "member_id", job="j") == [("bo",), ("ada",)]
    assert ask("best_candidates", "member_id", job="j", top=1) == [("bo",)]
    assert ask("best_candidates", job="closed") == []


def test_best_jobs(ask):
    assert ask("best_jobs", "job_id", "company", member="ada") == [("j", "Northwind")]
    for member in ("hidden", "declined", "foreign"):
        assert ask("best_jobs", member=member) == []


def test_similar_members(ask, graph):
    assert ask("similar_members", member="ada") == []  # nothing is trained yet
    vectors = {"ada": [1, 0], "bo": [0, 1], "cy": [3, 4], "di": [1, 0], "hidden": [1, 0], "foreign": [1, 0]}
    graph.write(
        """MATCH (m:Member) WHERE m.id IN keys($vectors)
        SET m.embedding = toFloatList($vectors[m.id]),
            m.embedding_version = CASE m.id WHEN 'di' THEN 'old' ELSE 'new' END""",
        vectors=vectors,
    )
    graph.write(
        f"""CREATE VECTOR INDEX {MEMBER.vector_index} FOR (m:Member) ON m.embedding
        OPTIONS {{indexConfig: {{`vector.dimensions`: 2, `vector.similarity_function`: 'cosine'}}}}"""
    )
    graph.read("CALL db.awaitIndexes()")
    found = ask("similar_members", "member_id", "similarity", member="ada")
    assert found == [("cy", pytest.approx(0.6)), ("bo", pytest.approx(0))]
    assert ask("similar_members", member="hidden") == []


def test_referral_paths(ask):
    assert ask("referral_paths", "hops", "member_ids", job="j", member="ada") == [
        (1, ["cy", "ada"]),
        (2, ["di", "bo", "ada"]),
    ]
    for member in ("hidden", "declined", "foreign"):
        assert ask("referral_paths", job="j", member=member) == []


def test_referral_paths_do_not_enumerate_what_hubs_offer(ask, graph):
    graph.write(
        """MATCH (firm:Company)
        CREATE (star:Member:Nearhire {id: 'star'}), (hub:Member:Nearhire {id: 'hub'})
        FOREACH (i IN range(1, 10000) |
          CREATE (firm)<-[:WORKED_AT {current: true}]-(:Member:Nearhire {id: 'i' + i})-[:CONNECTED_TO]->(hub),
                 (hub)-[:CONNECTED_TO]->(:Member:Nearhire {id: 'fan' + i})-[:CONNECTED_TO]->(star))"""
    )  # 100 million paths
    assert ask("referral_paths", "hops", job="j", member="star") == [(3,)] * 10


def test_skill_gaps(ask):
    assert ask("skill_gaps", "skill", "connections_with_it", job="j", member="ada") == [("Go", 1), ("R", 0)]
    for member in ("hidden", "declined", "foreign"):
        assert ask("skill_gaps", job="j", member=member) == []
