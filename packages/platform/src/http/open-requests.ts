// A stream or a long poll outlasts the check that let it in, so it is checked again while it is open.
import type { Person } from '@recado/contracts';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Bus } from '../bus/bus.ts';
import type { Stop } from '../lifecycle.ts';
import { requireOwnApp, requireRole } from './roles.ts';

/** Finds who a request's token or cookie stands for now. */
export type Identify = () => Promise<Person | null>;

/** The notice of a change may be lost. */
const RECHECK_MS = 5_000;

/** Gives a function that has a response cut off when its person may no longer have it. */
export function endOnRevocation(
  server: FastifyInstance,
  bus: Bus,
): (reply: FastifyReply, identify: Identify) => void {
  const checks = new Set<() => void>();
  let stopListening: Stop | undefined;
  server.addHook('onClose', async () => void stopListening?.());

  return (reply, identify) => {
    if (reply.raw.closed) return;
    stopListening ??= bus.listen('access', 'all', () => {
      for (const check of checks) check();
    });
    // Nothing can be revoked while the database is away, so a check that fails changes nothing.
    const check = (): void => void endUnlessAllowed(reply, identify).catch(() => {});
    const timer = setInterval(check, RECHECK_MS).unref();
    checks.add(check);
    reply.raw.once('close', () => {
      clearInterval(timer);
      checks.delete(check);
    });
  };
}

async function endUnlessAllowed({ request, raw }: FastifyReply, identify: Identify): Promise<void> {
  // A change that is under way gets its answer. It may be the revocation itself.
  if (request.method !== 'GET' && !raw.headersSent) return;
  const person = await identify();
  if (!person) {
    raw.destroy();
    return;
  }
  try {
    requireRole(request, person);
    requireOwnApp(request, person);
  } catch {
    raw.destroy();
  }
}
