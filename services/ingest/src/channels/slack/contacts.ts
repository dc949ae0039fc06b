// Most of Slack's events give only the writer's id. With the scope `users:read` the name can be asked for.
import { userKey } from '@recado/contracts';
import { type Sql, sql } from '@recado/platform';
import { WebAPIPlatformError, WebClient } from '@slack/web-api';
import type { Contact } from '../message.ts';
import { clientOptions } from './client.ts';
import { type Inbound, Profile } from './events.ts';

const TIMEOUT_MS = 2_000;
/** The name stays in the user's state, so it is asked for again only after a pause in their messages. */
const PAUSE_MS = 3_600_000;

export class Contacts {
  readonly #web: WebClient;
  #hasScope = true;

  constructor(botToken: string, apiUrl: string | undefined) {
    this.#web = new WebClient(botToken, { ...clientOptions(apiUrl), timeout: TIMEOUT_MS });
  }

  async toLookUp(db: Sql, { ids, writer, contact }: Inbound): Promise<string | undefined> {
    if (!writer || contact?.name || !this.#hasScope) return undefined;
    const recent = await db.first(sql`
      select 1 from ingest_messages where owner = ${userKey(ids)} and received_at > ${Date.now() - PAUSE_MS} limit 1`);
    return recent ? undefined : writer;
  }

  async lookUp(user: string): Promise<Contact> {
    try {
      const { real_name: name, phone } = Profile.parse((await this.#web.users.info({ user })).user?.profile);
      return { name, phone };
    } catch (error) {
      if (error instanceof WebAPIPlatformError && error.data.error === 'missing_scope')
        this.#hasScope = false;
      return {};
    }
  }
}
