import { type Activity, type Answer, type Lack, SERVICES, type ServiceName } from '@recado/contracts';
import { Operator, type PingingBus } from '@recado/platform';
import { QUEUE_NAMES } from '@recado/platform/work/jobs';
import { shared } from './shared.ts';
import { unlessSilent } from './silence.ts';
import { startOf } from './totals.ts';
import { hindranceOf, type Reading, type Trouble, troublesOf } from './troubles.ts';

/** A service, with the queue in front of it. */
export interface Stage {
  service: ServiceName;
  queue: string;
  /** Facts in its inbox, and those still in the outboxes of others. Only the latter are known of a silent service. */
  backlog: number;
  oldestWaitMs: number;
  /** Null if the service is silent. Its `copies` are those that are not frozen. */
  activity: Activity | null;
  frozen: number;
  /** What keeps it from its work, in a word or two. */
  hindrance?: string;
}

export interface Overview {
  troubles: Trouble[];
  stages: Stage[];
  /** These two are missing if ingest is silent. */
  waiting?: Answer<'unanswered.find'>;
  failed?: Answer<'unanswered.find'>;
}

const FRESH_MS = 500;
const SESSIONS_SHOWN = 4;

export function overviewReader(bus: PingingBus): () => Promise<Overview> {
  const readServices = shared(FRESH_MS, async () => {
    const readings = await Promise.all(SERVICES.map((service) => readService(bus, service)));
    const isCutOff = await bus.transport.check().then(
      () => false,
      () => true,
    );
    return { troubles: troublesOf(readings, isCutOff), stages: stagesOf(readings, isCutOff) };
  });
  const readerOf = (...lacks: Lack[]): (() => Promise<Overview['waiting']>) =>
    shared(
      FRESH_MS,
      () => unlessSilent(bus, 'unanswered.find', { lacks, since: startOf('day'), limit: SESSIONS_SHOWN }),
      true,
    );
  const [readWaiting, readFailed] = [readerOf('waiting', 'undelivered'), readerOf('failed', 'fallback')];

  return async () => {
    const [services, waiting, failed] = await Promise.all([readServices(), readWaiting(), readFailed()]);
    return { ...services, waiting, failed };
  };
}

async function readService(bus: PingingBus, service: ServiceName): Promise<Reading> {
  const [activity, copies] = await Promise.all([
    new Operator(bus).activity(service),
    Promise.all(bus.call(service)),
  ]);
  return { service, activity, copies, heardAt: bus.heardAt(service) };
}

function stagesOf(readings: Reading[], isCutOff: boolean): Stage[] {
  const unreceived = readings.flatMap(({ activity }) => activity?.unreceived ?? []);
  return readings.map((reading) => {
    const { service, activity, copies } = reading;
    const coming = unreceived.filter(({ receiver }) => receiver === service);
    const frozen = copies.filter(({ state }) => state === 'frozen').map(({ id }) => id);
    return {
      service,
      queue: QUEUE_NAMES[service],
      backlog: coming.reduce((sum, { count }) => sum + count, activity?.queued ?? 0),
      oldestWaitMs: Math.max(activity?.oldestWaitMs ?? 0, ...coming.map(({ oldestMs }) => oldestMs)),
      activity: activity && { ...activity, copies: activity.copies.filter(({ id }) => !frozen.includes(id)) },
      frozen: frozen.length,
      hindrance: isCutOff ? 'Unknown' : hindranceOf(reading),
    };
  });
}
