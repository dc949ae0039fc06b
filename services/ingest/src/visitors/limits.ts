// Anyone may become a visitor, so new visitors and their messages are limited for each address, and for the app in total.
import { keyOf, type Part, type Problem, problem, Refusal, type Unnumbered } from '@recado/contracts';
import { MIB, type ServiceContext, type Sql } from '@recado/platform';
import type { FastifyRequest } from 'fastify';
import type { UserTokens } from '../users/tokens.ts';
import { type Source, sourceOf } from './addresses.ts';
import { take } from './counts.ts';

const DEFAULTS = {
  newPerHour: { perAddress: 200, total: 10_000 },
  messagesPerHour: { perAddress: 1_000, total: 20_000 },
};
type Limit = keyof typeof DEFAULTS;

/** A visitor may read these, so they name no setting. */
const REFUSALS: Record<Limit, { perAddress: string; total: string }> = {
  newPerHour: {
    perAddress: 'Too many chats have been started from your network. Please try again later.',
    total: 'Too many chats are being started right now. Please try again later.',
  },
  messagesPerHour: {
    perAddress: 'Too many messages have been sent from your network. Please try again later.',
    total: 'Too many messages are being sent right now. Please try again later.',
  },
};

/** The text of one message. It is about 20 pages. */
export const MAX_VISITOR_CHARS = 50_000;
const CHARS_PER_MESSAGE = 4_000;
/** A problem stays in the status for this long after the last request that showed it. */
const PROBLEM_MS = 10 * 60_000;

export class VisitorLimits {
  readonly #problemTimers = new Map<string, NodeJS.Timeout>();

  constructor(
    private readonly context: ServiceContext,
    private readonly tokens: UserTokens,
  ) {}

  async admitVisitor(app: string, request: FastifyRequest): Promise<void> {
    const count = await this.#counter('newPerHour', app, sourceOf(request));
    await this.context.db.transaction((tx) => count(tx, 1));
  }

  /** Gives a function for the transaction that has just stored a new input of this request. It throws to roll that back. */
  async forInputs(
    app: string,
    request: FastifyRequest,
  ): Promise<(tx: Sql, input: Unnumbered) => Promise<void>> {
    const count = await this.#counter('messagesPerHour', app, sourceOf(request));
    return async (tx, input) => {
      const parts = input.kind === 'message' ? input.parts : [];
      requireLength(parts);
      await count(tx, weightOf(parts));
    };
  }

  async #counter(
    limit: Limit,
    app: string,
    source: Source,
  ): Promise<(tx: Sql, count: number) => Promise<void>> {
    const settings = this.context.apps.get(app)?.browser?.visitors;
    const { perAddress, total } = (typeof settings === 'object' && settings[limit]) || DEFAULTS[limit];
    // There are few enough addresses to try them all, so the hash has a key.
    const addressKey = keyOf(await this.tokens.digest(limit, app, source.network));
    if (source.privateAddress && source.namesClient) this.#reportProxy(source);

    return async (tx, wanted) => {
      // One large message takes no more than an address has, and so cannot use up the total.
      const count = Math.min(wanted, perAddress);
      // The app's row is always locked first, so that two batches cannot wait for each other.
      const totalWait = await take(tx, { key: keyOf(limit, app), app, perHour: total }, count);
      const addressWait = await take(tx, { key: addressKey, app, perHour: perAddress }, count);
      if (addressWait > 0) {
        if (source.privateAddress || source.namesClient) this.#reportProxy(source);
        throw new Refusal('rate-limited', REFUSALS[limit].perAddress, Math.max(addressWait, totalWait));
      }
      if (totalWait === 0) return;
      const detail = `The app "${app}" turns visitors away, since they have reached the total of browser.visitors.${limit}`;
      this.#report(`${limit} of ${app}`, 'app', detail);
      throw new Refusal('rate-limited', REFUSALS[limit].total, totalWait);
    };
  }

  /** A public address may be a person's, and so is not named. */
  #reportProxy({ privateAddress }: Source): void {
    const proxy = privateAddress ? `a proxy at ${privateAddress}` : 'a proxy with a public address';
    const detail = `Visitors seem to come through ${proxy}, and so share the limits of one address. Name the proxy in RECADO_TRUSTED_PROXIES, and have it send X-Forwarded-For`;
    this.#report('proxy', 'server', detail);
  }

  #report(name: string, kind: Problem['kind'], detail: string): void {
    const { problems, log } = this.context;
    if (this.#problemTimers.get(name)?.refresh()) return;
    log.warn(detail);
    problems.set(name, problem(kind, detail, Date.now()));
    const end = (): void => {
      problems.delete(name);
      this.#problemTimers.delete(name);
    };
    this.#problemTimers.set(name, setTimeout(end, PROBLEM_MS).unref());
  }
}

function requireLength(parts: Part[]): void {
  const length = parts.reduce((sum, { text }) => sum + (text?.length ?? 0), 0);
  if (length <= MAX_VISITOR_CHARS) return;
  const limit = MAX_VISITOR_CHARS.toLocaleString('en');
  throw new Refusal('too-large', `This message is too long. It can have up to ${limit} characters.`);
}

/** How many messages an input counts as. Text counts by its length, also in a file, and any other file by its size. */
function weightOf(parts: Part[]): number {
  const weights = parts.map(({ text, inlineData }) => {
    const size = text?.length ?? (inlineData?.data?.length ?? 0) * 0.75;
    return size / (inlineData && !inlineData.mimeType?.startsWith('text/') ? MIB : CHARS_PER_MESSAGE);
  });
  return 1 + Math.floor(weights.reduce((sum, weight) => sum + weight, 0));
}
