import { type Activity, type Answer, type Minute, SERVICES, type ServiceName } from '@recado/contracts';
import { type Bus, Operator } from '@recado/platform';
import { QUEUE_NAMES } from '@recado/platform/work/jobs';
import { unlessSilent } from './silence.ts';

/** A service, with the queue in front of it. */
export interface Stage {
  service: ServiceName;
  queue: string;
  /** Facts in its inbox, and those still in the outboxes of others. Only the latter are known of a silent service. */
  backlog: number;
  oldestWaitMs: number;
  /** Null if the service is silent. */
  activity: Activity | null;
}

export interface Overview {
  stages: Stage[];
  /** Each minute of the last hour, oldest first. This and `vectors` are null if their service is silent. */
  minutes: Minute[] | null;
  vectors: Answer<'vectors.count'> | null;
}

const MINUTE_MS = 60_000;
const MINUTES_SHOWN = 60;

/** However many pages are open, the services are asked no more often than this. Totals scan more rows. */
const ACTIVITY_FRESH_MS = 500;
const TOTALS_FRESH_MS = 5_000;

export function overviewReader(bus: Bus): () => Promise<Overview> {
  const operator = new Operator(bus);
  const readStages = shared(ACTIVITY_FRESH_MS, async () =>
    stagesOf(await Promise.all(SERVICES.map((service) => operator.activity(service)))),
  );
  const readMinutes = shared(TOTALS_FRESH_MS, async () => {
    const since = (Math.floor(Date.now() / MINUTE_MS) - MINUTES_SHOWN + 1) * MINUTE_MS;
    const busy = await unlessSilent(bus, 'messages.perMinute', { since });
    return busy ? everyMinute(since, busy) : null;
  });
  const readVectors = shared(TOTALS_FRESH_MS, () => unlessSilent(bus, 'vectors.count', {}));

  return async () => {
    const [stages, minutes, vectors] = await Promise.all([readStages(), readMinutes(), readVectors()]);
    return { stages, minutes, vectors: vectors ?? null };
  };
}

/** `activities` are in the order of `SERVICES`. */
function stagesOf(activities: (Activity | null)[]): Stage[] {
  const unreceived = activities.flatMap((activity) => activity?.unreceived ?? []);
  return SERVICES.map((service, index) => {
    const activity = activities[index] ?? null;
    const coming = unreceived.filter(({ receiver }) => receiver === service);
    return {
      service,
      queue: QUEUE_NAMES[service],
      backlog: coming.reduce((sum, { count }) => sum + count, activity?.queued ?? 0),
      oldestWaitMs: Math.max(activity?.oldestWaitMs ?? 0, ...coming.map(({ oldestMs }) => oldestMs)),
      activity,
    };
  });
}

function everyMinute(since: number, busy: Minute[]): Minute[] {
  return Array.from({ length: MINUTES_SHOWN }, (_, index) => {
    const start = since + index * MINUTE_MS;
    const quiet = { start, messages: 0, failed: 0, inputTokens: 0, outputTokens: 0 };
    return busy.find((minute) => minute.start === start) ?? quiet;
  });
}

/** Callers share a reading that is under way, or that ended less than `freshMs` ago. */
function shared<T>(freshMs: number, read: () => Promise<T>): () => Promise<T> {
  let reading: Promise<T> | undefined;
  const forget = (): void => {
    reading = undefined;
  };
  return () => {
    reading ??= read().finally(() => setTimeout(forget, freshMs).unref());
    return reading;
  };
}
