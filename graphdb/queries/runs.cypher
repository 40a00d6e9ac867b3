// The latest trainings and refreshes, and what came of each.
MATCH (run:Run:Nearhire)
RETURN run.started_at AS started_at, run.command AS command, run.host AS host, run.outcome AS outcome,
       run.reason AS reason, run.model_version AS model_version, run.seconds AS seconds,
       run.lists_written AS lists_written, run.embeddings_written AS embeddings_written
ORDER BY started_at DESC
LIMIT $top
