import { type Answer, type Ask, type QueryName, Refusal } from '@recado/contracts';
import type { Bus } from '@recado/platform';

const DEADLINE_MS = 3_000;

/** Returns undefined if the service does not answer, since the dashboard must keep working while one is down. */
export function tryAsk<Name extends QueryName>(
  bus: Bus,
  name: Name,
  question: Ask<Name>,
): Promise<Answer<Name> | undefined> {
  return bus.ask(name, question, DEADLINE_MS).catch((error: unknown) => {
    if (error instanceof Refusal && error.code === 'unavailable') return undefined;
    throw error;
  });
}
