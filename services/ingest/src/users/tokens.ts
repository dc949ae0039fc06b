// A user token speaks for one user of one app. Recado mints it, or the app's identity provider signs it. Neither is
// stored, so every copy of ingest can check both.
import { createHmac } from 'node:crypto';
import {
  decodeJson,
  encodeJson,
  Id,
  type JsonObject,
  problem,
  Refusal,
  type UserIds,
  userKey,
} from '@recado/contracts';
import { type ServiceContext, sql, type Table } from '@recado/platform';
import { messageOf } from '@recado/text';
import type { JWTPayload, JWTVerifyGetKey } from 'jose';
import { z } from 'zod';
import { identityIn, VISITOR } from '../identities/ids.ts';
import { findRevocations } from './revocations.ts';

/** It signs with the keys at `jwksUrl`, or with a shared `secret`. */
interface IdentityProvider {
  jwksUrl?: string;
  secret?: string;
  issuer?: string;
  audience?: string;
}

/** What ends a user's tokens. Both are 0 until it first happens. */
interface Standing {
  generation: number;
  revokedAt: number;
}

export interface UserToken extends UserIds, Standing {
  /** It was given for a visitor's secret, or to a new visitor. */
  isVisitor: boolean;
  /** In milliseconds. */
  expiresAt: number;
  claims: JsonObject;
}

export const secretsTable: Table = { name: 'ingest_secrets', belongsTo: 'nobody' };

/** What every minted token begins with. The rest is a JWT. */
const PREFIX = 'rct_';
const JWT = /^eyJ[\w-]+\.[\w-]+\.[\w-]*$/;

/** The codes by which jose says that it has no keys to check a token with. Its others blame the token. */
const NO_KEYS = ['ERR_JOSE_GENERIC', 'ERR_JWKS_TIMEOUT', 'ERR_JWKS_INVALID'];

const SHARED_SECRET_ALGORITHMS = ['HS256', 'HS384', 'HS512'];

const Subject = z.object({ sub: Id, exp: z.number(), iat: z.number().default(0) });

export class UserTokens {
  #secret?: Uint8Array;
  readonly #keySets = new Map<string, JWTVerifyGetKey>();

  constructor(private readonly context: ServiceContext) {}

  /** Where no app has a provider, a JWT is somebody else's, such as a proxy's. */
  isToken(bearer: string): boolean {
    const { apps } = this.context;
    return (
      bearer.startsWith(PREFIX) ||
      (JWT.test(bearer) && apps.names().some((app) => apps.get(app)?.browser?.jwt))
    );
  }

  async mint(ids: UserIds, expiresAt: number, claims: JsonObject): Promise<string> {
    const { generation, revokedAt } = await this.#standingOf(ids);
    return this.#sign(ids, expiresAt, { generation, revokedAt, claims: encodeJson(claims) });
  }

  /** It is for the user as they were made, so an erasure or a revocation ends it even if that came first. */
  mintForVisitor(ids: UserIds, expiresAt: number): Promise<string> {
    return this.#sign(ids, expiresAt, {
      generation: 0,
      isVisitor: true,
      claims: encodeJson({ visitor: true }),
    });
  }

  /** Throws while the app cannot run, since a "no" would make pages give up their secrets. */
  takesVisitors(app: string): boolean {
    const { apps } = this.context;
    if (apps.has(app) && !apps.get(app))
      throw new Refusal('unavailable', 'This chat is not available right now. Please try again later.');
    return Boolean(apps.get(app)?.browser?.visitors);
  }

  async wereNeverEnded(ids: UserIds): Promise<boolean> {
    const { generation, revokedAt } = await this.#standingOf(ids);
    return generation === 0 && revokedAt === 0;
  }

  /** A hash that only Recado can make. What it hashes is a JSON array, so it is never a token's signature. */
  async digest(...parts: (string | number)[]): Promise<string> {
    const hmac = createHmac('sha256', await this.#readSecret());
    return hmac.update(JSON.stringify(parts)).digest('base64url');
  }

  async verify(bearer: string, app: string): Promise<UserToken> {
    const isMinted = bearer.startsWith(PREFIX);
    const payload = await (isMinted ? this.#minted(bearer, app) : this.#provided(bearer, app));
    const { sub: user, exp, iat } = Subject.safeParse(payload).data ?? refuse('it needs "sub" and "exp"');
    const expiresAt = exp * 1000;
    if (expiresAt <= Date.now()) refuse('it has expired');
    if (isMinted && iat * 1000 < this.context.apps.createdAt(app))
      refuse('it was made for an earlier app of this name');
    if (!isMinted && identityIn(user)?.channel === VISITOR) refuse(`its "sub" is a visitor's id`);
    const isVisitor = isMinted && payload.isVisitor === true;
    if (isVisitor && !this.takesVisitors(app)) refuse('this app takes no visitors');

    const { generation, erasedAt, revokedAt } = await this.#standingOf({ app, user });
    const isErased = isMinted ? payload.generation !== generation : iat * 1000 < erasedAt;
    if (isErased) refuse('its user has been erased since it was made');
    const isRevoked = isMinted ? (payload.revokedAt ?? 0) !== revokedAt : iat * 1000 < revokedAt;
    if (isRevoked) refuse("its user's tokens have been ended since it was made");
    const claims = isMinted ? (decodeJson(String(payload.claims)) as JsonObject) : payload;
    return { app, user, generation, revokedAt, isVisitor, expiresAt, claims };
  }

  async #standingOf(ids: UserIds): Promise<Standing & { erasedAt: number }> {
    const { db, store } = this.context;
    const owner = userKey(ids);
    const [erasure, revocations] = await Promise.all([
      store.generations.read(db, owner),
      findRevocations(db, [owner]),
    ]);
    return { ...erasure, revokedAt: revocations.get(owner) ?? 0 };
  }

  async #sign({ app, user }: UserIds, expiresAt: number, own: JWTPayload): Promise<string> {
    const { SignJWT } = await import('jose');
    const jwt = new SignJWT({ aud: app, sub: user, iat: Date.now() / 1000, exp: expiresAt / 1000, ...own });
    return PREFIX + (await jwt.setProtectedHeader({ alg: 'HS256' }).sign(await this.#readSecret()));
  }

  async #minted(bearer: string, app: string): Promise<JWTPayload> {
    const [{ jwtVerify }, secret] = await Promise.all([import('jose'), this.#readSecret()]);
    const rules = { audience: app, algorithms: ['HS256'] };
    return (await jwtVerify(bearer.slice(PREFIX.length), secret, rules).catch(refuse)).payload;
  }

  async #provided(bearer: string, app: string): Promise<JWTPayload> {
    const { jwt, origins = [] } = this.context.apps.get(app)?.browser ?? {};
    const { jwksUrl, secret, ...rules }: IdentityProvider = jwt ?? refuse('this app has no "browser.jwt"');
    const { jwtVerify } = await import('jose');
    if (!jwksUrl) {
      const key = Buffer.from(secret as string);
      return (await jwtVerify(bearer, key, { ...rules, algorithms: SHARED_SECRET_ALGORITHMS }).catch(refuse))
        .payload;
    }

    const { payload } = await jwtVerify(bearer, await this.#keysAt(jwksUrl), rules).catch(refuse);
    // A provider's keys sign the tokens of other sites too, so a claim must show that this one is for the app.
    if (!rules.audience && !origins.includes(payload.azp as string))
      refuse(`its "azp" is not one of the app's origins, and "browser.jwt" has no audience`);
    return payload;
  }

  /** jose caches the keys. While it cannot fetch them, the status says so. */
  async #keysAt(url: string): Promise<JWTVerifyGetKey> {
    const { createRemoteJWKSet } = await import('jose');
    const fetchKey = this.#keySets.get(url) ?? createRemoteJWKSet(new URL(url));
    this.#keySets.set(url, fetchKey);
    const { problems } = this.context;

    return async (header, token) => {
      try {
        const key = await fetchKey(header, token);
        problems.delete(url);
        return key;
      } catch (error) {
        const { code = '' } = error as { code?: string };
        if (/^ERR_J/.test(code) && !NO_KEYS.includes(code)) throw error;
        const detail = `Cannot fetch the identity provider's keys from ${new URL(url).origin}: ${messageOf(error)}`;
        if (!problems.has(url)) problems.set(url, problem('server', detail, Date.now()));
        throw new Refusal('unavailable', "The identity provider's keys cannot be fetched.");
      }
    };
  }

  async #readSecret(): Promise<Uint8Array> {
    const stored = sql`select secret from ingest_secrets where name = 'tokens'`;
    this.#secret ??= Buffer.from((await this.context.db.one<{ secret: string }>(stored)).secret, 'hex');
    return this.#secret;
  }
}

function refuse(cause: unknown): never {
  if (cause instanceof Refusal) throw cause;
  const hasExpired = (cause as { code?: string }).code === 'ERR_JWT_EXPIRED';
  throw new Refusal(
    'unauthorized',
    `The token is refused: ${hasExpired ? 'it has expired' : messageOf(cause)}.`,
  );
}
