#!/bin/sh
# Runs once, on an empty volume. Each service gets a database that only its own user can open.
set -e

database_for() {
  psql -v ON_ERROR_STOP=1 -U postgres -v name="$1" -v password="$2" <<'SQL'
create role :"name" login password :'password';
create database :"name" owner :"name";
revoke connect on database :"name" from public;
SQL
}

database_for ingest "$INGEST_DATABASE_PASSWORD"
database_for agent "$AGENT_DATABASE_PASSWORD"
database_for embedding "$EMBEDDING_DATABASE_PASSWORD"
psql -v ON_ERROR_STOP=1 -U postgres -d embedding -c 'create extension vector'
