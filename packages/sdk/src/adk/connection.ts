import { encodeJson } from '@recado/contracts';
import { Http } from '../client/http.ts';

export interface RecadoOptions {
  /** By default `RECADO_URL`, or else `http://127.0.0.1:8080`. */
  url?: string;
  /** One of the server's `RECADO_API_KEYS`. */
  key?: string;
}

export class Connection {
  readonly #http: Http;

  constructor({ url, key }: RecadoOptions) {
    this.#http = new Http({ url: url || process.env.RECADO_URL || 'http://127.0.0.1:8080', key });
  }

  /** Tools return bytes and big integers too, which the built-in JSON would mangle or refuse. */
  async send<Answer>(
    method: string,
    path: string,
    body?: object,
  ): Promise<{ status: number; answer: Answer }> {
    const init = body && { body: encodeJson(body), headers: { 'content-type': 'application/json' } };
    const response = await this.#http.request(method, path, init);
    return { status: response.status, answer: JSON.parse((await response.text()) || 'null') };
  }

  async pages<Page>(path: string): Promise<Page[]> {
    const pages: Page[] = [];
    for await (const response of this.#http.pages(path)) pages.push((await response.json()) as Page);
    return pages;
  }
}
