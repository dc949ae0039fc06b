// What a service tells `Outages` about a call to a model, an embedder or a channel.
import type { Problem } from '@recado/contracts';

export interface Dependency {
  kind: Problem['kind'];
  name: string;
  /** The key and endpoint by which it is called, unless its name implies them. Each has outages of its own. */
  credential?: { id: string; label: string };
  /** Classifies an error: a temporary outage (an object), a lasting fault, a dependency that is up, or undefined if unsure. */
  diagnose(error: unknown): Temporary | 'broken' | 'there' | undefined;
}

interface Temporary {
  /** The problem's kind, if it is not the dependency's. */
  kind?: Problem['kind'];
  retryAfterMs?: number;
  /** A smaller request may pass, as under a limit on tokens. */
  isRateLimit?: boolean;
}

/** Usually a task. `waitedMs` is how long it has waited for an outage. With `skipsPause`, its call is never held back. */
export interface Caller {
  waitedMs?: number;
  skipsPause?: boolean;
  /** Measures the request, in any unit. It is only called during an outage. */
  size?(): number;
}
