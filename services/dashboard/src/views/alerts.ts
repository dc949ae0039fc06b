// Builds the overview's alerts, from the problems that services report and from services that do not answer.
import type { Activity, Problem, ServiceName } from '@recado/contracts';
import type { PingedCopy } from '@recado/platform';

export interface ServiceStatus {
  service: ServiceName;
  activity: Activity | null;
  copies: PingedCopy[];
  heardAt?: number;
}

export interface Alert {
  title: string;
  /** The oldest first. `since` is missing for a service that has not been heard since the dashboard started. */
  causes: { detail: string; since?: number }[];
  /** The page on which the operator can fix it. */
  link?: { label: string; href: string };
}

/** `blocker` is set for a problem that stops or limits all of a service's work. */
type ProblemLabel = Pick<Alert, 'title' | 'link'> & { blocker?: string };

const OPEN_THE_QUEUES = { label: 'Open the queues', href: '/queues' };

const BY_DETAIL: [RegExp, ProblemLabel][] = [
  [/^The \w+ service cannot take jobs: Redis is away/, { title: 'Redis is away', blocker: 'No Redis' }],
  [
    /^The \w+ service cannot take jobs: the queue \w+ is paused/,
    { title: 'A queue is paused', blocker: 'Paused', link: OPEN_THE_QUEUES },
  ],
  [
    /^The queue \w+ is limited to /,
    { title: 'A queue is limited', blocker: 'Limited', link: OPEN_THE_QUEUES },
  ],
  [/^The \w+ service has work for .* its config lacks$/, { title: 'Work waits for a newer config' }],
  [
    / for a person$/,
    { title: 'Someone is waiting for a person', link: { label: 'Open the inbox', href: '#/inbox' } },
  ],
  [
    /^On the \S+ channel of .*, (a sender is slowed|messages were dropped)/,
    { title: 'A sender writes too fast' },
  ],
  [
    /^(On the \S+ channel of|The connection to|WhatsApp sent something for) /,
    { title: 'Messages are not being received' },
  ],
  [/^The \w+ service started with an empty database/, { title: 'A database was empty' }],
  [
    /^The \w+ service has \d+ dead letter/,
    {
      title: 'Work has used up its attempts',
      link: { label: 'Open the dead letters', href: '#/dead-letters' },
    },
  ],
];

const BY_KIND: Record<Problem['kind'], string> = {
  model: 'A model is failing',
  embedder: 'The embedder is failing',
  channel: 'Replies are not being delivered',
  server: 'A server is away',
  queue: 'Work is stuck',
  chore: 'A periodic job is failing',
  handoff: 'Someone is waiting for a person',
  app: 'An app needs attention',
};

function labelBudget(detail: string): ProblemLabel | undefined {
  const [, app, state] = /^The app "(.+)" has (reached|spent \d+% of) its budget/.exec(detail) ?? [];
  if (!app) return undefined;
  return {
    title: `The budget of ${app} is ${state === 'reached' ? 'spent' : 'nearly spent'}`,
    link: {
      label: "Open this month's report",
      href: `#/reports?${new URLSearchParams({ app, period: 'month' })}`,
    },
  };
}

export const labelProblem = ({ kind, detail }: Omit<Problem, 'since'>): ProblemLabel =>
  labelBudget(detail) ?? BY_DETAIL.find(([pattern]) => pattern.test(detail))?.[1] ?? { title: BY_KIND[kind] };

const WITHOUT: Record<ServiceName, string> = {
  ingest: 'No message is accepted, and no reply is sent. Clients and channels must send theirs again.',
  agent: 'Nobody is answered until it is back. What has been accepted is stored.',
  memory: 'Nothing is recalled, searched or archived until it is back.',
  embedding: 'No vector is made or searched until it is back.',
  reports: 'No report can be read and no budget is enforced until it is back. No count is lost.',
};

type DownReason = 'Not running' | 'Frozen' | 'No database';

function downReason({ activity, copies }: ServiceStatus): DownReason | undefined {
  if (activity) return undefined;
  if (copies.some(({ state }) => state === 'there')) return 'No database';
  return copies.some(({ state }) => state === 'frozen') ? 'Frozen' : 'Not running';
}

export const findBlocker = (status: ServiceStatus): string | undefined =>
  downReason(status) ?? status.activity?.problems.map((one) => labelProblem(one).blocker).find(Boolean);

type Cause = Omit<Alert, 'causes'> & Alert['causes'][number];

function findCauses(status: ServiceStatus): Cause[] {
  const { service, activity, copies, heardAt: since } = status;
  const frozen = copies.filter(({ state }) => state === 'frozen');
  const stuck = frozen.map(({ host, pid }) => `Process ${pid} on ${host} is connected, but does not answer.`);
  const detail = [...stuck, WITHOUT[service]].join(' ');
  switch (downReason(status)) {
    case 'Not running':
      return [{ title: `The ${service} service is not running`, since, detail }];
    case 'Frozen':
      return [{ title: `The ${service} service is frozen`, since, detail }];
    case 'No database':
      return [
        {
          title: `The ${service} service runs, but its database is away or too slow`,
          detail: WITHOUT[service],
        },
      ];
  }
  return [
    ...frozen.map(({ heardAt }, index) => ({
      title: `A copy of the ${service} service is frozen`,
      since: heardAt,
      detail: `${stuck[index]} The others take over its work. Stop it, since it also swallows some of the API's requests.`,
    })),
    ...(activity?.problems ?? []).map((problem) => {
      const { title, link } = labelProblem(problem);
      return { title, link, since: Date.parse(problem.since), detail: problem.detail };
    }),
  ];
}

/** One alert for each title, however many services report it, the oldest first. Each cause keeps its own start. */
export function findAlerts(statuses: ServiceStatus[], isCutOff: boolean): Alert[] {
  if (isCutOff) {
    const detail = 'The dashboard cannot reach it, and so knows nothing of the services.';
    return [{ title: 'NATS is away', causes: [{ detail }] }];
  }
  const oldestFirst = statuses.flatMap(findCauses).sort((a, b) => (a.since ?? 0) - (b.since ?? 0));
  const byTitle = new Map<string, Alert>();
  for (const { title, link, ...cause } of oldestFirst) {
    const alert = byTitle.get(title) ?? { title, link, causes: [] };
    if (!alert.causes.some(({ detail }) => detail === cause.detail)) alert.causes.push(cause);
    byTitle.set(title, alert);
  }
  return [...byTitle.values()];
}
