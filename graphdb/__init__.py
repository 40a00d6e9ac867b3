"""Neo4j: the schema, the connection, the local server and all of the Cypher."""
