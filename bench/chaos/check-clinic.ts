// Gathers each delivery's two ends, from the API and from WhatsApp's stand-in, and has them judged.
import { drain } from '../speed/load.ts';
import {
  checkCounts,
  checkDeliveries,
  checkStrays,
  type Deliveries,
  type Observed,
} from './check-deliveries.ts';
import { AT_ONCE } from './check-guests.ts';
import { arrivalsOf, CLINIC, type Clinic, type Expected, type List, type Person } from './clinic.ts';
import type { Cluster } from './cluster.ts';
import { sendUntilAccepted } from './users.ts';

/** The template that asks a user to write. */
const ANNOUNCEMENT = '"name":"news"';

export async function checkClinic(
  { apis, whatsapp, copies, disruptions }: Cluster,
  clinic: Clinic,
): Promise<Deliveries & { states: Record<string, number>; observed: Map<Expected, Observed> }> {
  const observed = new Map<Expected, Observed>();
  const states: Record<string, number> = {};
  const ownWords = new Map<Person, string[]>();
  const lists = new Map<string, Promise<List>>();
  await drain(clinic.expected, AT_ONCE, async (expected) => {
    const { person, ...asked } = expected;
    const [got, status] = [arrivalsOf(person, asked.id), await clinic.statusOf(expected, lists)];
    observed.set(expected, {
      ...asked,
      arrivals: got.map(({ at }) => at),
      announcements: arrivalsOf(person, ANNOUNCEMENT).map(({ at }) => at),
      isRead: got.some(({ id }) => whatsapp.read.has(id)),
      status,
    });
    states[`${status}`] = (states[`${status}`] ?? 0) + 1;
    ownWords.set(person, [...(ownWords.get(person) ?? [ANNOUNCEMENT]), asked.id]);
  });

  const ingests = copies.flatMap(({ service, processes }) => (service === 'ingest' ? processes : []));
  const { violations, ...inFlight } = checkDeliveries(
    [...observed.values()],
    disruptions.filter(({ who }) => who === 'postgres' || ingests.some(({ child }) => child.pid === who)),
  );
  for (const [{ name, received }, own] of ownWords) {
    const got = received.map((sent) => JSON.stringify(sent));
    violations.push(...checkStrays(name, got, own));
  }
  for (const [id, recipients] of clinic.outreaches) {
    const shown = await sendUntilAccepted<Record<string, unknown>>(
      apis,
      `${CLINIC}/outreach/${id}`,
      {},
      'GET',
    );
    const theirs = recipients.flatMap((one) => observed.get(one) ?? []);
    violations.push(...checkCounts(id, shown, theirs));
  }
  return { ...inFlight, violations, states, observed };
}
