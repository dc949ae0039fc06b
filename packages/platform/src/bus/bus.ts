import { randomUUID } from 'node:crypto';
import {
  type Answer,
  type Ask,
  decodeJson,
  encodeJson,
  type HandlerResult,
  NOTICES,
  type Notice,
  type NoticeName,
  QUERIES,
  type QueryName,
  Refusal,
  type RefusalCode,
} from '@recado/contracts';
import type { Stop } from '../lifecycle.ts';
import type { Log } from '../log.ts';
import { continueTrace, currentTrace, SpanKind, traced } from '../telemetry/traces.ts';
import type { Transport } from './transport.ts';

/** A request has an `id` if the caller may abandon it before its timeout. */
type Request = { question: unknown; trace: string | null; timeoutMs: number; id?: string };
type Reply = { answer: unknown } | { problem: RefusalCode; detail: string };

/** The caller of a query. A slow handler checks now and then whether the caller is still waiting. */
export interface Asker {
  throwIfGone(): void;
}

const QUERY_TIMEOUT_MS = 15_000;

const querySubject = (name: QueryName, copy?: string): string =>
  `recado.queries.${name}${copy ? `.${copy}` : ''}`;

/** Queries and notices, typed and checked by the contracts. Facts go through the outbox. */
export class Bus {
  /** Names this copy of its service. */
  readonly id: string = randomUUID();

  constructor(
    readonly transport: Transport,
    private readonly log: Log,
  ) {}

  /** Throws the other service's `Refusal`, or `unavailable` on a timeout. Any copy may answer, unless one is named. */
  async ask<Name extends QueryName>(
    name: Name,
    question: Ask<Name>,
    timeoutMs = QUERY_TIMEOUT_MS,
    signal?: AbortSignal,
    copy?: string,
  ): Promise<Answer<Name>> {
    const { to, answer } = QUERIES[name];
    const id = signal && randomUUID();
    const abandon = (): void => this.notify('abandoned', id ?? '', {});
    signal?.addEventListener('abort', abandon);
    const request = encodeJson({ question, trace: currentTrace(), timeoutMs, id } satisfies Request);
    const text = await this.transport
      .request(querySubject(name, copy), request, timeoutMs, copy)
      .catch(() => {
        throw new Refusal('unavailable', `The ${to} service did not answer. Try again shortly.`);
      })
      .finally(() => signal?.removeEventListener('abort', abandon));
    const reply = decodeJson(text) as Reply;
    if ('problem' in reply) throw new Refusal(reply.problem, reply.detail);
    return answer.parse(reply.answer) as Answer<Name>;
  }

  answer<Name extends QueryName>(
    name: Name,
    handle: (question: Ask<Name>, asker: Asker) => HandlerResult<Name>,
  ): Stop {
    const { to, ask } = QUERIES[name];
    const reply = async ({ question, trace, timeoutMs, id }: Request): Promise<Reply> => {
      let goneAt = Date.now() + timeoutMs;
      const stopListening = id
        ? this.listen('abandoned', id, () => {
            goneAt = 0;
          })
        : undefined;
      const throwIfGone = (): void => {
        if (Date.now() > goneAt) throw new Refusal('unavailable', 'Nobody waits for the answer any more.');
      };
      const work = (): Promise<unknown> => handle(ask.parse(question) as Ask<Name>, { throwIfGone });
      try {
        // Only a query that serves a traced message gets a span: polls for the status would drown the rest.
        const answer = await continueTrace(trace, () =>
          trace ? traced(name, { kind: SpanKind.SERVER }, work) : work(),
        );
        return { answer: answer === undefined ? {} : answer };
      } catch (err) {
        if (err instanceof Refusal) return { problem: err.code, detail: err.message };
        this.log.error({ err, query: name }, 'a query failed');
        return {
          problem: 'unavailable',
          detail: `The ${to} service failed to answer. Its log has the cause.`,
        };
      } finally {
        stopListening?.();
      }
    };
    const respond = async (text: string): Promise<string> =>
      encodeJson(await reply(decodeJson(text) as Request));
    const stops = [undefined, this.id].map((copy) =>
      this.transport.respond(querySubject(name, copy), respond),
    );
    return () => Promise.all(stops.map((stop) => stop()));
  }

  notify<Name extends NoticeName>(name: Name, key: string, notice: Notice<Name>): void {
    this.transport.broadcast(`recado.notices.${name}.${key}`, JSON.stringify(notice));
  }

  listen<Name extends NoticeName>(
    name: Name,
    key: string,
    hear: (notice: Notice<Name>) => void,
    group?: string,
  ): Stop {
    const parse = (text: string): Notice<Name> => NOTICES[name].parse(JSON.parse(text)) as Notice<Name>;
    return this.transport.listen(`recado.notices.${name}.${key}`, (text) => hear(parse(text)), group);
  }
}
