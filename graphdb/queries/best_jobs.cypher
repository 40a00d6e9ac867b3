// The stored best open jobs for a member.
MATCH (member:Member:Nearhire {id: $member})-[entry:TOP_JOB]->(job:Job:Nearhire)
WHERE coalesce(job.status, 'open') <> 'closed'
  AND coalesce(member.discoverable, true)
  AND NOT EXISTS { (member)-[:DECLINED]->(job) }
  AND NOT EXISTS { (job)-[kept:SHORTLISTED]->(member) WHERE toLower(kept.stage) = 'rejected' }
RETURN entry.rank AS rank, job.id AS job_id, job.title AS title,
       head([(company:Company:Nearhire)-[:POSTED]->(job) | company.name]) AS company,
       entry.score AS score, entry.csagnn_score AS csagnn_score
ORDER BY rank
LIMIT $top
