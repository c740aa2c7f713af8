"""The jobs that users ask for: ingest, train, predict, evaluate and compare."""
