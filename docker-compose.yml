# Neo4j, the explorer and a daily refresh. docs/operations.md says how to use it.
name: nearhire

x-nearhire: &nearhire
  build: .
  init: true
  restart: unless-stopped
  depends_on:
    neo4j:
      condition: service_healthy
  volumes:
    - home:/data

x-database: &database
  NEARHIRE_NEO4J_URI: bolt://neo4j:7687
  NEARHIRE_NEO4J_PASSWORD: ${NEARHIRE_NEO4J_PASSWORD:?choose a password for Neo4j}

services:
  neo4j:
    image: neo4j:5.26-community
    user: "7474:7474"
    restart: unless-stopped
    stop_grace_period: 2m
    environment:
      NEO4J_AUTH: neo4j/${NEARHIRE_NEO4J_PASSWORD:?choose a password for Neo4j}
      NEO4J_server_http_enabled: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_db_memory_transaction_max: 1g
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
    ports:
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    healthcheck:
      test: [CMD, bash, -c, ": < /dev/tcp/127.0.0.1/7687"]
      interval: 5s
      retries: 60

  explorer:
    <<: *nearhire
    command: [app, --address, 0.0.0.0, --port, "8501"]
    environment:
      <<: *database
      NEARHIRE_APP_PASSWORD: ${NEARHIRE_APP_PASSWORD:?choose a password for the explorer}
    ports:
      - 127.0.0.1:8501:8501

  refresh:
    <<: *nearhire
    command: [refresh, --every, 24h]
    environment: *database

volumes:
  graph:
  home:
