import { Refusal } from '@recado/contracts';
import pRetry from 'p-retry';
import { maxOutageMs } from '../../app.ts';
import type { Turn } from '../state/turn.ts';

/** Asks again within this task while ingest is away, for as long as the app waits for a model. */
export const untilIngestAnswers = <Answer>(turn: Turn, ask: () => Promise<Answer>): Promise<Answer> =>
  pRetry(ask, {
    retries: Number.POSITIVE_INFINITY,
    maxTimeout: 5_000,
    maxRetryTime: maxOutageMs(turn.app),
    signal: turn.signal,
    shouldRetry: ({ error }) => error instanceof Refusal && error.code === 'unavailable',
  });
