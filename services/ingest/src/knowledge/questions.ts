// Records the questions that the knowledge base may have left unanswered. Each is its user's data, and goes with its session.
import {
  type Feedback,
  messageKey,
  type Part,
  QUOTED_FILE,
  questionIn,
  type SessionIds,
  sessionKey,
  TEMPORARY_SESSION,
  type Transcript,
  type UnmetQuestion,
  userKey,
} from '@recado/contracts';
import { type Sql, sql, type Table } from '@recado/platform';
import { clean, isBlank } from '@recado/text';
import { readBody } from '../inputs/bodies.ts';

export const questionsTable: Table = {
  name: 'ingest_questions',
  belongsTo: 'session',
  app: 'app',
  export: {
    as: 'questions',
    columns: sql`session_id, text, found_nothing, handed_off, rated_down, asked_at`,
    orderBy: sql`asked_at`,
    toItem: (row: { askedAt: number }) => ({ ...row, askedAt: new Date(row.askedAt).toISOString() }),
  },
};

interface MessageRow {
  seq: number;
  receivedAt: number;
  /** Set on a retry: the id of the user's message. */
  retries: string | null;
  status: string | null;
}

/** The lock makes an erasure, or a deletion of the session, wait, so that it also finds the question. */
const lockMessage = (tx: Sql, ids: SessionIds, messageId: string): Promise<MessageRow | undefined> =>
  tx.first(sql`
    select seq, received_at, retries, status from ingest_messages where key = ${messageKey(ids, messageId)} for update`);

/** Runs just before the turn's outcome is recorded. An outcome that comes again, or after a deletion, adds nothing. */
export async function recordQuestion(
  tx: Sql,
  { messageId, ...ids }: SessionIds & { messageId: string },
  question: UnmetQuestion,
): Promise<void> {
  const message = await lockMessage(tx, ids, messageId);
  if (message?.status === null)
    await saveQuestion(tx, ids, message.retries ?? messageId, message, { ...question, ratedDown: false });
}

/** A thumbs-down lists the question that the reply answered. A thumbs-up takes that cause back. */
export async function rateQuestion(
  tx: Sql,
  ids: SessionIds,
  messageId: string,
  { score }: Feedback,
): Promise<void> {
  const message = await lockMessage(tx, ids, messageId);
  if (!message) return;
  const firstId = message.retries ?? messageId;
  const key = messageKey(ids, firstId);
  const isKnown = await tx.run(sql`update ingest_questions set rated_down = ${score < 0} where key = ${key}`);
  if (score > 0)
    await tx.write(
      sql`delete from ingest_questions where key = ${key} and not (found_nothing or handed_off)`,
    );
  else if (!isKnown && message.status === 'answered') {
    const text = questionIn(await readAsked(tx, ids, firstId));
    await saveQuestion(tx, ids, firstId, message, {
      text,
      foundNothing: false,
      handedOff: false,
      ratedDown: true,
    });
  }
}

async function saveQuestion(
  tx: Sql,
  ids: SessionIds,
  firstId: string,
  { seq, receivedAt: askedAt }: MessageRow,
  { text, ...causes }: UnmetQuestion & { ratedDown: boolean },
): Promise<void> {
  if (isBlank(text) || ids.session.startsWith(TEMPORARY_SESSION)) return;
  const whose = {
    owner: userKey(ids),
    session: sessionKey(ids),
    app: ids.app,
    userId: ids.user,
    sessionId: ids.session,
  };
  const row = { key: messageKey(ids, firstId), ...whose, seq, text: clean(text), ...causes, askedAt };
  await tx.insert('ingest_questions', [row], {
    key: 'key',
    set: sql`seq = excluded.seq, found_nothing = ingest_questions.found_nothing or excluded.found_nothing,
      handed_off = ingest_questions.handed_off or excluded.handed_off`,
  });
}

/** The most messages that one turn can take. */
const LONGEST_BURST = 51;

/** The words of a message, and of those that joined its turn. There are none once its body is pruned, or if a hook stopped it. */
async function readAsked(db: Sql, ids: SessionIds, messageId: string): Promise<Part[]> {
  const rows = await db.all<{ seq: number; status: string | null; transcripts: string | null }>(sql`
    select seq, status, transcripts from ingest_messages
    where session = ${sessionKey(ids)} and seq >= (select seq from ingest_messages where key = ${messageKey(ids, messageId)})
    order by seq limit ${LONGEST_BURST}`);
  const parts: Part[] = [];
  for (const [place, { seq, status, transcripts }] of rows.entries()) {
    if (place > 0 && status !== 'merged') break;
    const body = await readBody(db, { ...ids, seq });
    if (body?.kind !== 'message' || body.screening || body.consent) break;
    parts.push(...asWords(body.parts, transcripts ? JSON.parse(transcripts) : []));
  }
  return parts;
}

/** Gives each of the user's own voice notes as its transcript, and keeps no file's bytes. */
function asWords(parts: Part[], transcripts: Transcript[]): Part[] {
  let notes = 0;
  return parts.map(({ text, inlineData }, place) => {
    if (!/^\s*audio\//i.test(inlineData?.mimeType ?? '')) return { text };
    const spoken = transcripts[notes++]?.text;
    return parts[place - 1]?.text?.startsWith(`[${QUOTED_FILE}`) ? {} : { text: spoken };
  });
}

/** A closed question keeps its row, so that a retry or a second thumbs-down does not list it again. */
export async function closeQuestions(db: Sql, app: string, keys: string[]): Promise<void> {
  await db.run(sql`
    update ingest_questions set closed_at = ${Date.now()} where app = ${app} and key = any(${keys}) and closed_at is null`);
}
