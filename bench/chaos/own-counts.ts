// What each app's report must say, from what the run's clients sent and were shown, and what its stand-ins got.
import { sum } from '../speed/figures.ts';
import type { Observed } from './check-deliveries.ts';
import type { LoggedEvent } from './check-results.ts';
import type { Visit } from './desk.ts';
import type { Conversation } from './users.ts';

/** By a figure's path in the report: its value, or its least and its most where no client can know it. */
export type OwnCounts = Record<string, number | [number, number]>;

/** Of a million tokens. The stand-in says that each call took 10 and gave 5. */
export const PRICE = { input: 0.3, output: 2.5 };
const [INPUT_TOKENS, OUTPUT_TOKENS] = [10, 5];
const CONFIRMATION = 'adk_request_confirmation';

const tally = (paths: string[]): Record<string, number> =>
  Object.fromEntries([...new Set(paths)].map((path) => [path, paths.filter((one) => one === path).length]));

const count = <Item>(items: Item[], matches: (item: Item) => unknown): number => items.filter(matches).length;

/** A call counts by its first response, unless that says that it was not run. A later one is a callback's. */
export function countTools(logs: LoggedEvent[][]): OwnCounts {
  const paths = logs.flatMap((log) => {
    const responses = log
      .flatMap(({ content }) => content?.parts ?? [])
      .flatMap(({ functionResponse }) => functionResponse ?? [])
      .filter(({ name, response }) => name !== CONFIRMATION && !response.error?.startsWith('Not run'));
    return responses
      .filter(({ id }, at) => responses.findIndex((one) => one.id === id) === at)
      .flatMap(({ name, response }) => [
        `tools.${name}.calls`,
        ...(response.error ? [`tools.${name}.errors`] : []),
      ]);
  });
  return tally(paths);
}

const holdsAnswer = ({ content }: LoggedEvent): boolean | undefined =>
  content?.parts.some(
    ({ text = '', functionCall }) =>
      (functionCall && functionCall.name !== CONFIRMATION) || / answered [\da-f-]{36}$/.test(text),
  );

/**
 * The stand-in's answers that a log holds, and the drafts that a burst dropped, which are paid for too. An answer that
 * was lost with its worker is in no log, and in no report.
 */
export const answersIn = (logs: LoggedEvent[][]): number =>
  count(logs.flat(), (event) => holdsAnswer(event) || event.customMetadata?.recado?.redraft);

export function countSpending(calls: number): OwnCounts {
  const [inputTokens, outputTokens] = [calls * INPUT_TOKENS, calls * OUTPUT_TOKENS];
  const cost = (inputTokens * PRICE.input + outputTokens * PRICE.output) / 1e6;
  return { 'purposes.turn.inputTokens': inputTokens, outputTokens, cost };
}

export const countFailures = (outcomes: { error?: { code: string } }[]): OwnCounts =>
  tally(outcomes.flatMap(({ error }) => (error ? ['failed', `failures.${error.code}`] : [])));

/** A finish that timed out may be handled again later, and so end one more conversation. */
export function countConversations(sessions: Conversation[]): OwnCounts {
  const least = sum(sessions.map(({ finishedAfter }) => new Set(finishedAfter).size));
  const late = sum(sessions.map(({ timedOutFinishes }) => timedOutFinishes));
  const conversations: OwnCounts[string] = late > 0 ? [least, least + late] : least;
  const messages = sum(sessions.map((session) => session.messages.length));
  return { messages, conversations, ended: conversations, resolved: conversations };
}

/** `accepted` has the decisions that ingest accepted, by approval. */
export function countApprovals(logs: LoggedEvent[][], accepted: Map<string, Set<unknown>>): OwnCounts {
  const calls = logs
    .flat()
    .flatMap(({ content }) => (content?.parts ?? []).flatMap((part) => part.functionCall ?? []));
  const ending = (decisions?: Set<unknown>): string =>
    decisions?.has(true) ? 'approved' : decisions?.has(false) ? 'refused' : 'expired';
  return tally(
    calls
      .filter(({ name }) => name === CONFIRMATION)
      .flatMap(({ id }) => ['approvals.requested', `approvals.${ending(accepted.get(id))}`]),
  );
}

/** What arrived is counted at WhatsApp. The rest is counted by its state, which `checkDeliveries` judges. */
export const countDeliveries = (messages: Observed[]): OwnCounts =>
  tally(
    messages
      .flatMap(({ arrivals, isRead, status }) =>
        arrivals.length > 0 ? ['sent', 'delivered', ...(isRead ? ['read'] : [])] : status,
      )
      .map((status) => `deliveries.${status}`),
  );

/** An erased session never finishes. */
export function countVisits(visits: Visit[]): OwnCounts {
  const outcomes = visits.flatMap((visit) => visit.outcomes);
  const ended = visits.filter(({ erasedLog }) => !erasedLog);
  const handoffs = count(visits, ({ hasHandoff }) => hasHandoff);
  return {
    ...{ messages: outcomes.length, conversations: visits.length, ended: ended.length },
    resolved: count(ended, (visit) => !visit.hasHandoff && !visit.outcomes.some(({ error }) => error)),
    ...{ handoffs, 'handoffWait.count': handoffs },
    ...countFailures(outcomes),
    ...tally(visits.flatMap(({ thumb }) => (thumb ? `feedback.${thumb}` : []))),
  };
}
