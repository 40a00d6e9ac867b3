// The members whose embeddings are nearest to a member's, by cosine.
MATCH (member:Member:Nearhire {id: $member})
WHERE member.embedding IS NOT NULL AND coalesce(member.discoverable, true)
WITH member, member.embedding AS own, member.embedding_version AS version
// A scan, because the vector index is missing for a moment when the embeddings change their size.
MATCH (other:Member)
WHERE other:Nearhire AND other <> member AND other.embedding_version = version
  AND coalesce(other.discoverable, true)
// Neo4j maps a cosine to the range 0 to 1.
WITH other, 2 * vector.similarity.cosine(own, other.embedding) - 1 AS similarity
ORDER BY similarity DESC, other.id
LIMIT $top
RETURN other.id AS member_id, other.name AS name, other.titles AS titles, similarity
