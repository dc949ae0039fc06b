// The result of an evaluation, which `--json` prints, and the wording that the terminal and the page share.
import {
  type CallMade,
  type Comparison,
  canonicalJson,
  encodeJson,
  type ListedTurn,
  type Side,
  sumOf,
  type Usage,
} from '@recado/contracts';
import { cut } from '@recado/text';
import { changedWords } from '@recado/text/changes';
import { counted } from '../terminal/text.ts';

export type TurnReport = { app: string } & Omit<ListedTurn, 'eventId'> & Comparison;

type Verdict = Comparison['verdict'];

export interface Report {
  verdicts: Record<Verdict, number>;
  leftOut: { overLimit: number; unplayable: number; unreached: number };
  /** Why it stopped early, if it did. */
  stopped?: string;
  usage: { recorded?: Usage; played?: Usage };
  turns: TurnReport[];
}

/** Each verdict's label, the most serious first. */
export const VERDICTS: Record<Verdict, string> = {
  failed: 'failed',
  different_calls: 'different calls',
  same_calls: 'same calls, other words',
  same: 'the same',
};

export const verdictsIn = ({ verdicts }: Report): Verdict[] =>
  (Object.keys(VERDICTS) as Verdict[]).filter((verdict) => verdicts[verdict] > 0);

const REMARK_CHARS = 200;

export const SIDES = ['recorded', 'played'] as const;
export type SideName = (typeof SIDES)[number];

export function buildReport(turns: TurnReport[], leftOut: Report['leftOut'], stopped?: string): Report {
  const verdicts = { same: 0, same_calls: 0, different_calls: 0, failed: 0 };
  for (const { verdict } of turns) verdicts[verdict]++;
  const usageOf = (side: SideName): Usage | undefined => sumOf(turns.map((turn) => turn[side].usage));
  return {
    verdicts,
    leftOut,
    stopped,
    usage: { recorded: usageOf('recorded'), played: usageOf('played') },
    turns,
  };
}

export const hasPassed = ({ verdicts, stopped }: Report): boolean =>
  verdicts.different_calls + verdicts.failed === 0 && stopped === undefined;

export const turnLabel = ({ app, userId, sessionId, turn }: TurnReport): string =>
  `${app} / ${userId} / ${sessionId}, turn ${turn}`;

/** One side's reply, in which the words that the other side lacks are marked. */
export function markedReply<T>(
  { recorded, played }: TurnReport,
  side: SideName,
  mark: (words: string) => T,
): (string | T)[] {
  const [own, others] = side === 'played' ? (['added', 'removed'] as const) : (['removed', 'added'] as const);
  return changedWords(recorded.reply, played.reply).flatMap((stretch) =>
    stretch[others] ? [] : [stretch[own] ? mark(stretch.value) : stretch.value],
  );
}

export const callText = ({ agent, name, args }: CallMade): string =>
  `${agent ? `${agent}: ` : ''}${name} ${encodeJson(args)}`;

export const UNMATCHED: Record<SideName, string> = {
  recorded: 'not made this time',
  played: 'not in the recording, and not run',
};

const HELD = { approval: 'waits for an approval', hook: 'answered by a hook' };

const heldCalls = ({ calls }: Side): string[] =>
  calls.flatMap((call) => (call.heldBy && !call.unmatched ? `${HELD[call.heldBy]}: ${callText(call)}` : []));

/** Remarks on what a side-by-side view hides: the user's feedback, changed guards, reordered calls and changed results. */
export function remarksOn({ verdict, recorded, played, feedback }: TurnReport): string[] {
  const remarks: string[] = [];
  if (feedback) {
    const thumb = feedback.score > 0 ? 'Thumbs up' : 'Thumbs down';
    remarks.push(feedback.comment ? `${thumb}: ${feedback.comment}` : thumb);
  }
  const before = heldCalls(recorded);
  const now = heldCalls(played);
  const guards = [
    ...before.filter((text) => !now.includes(text)).map((text) => `No longer ${text}`),
    ...now.filter((text) => !before.includes(text)).map((text) => `Now ${text}`),
  ];
  remarks.push(...guards);
  if (
    verdict === 'different_calls' &&
    guards.length === 0 &&
    ![...recorded.calls, ...played.calls].some(({ unmatched }) => unmatched)
  )
    remarks.push('The calls came in another order.');
  const results = new Set(recorded.calls.map(({ result }) => canonicalJson(result)));
  for (const { name, result, unmatched } of played.calls)
    if (!unmatched && !results.has(canonicalJson(result)))
      remarks.push(`${name} had another result: ${shortJson(result, REMARK_CHARS)}`);
  return remarks;
}

export function shortJson(value: unknown, chars: number): string {
  const json = encodeJson(value);
  return json.length > chars ? `${cut(json, chars)}…` : json;
}

/** How a turn ended. Empty for an ordinary answer. */
export const endingText = ({ status, error, cause }: Side): string =>
  [status !== 'answered' && status.replace('_', ' '), error, cause].filter(Boolean).join(': ');

const whole = new Intl.NumberFormat('en');
const money = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export function usageText(usage: Usage | undefined, models: string[] = []): string {
  if (!usage) return 'no tokens counted';
  const { inputTokens, cachedTokens, outputTokens, cost } = usage;
  const cached = cachedTokens ? ` (${whole.format(cachedTokens)} cached)` : '';
  const tokens = [`${whole.format(inputTokens)} tokens in${cached}`, `${whole.format(outputTokens)} out`];
  return [...tokens, ...(cost === undefined ? [] : [`cost ${money.format(cost)}`]), ...models].join(', ');
}

export function leftOutLines({ leftOut: { overLimit, unplayable, unreached }, stopped }: Report): string[] {
  return [
    overLimit &&
      `Over the limit, and not played: ${counted(overLimit, 'older turn')}. Raise it with --limit.`,
    unplayable && `Cancelled, unfinished or a person's, and not played: ${counted(unplayable, 'turn')}.`,
    stopped && `Stopped with ${counted(unreached, 'turn')} to go. ${stopped}`,
  ].flatMap((line) => line || []);
}
