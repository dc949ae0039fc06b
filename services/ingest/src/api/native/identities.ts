import { Id, Refusal, UserIds, userKey } from '@recado/contracts';
import { z } from 'zod';
import { hasOwnIds, type Identity, parseIdentity } from '../../identities/ids.ts';
import { link, unlink } from '../../identities/links.ts';
import { isOptedOut, optOut, setOptOut } from '../../identities/opt-outs.ts';
import { findUser, listIdentities } from '../../identities/store.ts';
import { APP, type ApiContext, AppParams, type Router, requireApp, USER } from '../context.ts';

const IdentityParams = z.object({
  channel: z
    .string()
    .regex(/^[\w-]{1,32}$/)
    .describe("whatsapp, telegram, slack, chatwoot, visitor, or a channel of the app's own"),
  id: Id.describe('A phone number may be written in any usual international form'),
});

const EXAMPLES: Record<string, string> = {
  whatsapp: "a phone number with its country's code, such as +5511999990100, or an id such as US.123",
  telegram: "a person's id, such as 123456789",
  slack: "a member's id, such as U012AB3CD",
  chatwoot: "the account's and the contact's number, such as 1:42",
  visitor: 'the 32 digits and letters after "visitor:" in their user id',
};

const exampleOn = (channel: string): string =>
  (hasOwnIds(channel) && EXAMPLES[channel]) || 'the id of a person';

function identityIn({ channel, id }: z.infer<typeof IdentityParams>): Identity {
  const identity = parseIdentity(channel, id);
  if (!identity) throw new Refusal('invalid-request', `An identity on ${channel} is ${exampleOn(channel)}.`);
  return identity;
}

const NO_CONTENT = { 204: z.undefined() };

export function identityRoutes(router: Router, api: ApiContext): void {
  const { db } = api;
  const ofIdentity = { params: UserIds.extend(IdentityParams.shape), response: NO_CONTENT };

  router.get(
    `${APP}/identities/:channel/:id`,
    {
      config: { role: 'manager' },
      schema: {
        summary: 'Find the user who has an identity',
        params: AppParams.extend(IdentityParams.shape),
        response: { 200: z.object({ userId: z.string() }) },
      },
    },
    async (request) => {
      const { app, channel, id } = request.params;
      const identity = parseIdentity(channel, id);
      const userId = identity && (await findUser(db, app, identity));
      if (!userId)
        throw new Refusal('not-found', `No user has this identity, which must be ${exampleOn(channel)}.`);
      request.audited = { action: 'identities.viewed', user: userId };
      return { userId };
    },
  );

  router.get(
    `${USER}/identities`,
    {
      config: { role: 'manager', audit: 'identities.viewed' },
      schema: {
        summary: "List a user's identities",
        params: UserIds,
        response: {
          200: z.object({ identities: z.array(z.object({ channel: z.string(), id: z.string() })) }),
        },
      },
    },
    async ({ params: user }) => {
      const all = await listIdentities(db, user);
      const holders = await Promise.all(all.map((identity) => findUser(db, user.app, identity)));
      return { identities: all.filter((_, at) => holders[at] === user.user) };
    },
  );

  router.put(
    `${USER}/identities/:channel/:id`,
    {
      config: { audit: 'identity.linked' },
      schema: { ...ofIdentity, summary: "Make what comes from an identity this user's" },
    },
    async ({ params: { app, user, ...given } }, reply) => {
      requireApp(api, app);
      if (!hasOwnIds(given.channel) && !api.channels.get(app)?.has(given.channel))
        throw new Refusal('invalid-request', `The app has no channel "${given.channel}".`);
      await link(api, { app, user }, identityIn(given));
      return reply.code(204).send();
    },
  );

  router.delete(
    `${USER}/identities/:channel/:id`,
    {
      config: { audit: 'identity.unlinked' },
      schema: { ...ofIdentity, summary: 'Take an identity from a user, who keeps their history' },
    },
    async ({ params: { app, user, ...given } }, reply) => {
      await unlink(api, { app, user }, identityIn(given));
      return reply.code(204).send();
    },
  );

  router.get(
    `${USER}/opt-out`,
    {
      config: { role: 'staff', audit: false },
      schema: {
        summary: 'Whether a user has opted out',
        params: UserIds,
        response: { 200: z.object({ optedOut: z.boolean() }) },
      },
    },
    async ({ params: user }) => ({ optedOut: await isOptedOut(db, user) }),
  );

  for (const [method, isOut, summary] of [
    ['put', true, 'Send a user nothing that the business starts'],
    ['delete', false, "Undo a user's opt-out"],
  ] as const)
    router[method](
      `${USER}/opt-out`,
      {
        config: { role: 'manager', audit: isOut ? 'user.opted_out' : 'user.opted_in' },
        schema: { summary, params: UserIds, response: NO_CONTENT },
      },
      async ({ params: user }, reply) => {
        requireApp(api, user.app);
        if (isOut)
          await api.store.writeAsCurrent(userKey(user), (tx, generation) =>
            optOut(tx, { ...user, generation }, 'api'),
          );
        else await setOptOut(db, user, false);
        return reply.code(204).send();
      },
    );
}
