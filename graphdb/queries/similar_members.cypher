// The members whose embeddings are nearest to a member's, by cosine.
MATCH (member:Member:Nearhire {id: $member})
WHERE member.embedding IS NOT NULL AND coalesce(member.discoverable, true)
// The index cannot filter, so ask it for more than will be shown.
CALL db.index.vector.queryNodes('nearhire_member_embedding', 4 * $top + 200, member.embedding)
YIELD node AS other
WHERE other:Nearhire AND other <> member
  AND other.embedding_version = member.embedding_version
  AND coalesce(other.discoverable, true)
// Neo4j maps a cosine to the range 0 to 1.
RETURN other.id AS member_id, other.name AS name, other.titles AS titles,
       2 * vector.similarity.cosine(member.embedding, other.embedding) - 1 AS similarity
ORDER BY similarity DESC, member_id
LIMIT $top
