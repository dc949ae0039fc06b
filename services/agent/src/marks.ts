import type { Event, Outcome, Usage } from '@recado/contracts';

/** What Recado notes on the events that it writes, under `customMetadata.recado`. */
export interface Marks {
  /** On a turn's first and last event. */
  messageId?: string;
  /** On the last event of a turn, and of a sub-agent. */
  status?: Outcome['status'];
  error?: string;
  /** On a turn's last event: the sum of what its events `spent`. */
  usage?: Usage;
  /** The tokens of the model calls behind this event, those whose replies were unusable included. */
  spent?: Usage;
  /** The model that wrote the event, whose signatures mean nothing to another. */
  model?: string;
  /** The provider refused this turn, the history before it, or the attachments so far. That stays out of later prompts. */
  refused?: 'turn' | 'history' | 'attachments';
  /** How long the model or the tool took. */
  durationMs?: number;
  /** Which attempt at the turn wrote the event, unless it was the first. */
  attempt?: number;
  /** On a sub-agent's events: the id of the call that it is answering. */
  parentCall?: string;
}

export const marksOf = (event: Event): Marks =>
  (event.customMetadata?.recado as Marks | null | undefined) ?? {};

export function marked(event: Event, marks: Marks): Event {
  const given = Object.entries(marks).filter(([, value]) => value !== undefined);
  if (given.length === 0) return event;
  return { ...event, customMetadata: { recado: { ...marksOf(event), ...Object.fromEntries(given) } } };
}

/** Whether a sub-agent wrote the event. `branch` alone cannot say: other runtimes set it on the main conversation too. */
export const isInner = (event: Event): boolean => marksOf(event).parentCall !== undefined;

export function sumOf(usages: (Usage | undefined)[]): Usage | undefined {
  const known = usages.filter((usage) => usage !== undefined);
  if (known.length === 0) return undefined;
  const total = (kind: keyof Usage): number => known.reduce((sum, usage) => sum + usage[kind], 0);
  return { inputTokens: total('inputTokens'), outputTokens: total('outputTokens') };
}
