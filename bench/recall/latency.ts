// Search time on real servers, for one large user: alone, and then among others.
import { type SearchMode, userKey } from '@recado/contracts';
import { type Database, sql } from '@recado/platform';
import { openMysql } from '@recado/platform/database/mysql';
import { openPostgres } from '@recado/platform/database/postgres';
import { type Api, until } from '@recado/testing';
import startDatabases from '../../packages/testing/src/global-setup.ts';
import { copyUser } from './copy-user.ts';
import type { DataSet, Subject } from './data-sets.ts';
import { APP, memoryPath, remember, settle, TIMEOUT_MS, withRecado } from './recado.ts';

interface LatencyOptions {
  passages: number;
  dimensions: number;
  memoryOn: 'mysql' | 'postgres';
  bin?: string;
}

const USER = 'large';
const OWN_PASSAGES = 10_000;
const OTHER_PASSAGES = 500;
const PER_SESSION = 25;
const PER_LONG_SESSION = 500;
const WARM_UP = 50;
const SEARCHES = 300;
const BURSTS = 40;
const MEMORY_TABLES = {
  memory_events: 'owner',
  memory_passages: 'scope',
  memory_scopes: 'scope',
  memory_buckets: 'scope',
  memory_tallies: 'scope',
} as const;

export async function measureLatency(
  data: DataSet,
  { passages, dimensions, memoryOn, bin }: LatencyOptions,
): Promise<void> {
  const stopDatabases = await startDatabases();
  // The stand-in's vectors are less alike than a real model's, so a lower threshold keeps the number of candidates realistic.
  const embedding = { dimensions, minSimilarity: 0.1 };

  await withRecado('real servers', { embedding, memoryOn, bin }, async ({ api, settings }) => {
    const memory = (memoryOn === 'mysql' ? openMysql : openPostgres)(String(settings.MEMORY_DATABASE_URL));
    const vectors = openPostgres(String(settings.EMBEDDING_DATABASE_URL));
    await remember(api, buildUser(data, USER, OWN_PASSAGES));
    await settle(api);
    await until('the HNSW graph holds every vector', () => isGraphGrown(vectors), TIMEOUT_MS);
    console.log(await timeSearches(api, data));

    if (passages > OWN_PASSAGES) {
      await remember(api, buildUser(data, 'other', OTHER_PASSAGES));
      await settle(api);
      const other = userKey({ app: APP, user: 'other' });
      const copies = (passages - OWN_PASSAGES) / OTHER_PASSAGES - 1;
      await Promise.all([
        copyUser(memory, MEMORY_TABLES, other, copies),
        copyUser(vectors, { embedding_vectors: 'scope' }, other, copies),
      ]);
      console.log(await timeSearches(api, data));
    }
    await Promise.all([memory.close(), vectors.close()]);
  }).finally(stopDatabases);
}

/** Times keyword search for two users. They are searched in turn, so that other work on the machine slows both alike. */
export async function measureGrowth(
  data: DataSet,
  options: Pick<LatencyOptions, 'memoryOn' | 'bin'>,
): Promise<void> {
  const stopDatabases = await startDatabases();
  await withRecado('real servers', { embedding: { model: 'none' }, ...options }, async ({ api }) => {
    await remember(api, buildUser(data, USER, OWN_PASSAGES, PER_LONG_SESSION));
    await remember(api, buildUser(data, 'huge', 10 * OWN_PASSAGES, PER_LONG_SESSION));
    await settle(api);
    const time = (user: string, n: number): Promise<number> =>
      timeSearch(api, user, questionAt(data, n), 'keyword');

    const [large, huge, beside]: [number[], number[], number[]] = [[], [], []];
    for (let n = 0; n < WARM_UP + SEARCHES; n++) {
      large.push(await time(USER, n));
      huge.push(await time('huge', n));
    }
    for (let n = 0; n < BURSTS; n++) {
      const burst = Array.from({ length: 10 }, (_, each) => time('huge', 10 * n + each));
      beside.push(await time(USER, n));
      await Promise.all(burst);
    }
    console.log(`${OWN_PASSAGES} passages: ${formatPercentiles(large.slice(WARM_UP))}`);
    console.log(`${10 * OWN_PASSAGES} passages: ${formatPercentiles(huge.slice(WARM_UP))}`);
    console.log(`the first, just behind ten searches of the second: ${formatPercentiles(beside)}`);
  }).finally(stopDatabases);
}

/** The data set's texts over and over, each numbered so that no two are the same. */
function buildUser(
  { subjects }: DataSet,
  user: string,
  passages: number,
  perSession: number = PER_SESSION,
): Pick<Subject, 'user' | 'sessions'> {
  const all = subjects.flatMap(({ sessions }) => sessions.flatMap(({ entries }) => entries));
  const entries = Array.from({ length: Math.ceil(passages / all.length) }, () => all)
    .flat()
    .map((entry, n) => ({ ...entry, id: `e${n}`, text: `${entry.text} ${n}` }));
  const sessions = Array.from({ length: passages / perSession }, (_, n) => ({
    id: `s${n}`,
    entries: entries.slice(n * perSession, (n + 1) * perSession),
  }));
  return { user, sessions };
}

/** The API does not report the building of the vector index, which would take a core from the searches. */
async function isGraphGrown(vectors: Database): Promise<boolean> {
  return !(await vectors.first(sql`select 1 from embedding_tallies where in_graph < reals`));
}

function questionAt({ subjects }: DataSet, n: number): string {
  const questions = subjects.flatMap((subject) => subject.questions);
  return String(questions[(n * 7) % questions.length]?.text);
}

async function timeSearch(api: Api, user: string, query: string, expected: SearchMode): Promise<number> {
  const started = performance.now();
  const { mode } = await api.search(memoryPath(user), query);
  if (mode !== expected) throw new Error(`A search was ${mode}, and should have been ${expected}.`);
  return performance.now() - started;
}

async function timeSearches(api: Api, data: DataSet): Promise<string> {
  const times: number[] = [];
  for (let n = 0; n < WARM_UP + SEARCHES; n++)
    times.push(await timeSearch(api, USER, questionAt(data, n), 'hybrid'));
  const { vectors } = await api.get('/v1/status');
  return `among ${vectors.real} passages: ${formatPercentiles(times.slice(WARM_UP))}`;
}

function formatPercentiles(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number): string => Number(sorted[Math.floor(share * sorted.length)]).toFixed(1);
  return `p50 ${at(0.5)} ms, p95 ${at(0.95)} ms, p99 ${at(0.99)} ms`;
}
