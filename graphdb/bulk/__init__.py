"""Whole tables of nodes or relationships, read from and written to Neo4j."""
