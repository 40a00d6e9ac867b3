// The skills that a job requires and a member lacks, and how many of the member's connections have each.
MATCH (job:Job:Nearhire {id: $job})-[:REQUIRES]->(skill:Skill:Nearhire),
      (member:Member:Nearhire {id: $member})
WHERE coalesce(member.discoverable, true)
  AND NOT EXISTS { (member)-[:DECLINED]->(job) }
  AND NOT EXISTS { (member)-[:MASTERS]->(skill) }
RETURN skill.name AS skill, COUNT {
  (member)-[:CONNECTED_TO]-(other:Member:Nearhire)-[:MASTERS]->(skill)
  WHERE coalesce(other.discoverable, true)
} AS connections_with_it
ORDER BY connections_with_it DESC, skill
