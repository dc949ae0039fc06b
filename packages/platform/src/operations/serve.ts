// A service's side of operations: its answers to an operator, and the gauges to scale it on.
import type { ServiceName } from '@recado/contracts';
import { Stack, type Stop } from '../lifecycle.ts';
import type { ServiceContext } from '../service.ts';
import { gauge, readOnScrape } from '../telemetry/metrics.ts';
import { readActivity, readPressure } from './activity.ts';
import { OPERATIONS, type OperationAnswer, type OperationAsk, type OperationName } from './contract.ts';
import { listDeadLetters, retryDeadLetters } from './dead-letters.ts';
import { countReplay, type Reviser, replayPage } from './replay.ts';
import { announceCopy, Roster } from './roster.ts';

const GAUGES = {
  workPerSlot: gauge(
    'work_per_slot',
    'Runnable plus active lanes, for each slot of all live copies',
    'service',
  ),
  oldestWait: gauge(
    'oldest_wait_seconds',
    'How long the longest-waiting runnable lane has waited',
    'service',
  ),
  slots: gauge('slots', 'Jobs that all live copies can run at once', 'service'),
  queued: gauge('queued_facts', 'Open facts in the inbox', 'service'),
  deadLetters: gauge('dead_letters', 'Facts that have used up their attempts', 'service'),
  unreceived: gauge(
    'unreceived_facts',
    'Facts that their receiver has not yet committed',
    'service',
    'receiver',
  ),
  oldestUnreceived: gauge(
    'oldest_unreceived_seconds',
    'The age of the oldest such fact',
    'service',
    'receiver',
  ),
};

export function serveOperations(
  { db, bus, mailbox }: ServiceContext,
  service: ServiceName,
  ownSlots: number,
  revise?: Reviser,
): Stop {
  const roster = new Roster(bus.transport, service);
  const handlers: { [Name in OperationName]: (ask: OperationAsk<Name>) => Promise<OperationAnswer<Name>> } = {
    activity: async () => ({ ...(await readActivity(db, service)), copies: roster.copies }),
    listDeadLetters: ({ limit }) => listDeadLetters(db, service, limit),
    retryDeadLetters: ({ ids }) => retryDeadLetters(db, mailbox, service, ids),
    countReplay: (filter) => countReplay(db, service, filter),
    replay: (page) => replayPage(mailbox, service, page, revise),
  };

  async function readGauges(): Promise<void> {
    const { runnable, active, oldestWaitMs, queued, deadLetters, unreceived } = await readPressure(
      db,
      service,
    );
    const slots = roster.copies.reduce((sum, copy) => sum + copy.slots, 0) || ownSlots;
    GAUGES.workPerSlot.set({ service }, (runnable + active) / slots);
    GAUGES.oldestWait.set({ service }, oldestWaitMs / 1000);
    GAUGES.slots.set({ service }, slots);
    GAUGES.queued.set({ service }, queued);
    GAUGES.deadLetters.set({ service }, deadLetters);
    for (const { receiver, count, oldestMs } of unreceived) {
      GAUGES.unreceived.set({ service, receiver }, count);
      GAUGES.oldestUnreceived.set({ service, receiver }, oldestMs / 1000);
    }
  }

  const stack = new Stack();
  stack.defer(roster.stop);
  stack.defer(announceCopy(bus.transport, service, ownSlots));
  stack.defer(readOnScrape(Object.values(GAUGES), readGauges));
  for (const name of Object.keys(OPERATIONS) as OperationName[]) {
    stack.defer(
      bus.respond(`${service}.${name}`, { to: service, ask: OPERATIONS[name].ask }, handlers[name] as never),
    );
  }
  return () => stack.stop();
}
