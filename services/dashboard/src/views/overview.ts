import { type Activity, type Answer, type Lack, SERVICES, type ServiceName } from '@recado/contracts';
import { Operator, type PingingBus } from '@recado/platform';
import { QUEUE_NAMES } from '@recado/platform/work/jobs';
import { type Alert, findAlerts, findBlocker, type ServiceStatus } from './alerts.ts';
import { cached } from './cache.ts';
import { type EndedProblem, readEndedProblems } from './past-problems.ts';
import { tryAsk } from './try-ask.ts';

/** A service, with the queue in front of it. */
export interface Stage {
  service: ServiceName;
  queue: string;
  /** The work that it holds, and that on its way to it. Only the latter is counted if it does not answer. */
  backlog: number;
  oldestWaitMs: number;
  /** Null if the service does not answer. Frozen copies are left out of `copies`. */
  activity: Activity | null;
  frozen: number;
  /** What stops or limits the service's work, in a word or two. */
  blocker?: string;
}

export interface Overview {
  alerts: Alert[];
  ended: EndedProblem[];
  stages: Stage[];
  /** `waiting` and `failed` are missing if ingest does not answer. */
  waiting?: Answer<'unanswered.find'>;
  failed?: Answer<'unanswered.find'>;
}

const FRESH_MS = 500;
const SESSIONS_SHOWN = 4;

export function overviewReader(bus: PingingBus): () => Promise<Overview> {
  const readServices = cached(FRESH_MS, async () => {
    const statuses = (await Promise.all(SERVICES.map((service) => readService(bus, service)))).flat();
    const isCutOff = await bus.transport.check().then(
      () => false,
      () => true,
    );
    return { alerts: findAlerts(statuses, isCutOff), stages: toStages(statuses, isCutOff) };
  });
  const readEnded = cached(FRESH_MS, () => readEndedProblems(bus));
  const unansweredReader = (...lacks: Lack[]): (() => Promise<Overview['waiting']>) =>
    cached(FRESH_MS, () => tryAsk(bus, 'unanswered.find', { lacks, since: 0, limit: SESSIONS_SHOWN }), true);
  const readWaiting = unansweredReader('waiting', 'undelivered', 'handed_off');
  const readFailed = unansweredReader('failed', 'fallback');

  return async () => {
    const [services, ended, waiting, failed] = await Promise.all([
      readServices(),
      readEnded(),
      readWaiting(),
      readFailed(),
    ]);
    return { ...services, ended, waiting, failed };
  };
}

/** Gives nothing for an optional service that has never been started. */
async function readService(bus: PingingBus, service: ServiceName): Promise<ServiceStatus[]> {
  const operator = new Operator(bus);
  const heardAt = bus.heardAt(service);
  const [activity, copies, isDeployed] = await Promise.all([
    operator.activity(service),
    Promise.all(bus.call(service)),
    heardAt !== undefined || operator.isDeployed(service),
  ]);
  return activity || isDeployed ? [{ service, activity, copies, heardAt }] : [];
}

function toStages(statuses: ServiceStatus[], isCutOff: boolean): Stage[] {
  const unreceived = statuses.flatMap(({ activity }) => activity?.unreceived ?? []);
  return statuses.map((status) => {
    const { service, activity, copies } = status;
    const coming = unreceived.filter(({ receiver }) => receiver === service);
    const frozen = copies.filter(({ state }) => state === 'frozen').map(({ id }) => id);
    return {
      service,
      queue: QUEUE_NAMES[service],
      backlog: coming.reduce((sum, { count }) => sum + count, activity?.queued ?? 0),
      oldestWaitMs: Math.max(activity?.oldestWaitMs ?? 0, ...coming.map(({ oldestMs }) => oldestMs)),
      activity: activity && { ...activity, copies: activity.copies.filter(({ id }) => !frozen.includes(id)) },
      frozen: frozen.length,
      blocker: isCutOff ? 'Unknown' : findBlocker(status),
    };
  });
}
