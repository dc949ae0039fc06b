// Learning from one archived row: a model call for each page of it that has no lesson on record.
import { type Finding, keyOf, ownerOf, type ProfileRecord, sessionKey } from '@recado/contracts';
import type { BackgroundModel } from '@recado/models';
import {
  appPart,
  counter,
  expiryOf,
  type ServiceContext,
  sql,
  type Task,
  timeOf,
  waitForIngest,
} from '@recado/platform';
import { parseEvents } from '../archive/events.ts';
import { readRow } from '../archive/rows.ts';
import { proposalsIn } from './answer.ts';
import { judge } from './findings.ts';
import { isForgotten } from './forget.ts';
import { journal, readProfileState } from './journal.ts';
import { requestFor } from './request.ts';
import { recordResult, resultOf } from './results.ts';
import { type Line, transcriptPages } from './transcript.ts';

/** How an app with `profile` learns. */
export interface Learner {
  model: BackgroundModel;
  instruction?: string;
  /** The app's, for events that do not say their own. */
  timeZone?: string;
}

const PROPOSALS = counter('profile_proposals_total', 'Changes that a model proposed', 'app', 'result');
const TOKENS = counter('profile_tokens_total', 'Tokens spent on profiles', 'app', 'kind');

export async function learn(
  task: Task<'profile.due'>,
  learner: Learner | null | undefined,
  context: ServiceContext,
): Promise<void> {
  const { db, bus, outages } = context;
  const { archivedBy, ...ref } = task.data;
  // An app that ingest lacks too runs its own ADK Runner, and no deploy will bring it.
  if (
    !outages.provides(appPart(ref.app)) &&
    (await bus.ask('apps.has', { app: ref.app }).catch(waitForIngest))
  )
    await outages.awaitConfig(appPart(ref.app), task);
  if (!learner) return;
  const owner = ownerOf(ref);
  const subject = sessionKey(ref);
  const at = timeOf(archivedBy);
  const archived = sql`select id from agent_memories where owner = ${owner.key} and fact_id = ${archivedBy}`;
  const found = await db.first<{ id: number }>(archived);
  const row = found && (await readRow(db, owner.key, found.id));
  // A replay may bring back a row whose lesson has expired.
  if (!row || at < expiryOf(context.apps, ref.app)) return;

  const recorded = await bus.ask('profile.records', ref).catch(waitForIngest);
  await task.commit(async (tx) => {
    for (const record of recorded) if (record.kind === 'lesson') await journal.keep(tx, record);
  });
  const records = [...recorded, ...(await journal.read(db, owner, sql`subject = ${subject}`))];
  const forgettings = records.filter(({ kind }) => kind === 'forgetting');
  const events = parseEvents(row).filter(
    (event) => !forgettings.some((each) => isForgotten(event, at, each.at)),
  );

  for (const [index, page] of transcriptPages(events).entries()) {
    const id = keyOf('lesson', archivedBy, index);
    if (records.some((record) => record.id === id)) continue;
    const findings = await findingsIn(page, task, learner, context);
    const { app, session } = ref;
    const model = learner.model.model.name;
    const lesson: ProfileRecord = { kind: 'lesson', id, owner, app, subject, at, session, model, findings };
    await task.checkpoint(async (tx) => {
      // Forgetting and retention work in other lanes, and may have taken the row meanwhile.
      if (!(await tx.first(sql`${archived} for share`))) return;
      await journal.keep(tx, lesson);
      await tx.publish('profile.learned', lesson);
    });
  }
}

async function findingsIn(
  page: Line[],
  task: Task<'profile.due'>,
  { model, ...settings }: Learner,
  { db, outages, problems, spending }: ServiceContext,
): Promise<Finding[]> {
  const { app } = task.data;
  await spending.awaitBudget(app, task);
  const onUsage = spending.meter(app, 'profile', model.model.name);
  const state = await readProfileState(db, ownerOf(task.data));
  const request = requestFor(page, state, settings);
  const reply = await outages.call(model, task, () => model.ask(request, task.signal, onUsage));
  TOKENS.inc({ app, kind: 'input' }, reply.usage?.inputTokens ?? 0);
  TOKENS.inc({ app, kind: 'output' }, reply.usage?.outputTokens ?? 0);

  const proposals = proposalsIn(reply);
  if (typeof proposals === 'string') {
    recordResult(problems, app, model.model.name, proposals);
    if (proposals === 'malformed')
      throw new Error("The model's changes to a profile were malformed or cut off");
    return [];
  }

  const judged = judge(proposals, page, state);
  for (const each of judged) PROPOSALS.inc({ app, result: typeof each === 'string' ? each : 'kept' });
  recordResult(problems, app, model.model.name, resultOf(judged));
  return judged.filter((each) => typeof each !== 'string');
}
