import { type Guard, guard, keyMatcher, unauthorized } from '@recado/platform/http/guard';
import type { FastifyReply, FastifyRequest } from 'fastify';

export interface ApiKeys {
  /** These open every app. */
  general: string[];
  byApp: ReadonlyMap<string, string[]>;
}

/** Who may use the API. Once there is any key, every app needs one. */
export class Keys {
  readonly all: string[];
  /** For a route that names no app in its path, and so must ask `opens` or `require` itself. */
  readonly anyKeyGuard: Guard;
  readonly #isGeneral: (request: FastifyRequest) => boolean;
  readonly #appMatchers: Map<string, (request: FastifyRequest) => boolean>;

  constructor({ general, byApp }: ApiKeys) {
    this.all = [...general, ...[...byApp.values()].flat()];
    const places = byApp.size > 0 ? "RECADO_API_KEYS or the app's apiKeys" : 'RECADO_API_KEYS';
    this.anyKeyGuard = guard(this.all, places);
    this.#isGeneral = this.all.length > 0 ? keyMatcher(general) : () => true;
    this.#appMatchers = new Map([...byApp].map(([app, keys]) => [app, keyMatcher(keys)]));
  }

  /** An app's key passes only where the path names that app. A user token has been checked before. */
  readonly guard: Guard = async (request, reply) => {
    if (request.userToken) return;
    await this.anyKeyGuard(request, reply);
    this.require(reply, (request.params as { app?: string }).app);
  };

  opens(request: FastifyRequest, app = ''): boolean {
    return this.#isGeneral(request) || (this.#appMatchers.get(app)?.(request) ?? false);
  }

  require(reply: FastifyReply, app?: string): void {
    if (!this.opens(reply.request, app))
      unauthorized(reply, 'This key opens only the routes of its own app.');
  }
}
