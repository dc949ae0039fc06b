import type { Event, Outcome } from '@recado/contracts';

/** What Recado notes on the events that it writes, under `customMetadata.recado`. */
export interface Marks {
  /** On a turn's first and last event. */
  messageId?: string;
  /** On a turn's last event. */
  status?: Outcome['status'];
  error?: string;
  /** The model that wrote the event, whose signatures mean nothing to another. */
  model?: string;
  /** The provider refused this turn, or the history before it. That stays out of later prompts. */
  refused?: 'turn' | 'history';
}

export const marksOf = (event: Event): Marks =>
  (event.customMetadata?.recado as Marks | null | undefined) ?? {};
