// The admin key's cookie is signed and not stored, so it opens the dashboard while ingest or its database is away.
import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { keyOf, SIGNED_IN_MS } from '@recado/contracts';
import type { Bus, Stop } from '@recado/platform';
import pTimeout from 'p-timeout';

const COOKIE = /^([1-9]\d{12})\.([\da-f]{32})\.[\da-f]{64}$/;

const ASK_MS = 1_000;
/** How long an ingest that did not answer is left alone, so that it does not slow every request. */
const SKIP_MS = 5_000;

export class AdminCookies {
  readonly stop: Stop;
  /** The keys of the cookies that were signed out while this copy ran. Ingest has the earlier ones. */
  readonly #signedOut = new Set<string>();
  #asksAgainAt = 0;

  constructor(
    private readonly adminKey: string,
    private readonly bus: Bus,
  ) {
    this.stop = bus.listen('access', 'all', ({ signedOut }) => signedOut && this.#signedOut.add(signedOut));
  }

  create(): string {
    return this.#sign(`${Date.now() + SIGNED_IN_MS}`, randomBytes(16).toString('hex'));
  }

  async isValid(cookie: string): Promise<boolean> {
    const [, until, nonce = ''] = COOKIE.exec(cookie) ?? [];
    if (!until || Number(until) <= Date.now()) return false;
    if (!timingSafeEqual(Buffer.from(cookie), Buffer.from(this.#sign(until, nonce)))) return false;
    return !this.#signedOut.has(keyOf(cookie)) && !(await this.#wasSignedOutEarlier(cookie));
  }

  /** Tells the copies that are running. The caller has ingest store it, for those that start later. */
  signOut(cookie: string): void {
    this.#signedOut.add(keyOf(cookie));
    this.bus.notify('access', 'all', { signedOut: keyOf(cookie) });
  }

  async #wasSignedOutEarlier(cookie: string): Promise<boolean> {
    if (Date.now() < this.#asksAgainAt) return false;
    try {
      const isSignedOut = await pTimeout(this.bus.ask('admin.isSignedOut', { cookie }), {
        milliseconds: ASK_MS,
      });
      if (isSignedOut) this.#signedOut.add(keyOf(cookie));
      return isSignedOut;
    } catch {
      this.#asksAgainAt = Date.now() + SKIP_MS;
      return false;
    }
  }

  #sign(until: string, nonce: string): string {
    const signature = createHmac('sha256', this.adminKey).update(`recado_dashboard ${until} ${nonce}`);
    return `${until}.${nonce}.${signature.digest('hex')}`;
  }
}
