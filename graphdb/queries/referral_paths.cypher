// The ten shortest chains, of up to three connections, from people now at a job's company to a member.
MATCH (company:Company:Nearhire)-[:POSTED]->(job:Job:Nearhire {id: $job}),
      (member:Member:Nearhire {id: $member})
WHERE coalesce(member.discoverable, true) AND NOT EXISTS { (member)-[:DECLINED]->(job) }
// One breadth-first search from both ends, which stops at ten paths however many a hub would give.
MATCH path = SHORTEST 10
  (company)<-[:WORKED_AT {current: true}]-
  (insider:Member:Nearhire WHERE insider <> member AND coalesce(insider.discoverable, true))
  (
    ()-[:CONNECTED_TO]-(between:Member:Nearhire)
    WHERE between <> member AND coalesce(between.discoverable, true)
      AND NOT EXISTS { (between)-[:WORKED_AT {current: true}]->(company) }
  ){0,2}
  ()-[:CONNECTED_TO]-(member)
WITH DISTINCT company, insider, tail(nodes(path)) AS people
RETURN size(people) - 1 AS hops, insider.id AS insider_id, company.name AS company,
       [person IN people | person.id] AS member_ids,
       [person IN people | coalesce(person.name, person.id)] AS names
ORDER BY hops, member_ids
