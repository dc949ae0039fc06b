#!/bin/sh
# Gives each service that lacks one a database that only its own user can open.
set -e

database_for() {
  psql -v ON_ERROR_STOP=1 -U postgres -v name="$1" -v password="$2" <<'SQL'
select format('create role %I login password %L', :'name', :'password') where to_regrole(:'name') is null \gexec
select format('create database %I owner %1$I', :'name') where not exists (select from pg_database where datname = :'name') \gexec
revoke connect on database :"name" from public;
SQL
}

database_for ingest "$INGEST_DATABASE_PASSWORD"
database_for agent "$AGENT_DATABASE_PASSWORD"
database_for embedding "$EMBEDDING_DATABASE_PASSWORD"
database_for reports "$REPORTS_DATABASE_PASSWORD"
psql -v ON_ERROR_STOP=1 -U postgres -d embedding -c 'create extension if not exists vector'
