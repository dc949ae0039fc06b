// An owner's words for the names in a report.
import type { FigureName } from '@recado/contracts';
import type { Params } from '../../lib/route.ts';
import { errorInWords, namesInWords } from '../../lib/words.ts';

export const approvalInWords = namesInWords({
  requested: 'Asked for',
  approved: 'Approved',
  refused: 'Refused',
  expired: 'Expired',
});

export const deliveryInWords = namesInWords({
  sent: 'Sent',
  delivered: 'Delivered',
  read: 'Read',
  failed: 'Failed',
  expired: 'Not sent in time',
  suppressed: 'Not sent on purpose',
});

export const feedbackInWords = namesInWords({ up: 'Thumbs up', down: 'Thumbs down' });

export const purposeInWords = namesInWords({
  turn: 'Answering',
  summary: 'Summaries',
  profile: 'Profiles',
  transcription: 'Voice notes',
  embedding: 'Search (embedding)',
  evaluation: 'Trying settings',
});

const SESSIONS_WITH: Record<FigureName, [what: string, nameInWords?: (name: string) => string]> = {
  conversations: ['a new conversation'],
  ended: ['a conversation that ended'],
  resolved: ['a conversation that ended with no person and no failure'],
  messages: ["a user's message"],
  handoffs: ['a hand-off'],
  handoffWait: ['a hand-off that a person answered'],
  firstReply: ["an agent's reply"],
  failures: ['a failure', errorInWords],
  tools: ["a tool's call"],
  toolErrors: ["a tool's error"],
  approvals: ['an approval', approvalInWords],
  models: ["a model's call"],
  unpriced: ['a call that has no price'],
  deliveries: ['a delivery', deliveryInWords],
  feedback: ['feedback', feedbackInWords],
};

export function sessionsInWords({ figure = '', name }: Params): string {
  if (!Object.hasOwn(SESSIONS_WITH, figure)) return 'Sessions';
  const [what, nameInWords = String] = SESSIONS_WITH[figure as FigureName];
  return `Sessions with ${what}${name ? `: ${nameInWords(name)}` : ''}`;
}
