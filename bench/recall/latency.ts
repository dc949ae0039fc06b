// Search time on real servers, for one large user: alone, and then among others.
import { userKey } from '@recado/contracts';
import { type Database, sql } from '@recado/platform';
import { openMysql } from '@recado/platform/database/mysql';
import { openPostgres } from '@recado/platform/database/postgres';
import { type Api, until } from '@recado/testing';
import startDatabases from '../../packages/testing/src/global-setup.ts';
import { copyUser } from './crowd.ts';
import type { DataSet, Subject } from './data-sets.ts';
import { APP, memoryOf, PATIENCE_MS, remember, settle, withRecado } from './recado.ts';

export interface LatencyOptions {
  passages: number;
  dimensions: number;
  memoryOn: 'mysql' | 'postgres';
}

const USER = 'large';
const OWN_PASSAGES = 10_000;
const OTHER_PASSAGES = 500;
const PER_SESSION = 25;
const WARM_UP = 50;
const SEARCHES = 300;

export async function measureLatency(
  data: DataSet,
  { passages, dimensions, memoryOn }: LatencyOptions,
): Promise<void> {
  const stopDatabases = await startDatabases();
  const questions = data.subjects.flatMap((subject) => subject.questions.map(({ text }) => text));
  // The stand-in's vectors are less alike than a real model's, and a search should have as many to weigh.
  const embedding = { dimensions, minSimilarity: 0.1 };

  await withRecado('real servers', { embedding, memoryOn }, async ({ api, settings }) => {
    const memory = (memoryOn === 'mysql' ? openMysql : openPostgres)(String(settings.MEMORY_DATABASE_URL));
    const vectors = openPostgres(String(settings.EMBEDDING_DATABASE_URL));
    await remember(api, userOf(data, USER, OWN_PASSAGES));
    await settle(api);
    await until('the HNSW graph holds every vector', () => isGraphGrown(vectors), PATIENCE_MS);
    console.log(await timeSearches(api, questions));

    await remember(api, userOf(data, 'other', OTHER_PASSAGES));
    await settle(api);
    const other = userKey({ app: APP, user: 'other' });
    const copies = (passages - OWN_PASSAGES) / OTHER_PASSAGES - 1;
    await Promise.all([
      copyUser(
        memory,
        {
          memory_events: 'owner',
          memory_passages: 'scope',
          memory_postings: 'scope',
          memory_tallies: 'scope',
        },
        other,
        copies,
      ),
      copyUser(vectors, { embedding_vectors: 'scope' }, other, copies),
    ]);
    await Promise.all([memory.close(), vectors.close()]);
    console.log(await timeSearches(api, questions));
  }).finally(stopDatabases);
}

/** The data set's texts over and over, each numbered so that no two are the same. */
function userOf({ subjects }: DataSet, user: string, passages: number): Pick<Subject, 'user' | 'sessions'> {
  const all = subjects.flatMap(({ sessions }) => sessions.flatMap(({ entries }) => entries));
  const entries = Array.from({ length: Math.ceil(passages / all.length) }, () => all)
    .flat()
    .map((entry, n) => ({ ...entry, id: `e${n}`, text: `${entry.text} ${n}` }));
  const sessions = Array.from({ length: passages / PER_SESSION }, (_, n) => ({
    id: `s${n}`,
    entries: entries.slice(n * PER_SESSION, (n + 1) * PER_SESSION),
  }));
  return { user, sessions };
}

/** The API does not tell of this background work, which would take a core from the searches. */
async function isGraphGrown(vectors: Database): Promise<boolean> {
  return !(await vectors.first(sql`select 1 from embedding_tallies where in_graph < reals`));
}

async function timeSearches(api: Api, questions: string[]): Promise<string> {
  const times: number[] = [];
  for (let n = 0; n < WARM_UP + SEARCHES; n++) {
    const started = performance.now();
    const { mode } = await api.search(memoryOf(USER), String(questions[(n * 7) % questions.length]));
    if (n >= WARM_UP) times.push(performance.now() - started);
    if (mode !== 'hybrid') throw new Error('A search went without vectors.');
  }
  times.sort((a, b) => a - b);
  const at = (share: number): string => Number(times[Math.floor(share * times.length)]).toFixed(1);
  const { vectors } = await api.get('/v1/status');
  return `among ${vectors.real} passages: p50 ${at(0.5)} ms, p95 ${at(0.95)} ms, p99 ${at(0.99)} ms`;
}
