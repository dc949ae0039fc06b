// Who may call an app from a page: its origins, its visitors and the tokens of its identity provider.
import { z } from 'zod';
import { byKey, WebAddress, Words } from './values.ts';

const Origin = z
  .string()
  .regex(
    /^[a-z][a-z\d+.-]*:\/\/[^\sA-Z/*?#@]+$/,
    'must be an origin in lower case, with no path and no "*", as in https://shop.example',
  );

/** Whoever has one token can guess a shorter secret offline, and then sign as any user. */
const MIN_SECRET_CHARS = 32;

const Jwt = byKey(
  'secret',
  z.strictObject({
    secret: z.string('is not set').min(MIN_SECRET_CHARS, `must have at least ${MIN_SECRET_CHARS} characters`),
    issuer: Words.optional(),
    audience: Words.optional(),
  }),
  z.strictObject({ jwksUrl: WebAddress, issuer: Words, audience: Words.optional() }),
);

const PerHour = z.int().min(1).max(1_000_000);
const VisitorLimit = z
  .strictObject({ perAddress: PerHour, total: PerHour })
  .refine(({ perAddress, total }) => 2 * perAddress <= total, {
    path: ['perAddress'],
    error: 'must be at most half of total, so that one address cannot use that up',
  });
const Visitors = z.union([
  z.boolean(),
  z.strictObject({ newPerHour: VisitorLimit, messagesPerHour: VisitorLimit }).partial(),
]);

export const Browser = z
  .strictObject({ origins: z.array(Origin).optional(), visitors: Visitors.optional(), jwt: Jwt.optional() })
  .refine(({ origins, jwt }) => !jwt || 'secret' in jwt || jwt.audience || origins?.length, {
    path: ['jwt'],
    error: 'needs an audience, or else browser.origins, one of which must be the "azp" of each token',
  });
