// Search time on real servers, for one large user: alone, and then among others.
import { type Api, until } from '@recado/testing';
import pg from 'pg';
import startDatabases from '../../packages/testing/src/global-setup.ts';
import type { DataSet, Subject } from './data-sets.ts';
import { memoryOf, PATIENCE_MS, remember, settle, withRecado } from './recado.ts';

export interface LatencyOptions {
  passages: number;
  dimensions: number;
  memoryOn: 'mysql' | 'postgres';
}

const USER = 'large';
const OWN = { passages: 10_000, perSession: 25 };
const OTHER = { passages: 1_000, perSession: 100 };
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
    await remember(api, userOf(data, USER, OWN));
    await settle(api);
    await graphIsGrown(settings.EMBEDDING_DATABASE_URL);
    console.log(await timeSearches(api, questions));

    const started = performance.now();
    for (let n = 0; OWN.passages + n * OTHER.passages < passages; n++) {
      await remember(api, userOf(data, `other-${n}`, OTHER));
      await settle(api, 100);
    }
    await settle(api);
    console.log(`the other users were indexed in ${((performance.now() - started) / 1000).toFixed(0)} s`);
    console.log(await timeSearches(api, questions));
  }).finally(stopDatabases);
}

/** The data set's texts over and over, each numbered so that no two are the same. */
function userOf({ subjects }: DataSet, user: string, size: typeof OWN): Pick<Subject, 'user' | 'sessions'> {
  const all = subjects.flatMap(({ sessions }) => sessions.flatMap(({ entries }) => entries));
  const entries = Array.from({ length: Math.ceil(size.passages / all.length) }, () => all)
    .flat()
    .map((entry, n) => ({ ...entry, id: `e${n}`, text: `${entry.text} ${n}` }));
  const sessions = Array.from({ length: size.passages / size.perSession }, (_, n) => ({
    id: `s${n}`,
    entries: entries.slice(n * size.perSession, (n + 1) * size.perSession),
  }));
  return { user, sessions };
}

/** The API does not tell of this background work, which would take a core from the searches. */
async function graphIsGrown(connectionString: string | undefined): Promise<void> {
  const client = new pg.Client({ connectionString });
  await client.connect();
  const isGrown = async (): Promise<boolean> =>
    (await client.query('select from embedding_tallies where in_graph < reals')).rowCount === 0;
  await until('the HNSW graph holds every vector', isGrown, PATIENCE_MS).finally(() => client.end());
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
