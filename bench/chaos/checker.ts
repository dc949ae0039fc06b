// Judges a run from outside: by the public API, the tools' ledger and what the model was sent.
// It shares no code with the services.
import type { Api } from '@recado/testing';
import { drain } from '../speed/load.ts';
import { DELIVERY_VIOLATIONS } from './check-deliveries.ts';
import { FEED_VIOLATIONS } from './check-feed.ts';
import { AT_ONCE, checkGuests } from './check-guests.ts';
import { checkResults, type LoggedEvent, type LoggedPart, type Results } from './check-results.ts';
import type { Cluster } from './cluster.ts';
import type { Run } from './ledger.ts';
import type { Staff } from './staff.ts';
import type { Conversation, SentMessage } from './users.ts';

export const VIOLATIONS = [
  'lost',
  'answered twice',
  'out of order',
  'call without exactly one response',
  'non-idempotent tool run twice',
  'result lost while its worker lived',
  'idempotency key changed',
  'wait that did not end once',
  'tool run without its yes',
  'answer to a wait ignored',
  'invalid prompt',
  'not searchable',
  'archived twice',
  ...FEED_VIOLATIONS,
  'dead letter',
  'crash',
  'innocent turn failed',
  'outage replaced an answer',
  'slow return from an outage',
  'provider hammered',
  'outage not reported',
  ...DELIVERY_VIOLATIONS,
  "report's count wrong",
  'rebuilt report differs',
] as const;

export interface Verdict {
  violations: { kind: (typeof VIOLATIONS)[number]; detail: string }[];
  outcomes: Record<string, number>;
  results: Results;
}

export type Report = (kind: (typeof VIOLATIONS)[number], detail: string) => void;

export async function check(cluster: Cluster, conversations: Conversation[], staff: Staff): Promise<Verdict> {
  const api = cluster.apis[0] as Api;
  const logs = new Map<string, LoggedEvent[]>();
  await drain([...conversations, ...staff.guests], AT_ONCE, async ({ session }) =>
    logs.set(session, (await api.request('GET', session)).body.events ?? []),
  );

  const { started, returned } = cluster.ledger;
  const results = checkResults([...logs.values()].flat(), returned, cluster.disruptions);
  const verdict: Verdict = { violations: [], outcomes: {}, results };
  const report: Report = (kind, detail) => void verdict.violations.push({ kind, detail });
  for (const result of results.lost) report('result lost while its worker lived', result);

  await drain(conversations, AT_ONCE, async (conversation) => {
    const turns = splitIntoTurns(logs.get(conversation.session) ?? [], conversation, report);
    for (const message of conversation.messages) {
      const status = await checkMessage(api, conversation, message, turns.get(message.id) ?? [], report);
      verdict.outcomes[status] = (verdict.outcomes[status] ?? 0) + 1;
    }
  });
  await checkGuests(api, staff, logs, started, verdict.outcomes, report);
  for (const [message, tool] of cluster.badToolMessages) {
    const { final, status } = await api.get(message);
    if (!final) report('lost', `${message} with ${tool}`);
    else if (status === 'failed' && tool !== 'exit')
      report('innocent turn failed', `${message} with ${tool}`);
  }
  checkLedger(started, report);
  for (const refusal of cluster.gemini.refusals) report('invalid prompt', refusal);
  for (const crash of cluster.copies.flatMap((copy) => copy.crashes)) report('crash', crash);
  const { deadLetters } = await api.get('/v1/status');
  if (deadLetters > 0) report('dead letter', `${deadLetters} of them`);
  return verdict;
}

/** For each user message, the parts logged between it and the next one. */
function splitIntoTurns(
  events: LoggedEvent[],
  { messages }: Conversation,
  report: Report,
): Map<string, LoggedPart[]> {
  const turns: [string, LoggedPart[]][] = [];
  for (const { author, content } of events) {
    if (author === 'user') turns.push([content?.parts[0]?.text ?? '', []]);
    else turns.at(-1)?.[1].push(...(content?.parts ?? []));
  }
  const [logged, sent] = [turns.map(([id]) => id).join(' '), messages.map(({ id }) => id).join(' ')];
  if (logged !== sent) report('out of order', `sent ${sent}; logged ${logged}`);
  return new Map(turns);
}

async function checkMessage(
  api: Api,
  { user, session }: Conversation,
  { id, receipts }: SentMessage,
  turn: LoggedPart[],
  report: Report,
): Promise<string> {
  const {
    status = 'unknown',
    final,
    seq,
    reply,
    error,
  } = (await api.request('GET', `${session}/messages/${id}`)).body;
  if (status === 'failed') report('innocent turn failed', `${id}: ${error?.code}`);
  const said = turn.flatMap((part) => part.text ?? []);
  if (!final || !reply?.text || said.length === 0) report('lost', `${id} is ${status}`);
  else if (said.length > 1 || said[0] !== reply.text)
    report('answered twice', `${id}: ${reply.text}; logged ${said}`);
  else if (status === 'answered' && !reply.text.startsWith(`${id} `))
    report('out of order', `${id}: ${reply.text}`);

  const disagrees = receipts.some(
    (seen) => seen.seq !== seq || (seen.reply && seen.reply.text !== reply?.text),
  );
  if (disagrees) report('answered twice', `${id}: ${JSON.stringify(receipts)}`);

  const ids = (field: 'functionCall' | 'functionResponse'): string =>
    turn
      .flatMap((part) => part[field]?.id ?? [])
      .sort()
      .join();
  if (ids('functionCall') !== ids('functionResponse')) report('call without exactly one response', id);

  const { memories }: { memories: { author: string; text: string }[] } = await api.search(
    `${user}/memory`,
    id,
  );
  const copies = memories.filter(({ author, text }) => author === 'user' && text === id).length;
  if (copies !== 1) report(copies === 0 ? 'not searchable' : 'archived twice', id);
  return status;
}

function checkLedger(runs: Run[], report: Report): void {
  const firstKeys = new Map<string, string>();
  for (const { name, message, idempotencyKey } of runs) {
    const firstKey = firstKeys.get(`${name} ${message}`);
    if (firstKey && name !== 'lookup' && !message.startsWith('bad:'))
      report('non-idempotent tool run twice', message);
    else if (firstKey && firstKey !== idempotencyKey) report('idempotency key changed', message);
    firstKeys.set(`${name} ${message}`, firstKey ?? idempotencyKey);
  }
}
