// The lists that were last shown: when, through what, by which model, and their entries in order.
MATCH (list:ShownList:Nearhire)
WHERE NOT EXISTS { (:Nearhire {uid: list.side + ':' + list.owner, discoverable: false}) }
WITH list ORDER BY list.shown_at DESC, list.owner
LIMIT $top
RETURN list.shown_at AS shown_at, list.via AS via, list.model AS model, list.model_version AS model_version,
       list.reranked AS reranked, toLower(list.side) AS list_for, list.owner AS owner_id,
       [id IN list.entries | CASE
         WHEN list.side = 'Job' AND EXISTS { (:Nearhire {uid: 'Member:' + id, discoverable: false}) } THEN ''
         ELSE id
       END] AS entry_ids
