// Plain words for the codes and field names that programs use.
import type { Outcome } from '@recado/contracts';
import type { Period } from '../../src/views/index.ts';

export type Tone = 'plain' | 'good' | 'busy' | 'warn' | 'bad';

/** A name that has no words is shown as it is. */
export function namesInWords(words: Record<string, string>): (name: string) => string {
  const known = new Map(Object.entries(words));
  return (name) => known.get(name) ?? name;
}

export const channelInWords = namesInWords({
  api: 'Web and API',
  whatsapp: 'WhatsApp',
  telegram: 'Telegram',
  slack: 'Slack',
  chatwoot: 'Chatwoot',
  sms: 'SMS',
  webhook: 'Webhook',
  unknown: 'Not recorded',
});

const ERRORS = new Map([
  ['model_rate_limited', 'The model was over its rate limit or quota'],
  ['model_unavailable', 'The model was down or too slow'],
  ['model_denied', 'The provider refused the key or the model name'],
  ['model_rejected', 'The provider rejected the request'],
  ['empty_reply', 'The model said nothing'],
  ['max_tokens', 'The model ran out of output tokens'],
  ['prompt_blocked', 'The provider refused the prompt for what it says'],
  ['reply_filtered', 'The reply was withheld'],
  ['loop', 'The model kept repeating a call'],
  ['step_limit', 'The model used up its steps'],
  ['hook_failed', 'A hook failed'],
  ['tool_crashed', 'A tool killed its worker'],
  ['tool_missing', 'The approved tool is no longer there'],
  ['tool_changed', 'The tool has changed since the approval'],
  ['budget_reached', "The app's budget was spent"],
  ['unknown_app', 'No copy of the agent had the app'],
  ['attempts_exhausted', 'Every attempt ended in a fault'],
]);

/** A provider's JSON, which may have been cut short. */
const ERROR_BODY = /\{\s*"error".*?"message":\s*"((?:[^"\\]|\\.)+).*/s;

/** Puts an outcome's error code, or a provider's error body, into plain words. */
export const errorInWords = (error: string): string =>
  ERRORS.get(error) ??
  error.replace(ERROR_BODY, (_, said: string) => said.replaceAll('\\n', ' ').replaceAll('\\"', '"'));

const OUTCOMES = new Map<string, [string, Tone]>([
  ['answered', ['Answered', 'good']],
  ['handed_off', ['Handed off', 'warn']],
  ['handed_back', ['Handed back', 'plain']],
  ['cancelled', ['Cancelled', 'warn']],
  ['failed', ['Failed', 'bad']],
  ['merged', ['Merged', 'plain']],
] satisfies [Outcome['status'] | 'handed_back', [string, Tone]][]);

/** A turn that ends in the fallback reply has the status `answered`, but is shown as a failure. */
export const outcomeInWords = (status: string, error?: string): [label: string, tone: Tone] =>
  status === 'answered' && error ? ['Fallback reply', 'bad'] : (OUTCOMES.get(status) ?? [status, 'plain']);

/** A visitor's id is too long to read, and its first digits are enough to tell visitors apart or to search for one. */
export const userInWords = (user: string): string =>
  user.replace(/^visitor:([\da-f]{6})[\da-f]{26}$/, 'Visitor $1');

export const PERIODS: [Period, string][] = [
  ['hour', 'Last hour'],
  ['day', '24 hours'],
  ['week', '7 days'],
  ['month', '30 days'],
];

const FIELDS = new Map([
  ['app', "The app's name"],
  ['user', "The user's id"],
  ['session', "The session's id"],
  ['query', 'The question'],
  ['by', 'Your name'],
  ['author', 'Your name'],
  ['since', 'The time'],
  ['cursor', 'The page in the address'],
  ['upTo', 'The page in the address'],
  ['lacks', 'The outcome'],
  ['from', 'The first day'],
  ['to', 'The last day'],
  ['timeZone', 'The time zone'],
]);

function faultInWords(fault: string): string {
  const most = /^Too big: .*<=(\d+) characters/.exec(fault)?.[1];
  if (most) return `may have at most ${Number(most).toLocaleString('en')} characters`;
  if (/received undefined|^Too small: .*>=1 char/.test(fault)) return 'is missing';
  return fault.startsWith('must') && !fault.includes('"next"') ? fault : 'is not valid';
}

/** A refusal names each fault as in `body.user: must not hold control characters`. */
export const refusalInWords = (detail: string): string =>
  detail.replace(
    /(?:^|; )(?:body|query)\.(\w+)[.\w]*: ([^;]*)/g,
    (_, field: string, fault: string, at: number) =>
      `${at > 0 ? ' ' : ''}${FIELDS.get(field) ?? `The ${field}`} ${faultInWords(fault)}.`,
  );
