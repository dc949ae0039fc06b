// Stores an outreach with all its recipients, in one transaction. A wrong recipient is stored as failed.
import { setImmediate } from 'node:timers/promises';
import {
  canonicalJson,
  type Delivery,
  encodeJson,
  Id,
  keyOf,
  Refusal,
  type Template,
  userKey,
} from '@recado/contracts';
import { inBatches, requireNotDeleted, type ServiceContext, type Sql, sql } from '@recado/platform';
import { DAY_MS } from '@recado/text';
import {
  builtInIdentityIn,
  formsOf,
  hasOwnIds,
  type Identity,
  identityIn,
  nameOf,
  parseIdentity,
} from '../identities/ids.ts';
import { findIdentities, usersOn } from '../identities/store.ts';
import { outreachLane } from './pace.ts';
import { outreachKey } from './progress.ts';
import { faultIn, paramsNeededBy, paramsOf, type Recipient, recipientKey } from './recipients.ts';

export interface NewOutreach {
  channel: string;
  template?: Template;
  text: string;
  at?: number;
  expiresAt?: number;
  recipients: Recipient[];
}

/** Small enough that reading a batch's phone numbers does not hold up a live request. */
const BATCH = 250;

/** The same outreach again changes nothing. */
export async function createOutreach(
  { apps, db }: ServiceContext,
  app: string,
  id: string,
  { recipients, ...given }: NewOutreach,
): Promise<void> {
  const { channel, template, text, at = 0 } = given;
  const batches = inBatches(recipients, BATCH);
  const hashes: string[] = [];
  for (const batch of batches) hashes.push(await setImmediate(keyOf(canonicalJson(batch))));
  const bodyHash = keyOf(canonicalJson(given), ...hashes);
  const key = outreachKey(app, id);
  const lane = outreachLane(app, channel);
  const createdAt = Date.now();
  const dueAt = Math.max(at, createdAt);
  const expiresAt = given.expiresAt ?? dueAt + DAY_MS;
  if (expiresAt < at) throw new Refusal('invalid-request', 'expiresAt must not be before at.');

  await db.transaction(async (tx) => {
    const isNew = await tx.run(sql`
      insert into ingest_outreaches (key, app, id, channel, lane, template, text, body_hash, created_at, due_at, expires_at, next_at)
      values (${key}, ${app}, ${id}, ${channel}, ${lane}, ${template ? encodeJson(template) : null}, ${encodeJson(text)}, ${bodyHash},
        ${createdAt}, ${dueAt}, ${expiresAt}, ${dueAt})
      on conflict do nothing`);
    if (!isNew) return requireSame(tx, key, bodyHash);

    const needed = paramsNeededBy(text);
    const seen = new Set<string>();
    for (const [number, batch] of batches.entries()) {
      const users = await findRecipients(tx, app, channel, batch);
      const rows = batch.map((recipient, index) => {
        const place = number * BATCH + index + 1;
        const { user = recipient.to, name = user } = users[index] ?? {};
        const { status, detail } = firstResult(recipient, users[index] && name, needed, seen);
        const owner = userKey({ app, user });
        return {
          key: recipientKey(key, place),
          place,
          owner,
          recipient: encodeJson(recipient),
          status,
          detail,
        };
      });
      // One statement of arrays takes a fraction of the memory of one with a value for each cell.
      await tx.write(sql`
        insert into ingest_recipients (outreach, lane, app, used_at, key, place, owner, recipient, status, detail)
        select ${key}::text, ${lane}::text, ${app}::text, ${createdAt}::bigint, * from unnest(
          ${rows.map((row) => row.key)}::text[], ${rows.map((row) => row.place)}::int[], ${rows.map((row) => row.owner)}::text[],
          ${rows.map((row) => row.recipient)}::text[], ${rows.map((row) => row.status)}::text[], ${rows.map((row) => row.detail ?? null)}::text[])`);
      await setImmediate();
    }
    // The app's deletion cannot see a long list until it commits.
    requireNotDeleted(apps, app);
  });
}

async function requireSame(tx: Sql, key: string, bodyHash: string): Promise<void> {
  if (!(await tx.first(sql`select 1 from ingest_outreaches where key = ${key} and body_hash = ${bodyHash}`)))
    throw new Refusal('outreach-conflict', 'This app already has an outreach with this id and another body.');
}

/** `name` is the same for the same person, however they are written. */
interface Found {
  user: string;
  name: string;
  identity?: Identity;
}

/** One result for each recipient. `to` is read as the channel's id if it can be one, and otherwise as a user's id. */
export async function findRecipients(
  db: Sql,
  app: string,
  channel: string,
  recipients: Recipient[],
): Promise<(Found | undefined)[]> {
  const identities = await identitiesIn(
    db,
    app,
    channel,
    recipients.map(({ to }) => to),
  );
  const rows = await findIdentities(
    db,
    app,
    identities.filter((identity) => identity !== undefined),
  );
  return recipients.map(({ to }, at) => {
    const identity = identities[at];
    if (!identity) return Id.safeParse(to).success ? { user: to, name: to } : undefined;
    const user = rows.shift()?.user;
    return {
      user: user ?? nameOf(identity),
      name: user ?? nameOf(formsOf(identity)[0]),
      identity: identity.channel === channel ? identity : undefined,
    };
  });
}

/** On a channel of the app's own any text can be an id, so a user who is known there goes first. */
async function identitiesIn(
  db: Sql,
  app: string,
  channel: string,
  names: string[],
): Promise<(Identity | undefined)[]> {
  if (hasOwnIds(channel) || channel === 'webhook')
    return names.map((to) => parseIdentity(channel, to) ?? builtInIdentityIn(to));
  const users = await usersOn(db, app, channel, names);
  return names.map((to) => {
    const named = identityIn(to);
    if (named && (named.channel === channel || hasOwnIds(named.channel))) return named;
    return users.has(to) || !Id.safeParse(`${channel}:${to}`).success
      ? undefined
      : parseIdentity(channel, to);
  });
}

function firstResult(
  recipient: Recipient,
  name: string | undefined,
  needed: number,
  seen: Set<string>,
): Delivery {
  const params = paramsOf(recipient);
  const fault = name === undefined ? '"to" is blank, or is no id' : faultIn(params, needed);
  if (fault) return { status: 'failed', detail: fault };
  const key = keyOf(name ?? '', ...params);
  if (seen.has(key))
    return { status: 'suppressed', detail: 'The list has the same words for this person already' };
  seen.add(key);
  return { status: 'pending' };
}
