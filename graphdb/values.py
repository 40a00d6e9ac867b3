"""What Neo4j returns, as the values that JSON has."""

import math
from collections.abc import Mapping
from typing import Any

from neo4j.graph import Node, Path, Relationship
from neo4j.time import Duration

from graphdb.schema import OWNED

_INTERNAL = ("uid", "embedding")
"""Left out of a whole node. `RETURN n.embedding` gives the vector."""


def plain(value: Any) -> Any:
    """Times become ISO 8601 text, nodes and relationships dictionaries, and a path one line of text."""
    match value:
        case None | str() | int():
            return value
        case float():
            return float(value) if math.isfinite(value) else None
        case bytes():
            return f"({len(value):,} bytes)"
        case Node():
            shown = {key: item for key, item in sorted(value.items()) if key not in _INTERNAL}
            return plain({"labels": _labels(value), **shown})
        case Relationship():
            return plain({"type": value.type, **dict(sorted(value.items()))})
        case Path():
            return _drawn(value)
        case Duration():  # a tuple
            return value.iso_format()
        case Mapping():
            return {key: plain(item) for key, item in value.items()}
        case list() | tuple():
            return [plain(item) for item in value]
        case _ if hasattr(value, "tolist"):  # NumPy's
            return plain(value.tolist())
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def _labels(node: Node) -> list[str]:
    return sorted(node.labels - {OWNED})


def _drawn(path: Path) -> str:
    """Such as `(Member m2)-[APPLIED_TO]->(Job j1)<-[POSTED]-(Company northwind)`."""
    names = [f"({':'.join(_labels(node))} {node.get('id', node.element_id)})" for node in path.nodes]
    arrows = [
        f"-[{edge.type}]->" if edge.start_node == node else f"<-[{edge.type}]-"
        for node, edge in zip(path.nodes, path.relationships, strict=False)
    ]
    return "".join(name + arrow for name, arrow in zip(names, [*arrows, ""], strict=True))
