// Which facts each service takes. A publisher names no receivers: who sends to whom follows from these lists.
import { FACTS, type FactName } from './facts/index.ts';
import { SERVICES, type ServiceName } from './ids.ts';

const SUBSCRIPTIONS = {
  ingest: [
    'reply.written',
    'turn.ended',
    'message.transcribed',
    'waits.changed',
    'handoff.changed',
    'inputs.kept',
    'profile.learned',
    'message.held',
    'fetch.due',
    'reply.due',
    'session.ended',
    'event.due',
    'budget.reached',
    'deletion.due',
  ],
  agent: [
    'input.accepted',
    'cancel.requested',
    'session.deleted',
    'session.forgotten',
    'redaction.due',
    'summary.due',
  ],
  memory: [
    'session.finished',
    'session.imported',
    'document.changed',
    'profile.recorded',
    'profile.due',
    'reindex.requested',
    'reindex.continued',
    'row.found',
  ],
  embedding: ['passages.indexed', 'passages.removed'],
  reports: ['ingest.measured', 'agent.measured', 'memory.measured', 'embedding.measured'],
} as const satisfies Record<ServiceName, FactName[]>;

/** The facts for which a service must have a handler. */
export type FactsFor<Service extends ServiceName> = (typeof SUBSCRIPTIONS)[Service][number];

/** Every service that holds users' data takes erasures, which the platform handles. */
export const subscriptionsOf = (service: ServiceName): FactName[] =>
  service === 'reports' ? SUBSCRIPTIONS.reports : ['user.erased', ...SUBSCRIPTIONS[service]];

export const subscribersOf = (name: FactName): ServiceName[] =>
  SERVICES.filter((service) => subscriptionsOf(service).includes(name));

/** The other services whose facts this one takes. Ingest comes first, so that a replay starts with the erasures. */
export const sendersOf = (receiver: ServiceName): ServiceName[] =>
  SERVICES.filter(
    (sender) => sender !== receiver && subscriptionsOf(receiver).some((name) => FACTS[name].from === sender),
  );
