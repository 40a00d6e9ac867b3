from app.workflows import training
from graphdb import census
from graphdb.schema import NODE_TYPES
from tests.app.quickly import quick


def test_after_retraining_at_another_size_every_node_of_every_type_is_found(loaded):
    training.train(loaded)
    training.train(quick(loaded, size=12))
    for node in NODE_TYPES:
        found = loaded.graph.read(
            "CALL db.index.vector.queryNodes($index, 99, $vector)", index=node.vector_index, vector=[1.0] * 12
        )
        assert len(found) == census.nodes(loaded.graph, node) > 0
