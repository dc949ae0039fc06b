// Loads the documents that a template gives an app, whenever they differ from those that were loaded last.
import { setTimeout as sleep } from 'node:timers/promises';
import { documentKey } from '@recado/contracts';
import { type ServiceContext, sql } from '@recado/platform';
import { loadConfiguredKnowledge } from '../knowledge/index.ts';
import { findVersion } from './store.ts';

/** How long a change waits for memory to index its documents. */
const INDEXING_MS = 5_000;
const POLL_MS = 25;

/** With no `only`, it covers every app, as a start must: a deploy may change a template, and a crash may cut a change short. */
export async function syncKnowledge(context: ServiceContext, only?: string): Promise<void> {
  const { db, apps } = context;
  const rows = await db.all<{ name: string; knowledgeHash: string | null }>(
    sql`select name, knowledge_hash from ingest_apps where live is not null ${only ? sql`and name = ${only}` : sql``}`,
  );
  for (const { name, knowledgeHash } of rows)
    for (let loaded = knowledgeHash; ; ) {
      const wanted = apps.get(name)?.knowledgeHash;
      const version = apps.liveVersion(name);
      const stored = wanted && version && wanted !== loaded && (await findVersion(db, name, version));
      if (!stored) break;
      const documents = await apps.templates.open(name, stored, ({ knowledge = [] }) => knowledge);
      await db.run(sql`update ingest_apps set knowledge_hash = null where name = ${name}`);
      await loadConfiguredKnowledge(context, name, documents);
      await db.run(sql`update ingest_apps set knowledge_hash = ${wanted} where name = ${name}`);
      if (only && documents.length > 0)
        await untilIndexed(
          context,
          documents.map(({ id }) => documentKey(name, id)),
        );
      // Another copy may have loaded a later version meanwhile, which this load has then undone.
      loaded = wanted;
      await apps.refresh();
    }
}

/** It gives up without a word, since the documents are stored and memory will come to them. */
async function untilIndexed({ store, bus }: ServiceContext, lanes: string[]): Promise<void> {
  const deadline = Date.now() + INDEXING_MS;
  const isBusy = async (lane: string): Promise<boolean> =>
    (await store.isBusy(lane)) || bus.ask('memory.isBusy', { lane }, INDEXING_MS).catch(() => false);
  for (const lane of lanes) while (Date.now() < deadline && (await isBusy(lane))) await sleep(POLL_MS);
}
