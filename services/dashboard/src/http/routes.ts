// The routes behind the pages. They change with the pages, and are no part of the public API.
import {
  CONTROL_ACTIONS,
  Control,
  Count,
  Decision,
  Dismissible,
  decisionAction,
  EntryText,
  Id,
  Lack,
  LackFilter,
  SessionFilter,
  SessionIds,
  UserIds,
} from '@recado/contracts';
import type { PingingBus } from '@recado/platform';
import { clean } from '@recado/text';
import { Mutex } from 'async-mutex';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { decide, readApprovals } from '../views/approvals.ts';
import { overviewReader } from '../views/overview.ts';
import { Period, periodStart } from '../views/periods.ts';
import { readPrompt } from '../views/prompt.ts';
import {
  readProgress,
  readSessions,
  readTimeline,
  readUpcoming,
  SESSIONS_PER_PAGE,
} from '../views/session.ts';
import { totalsReader } from '../views/totals.ts';
import { readUserCounts } from '../views/user-counts.ts';
import { byRole } from './declare.ts';
import { Whole, words } from './schemas.ts';

const HITS = 20;
const EXPORT_TIMEOUT_MS = 120_000;

const Text = words(100_000);

const Unanswered = LackFilter.extend({
  lacks: z
    .string()
    .transform((lacks) => lacks.split(','))
    .pipe(z.array(Lack).max(Lack.options.length)),
  error: z.string().max(1_000).transform(clean).optional(),
  since: Period.optional(),
});

const DismissAll = Unanswered.omit({ cursor: true }).extend({
  lacks: z.array(Dismissible).min(1).max(Dismissible.options.length),
});

const ModelCall = SessionIds.extend({ eventId: z.string() });
const Message = SessionIds.extend({ id: Id, text: Text });
const ControlRequest = SessionIds.extend({
  control: Control,
  upTo: Id.optional(),
  from: Id.optional(),
});
const Timeline = SessionIds.extend({ upTo: Whole.optional() });
const Deciding = Decision.omit({ by: true }).extend({ app: Id, id: Id });
const ProfileEdit = UserIds.extend({ id: Id, text: EntryText.nullable() });

const VIEWS_SESSION = { query: SessionIds, audit: 'session.viewed' } as const;
const VIEWS_PROMPT = { query: ModelCall, audit: 'prompt.viewed' } as const;

export function pageRoutes(server: FastifyInstance, bus: PingingBus): void {
  const { staff, manager, admin } = byRole(server);

  admin.get('/api/overview', {}, overviewReader(bus));
  admin.get('/api/totals', {}, totalsReader(bus));
  staff.get('/api/apps', { acrossApps: true }, (_, { apps }) => apps ?? bus.ask('apps.list', {}));

  admin.get('/api/unanswered', { query: Unanswered }, ({ since, ...filter }) =>
    bus.ask('unanswered.find', { ...filter, since: periodStart(since), limit: SESSIONS_PER_PAGE }),
  );
  admin.post(
    '/api/unanswered/dismiss',
    { body: DismissAll, audit: 'messages.dismissed' },
    async ({ since, ...filter }) => ({
      dismissed: await bus.ask('unanswered.dismiss', { ...filter, since: periodStart(since) }),
    }),
  );
  admin.post(
    '/api/session/dismiss',
    { body: SessionIds.extend({ since: Count }), audit: 'messages.dismissed' },
    async (only) => ({
      dismissed: await bus.ask('unanswered.dismiss', { lacks: Dismissible.options, since: only.since, only }),
    }),
  );
  admin.post('/api/session/retry', { body: SessionIds, audit: 'messages.retried' }, async (ids) => ({
    retried: await bus.ask('session.retry', ids),
  }));

  manager.get(
    '/api/sessions',
    { query: SessionFilter, acrossApps: true, audit: 'sessions.listed' },
    (filter, { apps }) => readSessions(bus, { ...filter, apps, limit: SESSIONS_PER_PAGE }),
  );
  manager.get('/api/session', VIEWS_SESSION, (ids) => readProgress(bus, ids));
  manager.get('/api/session/upcoming', VIEWS_SESSION, (ids) => readUpcoming(bus, ids));
  manager.get('/api/session/spending', VIEWS_SESSION, (ids) => bus.ask('messages.ofSession', ids));
  manager.get('/api/session/deliveries', VIEWS_SESSION, (ids) => bus.ask('messages.deliveries', ids));
  manager.get('/api/timeline', { ...VIEWS_SESSION, query: Timeline }, ({ upTo, ...ids }, { reserve }) =>
    readTimeline(bus, ids, reserve, upTo),
  );
  manager.get('/api/prompt', VIEWS_PROMPT, (call) => bus.ask('prompt.shown', call));
  manager.get('/api/prompt/text', VIEWS_PROMPT, (call) => readPrompt(bus, call));
  admin.post('/api/message', { body: Message, audit: 'message.sent' }, (message) =>
    bus.ask('message.send', message),
  );
  manager.post('/api/retry', { body: SessionIds.extend({ id: Id }), audit: 'messages.retried' }, (message) =>
    bus.ask('message.retry', message),
  );
  staff.post('/api/control', { body: ControlRequest }, (control, { person, request }) => {
    request.audited = { action: CONTROL_ACTIONS[control.control] };
    return bus.ask('session.control', { ...control, by: person.name });
  });
  staff.get('/api/waits', VIEWS_SESSION, (ids) => bus.ask('waits.list', ids));

  staff.get('/api/approvals', { acrossApps: true, audit: 'approvals.listed' }, (_, { apps }) =>
    readApprovals(bus, apps),
  );
  staff.get('/api/approvals/count', { acrossApps: true }, async (_, { apps }) => ({
    pending: await bus.ask('approvals.count', { apps }),
  }));
  staff.post('/api/decision', { body: Deciding }, async (decision, { person, request }) => {
    const decided = await decide(bus, { ...decision, by: person.name });
    request.audited = { ...decided.ids, action: decisionAction(decision) };
    return decided;
  });

  manager.get(
    '/api/memory',
    { query: UserIds.extend({ query: Text }), audit: 'memory.searched' },
    async ({ query, ...ids }) =>
      bus.ask('memory.explain', { ...(await bus.ask('user.present', ids)), query, limit: HITS }),
  );
  staff.get('/api/profile', { query: UserIds, audit: 'profile.viewed' }, async (ids) =>
    bus.ask('profile.read', { ...(await bus.ask('user.present', ids)), history: true }),
  );
  manager.post('/api/profile', { body: ProfileEdit, audit: 'profile.edited' }, (edit) =>
    bus.ask('profile.edit', edit),
  );
  manager.post('/api/forget', { body: SessionIds, audit: 'session.forgotten' }, (ids) =>
    bus.ask('session.forget', ids),
  );
  manager.get('/api/user/counts', { query: UserIds, audit: false }, (ids) => readUserCounts(bus, ids));
  // Ingest builds an export in memory, so it is asked for one at a time.
  const exporting = new Mutex();
  manager.get('/api/export', { query: UserIds, audit: 'user.exported' }, async (ids, { reply }) => {
    const document = await exporting.runExclusive(() => bus.ask('user.export', ids, EXPORT_TIMEOUT_MS));
    return reply.type('application/json').send(document);
  });
  manager.post('/api/erase', { body: UserIds, audit: 'user.erased' }, async (ids, { request }) => {
    // An identity no longer leads to its user afterwards.
    request.audited = { user: (await bus.ask('user.present', ids)).user };
    return bus.ask('user.erase', ids);
  });
}
