// The client's methods are documented in client/types.ts. Each is async, so that a bad id rejects and does not throw.
import { appsClient } from './client/apps.ts';
import { eventsClient } from './client/events.ts';
import { Http, WAIT_SECONDS } from './client/http.ts';
import { knowledgeClient } from './client/knowledge.ts';
import { identityClient, optOutClient, outreachClient } from './client/outreach.ts';
import { appPath, segment, sessionPath, userPath, withQuery } from './client/paths.ts';
import { auditEntries, staffClient } from './client/staff.ts';
import { streamSession } from './client/stream.ts';
import type {
  Approval,
  ClientOptions,
  Handoff,
  Message,
  RecadoClient,
  SessionAddress,
  UserAddress,
} from './client/types.ts';

export { RecadoError } from './client/error.ts';
export * from './client/paths.ts';

/** Recado's own commands also send requests for which there is no method. */
export type Client = RecadoClient & { readonly http: Http };

export const createClient = (options: ClientOptions): RecadoClient => openClient(options);

const messagePath = (of: SessionAddress, id: string): string => `${sessionPath(of)}/messages/${segment(id)}`;
const entryPath = (of: UserAddress, id: string): string => `${userPath(of)}/profile/${segment(id)}`;

export function openClient(address: ClientOptions): Client {
  const http = new Http(address);
  return {
    http,
    apps: appsClient(http),
    events: eventsClient(http),
    identities: identityClient(http),
    knowledge: knowledgeClient(http),
    optOut: optOutClient(http),
    outreach: outreachClient(http),
    staff: staffClient(http),

    send: async (to, message, options) => http.json('POST', `${sessionPath(to)}/messages`, message, options),
    async wait(of, id, options = {}) {
      const path = `${messagePath(of, id)}?wait=${WAIT_SECONDS}`;
      for (;;) {
        const message = await http.withRetries(() => http.get<Message>(path, options), options);
        if (message.final) return message;
      }
    },
    async download({ url }, options) {
      // Joined to the API's address, anything else could name another host, which would be sent the key.
      if (!url.startsWith('/')) throw new TypeError("An attachment's url is a path.");
      return (await http.request('GET', url, options)).blob();
    },
    stream: (of, options) => streamSession(http, of, options),
    retry: async (of, id, options) => http.json('POST', `${messagePath(of, id)}/retry`, undefined, options),
    feedback: async (of, id, feedback, options) =>
      http.change('POST', `${messagePath(of, id)}/feedback`, feedback, options),
    trigger: async (to, trigger, options) =>
      http.json('POST', `${sessionPath(to)}/triggers`, trigger, options),
    unschedule: async (of, id, options) =>
      http.change('DELETE', `${sessionPath(of)}/triggers/${segment(id)}`, undefined, options),
    control: async (of, action, options) =>
      http.change('POST', `${sessionPath(of)}/${action}`, undefined, options),

    reply: async (to, reply, options) => http.change('POST', `${sessionPath(to)}/replies`, reply, options),
    handoffs: async (app, options) =>
      (await http.get<{ handoffs: Handoff[] }>(`${appPath(app)}/handoffs`, options)).handoffs,
    approvals: async (app, options) =>
      (await http.get<{ approvals: Approval[] }>(`${appPath(app)}/approvals`, options)).approvals,
    decide: async (app, id, decision, options) =>
      http.json('POST', `${appPath(app)}/approvals/${segment(id)}`, decision, options),
    callback: async (app, id, result, options) =>
      http.change('POST', `${appPath(app)}/callbacks/${segment(id)}`, { result }, options),

    createToken: async (of, { signal, ...token } = {}) =>
      http.json('POST', `${userPath(of)}/tokens`, token, { signal }),
    endTokens: async (of, options) => http.change('DELETE', `${userPath(of)}/tokens`, undefined, options),
    visit: async (app, { signal, secret } = {}) =>
      http.json('POST', `${appPath(app)}/visitors`, { secret }, { signal }),

    searchMemory: async (of, q, { limit, signal } = {}) =>
      http.get(withQuery(`${userPath(of)}/memory`, { q, limit }), { signal }),
    searchKnowledge: async (app, q, { limit, signal } = {}) =>
      http.get(withQuery(`${appPath(app)}/knowledge`, { q, limit }), { signal }),
    profile: async (of, { history, signal } = {}) =>
      http.get(withQuery(`${userPath(of)}/profile`, { history }), { signal }),
    setProfileEntry: async (of, id, text, options) =>
      http.change('PUT', entryPath(of, id), { text }, options),
    deleteProfileEntry: async (of, id, options) =>
      http.change('DELETE', entryPath(of, id), undefined, options),
    forget: async (of, options) =>
      http.change('DELETE', `${userPath(of)}/memory/${segment(of.session)}`, undefined, options),

    report: async (app, filter = {}) => http.get(withQuery(`${appPath(app)}/report`, filter)),
    audit: (filter = {}) => auditEntries(http, filter),
  };
}
