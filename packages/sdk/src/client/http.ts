import pRetry from 'p-retry';
import { RecadoError } from './error.ts';
import type { CallOptions, ClientOptions } from './types.ts';

/** How long a long poll waits. It is shorter than the minute after which proxies commonly time out a request. */
export const WAIT_SECONDS = 25;
/** 200 ms at first, and then doubling up to 2 s: about a minute in all. */
export const RECONNECTING = { retries: 32, minTimeout: 200, maxTimeout: 2_000 };

interface RequestOptions extends CallOptions {
  body?: string | Blob;
  headers?: Record<string, string>;
}

/** Sends requests to one Recado. A refusal, or a Recado that cannot be reached, is a `RecadoError`. */
export class Http {
  readonly #url: string;
  readonly #key?: string;
  /** Requests are retried only after a first answer. Before that, a failure more likely means a wrong address than a restart. */
  #hasAnswered = false;

  constructor({ url, key }: ClientOptions) {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
      throw new TypeError('"url" must be an address such as http://127.0.0.1:8080.');
    this.#url = url.replace(/\/+$/, '');
    this.#key = key;
  }

  get<Answer>(path: string, options?: CallOptions): Promise<Answer> {
    return this.json('GET', path, undefined, options);
  }

  /** For a change whose answer says nothing more than that it was made. */
  async change(method: string, path: string, body?: unknown, options?: CallOptions): Promise<void> {
    await this.json(method, path, body, options);
  }

  async json<Answer>(
    method: string,
    path: string,
    body?: unknown,
    { signal }: CallOptions = {},
  ): Promise<Answer> {
    const init =
      body === undefined
        ? {}
        : { body: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
    const response = await this.request(method, path, { ...init, signal });
    if (response.status === 204) return undefined as Answer;
    return JSON.parse(await response.text().catch((cause) => this.#unreachable(cause, signal)));
  }

  async request(method: string, path: string, init: RequestOptions = {}): Promise<Response> {
    const headers = { ...init.headers, ...(this.#key && { authorization: `Bearer ${this.#key}` }) };
    const response = await fetch(this.#url + path, { ...init, method, headers }).catch((cause) =>
      this.#unreachable(cause, init.signal),
    );
    this.#hasAnswered = true;
    if (response.ok) return response;
    const { detail, type } = ((await response.json().catch(() => null)) ?? {}) as Record<string, string>;
    throw new RecadoError(
      detail ?? `Recado answered ${response.status}.`,
      response.status,
      type?.split(':').at(-1),
    );
  }

  /** A page, and every page that follows it. */
  async *pages(path: string): AsyncGenerator<Response> {
    for (let next: string | undefined = path; next; ) {
      const response = await this.request('GET', next);
      yield response;
      next = /<([^>]+)>; *rel="next"/.exec(response.headers.get('link') ?? '')?.[1];
    }
  }

  /** The items of the list that each page has in `field`. */
  async *items<Item>(path: string, field: string): AsyncGenerator<Item> {
    for await (const page of this.pages(path))
      yield* ((await page.json()) as Record<string, Item[]>)[field] ?? [];
  }

  /** Retries a read while Recado is restarting. */
  withRetries<Answer>(read: () => Promise<Answer>, { signal }: CallOptions): Promise<Answer> {
    const isAway = (error: Error): boolean => error instanceof RecadoError && (error.status ?? 503) >= 500;
    return pRetry(read, {
      ...RECONNECTING,
      signal,
      shouldRetry: ({ error }) => this.#hasAnswered && isAway(error),
    });
  }

  #unreachable(cause: unknown, signal?: AbortSignal): never {
    signal?.throwIfAborted();
    throw new RecadoError(`Cannot reach Recado at ${new URL(this.#url).origin}.`, undefined, undefined, {
      cause,
    });
  }
}
