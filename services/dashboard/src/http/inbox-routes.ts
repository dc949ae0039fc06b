// The routes that only the inbox uses. Staff have them, in their own apps.
import { Id, MAX_LINES_ASKED, NewFiles, SessionIds } from '@recado/contracts';
import type { Bus } from '@recado/platform';
import { sendFile } from '@recado/platform/http/files';
import { isBlank } from '@recado/text';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { readConversation, readInbox } from '../views/inbox.ts';
import { byRole } from './declare.ts';
import { Whole } from './schemas.ts';

const MAX_ROWS = 1_000;
const MAX_REPLY_CHARS = 100_000;
/** A file is read whole, and its size is not known beforehand. Room is reserved for this much. */
const FILE_BYTES = 8 * 2 ** 20;

const Listing = z.object({
  mine: z.stringbool().optional(),
  limit: z.coerce.number().int().min(1).max(MAX_ROWS).default(100),
});
const Lines = SessionIds.extend({ after: Whole.default(0), upTo: Whole }).refine(
  ({ after, upTo }) => upTo - after <= MAX_LINES_ASKED,
  `may span at most ${MAX_LINES_ASKED} events`,
);
const SentFile = SessionIds.extend({ seq: Whole.pipe(z.number().min(1)), part: Whole });
const Reply = SessionIds.extend({
  id: Id,
  text: z.string().max(MAX_REPLY_CHARS),
  attachments: NewFiles.optional(),
}).refine(({ text, attachments }) => !isBlank(text) || attachments?.length, {
  path: ['text'],
  error: 'must not be blank',
});

export function inboxRoutes(server: FastifyInstance, bus: Bus): void {
  const { staff } = byRole(server);
  const audit = 'session.viewed';

  staff.get(
    '/api/inbox',
    { query: Listing, acrossApps: true, audit: 'inbox.listed' },
    ({ mine, limit }, { apps, person }) =>
      readInbox(bus, { apps, limit, assignee: mine ? person.name : undefined }),
  );
  staff.get('/api/inbox/count', { acrossApps: true }, async (_, { apps }) => ({
    waiting: (await bus.ask('inbox.list', { apps, limit: 0 })).waiting,
  }));
  staff.get('/api/inbox/conversation', { query: SessionIds, audit }, (ids) => readConversation(bus, ids));
  staff.get('/api/inbox/lines', { query: Lines, audit }, (range) => bus.ask('inbox.lines', range));

  staff.get('/api/inbox/user-file', { query: SentFile, audit }, async (file, { reply, reserve }) => {
    await reserve(FILE_BYTES);
    return sendFile(reply, await bus.ask('inbox.file', file));
  });
  staff.get(
    '/api/inbox/reply-file',
    { query: SessionIds.extend({ id: Id }), audit },
    async (file, { reply, reserve }) => {
      await reserve(FILE_BYTES);
      return sendFile(reply, await bus.ask('file.read', file));
    },
  );

  staff.post('/api/reply', { body: Reply, audit: 'reply.sent' }, (reply, { person }) =>
    bus.ask('reply.send', { ...reply, author: person.name }),
  );
}
