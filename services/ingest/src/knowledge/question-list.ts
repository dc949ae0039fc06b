// An app's open questions in groups, each with what people then replied.
import { type Answer, type Ask, MAX_QUESTIONS, type Outcome, type QuestionGroup } from '@recado/contracts';
import { type Sql, sql } from '@recado/platform';
import { cut, DAY_MS } from '@recado/text';
import { groupAlike, type Wording } from './grouping.ts';

interface Question {
  key: string;
  user: string;
  session: string;
  text: string;
  foundNothing: boolean;
  handedOff: boolean;
  ratedDown: boolean;
  askedAt: number;
}

const WORDINGS_SHOWN = 20;
const REPLIES_SHOWN = 3;
const REPLY_CHARS = 10_000;
/** A person's reply is looked for among this many inputs after the question, and for this long. */
const INPUTS_AFTER = 20;
const REPLIED_WITHIN_MS = 7 * DAY_MS;

export async function listQuestions(
  db: Sql,
  { app, offset, limit }: Ask<'questions.list'>,
): Promise<Answer<'questions.list'>> {
  const newest = await db.all<Question>(sql`
    select key, user_id as user, session_id as session, text, found_nothing, handed_off, rated_down, asked_at
    from ingest_questions where app = ${app} and closed_at is null
    order by asked_at desc, key limit ${MAX_QUESTIONS + 1}`);
  const considered = newest.slice(0, MAX_QUESTIONS);
  const groups = await groupAlike(considered);
  const shown = groups.slice(offset, offset + limit);
  const replies = await findReplies(
    db,
    shown.flat().flatMap(({ items }) => items.map(({ key }) => key)),
  );
  return {
    groups: shown.map((wordings) => describeGroup(wordings, replies)),
    total: groups.length,
    asked: considered.length,
    isCut: newest.length > considered.length,
  };
}

function describeGroup(wordings: Wording<Question>[], replies: Map<string, string>): QuestionGroup {
  const questions = wordings.flatMap(({ items }) => items).sort((a, b) => b.askedAt - a.askedAt);
  const count = (cause: keyof QuestionGroup['causes']): number =>
    questions.filter((one) => one[cause]).length;
  const replied = new Set(questions.flatMap(({ key }) => replies.get(key) || []));
  return {
    keys: questions.map(({ key }) => key),
    users: new Set(questions.map(({ user }) => user)).size,
    lastAskedAt: questions[0]?.askedAt ?? 0,
    causes: {
      foundNothing: count('foundNothing'),
      handedOff: count('handedOff'),
      ratedDown: count('ratedDown'),
    },
    wordings: wordings.slice(0, WORDINGS_SHOWN).map(({ text, items }) => {
      const { user, session } = items[0] as Question;
      return { text, count: items.length, user, session };
    }),
    replies: [...replied].slice(0, REPLIES_SHOWN),
  };
}

/**
 * By question: all that people wrote after it, until the agent next answered the user. It is read from the session's
 * messages, so that there is no copy to erase, and the order in which outcomes came does not matter.
 */
async function findReplies(db: Sql, keys: string[]): Promise<Map<string, string>> {
  const rows = await db.all<{ key: string; outcome: string }>(sql`
    select question.key, later.outcome from ingest_questions as question, lateral (
      select seq, kind, outcome, received_at,
        bool_or(kind = 'message' and status = 'answered') over (order by seq) as is_past
      from ingest_messages where session = question.session and seq > question.seq order by seq limit ${INPUTS_AFTER}
    ) as later
    where question.key = any(${keys}) and later.kind = 'reply' and later.outcome is not null and later.is_past is not true
      and later.received_at < question.asked_at + ${REPLIED_WITHIN_MS}
    order by later.seq`);
  const replies = new Map<string, string>();
  for (const { key, outcome } of rows) {
    const said = [replies.get(key), (JSON.parse(outcome) as Outcome).reply?.text];
    replies.set(key, cut(said.filter(Boolean).join('\n\n'), REPLY_CHARS));
  }
  return replies;
}
