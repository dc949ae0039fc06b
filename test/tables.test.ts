// Every table that the services' migrations make is declared once, and its declaration fits it.
import { readFileSync } from 'node:fs';
import { EXPORTING_SERVICES } from '@recado/contracts';
import { globSync } from 'tinyglobby';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { EmbeddedPostgres } from '../packages/platform/src/database/pglite.ts';
import { migrate } from '../packages/platform/src/database/schema.ts';
import { columnsOf, sql } from '../packages/platform/src/index.ts';
import { platformMigrations } from '../packages/platform/src/store/migrations.ts';
import { appColumnOf, holdsUserData, platformTables } from '../packages/platform/src/store/tables.ts';
import { agentService } from '../services/agent/src/index.ts';
import { embeddingService } from '../services/embedding/src/index.ts';
import { ingestService } from '../services/ingest/src/index.ts';
import { memoryService } from '../services/memory/src/index.ts';
import { reportsService } from '../services/reports/src/index.ts';

const services = [
  ingestService(),
  agentService(),
  memoryService(),
  embeddingService({ dimensions: 8 }),
  reportsService(),
];
const tables = services.flatMap(({ name, tables }) => [...platformTables(name), ...tables]);
let postgres: EmbeddedPostgres;
let db: ReturnType<EmbeddedPostgres['database']>;

beforeAll(async () => {
  postgres = await EmbeddedPostgres.inMemory();
  db = postgres.database();
  for (const { name, migrations } of services)
    await migrate(db, name, { ...platformMigrations(name), ...migrations });
});
afterAll(() => postgres.close());

test('every table is declared, once', async () => {
  const made = await db.all(sql`select tablename as name from pg_tables where schemaname = 'public'`);
  expect(made.map(({ name }) => name).sort()).toEqual(tables.map(({ name }) => name).sort());
});

test('a table has the columns that its declaration names or implies', async () => {
  const lacking = [];
  for (const table of tables) {
    const { owner = 'owner', session = 'session', key = 'key', parent, expiry, prune, republish } = table;
    const needed = [
      holdsUserData(table) ? !parent && owner : table.owner,
      appColumnOf(table),
      table.belongsTo === 'session' && session,
      (table.export?.as || prune || republish || expiry?.remove) && key,
      ...(expiry?.age ? [expiry.age, expiry.lane, expiry.sessionId] : []),
      ...[prune?.age, republish?.age, republish?.column],
    ];
    const columns = await columnsOf(db, table.name);
    lacking.push(
      ...needed
        .filter((name) => typeof name === 'string' && !columns.includes(name))
        .map((name) => `${table.name}.${name}`),
    );
  }
  expect(lacking).toEqual([]);
});

test("a table that names a user's rows is not declared as nobody's", async () => {
  const naming = await db.all(sql`
    select distinct table_name as name from information_schema.columns
    where table_schema = 'public' and column_name in ('owner', 'session', 'user_id', 'session_id')`);
  const shared = naming
    .map(({ name }) => name)
    .filter((name) => !holdsUserData(tables.find((table) => table.name === name)));
  // The owner is a hash in the one, and a document in the other.
  expect(shared.filter((name) => !/_generations$|^memory_documents$/.test(name))).toEqual([]);
});

test("an app's deletion finds every table that names an app, except the audit trail", async () => {
  const naming = await db.all(sql`
    select table_name as name, column_name from information_schema.columns
    where table_schema = 'public' and column_name in ('app', 'app_name')`);
  const missed = naming.filter(({ name, columnName }) => {
    const table = tables.find((table) => table.name === name);
    return !table.parent && appColumnOf(table) !== columnName;
  });
  expect(missed.map(({ name }) => name)).toEqual(['ingest_audit']);
});

test('a table that goes with its parent has a foreign key that deletes it', async () => {
  const cascades = await db.all(sql`
    select conrelid::regclass::text as name, confrelid::regclass::text as parent from pg_constraint where confdeltype = 'c'`);
  const declared = tables.filter(({ parent }) => parent).map(({ name, parent }) => ({ name, parent }));
  expect(declared).not.toEqual([]);
  expect(cascades).toEqual(expect.arrayContaining(declared));
});

test.each(services)('$name declares nothing that would not be carried out', ({ name, tables: own }) => {
  // `DELETE S` reaches ingest and the agent, and each has the table by which a session expires.
  const hasSessions = ['ingest', 'agent'].includes(name);
  expect(own.some(({ belongsTo }) => belongsTo === 'session')).toBe(hasSessions);
  expect(own.some(({ expiry }) => expiry?.endsSession)).toBe(hasSessions);
  if (own.some((table) => holdsUserData(table) && table.export !== 'derived'))
    expect(EXPORTING_SERVICES).toContain(name);
  for (const { expiry } of own.filter(({ expiry }) => expiry?.with))
    expect(tables.find((table) => table.name === expiry.with).expiry).toHaveProperty('age');
});

test("only a service's migrations name the platform's tables", () => {
  const files = globSync('services/*/src/**/*.ts', {
    cwd: new URL('..', import.meta.url),
    absolute: true,
    ignore: ['**/{migrations,upgrade}.ts'],
  });
  expect(files.length).toBeGreaterThan(100);
  expect(
    files.filter((file) => /_(inbox|outbox|lanes|unreceived|generations)\b/.test(readFileSync(file, 'utf8'))),
  ).toEqual([]);
});
