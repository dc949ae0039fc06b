import { expect, test } from 'vitest';
import { allServices } from '../src/compose/addresses.ts';
import { readSettings } from '../src/config/settings.ts';

const DATABASE_URL = 'postgres://127.0.0.1/shared';
const BROKERS = { NATS_URL: 'nats://127.0.0.1', REDIS_URL: 'redis://127.0.0.1' };
const FOUR = Object.fromEntries(
  ['INGEST', 'AGENT', 'MEMORY', 'EMBEDDING'].map((name) => [
    `${name}_DATABASE_URL`,
    `postgres://127.0.0.1/${name}`,
  ]),
);

test.each([
  ['one Postgres', { DATABASE_URL }, true],
  ['a database of its own', { ...BROKERS, ...FOUR, REPORTS_DATABASE_URL: DATABASE_URL }, true],
  ['a DATABASE_URL that holds the queues', { ...FOUR, DATABASE_URL }, true],
  [
    'a DATABASE_URL that holds a service',
    { ...BROKERS, ...FOUR, AGENT_DATABASE_URL: '', DATABASE_URL },
    true,
  ],
  ["a DATABASE_URL that may be a tool's", { ...BROKERS, ...FOUR, DATABASE_URL }, false],
  ['no database', { ...BROKERS, ...FOUR }, false],
])('whether "all" has reports, with %s', (_, environment, isIncluded) => {
  expect(allServices(readSettings(environment)).includes('reports')).toBe(isIncluded);
});
