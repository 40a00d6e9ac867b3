// The stored best candidates for an open job.
MATCH (job:Job:Nearhire {id: $job})-[entry:TOP_CANDIDATE]->(member:Member:Nearhire)
WHERE coalesce(job.status, 'open') = 'open'
  AND coalesce(member.discoverable, true)
  AND NOT EXISTS { (member)-[:DECLINED]->(job) }
RETURN entry.rank AS rank, member.id AS member_id, member.name AS name, member.titles AS titles,
       entry.score AS score, entry.csagnn_score AS csagnn_score
ORDER BY rank
LIMIT $top
