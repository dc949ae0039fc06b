// How a request proves that it comes from the channel, and is then read.
import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { Refusal } from '@recado/contracts';
import type { z } from 'zod';
import type { SignedRequest } from './channel.ts';

const TOLERANCE_MINUTES = 5;

/** A hexadecimal HMAC-SHA256 over a timestamp and the raw body. */
export interface Signing {
  signatureHeader: string;
  timestampHeader: string;
  /** What the signature starts with. */
  label: string;
  beforeBody(timestamp: string): string;
}

export function verifySignature({ headers, body }: SignedRequest, signing: Signing, secret: string): void {
  const { signatureHeader, timestampHeader, label, beforeBody } = signing;
  const [signature, timestamp] = [signatureHeader, timestampHeader].map(
    (name) => headers[name.toLowerCase()],
  );
  if (typeof signature !== 'string' || typeof timestamp !== 'string')
    throw new Refusal('unauthorized', `The request needs ${signatureHeader} and ${timestampHeader}.`);

  const expected = createHmac('sha256', secret).update(beforeBody(timestamp)).update(body).digest('hex');
  if (!isSame(signature, label + expected))
    throw new Refusal('unauthorized', `${signatureHeader} was not made with the secret in the config.`);
  if (!(Math.abs(Date.now() / 1000 - Number(timestamp)) <= TOLERANCE_MINUTES * 60))
    throw new Refusal('unauthorized', `${timestampHeader} is more than ${TOLERANCE_MINUTES} minutes off.`);
}

export function verifyToken({ query }: SignedRequest, token: string): void {
  if (typeof query.token !== 'string' || !isSame(query.token, token))
    throw new Refusal('unauthorized', 'The URL needs "?token=" with the urlToken in the config.');
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
const isSame = (offered: string, known: string): boolean => timingSafeEqual(digest(offered), digest(known));

export function jsonOf({ body }: SignedRequest): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    throw new Refusal('invalid-request', 'The body is not valid JSON.');
  }
}

export function parse<Schema extends z.ZodType>(schema: Schema, payload: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(payload);
  const fault = error?.issues[0];
  if (fault) throw new Refusal('invalid-request', `${['body', ...fault.path].join('.')}: ${fault.message}`);
  return data as z.output<Schema>;
}
