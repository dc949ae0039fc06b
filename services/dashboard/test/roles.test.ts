// Walks every route of the dashboard, as each role and for another app. A route that is opened must be added here.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { createLog } from '@recado/platform';
import { localTransport } from '@recado/platform/bus/local';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createDashboard } from '../src/index.ts';

const PUBLIC = [
  'GET /api/sign-in',
  'POST /api/sign-in',
  'POST /api/sign-out',
  'POST /api/oidc/start',
  'GET /oidc/callback',
  'GET /bull-board.js',
  'GET /dashboard.css',
  'GET /dashboard.js',
  'GET /logo.svg',
  'GET /healthz',
  'GET /readyz',
];

/** These name no app, so each must limit what it asks for. */
const STAFF_LISTS = [
  'GET /',
  'GET /api/access',
  'GET /api/apps',
  'GET /api/approvals',
  'GET /api/approvals/count',
  'GET /api/inbox',
  'GET /api/inbox/count',
];
const MANAGER_LISTS = ['GET /api/outreach', 'GET /api/sessions', 'GET /api/stored-apps'];

const FOR_STAFF = [
  ...STAFF_LISTS,
  'GET /api/inbox/conversation',
  'GET /api/inbox/lines',
  'GET /api/inbox/reply-file',
  'GET /api/inbox/user-file',
  'GET /api/profile',
  'GET /api/waits',
  'POST /api/control',
  'POST /api/decision',
  'POST /api/reply',
];

const FOR_MANAGERS = [
  ...MANAGER_LISTS,
  'GET /api/app',
  'GET /api/app/turns',
  'GET /api/export',
  'GET /api/knowledge',
  'GET /api/knowledge/document',
  'GET /api/knowledge/questions',
  'GET /api/knowledge/search',
  'GET /api/memory',
  'GET /api/outreach/recipients',
  'GET /api/prompt',
  'GET /api/prompt/text',
  'GET /api/report',
  'GET /api/report/sessions',
  'GET /api/session',
  'GET /api/session/deliveries',
  'GET /api/session/spending',
  'GET /api/session/upcoming',
  'GET /api/timeline',
  'GET /api/user/counts',
  'POST /api/app/publish',
  'POST /api/app/save',
  'POST /api/app/try',
  'POST /api/erase',
  'POST /api/forget',
  'POST /api/knowledge/delete',
  'POST /api/knowledge/dismiss',
  'POST /api/knowledge/save',
  'POST /api/outreach/stop',
  'POST /api/profile',
  'POST /api/retry',
  'PUT /api/knowledge/file',
];

const routes = [];
const asked = [];
let server: Awaited<ReturnType<typeof createDashboard>>;
let role: string | undefined;

/** Only the question who is signed in has an answer. */
async function answer(subject, text) {
  const { question } = JSON.parse(text);
  if (subject.endsWith('staff.identify'))
    return JSON.stringify({ answer: role ? { id: 'ana', name: 'Ana', role, apps: ['hotel'] } : null });
  if (!subject.endsWith('audit.record')) asked.push(question);
  throw new Error('No service runs');
}

beforeAll(async () => {
  const collect = ({ fastify }) =>
    fastify.addHook('onRoute', ({ method, url }) =>
      routes.push(...[method].flat().map((one) => `${one} ${url}`)),
    );
  subscribe('fastify.initialization', collect);
  server = await createDashboard({
    adminKey: 'the-admin-key',
    apiKeys: [],
    oidc: { issuer: 'http://127.0.0.1:1', clientId: 'id', clientSecret: 'secret' },
    transport: { ...localTransport(), request: answer },
    checks: {},
    log: createLog('silent'),
  });
  unsubscribe('fastify.initialization', collect);
  await server.ready();
});
afterAll(() => server.close());

const guarded = () => routes.filter((route) => !PUBLIC.includes(route) && !route.startsWith('HEAD')).sort();

const CREDENTIALS = {
  token: { authorization: 'Bearer rcs_token' },
  cookie: { cookie: 'recado_dashboard=secret', 'sec-fetch-site': 'same-origin' },
};

/** The part of a request that its route does not read names the person's own app, which must not help. */
function send(route, app, headers = CREDENTIALS.token) {
  const [method, pattern] = route.split(' ');
  const [inQuery, inBody] =
    method === 'GET' || route === 'PUT /api/knowledge/file' ? [app, 'hotel'] : ['hotel', app];
  const url = `${pattern.replace('*', 'api/queues')}?app=${inQuery}`;
  return server.inject({ method, url, headers, body: method === 'GET' ? undefined : { app: inBody } });
}

async function openedTo(someRole, app, headers) {
  role = someRole;
  const opened = [];
  for (const route of guarded())
    if ((await send(route, app, headers)).statusCode !== (role ? 403 : 401)) opened.push(route);
  return opened;
}

test.each(Object.entries(CREDENTIALS))(
  'by %s, staff and managers have just these routes, in their own apps',
  async (_name, headers) => {
    expect(guarded()).toEqual(expect.arrayContaining(['GET /api/stream', 'PUT /queues/*', 'GET /metrics']));
    expect(await openedTo('staff', 'hotel', headers)).toEqual(FOR_STAFF.toSorted());
    expect(await openedTo('manager', 'hotel', headers)).toEqual([...FOR_STAFF, ...FOR_MANAGERS].sort());
    expect(await openedTo('staff', 'bank', headers)).toEqual(STAFF_LISTS.toSorted());
    expect(await openedTo('manager', 'bank', headers)).toEqual([...STAFF_LISTS, ...MANAGER_LISTS].sort());
    expect(await openedTo(undefined, 'hotel', headers)).toEqual([]);
  },
);

test('an admin is refused no route', async () => {
  role = 'admin';
  // Bull Board needs real queues, and test/servers/staff.test.ts opens it.
  for (const route of guarded().filter((route) => !route.includes('/queues')))
    expect([401, 403], route).not.toContain((await send(route, 'bank')).statusCode);
});

test("a list asks the services only about the person's apps", async () => {
  role = 'manager';
  asked.length = 0;
  for (const route of [...STAFF_LISTS, ...MANAGER_LISTS]) await send(route, 'bank');

  expect(asked).not.toEqual([]);
  for (const question of asked) expect(question).toMatchObject({ apps: ['hotel'] });
  expect((await send('GET /api/apps', 'bank')).json()).toEqual(['hotel']);
});
