// Names what is wrong for what it is: the services' own problems, and what only their silence shows.
import type { Activity, Problem, ServiceName } from '@recado/contracts';
import type { PingedCopy } from '@recado/platform';

export interface Reading {
  service: ServiceName;
  activity: Activity | null;
  copies: PingedCopy[];
  heardAt?: number;
}

export interface Trouble {
  title: string;
  /** Missing for a service that has not been heard since the dashboard started. */
  since?: number;
  details: string[];
  /** Where it is mended. */
  link?: { label: string; href: string };
}

/** A `hindrance` stops all of a service's work. */
type Naming = Pick<Trouble, 'title' | 'link'> & { hindrance?: string };

const BY_DETAIL: [RegExp, Naming][] = [
  [/^The \w+ service cannot take jobs: Redis is away/, { title: 'Redis is away', hindrance: 'No Redis' }],
  [
    /^The \w+ service cannot take jobs: the queue \w+ is paused/,
    { title: 'A queue is paused', hindrance: 'Paused', link: { label: 'Open the queues', href: '/queues' } },
  ],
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
  chore: 'A chore is failing',
};

const namingOf = ({ kind, detail }: Problem): Naming =>
  BY_DETAIL.find(([pattern]) => pattern.test(detail))?.[1] ?? { title: BY_KIND[kind] };

const WITHOUT: Record<ServiceName, string> = {
  ingest: 'No message is accepted, and no reply is sent. Clients and channels must send theirs again.',
  agent: 'Nobody is answered until it is back. What has been accepted is stored.',
  memory: 'Nothing is recalled, searched or archived until it is back.',
  embedding: 'No vector is made or searched until it is back.',
};

type Silence = 'Not running' | 'Frozen' | 'No database';

function silenceOf({ activity, copies }: Reading): Silence | undefined {
  if (activity) return undefined;
  if (copies.some(({ state }) => state === 'there')) return 'No database';
  return copies.some(({ state }) => state === 'frozen') ? 'Frozen' : 'Not running';
}

export const hindranceOf = (reading: Reading): string | undefined =>
  silenceOf(reading) ?? reading.activity?.problems.map((one) => namingOf(one).hindrance).find(Boolean);

function troublesIn(reading: Reading): Trouble[] {
  const { service, activity, copies, heardAt } = reading;
  const frozen = copies.filter(({ state }) => state === 'frozen');
  const stuck = frozen.map(({ host, pid }) => `Process ${pid} on ${host} is connected, but does not answer.`);
  switch (silenceOf(reading)) {
    case 'Not running':
      return [
        { title: `The ${service} service is not running`, since: heardAt, details: [WITHOUT[service]] },
      ];
    case 'Frozen':
      return [
        { title: `The ${service} service is frozen`, since: heardAt, details: [...stuck, WITHOUT[service]] },
      ];
    case 'No database':
      return [
        {
          title: `The ${service} service runs, but its database is away or too slow`,
          details: [WITHOUT[service]],
        },
      ];
  }
  return [
    ...frozen.map(({ heardAt: since }, index) => ({
      title: `A copy of the ${service} service is frozen`,
      since,
      details: [
        `${stuck[index]} The others take over its work. Stop it, since it also swallows some of the API's requests.`,
      ],
    })),
    ...(activity?.problems ?? []).map((problem) => {
      const { title, link } = namingOf(problem);
      return { title, link, since: Date.parse(problem.since), details: [problem.detail] };
    }),
  ];
}

/** One for each cause, however many services meet it, and the oldest first. */
export function troublesOf(readings: Reading[], isCutOff: boolean): Trouble[] {
  if (isCutOff)
    return [
      {
        title: 'NATS is away',
        details: ['The dashboard cannot reach it, and so knows nothing of the services.'],
      },
    ];
  const byTitle = new Map<string, Trouble>();
  for (const trouble of readings.flatMap(troublesIn).sort((a, b) => (a.since ?? 0) - (b.since ?? 0))) {
    const first = byTitle.get(trouble.title) ?? trouble;
    byTitle.set(trouble.title, { ...first, details: [...new Set([...first.details, ...trouble.details])] });
  }
  return [...byTitle.values()];
}
