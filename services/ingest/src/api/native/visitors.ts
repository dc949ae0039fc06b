import { Refusal } from '@recado/contracts';
import { z } from 'zod';
import { newVisitor, returningVisitor } from '../../visitors/index.ts';
import { FOR_PAGES } from '../browser.ts';
import { APP, type ApiContext, AppParams, type Router, requireApp } from '../context.ts';

const TOKEN_MS = 3_600_000;
const MAX_BODY_BYTES = 2 ** 20;

/** A body is needed even for a new visitor. With JSON in it, no page outside the app's origins can send the request. */
const Arrival = z.strictObject({
  secret: z.string().optional().describe('From an earlier answer, for a fresh token of the same user'),
});

const Visitor = z.object({
  userId: z.string(),
  secret: z.string().describe('Keep it in the browser. Whoever has it is this user'),
  token: z.string(),
  expiresAt: z.string().describe('Of the token. The secret does not expire'),
});

/** It needs no key. */
export function visitorRoute(router: Router, api: ApiContext): void {
  router.post(
    `${APP}/visitors`,
    {
      ...FOR_PAGES,
      bodyLimit: MAX_BODY_BYTES,
      schema: {
        summary: 'Become a visitor, or get a fresh token as one who returns',
        security: [],
        params: AppParams,
        body: Arrival,
        response: { 200: Visitor, 201: Visitor },
      },
    },
    async (request, reply) => {
      const { app } = request.params;
      const { secret: given } = request.body;
      requireApp(api, app);
      if (!api.tokens.takesVisitors(app))
        throw new Refusal('not-found', 'This app takes no visitors. Its config needs "browser.visitors".');

      if (given === undefined) await api.visitorLimits.admitVisitor(app, request);
      const { user, secret } = await (given === undefined
        ? newVisitor(api.tokens, app)
        : returningVisitor(api, app, given));
      const expiresAt = Date.now() + TOKEN_MS;
      const token = await api.tokens.mintForVisitor({ app, user }, expiresAt);
      return reply
        .code(given === undefined ? 201 : 200)
        .header('cache-control', 'no-store')
        .send({ userId: user, secret, token, expiresAt: new Date(expiresAt).toISOString() });
    },
  );
}
