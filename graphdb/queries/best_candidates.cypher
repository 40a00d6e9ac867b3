// The stored best candidates for an open job.
MATCH (job:Job:Nearhire {id: $job})-[entry:TOP_CANDIDATE]->(member:Member:Nearhire)
WHERE coalesce(job.status, 'open') <> 'closed'
  AND coalesce(member.discoverable, true)
  AND NOT EXISTS { (member)-[:DECLINED]->(job) }
  AND NOT EXISTS { (job)-[kept:SHORTLISTED]->(member) WHERE toLower(kept.stage) = 'rejected' }
  AND NOT EXISTS { (member)-[:WORKED_AT {current: true}]->(firm) WHERE toString(firm.off_limits) = 'true' }
RETURN entry.rank AS rank, member.id AS member_id, member.name AS name, member.titles AS titles,
       entry.score AS score, entry.csagnn_score AS csagnn_score
ORDER BY rank
LIMIT $top
